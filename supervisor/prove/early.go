package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
)

// earlyErrors reports the mistakes that the parser lets pass and that keep a file from loading, if they are new. Running
// the code would not show them, since they count even where nothing runs.
func (p *prover) earlyErrors() []Difference {
	found := p.now.mistakes()
	if len(found) == 0 {
		return nil
	}
	var differences []Difference
	for _, each := range lists.Surplus(found, p.old.mistakes(), func(each mistake) string { return each.what }) {
		differences = append(differences, p.added(each.at.Span, "the file may not load: "+each.what))
	}
	return differences
}

type mistake struct {
	at   *node
	what string
}

func (v *version) mistakes() []mistake {
	var found []mistake
	exported := map[string]bool{}
	v.Root.Walk(func(n *node) bool {
		if erased(n) || v.declarationsOnly {
			return false
		}
		what := ""
		switch {
		case n.Kind == syntax.Identifier:
			what = v.misnamed(n)
		case v.misplaced(n):
			what = strings.TrimSpace(strings.ToLower(n.Kind.String())+" "+n.Text) + " may not stand there"
		case v.malformed(n):
			what = strings.TrimSpace(strings.ToLower(n.Kind.String())+" "+n.Text) + " may be malformed"
		}
		for _, name := range exportedBy(n) {
			if exported[name] {
				what = name + " is exported twice"
			}
			exported[name] = true
		}
		if what != "" {
			found = append(found, mistake{n, what})
		}
		return true
	})
	return found
}

func exportedBy(n *node) (names []string) {
	switch {
	case n.Kind == syntax.ExportSpecifier && !typeOnly(n), n.Kind == syntax.ExportAll && n.Key() != nil:
		return []string{n.Key().Text}
	case n.Kind == syntax.ExportDefault, n.Has(syntax.Default):
		return []string{"default"}
	case n.Has(syntax.Exported) && n.Parent.Kind == syntax.Program && !n.Is(syntax.Namespace, syntax.Enum):
		for _, name := range n.DeclaredNames() {
			names = append(names, name.Text)
		}
	}
	return names
}

// misplaced reports whether n stands where it may not.
func (v *version) misplaced(n *node) bool {
	switch n.Kind {
	case syntax.Await, syntax.ForOf:
		return (n.Kind == syntax.Await || n.Has(syntax.Async)) && !frameOf(n).Has(syntax.Async) && frameOf(n) != v.Root
	case syntax.Yield:
		return !frameOf(n).Has(syntax.Generator)
	case syntax.Super:
		owner := ownerOfThis(n)
		return owner.Is(syntax.Function, syntax.FunctionDecl, syntax.Program) || n.Role == syntax.AsCallee && owner.Kind != syntax.Constructor
	case syntax.Meta:
		return n.Text == "new.target" && ownerOfThis(n) == v.Root
	case syntax.Word:
		return strings.HasPrefix(n.Text, "#") && n.Enclosing(func(class *node) bool { return declaresMember(class, n.Text) }) == nil
	default:
		return n.IsStatement() && v.misplacedStatement(n)
	}
}

func declaresMember(class *node, name string) bool {
	return class.Is(syntax.Class, syntax.ClassDecl) &&
		slices.ContainsFunc(class.Items(), func(member *node) bool { return member.Key().Is(syntax.Word) && member.Key().Text == name })
}

func (v *version) misplacedStatement(n *node) bool {
	switch n.Kind {
	case syntax.Return:
		return !frameOf(n).IsFunction() && v.Module
	case syntax.Break, syntax.Continue:
		return isFrame(n.Enclosing(func(outer *node) bool { return isFrame(outer) || isTargetOf(n, outer) }))
	case syntax.Labeled:
		return !isFrame(n.Enclosing(func(outer *node) bool { return isFrame(outer) || outer.Kind == syntax.Labeled && outer.Text == n.Text }))
	case syntax.Directive:
		return n.Text == "use strict" && slices.ContainsFunc(n.Parent.Parent.Params(), func(param *node) bool {
			return param.Init() != nil || isRest(param) || !param.Name().Is(syntax.Identifier, syntax.This)
		})
	case syntax.VarDecl, syntax.ClassDecl, syntax.FunctionDecl:
		if n.Text != "var" && holdsStatements(n) {
			return true
		}
	default:
	}
	links := n.Has(syntax.Exported) || n.Is(syntax.Import, syntax.Export, syntax.ExportAll, syntax.ExportDefault)
	return links && n.Role == syntax.AsItem && (!isBody(n.Parent) || frameOf(n) != v.Root)
}

func isTargetOf(jump, n *node) bool {
	switch {
	case jump.Text == "":
		return n.IsLoop() || n.Kind == syntax.Switch && jump.Kind == syntax.Break
	case jump.Kind == syntax.Continue:
		return n.IsLoop() && hasLabel(n, jump.Text)
	}
	return n.Kind == syntax.Labeled && n.Text == jump.Text
}

