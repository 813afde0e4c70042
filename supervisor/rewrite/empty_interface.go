package rewrite

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// aliasEmptyInterface writes an interface that only renames another type as an alias. The type {} is left: what it should be
// depends on what was meant.
//
//	interface A extends B {}  →  type A = B    wrong for `extends B<A>`, as only an interface may name itself there
func aliasEmptyInterface(p *pass, at site) []edit {
	n := at.node
	if n.Role == syntax.AsName {
		n = n.Parent
	}
	if !n.Is(syntax.Interface) || len(n.Items()) > 0 || len(n.Implements()) != 1 || n.Has(syntax.Default) || mayMerge(n) || p.commented(n.Start, n.End) {
		return nil
	}
	base := n.Implements()[0]
	// An alias takes `in` and `out` only if it is written out as an object or a function.
	if slices.ContainsFunc(n.TypeParams(), func(each *node) bool { return each.Has(syntax.In | syntax.Out) }) || leadsTo(base, n.Name().Binding) {
		return nil
	}
	name, extends := n.Name().Start, p.backSpace(base.Start)-len("extends")
	equals := " = "
	if !p.oneLine(p.backSpace(extends), base.Start) {
		equals = " =\n" + p.indent(n.Start) + p.step
	}
	return []edit{
		replace(p.backSpace(name)-len("interface"), name, "type "),
		replace(p.backSpace(extends), base.Start, equals),
		replace(base.End, n.End, p.terminator(n.End)),
	}
}

// leadsTo reports whether a type may name another, itself or by way of aliases and constants.
func leadsTo(from *node, target *syntax.Binding) bool {
	seen := map[*syntax.Binding]bool{}
	for queue := []*node{from}; len(queue) > 0 && len(seen) < 200; queue = queue[1:] {
		for n := range queue[0].All() {
			if b := n.Binding; b == target {
				return true
			} else if b != nil && !seen[b] && (b.Keyword == "type" || b.Keyword == "const" && n.Parent.Is(syntax.TypeQuery)) {
				seen[b], queue = true, append(queue, b.Declaration())
			}
		}
	}
	return len(seen) >= 200
}
