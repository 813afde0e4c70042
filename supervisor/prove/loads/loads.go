// Package loads finds what would keep a JavaScript or TypeScript module that parses from loading. It reports only what it
// can show, and only what is new.
package loads

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
)

// Fault is a reason why the new text does not load.
type Fault struct {
	syntax.Span // in the new text; empty for something that it lacks
	Reason      string
}

// Faults returns those of after that before does not have. resolves says whether a module exists, and may be nil.
func Faults(before, after *syntax.File, resolves func(specifier string) bool) []Fault {
	faults := own(after)
	if len(faults) > 0 {
		faults = lists.Surplus(faults, own(before), func(fault Fault) string { return fault.Reason })
	}
	add := func(n *syntax.Node, format string, name string) {
		faults = append(faults, Fault{n.Span, fmt.Sprintf(format, name)})
	}

	declared := sync.OnceValue(func() map[string]bool { return declaredIn(before) })
	for _, name := range slices.Sorted(maps.Keys(after.Globals)) {
		use := after.Globals[name][0]
		switch {
		case before.Globals[name] == nil && !use.Has(syntax.InType) && declared()[name]:
			add(use, "%s is no longer declared", name)
		case after.Module && !before.Module && slices.Contains([]string{"require", "module", "exports", "__dirname", "__filename"}, name):
			add(use, "the file becomes an ES module, which has no %s", name)
		}
	}
	imported := map[string]bool{}
	for _, statement := range before.Statements() {
		if source := statement.Source(); source != nil {
			imported[source.Text] = true
		}
	}
	for _, statement := range after.Statements() {
		if source := statement.Source(); source != nil && !imported[source.Text] && resolves != nil && !resolves(source.Text) {
			add(statement, "there is no module %q", source.Text)
		}
	}
	kept := exportsOf(after)
	for _, name := range slices.Sorted(maps.Keys(exportsOf(before))) {
		if !kept[name] {
			faults = append(faults, Fault{Reason: name + " is no longer exported, so a module that imports it would not load"})
		}
	}
	return faults
}

// declaredIn returns the names that a file declares, in any scope.
func declaredIn(file *syntax.File) map[string]bool {
	names := map[string]bool{}
	for n := range file.Root.All() {
		if n.Has(syntax.Declares) {
			names[n.Text] = true
		}
	}
	return names
}

// exportsOf returns the names of the values that a file exports itself.
func exportsOf(file *syntax.File) map[string]bool {
	names := map[string]bool{}
	for _, statement := range file.Statements() {
		switch {
		case statement.Is(syntax.Interface, syntax.TypeAlias):
		case statement.Is(syntax.ExportDefault) || statement.Has(syntax.Default):
			names["default"] = true
		case statement.Is(syntax.ExportAll) && statement.Key() != nil:
			names[statement.Key().Text] = true
		case statement.Is(syntax.Export): // `export type` counts: whether the name is a value is for the compiler to say.
			for _, item := range statement.Items() {
				if b := item.Value().Binding; b == nil || b.Meaning&syntax.MeansValue != 0 {
					names[item.Key().Text] = true
				}
			}
		case statement.Has(syntax.Exported):
			for _, name := range statement.DeclaredNames() {
				names[name.Text] = true
			}
		}
	}
	return names
}

// own returns the faults that a text has by itself.
func own(file *syntax.File) []Fault {
	var faults []Fault
	for n := range file.Root.All() {
		if reason := cmp.Or(misplaced(file, n), misused(n)); reason != "" {
			faults = append(faults, Fault{n.Span, reason})
		}
	}
	return append(faults, tooEarly(file)...)
}

// misplaced says why a node may not stand where it does, or "" if it may.
func misplaced(file *syntax.File, n *syntax.Node) string {
	switch n.Kind {
	case syntax.Await:
		if function := n.Enclosing((*syntax.Node).IsFunction); function == nil && !file.Module || function != nil && !function.Has(syntax.Async) {
			return "await stands outside an async function"
		}
	case syntax.Meta:
		if n.Text == "import.meta" && !file.Module {
			return "only an ES module has import.meta"
		}
	case syntax.Declarator:
		if n.Parent.Text == "const" && n.Init() == nil && n.Parent.Role != syntax.AsLeft && !n.Parent.Has(syntax.Declare) {
			return "a constant has no value"
		}
	case syntax.New:
		if functionOf(n.Callee()).Is(syntax.Arrow) {
			return n.Callee().Text + " is an arrow function, and cannot be constructed"
		}
	default:
	}
	return ""
}

