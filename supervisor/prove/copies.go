package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// A parameter that was assigned to is often copied to a new variable, which is assigned to in its place.
//
//	(n) => { n = f(n); g(n) }  →  (n) => { const m = f(n); g(m) }
//
// If the parameter is not used once the two may differ, then they are one variable under two names, and are paired as one.

// mergeCopies returns the new function's variables with each such copy merged into its parameter, and those copies by parameter.
func (p *prover) mergeCopies(a, b *node, old, now []*usage) ([]*usage, map[*syntax.Binding]*syntax.Binding) {
	var copies map[*syntax.Binding]*syntax.Binding
	oldParams := a.ValueParams()
	for i, param := range b.ValueParams() {
		if i >= len(oldParams) || !oldParams[i].Name().Is(syntax.Identifier) || !param.Name().Is(syntax.Identifier) {
			continue
		}
		was, source := p.old.usage(oldParams[i].Name().Binding), p.now.usage(param.Name().Binding)
		if !was.reassigned || was.changesUnderClosure {
			continue
		}
		local := p.now.copyOf(source)
		if local == nil || local.changesUnderClosure || !slices.Contains(now, local) || slices.ContainsFunc(old, func(u *usage) bool { return u != was && u.binding.Name == local.binding.Name }) {
			continue
		}
		merged := *source
		merged.reads, merged.writes, merged.reassigned = slices.Concat(source.reads, local.reads), slices.Concat(source.writes, local.writes), true
		merged.seenByFloating = local.seenByFloating
		now[slices.Index(now, source)] = &merged
		now = slices.DeleteFunc(now, func(u *usage) bool { return u == local })
		if copies == nil {
			copies = map[*syntax.Binding]*syntax.Binding{}
		}
		copies[source.binding] = local.binding
	}
	return now, copies
}

// copyOf returns the variable that takes over from a parameter, or nil.
func (v *version) copyOf(param *usage) *usage {
	elsewhere := func(read *node) bool { return frameOf(read) != param.frame }
	if param.reassigned || param.changesUnderClosure || param.early || isProperty(param.decl) || slices.ContainsFunc(param.reads, elsewhere) {
		return nil
	}
	for _, read := range slices.Backward(param.reads) {
		decl := read.Enclosing(func(n *node) bool { return n.IsStatement() || n.Kind == syntax.Declarator })
		if !decl.Is(syntax.Declarator) || !decl.Name().Is(syntax.Identifier) || frameOf(decl) != param.frame || outermostLoop(decl, param.frame) != nil {
			continue
		}
		local := v.usage(decl.Name().Binding)
		if local.early || local.unusual() || local.binding.Keyword != "const" && local.binding.Keyword != "let" {
			continue
		}
		if param.reads[len(param.reads)-1].End <= local.equalUntil(param) {
			return local
		}
	}
	return nil
}

// equalUntil returns the offset up to which a parameter can be read in place of its copy, or the copy not at all.
func (u *usage) equalUntil(param *usage) int {
	if u.value().Binding != param.binding || !u.reassigned {
		return u.decl.End
	}
	first := u.writes[1]
	alone := first.Parent.Kind == syntax.Assign && first.Parent.Parent.Kind == syntax.ExprStmt
	if alone && outermostLoop(first, u.frame) == nil && (len(u.writes) == 2 || u.writes[2].Start >= first.Parent.End) {
		return first.Parent.End
	}
	return u.decl.End
}
