package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// This file says when a declaration has run, and so whether its place can matter.

// mayFloat reports whether the place of the declaration cannot matter. In a function only functions float: other values
// are better run where they stand.
func (u *usage) mayFloat() bool {
	if u.reassigned || u.early || !inertDeclaration(u.decl) || u.exposed && (u.exported || u.decl.Kind != syntax.FunctionDecl) {
		return false
	}
	if u.binding.Keyword == "var" && !isBody(u.decl.Parent.Parent) { // it may be passed over, or run many times
		return false
	}
	return u.function() != nil || u.binding.Scope.Node.Kind == syntax.Program
}

func (u *usage) startsAnywhere() bool {
	return u.binding.Keyword == "let" && u.binding.Scope.Node.Kind == syntax.Program && !u.early && !u.unusual() &&
		inertDeclaration(u.decl) && isConstant(u.value())
}

// usedEarly looks for a way to reach a use of the binding before its declaration has run.
//
//	function f() {}  →  const f = () => {}    wrong after `[1].map(() => f())`, or if a module on a cycle calls f
func (v *version) usedEarly(u *usage) bool {
	b := u.binding
	if b.Keyword == "function" {
		return false
	}
	ready, region := u.readyIn()
	conditional := region != b.Scope.Node
	if v.reachedFromOutside(b) || conditional && b.Exported {
		return true
	}
	quietFrom := v.quietFrom(u.decl, ready)
	visited := map[*syntax.Binding]bool{b: true}
	var reached func(of *syntax.Binding) bool
	reached = func(of *syntax.Binding) bool {
		return slices.ContainsFunc(of.Refs, func(ref *node) bool {
			if !isRuntimeUse(ref) {
				return false
			}
			holder := v.holderOf(ref, b.Scope.Node)
			switch {
			case holder == nil && movedAway(ref) != nil && !movedAway(ref).Contains(u.decl.Span):
				return true
			case holder == nil:
				return v.onCycle && ref.Enclosing(isDefaultFunction) != nil || ref.Start < ready || !region.Contains(ref.Span)
			case visited[holder.Name().Binding], holder.Kind != syntax.FunctionDecl && holder.Start >= quietFrom && region.Contains(holder.Span):
				return false
			case conditional && holder.Name().Binding.Exported:
				return true
			}
			visited[holder.Name().Binding] = true
			v.steps -= 1 + len(holder.Name().Binding.Refs)
			return v.steps < 0 || v.reachedFromOutside(holder.Name().Binding) || reached(holder.Name().Binding)
		})
	}
	return reached(b)
}

// readyIn says where the declaration is sure to have run: from an offset on, within a node.
func (u *usage) readyIn() (offset int, region *node) {
	offset, region = u.decl.End, u.binding.Scope.Node
	statement := u.decl
	if u.decl.Kind == syntax.Catch {
		offset = u.decl.Name().End
	}
	if u.decl.Kind == syntax.Declarator {
		statement = u.decl.Parent
	}
	if statement.Role == syntax.AsLeft {
		offset = statement.Parent.Right().End
	}
	// A jump to a later case passes over the declaration, and so may any branch around a var.
	if u.binding.Keyword == "var" || region.Kind == syntax.Switch {
		region = statement.Parent
		if holdsStatements(statement) {
			region = statement
		}
	}
	return offset, region
}

// quietFrom returns an offset from which nothing runs until ready, as only inert declarations stand between.
func (v *version) quietFrom(decl *node, ready int) int {
	if decl.Parent.Kind != syntax.Program && decl.Parent.Parent != v.Root || !inertDeclaration(decl) {
		return ready
	}
	from := 0
	if next, _ := slices.BinarySearch(v.actingEnds, ready); next > 0 {
		from = v.actingEnds[next-1]
	}
	return from
}

// reachedFromOutside reports whether code that is not in the tree may use b while its scope is still being run.
func (v *version) reachedFromOutside(b *syntax.Binding) bool {
	return v.exposed(b) || b.Exported && v.onCycle && (v.facts.Idle == nil || !v.facts.Idle(b.Name))
}

// holderOf returns the outermost inert declaration below scope in which ref lies. Such a use cannot run until the name
// of that declaration is used.
func (v *version) holderOf(ref, scope *node) *node {
	var holder *node
	for n := ref.Parent; n != scope && n != nil; n = n.Parent {
		if !n.Is(syntax.FunctionDecl, syntax.ClassDecl, syntax.Declarator) {
			continue
		}
		if _, done := v.inerts[n]; !done {
			v.inerts[n] = inertDeclaration(n)
		}
		if v.inerts[n] {
			holder = n
		}
	}
	return holder
}
