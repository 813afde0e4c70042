package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// earlyErrors reports the mistakes that the parser lets pass and that keep a file from loading, if they are new. Running
// the code would not show them, since they count even where nothing runs.
func (p *prover) earlyErrors() []Difference {
	found := p.new.mistakes()
	if len(found) == 0 {
		return nil
	}
	had := map[string]int{}
	for _, each := range p.old.mistakes() {
		had[each.what]++
	}
	var differences []Difference
	for _, each := range found {
		if had[each.what]--; had[each.what] < 0 {
			differences = append(differences, p.added(each.at.Span, "the file may not load: "+each.what))
		}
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
		what := v.misplaced(n)
		if what == "" {
			what = v.malformed(n)
		}
		if n.Kind == syntax.Identifier {
			what = v.misnamed(n)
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
		for _, name := range declaredNames(n) {
			names = append(names, name.Text)
		}
	}
	return names
}

// misplaced checks the nodes that may only stand in certain places.
func (v *version) misplaced(n *node) string {
	wrong := false
	switch n.Kind {
	case syntax.Await:
		frame := frameOf(n)
		wrong = !frame.Has(syntax.Async) && frame != v.Root
	case syntax.ForOf:
		wrong = n.Has(syntax.Async) && !frameOf(n).Has(syntax.Async) && frameOf(n) != v.Root
	case syntax.Yield:
		wrong = !frameOf(n).Has(syntax.Generator)
	case syntax.Return:
		wrong = !frameOf(n).IsFunction() && v.Module
	case syntax.Break, syntax.Continue:
		wrong = isFrame(n.Enclosing(func(outer *node) bool { return isFrame(outer) || isTargetOf(n, outer) }))
	case syntax.Labeled:
		wrong = !isFrame(n.Enclosing(func(outer *node) bool { return isFrame(outer) || outer.Kind == syntax.Labeled && outer.Text == n.Text }))
	case syntax.Super:
		owner := ownerOfThis(n)
		wrong = owner.Is(syntax.Function, syntax.FunctionDecl, syntax.Program) || n.Role == syntax.AsCallee && owner.Kind != syntax.Constructor
	case syntax.Import, syntax.Export, syntax.ExportAll, syntax.ExportDefault:
		wrong = !isBody(n.Parent) || frameOf(n) != v.Root
	case syntax.VarDecl, syntax.ClassDecl, syntax.FunctionDecl:
		alone := n.Role == syntax.AsThen || n.Role == syntax.AsElse || n.Role == syntax.AsBody
		wrong = alone && n.Text != "var" || n.Has(syntax.Exported) && (!isBody(n.Parent) || frameOf(n) != v.Root)
	case syntax.Directive:
		fn := n.Parent.Parent
		wrong = n.Text == "use strict" && slices.ContainsFunc(fn.Params(), func(param *node) bool {
			return param.Init() != nil || isRest(param) || !param.Name().Is(syntax.Identifier, syntax.This)
		})
	default:
	}
	if wrong {
		return "a statement or a keyword stands where it may not (" + strings.ToLower(n.Kind.String()) + ")"
	}
	return ""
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

// malformed checks the parts of a node.
func (v *version) malformed(n *node) string {
	count := func(match func(*node) bool) (total int) {
		for _, child := range n.Children {
			if match(child) {
				total++
			}
		}
		return total
	}
	switch {
	case n.Kind == syntax.Declarator && n.Init() == nil && n.Parent.Role != syntax.AsLeft && (n.Parent.Text == "const" || !n.Name().Is(syntax.Identifier)):
		return "a declaration has no value"
	case n.Kind == syntax.Logical && n.Parent.Kind == syntax.Logical && !n.Parenthesized() && (n.Text == "??") != (n.Parent.Text == "??"):
		return "?? is mixed with || or && without parentheses"
	case n.Kind == syntax.Switch && count(func(each *node) bool { return each.Kind == syntax.Case && each.Test() == nil }) > 1:
		return "a switch has two defaults"
	case n.Kind == syntax.Object && count(setsPrototype) > 1:
		return "an object has two prototypes"
	case n.Has(syntax.Rest) && n.Is(syntax.Param, syntax.PatternElement) && (n.Init() != nil || slices.Index(n.Parent.List(n.Role), n) < len(n.Parent.List(n.Role))-1):
		return "a rest element is not the last"
	case n.Kind == syntax.Getter && len(paramsOf(n)) != 0, n.Kind == syntax.Setter && len(paramsOf(n)) != 1:
		return "an accessor has the wrong number of parameters"
	case n.Kind == syntax.Arrow && strings.Contains(v.gapBeforeArrow(n), "\n"):
		return "a line ends before =>"
	case n.Kind == syntax.ExportSpecifier && n.Value().Is(syntax.Identifier) && n.Value().Binding == nil:
		return n.Value().Text + " is exported and not declared"
	case n.Kind == syntax.Regex: // its syntax is not checked, so a new one may be wrong
		if pattern, flags := splitRegex(n); !surelyValid(pattern) {
			return "the regular expression /" + pattern + "/" + flags + " may be invalid"
		}
	}
	return ""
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
	b := name.Binding
	if !name.Has(syntax.Declares) {
		return ""
	}
	if slices.Contains(strictWords, name.Text) {
		return name.Text + " may not be declared"
	}
	clash := false
	if decls := valueDecls(b); len(decls) > 1 && decls[0] != name {
		clash = !v.mayRepeat(decls[0]) || !v.mayRepeat(name)
	}
	switch decl, outer := declarationOf(name), b.Scope.Parent; {
	case decl.Kind == syntax.Declarator && decl.Parent.Text == "var": // it rises through the blocks around it
		for s := name.Scope(); s != b.Scope && s != nil; s = s.Parent {
			other := s.Lookup(name.Text, syntax.MeansValue)
			clash = clash || other != nil && other != b && other.Scope == s && other.Keyword != "catch"
		}
	case b.Scope.Node.Kind == syntax.Block && b.Scope.Node.Role == syntax.AsBody && outer != nil:
		other := outer.Lookup(name.Text, syntax.MeansValue)
		clash = clash || other != nil && other.Scope.Node == b.Scope.Node.Parent && (other.Keyword == "param" || other.Keyword == "catch")
	// CommonJS wraps a file in a function with these parameters.
	case outer == nil && !v.Module && b.Keyword != "function":
		clash = clash || slices.Contains([]string{"require", "module", "exports", "__dirname", "__filename"}, name.Text)
	}
	if clash {
		return name.Text + " is declared twice"
	}
	return ""
}

func (v *version) mayRepeat(name *node) bool {
	switch decl := declarationOf(name); decl.Kind {
	case syntax.Declarator:
		return decl.Parent.Text == "var"
	case syntax.FunctionDecl:
		return isBody(decl.Parent) && (decl.Parent != v.Root || !v.Module)
	case syntax.Param:
		return !slices.ContainsFunc(name.Binding.Decls, func(other *node) bool { return other != name && declarationOf(other).Kind == syntax.Param })
	default:
		return decl.Is(syntax.Namespace, syntax.Enum)
	}
}
