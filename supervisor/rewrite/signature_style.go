package rewrite

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// signatureStyle turns the reported member of a type into the other of the two forms.
//
//	run(a: A): R  →  run: (a: A) => R    wrong where interfaces merge, as only methods add up to overloads
func signatureStyle(p *pass, at site) []edit {
	member := at.closest(syntax.Method, syntax.Field)
	if member == nil || !member.Parent.Is(syntax.Interface, syntax.ObjectType) || mayMerge(member.Parent) {
		return nil
	}
	if member.Is(syntax.Field) {
		return p.asMethodSignature(member)
	}
	overloads := p.membersByKey(member.Parent)[p.Source(member.Key())]
	if slices.ContainsFunc(overloads, setsVariance) || slices.ContainsFunc(overloads, isLeftToImplementers) {
		return nil
	}
	if len(overloads) > 1 {
		return p.asCallSignatures(overloads)
	}
	result := member.Type()
	if result == nil {
		return nil
	}
	colon := p.colonBefore(result)
	if colon < 0 {
		return nil
	}
	arrow := " =>"
	if !strings.Contains(spaces, p.Text[colon+1:colon+2]) {
		arrow += " "
	}
	return []edit{replace(p.keyEnd(member), p.skipSpace(p.keyEnd(member)), ": "), replace(p.backSpace(colon), colon+1, arrow)}
}

// setsVariance reports whether a method takes its owner's type, or one of the owner's type parameters. The compiler compares a
// property's parameters more strictly than a method's, so Box<Dog> would stop being a Box<Animal>, in any file.
func setsVariance(method *node) bool {
	return slices.ContainsFunc(method.Params(), func(param *node) bool {
		for n := range param.All() {
			if isThisType(n) || n.Binding != nil && n.Binding.Keyword == "typeparam" && !method.Contains(n.Binding.Decl().Span) {
				return true
			}
		}
		return false
	})
}

// isLeftToImplementers reports whether others are likely to implement a method in a way that a property forbids. A subclass
// overrides toString or [Symbol.iterator] as a method, and one that takes unknown is implemented for some narrower type.
func isLeftToImplementers(method *node) bool {
	isUnknown := func(n *node) bool { return n.Type().Is(syntax.KeywordType) && n.Type().Text == "unknown" }
	key := method.Key()
	return key.Is(syntax.Computed) || slices.Contains([]string{"toString", "toJSON", "valueOf"}, key.Text) || slices.ContainsFunc(method.Params(), isUnknown)
}

func isThisType(n *node) bool { return n.Is(syntax.KeywordType) && n.Text == "this" }

// mayMerge reports whether another declaration may add to an interface.
func mayMerge(n *node) bool {
	ambient := func(outer *node) bool {
		return outer.Is(syntax.Namespace) && !outer.Name().Is(syntax.Identifier) || outer.Text == "global"
	}
	again := func(name *node) bool { return name.Parent != n && name.Parent.Is(syntax.Interface, syntax.ClassDecl) }
	return n.Is(syntax.Interface) && (n.Enclosing(ambient) != nil || slices.ContainsFunc(n.Name().Binding.Decls, again))
}

func (p *pass) membersByKey(owner *node) map[string][]*node {
	if p.members[owner] == nil {
		p.members[owner] = map[string][]*node{}
		for _, member := range owner.Items() {
			key := p.Source(member.Key())
			p.members[owner][key] = append(p.members[owner][key], member)
		}
	}
	return p.members[owner]
}

// keyEnd returns the end of a member's key, with its question mark.
func (p *pass) keyEnd(member *node) int {
	if member.Has(syntax.Optional) {
		return p.skipSpace(member.Key().End) + len("?")
	}
	return member.Key().End
}

// colonBefore returns the offset of the colon of an annotation, or -1 if a comment stands after it.
func (p *pass) colonBefore(annotation *node) int {
	if colon := p.backSpace(annotation.Outer.Start) - 1; p.Text[colon] == ':' && !p.commented(p.lineStart(colon), colon) {
		return colon
	}
	return -1
}

// asCallSignatures gathers overloads that stand together, each with its comments.
//
//	on(a: A): R; on(b: B): S  →  on: { (a: A): R; (b: B): S }    wrong for the type this, which those braces cannot name
func (p *pass) asCallSignatures(overloads []*node) []edit {
	first, last := overloads[0], overloads[len(overloads)-1]
	if !p.firstVisit(first) || indexIn(last)-indexIn(first) != len(overloads)-1 || !p.endsLine(last.End) ||
		slices.ContainsFunc(overloads, func(each *node) bool { return !each.Is(syntax.Method) || !p.startsLine(each.Start) }) {
		return nil
	}
	for _, each := range overloads {
		if slices.ContainsFunc(slices.Collect(each.All()), isThisType) {
			return nil
		}
	}
	start, indent := p.commentsStart(first), p.indent(first.Start)
	closing := "\n" + indent + "}"
	if separator := p.Text[last.End-1 : last.End]; separator == ";" || separator == "," {
		closing += separator
	}
	edits := []edit{insert(start, p.Text[first.Start:p.keyEnd(first)]+": {\n"+indent+p.step), insert(last.End, closing)}
	for _, each := range overloads {
		edits = append(edits, remove(each.Start, p.skipSpace(p.keyEnd(each))))
	}
	return append(edits, p.reindent(span{Start: start, End: last.End}, indent, indent+p.step)...)
}

// asMethodSignature is for the option "method".
//
//	run: (a: A) => R  →  run(a: A): R    a method cannot be readonly
func (p *pass) asMethodSignature(field *node) []edit {
	fn := field.Type()
	if !fn.Is(syntax.FunctionType) || fn.Text == "new" || fn.Parenthesized() || field.Has(syntax.Readonly) || p.commented(field.Start, fn.Start) {
		return nil
	}
	arrow := p.backSpace(fn.Type().Outer.Start) - len("=>")
	if !strings.HasPrefix(p.Text[arrow:], "=>") {
		return nil
	}
	return []edit{remove(p.keyEnd(field), fn.Start), replace(p.backSpace(arrow), arrow+len("=>"), ":")}
}