// malformed reports whether the parts of n do not go together.
func (v *version) malformed(n *node) bool {
	twice := func(match func(*node) bool) bool {
		first := slices.IndexFunc(n.Children, match)
		return first >= 0 && slices.ContainsFunc(n.Children[first+1:], match)
	}
	switch n.Kind {
	case syntax.Declarator:
		return n.Init() == nil && n.Parent.Role != syntax.AsLeft && (n.Parent.Text == "const" || !n.Name().Is(syntax.Identifier))
	case syntax.Switch:
		return twice(func(each *node) bool { return each.Kind == syntax.Case && each.Test() == nil })
	case syntax.Object:
		return twice(setsPrototype)
	case syntax.Class, syntax.ClassDecl:
		return twice(func(member *node) bool { return member.Kind == syntax.Constructor && !erased(member) })
	case syntax.Param, syntax.PatternElement:
		return isRest(n) && (n.Init() != nil || slices.Index(n.Parent.List(n.Role), n) < len(n.Parent.List(n.Role))-1)
	case syntax.Getter:
		return len(n.ValueParams()) != 0
	case syntax.Setter:
		return len(n.ValueParams()) != 1
	case syntax.ExportSpecifier:
		return n.Value().Is(syntax.Identifier) && n.Value().Binding == nil
	default:
		return v.malformedExpression(n)
	}
}

func (v *version) malformedExpression(n *node) bool {
	switch n.Kind {
	case syntax.Logical: // a || b ?? c
		return n.Parent.Kind == syntax.Logical && !n.Parenthesized() && (n.Text == "??") != (n.Parent.Text == "??")
	case syntax.Unary:
		return n.Text == "delete" && (n.Value().Is(syntax.Identifier) || n.Value().Is(syntax.Member) && strings.HasPrefix(n.Value().Key().Text, "#"))
	case syntax.Arrow:
		return strings.Contains(v.gapBeforeArrow(n), "\n")
	case syntax.Regex: // any that is new, unless it is plainly right
		return !surelyValidRegex(n)
	default:
		return false
	}
}

func surelyValidRegex(n *node) bool {
	pattern, flags := splitRegex(n)
	return surelyValid(pattern) && strings.Trim(flags, "dgimsuy") == "" && len(slices.Compact([]byte(flags))) == len(flags)
}

// surelyValid reports whether a pattern is valid with or without the u flag.
func surelyValid(pattern string) bool {
	r := &regexReader{rest: pattern}
	r.alternatives()
	return !r.failed && r.rest == ""
}

// gapBeforeArrow returns the white space before the => of an arrow.
func (v *version) gapBeforeArrow(arrow *node) string {
	text := v.Text[arrow.Start:arrow.Body().Outer.Start]
	text = text[:max(strings.LastIndex(text, "=>"), 0)]
	return text[len(strings.TrimRight(text, " \t\r\n")):]
}

var strictWords = strings.Fields("arguments await eval implements interface let package private protected public static yield")

// misnamed checks a name that is declared.
func (v *version) misnamed(name *node) string {
	if !name.Has(syntax.Declares) {
		return ""
	}
	if slices.Contains(strictWords, name.Text) {
		return name.Text + " may not be declared"
	}
	decls := valueDecls(name.Binding)
	if len(decls) > 1 && decls[0] != name && (!v.mayRepeat(decls[0]) || !v.mayRepeat(name)) || v.clashesWithOuter(name) {
		return name.Text + " is declared twice"
	}
	return ""
}

// clashesWithOuter reports whether a name may not be declared because another scope has it.
func (v *version) clashesWithOuter(name *node) bool {
	b := name.Binding
	switch decl, outer := name.Declaration(), b.Scope.Parent; {
	case decl.Kind == syntax.Declarator && decl.Parent.Text == "var": // it rises through the blocks around it
		for s := name.Scope(); s != b.Scope && s != nil; s = s.Parent {
			if other := s.Lookup(name.Text, syntax.MeansValue); other != nil && other.Scope == s && other.Keyword != "catch" {
				return true
			}
		}
	case b.Scope.Node.Kind == syntax.Block && b.Scope.Node.Role == syntax.AsBody:
		other := outer.Lookup(name.Text, syntax.MeansValue)
		return other != nil && other.Scope.Node == b.Scope.Node.Parent && (other.Keyword == "param" || other.Keyword == "catch")
	// CommonJS wraps a file in a function with these parameters.
	case outer == nil && !v.Module && b.Keyword != "function":
		return slices.Contains([]string{"require", "module", "exports", "__dirname", "__filename"}, name.Text)
	}
	return false
}

func (v *version) mayRepeat(name *node) bool {
	switch decl := name.Declaration(); decl.Kind {
	case syntax.Declarator:
		return decl.Parent.Text == "var"
	case syntax.FunctionDecl:
		return isBody(decl.Parent) && (decl.Parent != v.Root || !v.Module)
	case syntax.Param:
		return !slices.ContainsFunc(name.Binding.Decls, func(other *node) bool { return other != name && other.Declaration().Kind == syntax.Param })
	default:
		return decl.Is(syntax.Namespace, syntax.Enum)
	}
}
