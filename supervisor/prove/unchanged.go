package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// Most of a file is as it was, or is only laid out anew. That is seen here without working out how its variables are used.

// sameTree reports whether two nodes differ at most in layout and comments, and sameName holds for their Identifiers.
func (p *prover) sameTree(a, b *node, sameName func(a, b *node) bool) bool {
	switch {
	case a.Kind != b.Kind || a.Role != b.Role || a.Flags != b.Flags || a.Text != b.Text:
		return false
	case a.Kind == syntax.Identifier:
		return a.Parenthesized() == b.Parenthesized() && sameName(a, b) // see nameOf
	case a.Kind == syntax.TemplateText:
		return p.old.Source(a) == p.now.Source(b) // a tag sees the escapes
	}
	return slices.EqualFunc(a.Children, b.Children, func(a, b *node) bool { return p.sameTree(a, b, sameName) })
}

// onlyLaidOut reports whether the two files have the same tree.
func (p *prover) onlyLaidOut() bool {
	return p.sameTree(p.old.Root, p.now.Root, func(_, _ *node) bool { return true })
}

// unchanged reports whether two functions have the same text, in which each name from outside stands for the same variable.
func (p *prover) unchanged(a, b *node) bool {
	isOwn := func(name, fn *node) bool {
		return name.Binding != nil && fn.Contains(name.Binding.Scope.Node.Span) && within(name.Binding.Scope.Node, fn)
	}
	return p.old.Source(a) == p.now.Source(b) && a.Role == b.Role && p.sameTree(a, b, func(old, now *node) bool {
		if old.Has(syntax.InType) || isOwn(old, a) || isOwn(now, b) {
			return old.Has(syntax.InType) || isOwn(old, a) == isOwn(now, b)
		}
		return p.sameVariable(old, now)
	})
}
