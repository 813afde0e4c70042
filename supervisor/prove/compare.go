package prove

import (
	"slices"
	"strconv"
	"strings"

	"lintburn/supervisor/syntax"
)

const notTheSame = "the code is not the same"

// compare walks two nodes in step. Where they differ and can stand alone, it runs them as a fragment.
func (p *prover) compare(a, b *node) []Difference {
	key := [2]*node{a, b}
	remembered := a.IsStatement() || a.IsFunction()
	if remembered {
		if differences, done := p.compared[key]; done {
			return differences
		}
	}
	differences, inStep := p.inStep(a.Unwrap(), b.Unwrap())
	if !inStep {
		differences = differ(a, b, notTheSame)
	}
	if open(differences) && p.old.standsAlone(a) && p.now.standsAlone(b) {
		inner, reason := p.expressions(a, b)
		if reason == "" {
			differences = inner
		} else {
			differences = slices.Clone(differences)
			for i := range differences {
				if differences[i].Reason == notTheSame {
					differences[i].Reason = reason
				}
			}
		}
	}
	if remembered && (len(differences) > 0 || a.IsFunction()) {
		p.compared[key] = differences
	}
	return differences
}

// open reports whether a wider fragment might settle any of the differences.
func open(differences []Difference) bool {
	return slices.ContainsFunc(differences, func(d Difference) bool { return !d.final })
}

func finalize(differences []Difference) []Difference {
	differences = slices.Clone(differences)
	for i := range differences {
		differences[i].final = true
	}
	return differences
}

// inStep compares the parts of two nodes, and reports false if the nodes themselves are not alike.
func (p *prover) inStep(a, b *node) ([]Difference, bool) {
	switch {
	case a.Kind == syntax.Identifier && b.Kind == syntax.Identifier:
		return nil, p.sameVariable(a, b)
	case isFunctionValue(a) && isFunctionValue(b):
		return p.function(a, b), true
	case memberFunction(a) != nil && memberFunction(b) != nil:
		return p.members(a, b)
	case p.implied[a] && p.implied[b]: // a parameter property, and the parameter that stands for it
	case p.old.label(a) != p.now.label(b):
		return nil, false
	case a.Is(syntax.Class, syntax.ClassDecl):
		return p.class(a, b), true
	// The compiler works out the values of an enum, and Svelte reads from a $: statement what it depends on.
	case a.Kind == syntax.Enum, a.Kind == syntax.Labeled && a.Text == "$":
		return p.identical(a, b, notTheSame), p.sameNames(a, b)
	case a.Is(syntax.Import, syntax.Export, syntax.ExportAll): // their names are compared apart
		return nil, a.Source() != nil && b.Source() != nil && moduleOf(a) == moduleOf(b)
	case a.Kind == syntax.Block:
		return p.list(a, b), true
	case a.Kind == syntax.Case:
		differences, alike := p.optional(a.Test(), b.Test())
		return append(differences, p.list(a, b)...), alike
	case a.Kind == syntax.Catch && (a.Name() == nil || b.Name() == nil):
		return p.list(a.Body(), b.Body()), p.ignoresError(p.old, a) && p.ignoresError(p.now, b)
	case a.Kind == syntax.JSXElement:
		return p.jsx(a, b)
	}
	return p.pairwise(parts(a), parts(b))
}

func (p *prover) pairwise(old, now []*node) ([]Difference, bool) {
	if !slices.EqualFunc(old, now, func(a, b *node) bool { return a.Role == b.Role }) {
		return nil, false
	}
	var differences []Difference
	for i, a := range old {
		if holdsStatements(a) && holdsStatements(now[i]) {
			differences = append(differences, p.list(a, now[i])...)
		} else {
			differences = append(differences, p.compare(a, now[i])...)
		}
	}
	return differences, true
}

func (p *prover) optional(a, b *node) ([]Difference, bool) {
	if a == nil || b == nil {
		return nil, a == b
	}
	return slices.Clone(p.compare(a, b)), true
}

// catch (error) {…}  →  catch {…}    wrong for catch ({ code }), which throws on null
func (p *prover) ignoresError(in *version, clause *node) bool {
	name := clause.Name()
	return name == nil || name.Is(syntax.Identifier) && len(in.usage(name.Binding).reads) == 0 && !in.usage(name.Binding).reassigned
}

func isFunctionValue(n *node) bool { return n.Is(syntax.Function, syntax.Arrow, syntax.FunctionDecl) }

// memberFunction returns the function of a method, an accessor, a constructor or a property that holds one, or nil.
func memberFunction(member *node) *node {
	if member.Is(syntax.Method, syntax.Getter, syntax.Setter, syntax.Constructor) {
		return member
	}
	if member.Kind == syntax.Property && !setsPrototype(member) && isFunctionValue(member.Value().Unwrap()) {
		return member.Value().Unwrap()
	}
	return nil
}