// misused says why a name may not be used as it is, or "" if it may.
func misused(n *syntax.Node) string {
	switch b := n.Binding; {
	case b == nil || n.Has(syntax.InType):
	case n.Has(syntax.Declares):
		if n != b.Decl() && (isLexical(b.Decl()) || isLexical(n)) && !n.Parent.Is(syntax.Namespace) && !b.Decl().Parent.Is(syntax.Namespace) {
			return n.Text + " is declared twice"
		}
	case n.Has(syntax.Writes) && (b.Keyword == "const" || b.Keyword == "import"):
		return n.Text + " is constant, and is assigned to"
	case b.Keyword == "import" && (b.Declaration().Has(syntax.TypeOnly) || b.Declaration().Parent.Has(syntax.TypeOnly)) &&
		!n.Parent.Is(syntax.ExportSpecifier, syntax.ExportDefault, syntax.Computed):
		return n.Text + " is imported as a type, and used as a value"
	}
	return ""
}

// isLexical reports whether a name is declared by let, const or class.
func isLexical(name *syntax.Node) bool {
	n := name.Declaration()
	return n.Is(syntax.ClassDecl) || n.Is(syntax.Declarator) && n.Parent.Text != "var"
}

// functionOf returns the function that a name always stands for, or nil.
func functionOf(name *syntax.Node) *syntax.Node {
	if !name.Is(syntax.Identifier) || name.Binding == nil {
		return nil
	}
	n := name.Binding.Declaration()
	if n.Is(syntax.Declarator) && n.Name().Is(syntax.Identifier) {
		n = n.Init().Unwrap()
	}
	if !n.IsFunction() || name.Binding.Reassigned() {
		return nil
	}
	return n
}

// These call their argument at once.
var eagerMethods = strings.Fields("every filter find findIndex flatMap forEach from map reduce some sort toSorted")

// tooEarly returns the uses of a top-level let, const or class that run before its declaration has.
func tooEarly(file *syntax.File) []Fault {
	var faults []Fault
	// A function's first call is its earliest, so each is entered once.
	entered := map[*syntax.Node]bool{}
	var run func(code *syntax.Node, now int)
	enter := func(callee *syntax.Node, now int) {
		callee = callee.Unwrap()
		if !callee.IsFunction() {
			callee = functionOf(callee)
		}
		if callee != nil && !entered[callee] && !callee.Has(syntax.Async|syntax.Generator) {
			entered[callee] = true
			run(callee.Body(), now)
		}
	}
	run = func(code *syntax.Node, now int) {
		code.Walk(func(n *syntax.Node) bool {
			at := now
			if at < 0 {
				at = n.Start
			}
			switch b := n.Binding; {
			case n.IsFunction() || n.Has(syntax.InType) || n.Is(syntax.Export) || n.Is(syntax.Field) && !n.Has(syntax.Static):
				return false
			case n.Is(syntax.Call, syntax.New):
				enter(n.Callee(), at)
				if n.Callee().Is(syntax.Member) && slices.Contains(eagerMethods, n.Callee().Key().Text) {
					for _, argument := range n.Args() {
						enter(argument, at)
					}
				}
			case b != nil && !n.Has(syntax.Declares) && b.Scope == file.Scope && isLexical(b.Decl()) && at < readyAt(b):
				faults = append(faults, Fault{b.Decl().Span, n.Text + " is used while the module loads, before it has its value"})
			}
			return true
		})
	}
	run(file.Root, -1)
	return faults
}

// readyAt is the offset from which on a name has its value. Within a class or a pattern it may have one.
func readyAt(b *syntax.Binding) int {
	if n := b.Declaration(); n.Is(syntax.Declarator) && n.Name().Is(syntax.Identifier) {
		return n.End
	}
	return b.Declaration().Start
}