func (p *prover) members(a, b *node) ([]Difference, bool) {
	plain := a.Is(syntax.Method, syntax.Property) && b.Is(syntax.Method, syntax.Property)
	keys, sameKeys := p.optional(a.Key(), b.Key())
	decorators, sameDecorators := p.pairwise(a.Decorators(), b.Decorators())
	if !plain && a.Kind != b.Kind || a.Has(syntax.Static) != b.Has(syntax.Static) || !sameKeys || !sameDecorators {
		return nil, false
	}
	return slices.Concat(keys, decorators, p.function(memberFunction(a), memberFunction(b))), true
}

// standsAlone reports whether all that counts of an expression is its effects and its value. That is not so for the
// o.f of o.f(), for what is assigned to, or for a link in the middle of a chain.
func (v *version) standsAlone(n *node) bool {
	inner := n.Unwrap()
	if inner.Kind < syntax.Identifier || inner.Kind > syntax.JSXElement || inner.Has(syntax.Writes|syntax.Declares) ||
		inner.Is(syntax.Super, syntax.TemplateText, syntax.Hole, syntax.Spread) || v.compiledSpecially(n) {
		return false
	}
	n = n.Wrapped()
	parent := n.Parent
	switch {
	case n.Role == syntax.AsName, parent.Is(syntax.TaggedTemplate, syntax.Decorator, syntax.JSXElement, syntax.ImportEquals) && n.Role != syntax.AsItem:
		return false
	case n.Role == syntax.AsCallee:
		return parent.Kind == syntax.New
	case n.Role == syntax.AsObject:
		return !inlinedSetting(parent) && (!inner.Has(syntax.Chained) || !parent.Has(syntax.Chained))
	case parent.Kind == syntax.Unary:
		return parent.Text != "delete" && parent.Text != "typeof"
	case namesFile(parent):
		return n != parent.Args()[0]
	}
	return !parent.Is(syntax.Import, syntax.Export, syntax.ExportAll)
}

// compiledSpecially reports whether n is top-level code of a page, where the compiler looks for its macros.
func (v *version) compiledSpecially(n *node) bool {
	return v.Page && frameOf(n) == v.Root && !n.Is(syntax.String, syntax.Template)
}

// identical requires the same tree with the same names. It reports the smallest statements that differ.
func (p *prover) identical(a, b *node, reason string) []Difference {
	old, now := parts(a), parts(b)
	if a.Kind == syntax.EnumMember && b.Kind == syntax.EnumMember && countedValue(a) != "" && countedValue(a) == countedValue(b) {
		old, now = old[:1], now[:1]
	}
	if p.old.label(a) != p.now.label(b) || a.Is(syntax.Identifier, syntax.VarDecl) && a.Text != b.Text ||
		(a.Flags^b.Flags)&(syntax.Exported|syntax.Default) != 0 || a.Role != b.Role || len(old) != len(now) {
		return differ(a, b, reason)
	}
	var differences []Difference
	for i := range old {
		differences = append(differences, p.identical(old[i], now[i], reason)...)
	}
	return differences
}

// countedValue returns the value of an enum's member if that is a small whole number, written or counted on from one, or "".
//
//	enum E { A, B }  →  enum E { A = 0, B = 1 }    wrong in a declared enum, whose values are then written into their uses
func countedValue(member *node) string {
	if member.Enclosing(func(n *node) bool { return n.Has(syntax.Declare) }) != nil {
		return ""
	}
	members := member.Parent.Items()
	last, _ := slices.BinarySearchFunc(members, member.Start, func(n *node, start int) int { return n.Start - start })
	for i := last; i >= 0; i-- {
		if init := members[i].Init(); init != nil {
			start, err := strconv.ParseUint(init.Text, 10, 31)
			if err != nil || init.Kind != syntax.Number {
				return ""
			}
			return strconv.Itoa(int(start) + last - i)
		}
	}
	return strconv.Itoa(last)
}

// sameNames reports whether the Identifiers of two trees stand for the same variables, in order.
func (p *prover) sameNames(a, b *node) bool {
	names := func(root *node) (all []*node) {
		root.Walk(func(n *node) bool {
			if n.Kind == syntax.Identifier && !erased(n) && (n.Binding == nil || n.Binding.Scope.Node == root || !within(n.Binding.Scope.Node, root)) {
				all = append(all, n)
			}
			return !erased(n)
		})
		return all
	}
	return slices.EqualFunc(names(a), names(b), p.sameVariable)
}

// markup requires a page to be the same outside its scripts.
func (p *prover) markup() []Difference {
	old, now := p.old.Markup(), p.now.Markup()
	if len(old) != len(now) {
		return differ(p.old.Root, p.now.Root, "a script block was added or removed")
	}
	text := func(v *version, span syntax.Span) string {
		return strings.TrimSpace(strings.ReplaceAll(strings.TrimPrefix(v.Text[span.Start:span.End], "\uFEFF"), "\r\n", "\n"))
	}
	var differences []Difference
	for i := range old {
		if text(p.old, old[i]) != text(p.now, now[i]) {
			differences = append(differences, Difference{Before: old[i], After: now[i], Reason: "the markup changed, and the proof reads only scripts"})
		}
	}
	return differences
}
