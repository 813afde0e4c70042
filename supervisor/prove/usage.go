package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// usage is how one version uses one binding.
type usage struct {
	binding *syntax.Binding
	decl    *node   // the Declarator, Param, FunctionDecl or the like
	reads   []*node // at run time
	writes  []*node // with the names that declare it
	frame   *node

	reassigned bool
	// exposed says that code which is not in the tree can name it: another script, a page's markup, compiled JSX, or a
	// user of its namespace.
	exposed  bool
	exported bool
	// early says that it may be used before its declaration has run.
	early bool
	// changesUnderClosure says that a closure or other code may see it change, or change it.
	changesUnderClosure bool
	// seenByFloating says that it is used in a function that has no fixed place among the statements.
	seenByFloating bool

	// The results of assignedKinds and declaredBinding, by depth.
	assigned [3]kinds
	declared [maxHops]*declared
}

func (v *version) usage(b *syntax.Binding) *usage {
	if u := v.usages[b]; u != nil {
		return u
	}
	decls := valueDecls(b)
	u := &usage{binding: b, decl: decls[0].Declaration(), writes: slices.Clone(decls), frame: b.Scope.Node}
	v.usages[b] = u
	if !isFrame(u.frame) {
		u.frame = frameOf(u.frame)
	}
	for _, ref := range b.Refs {
		if ref.Has(syntax.Writes) {
			u.writes = append(u.writes, ref)
		}
		if ref.Has(syntax.Reads) && isRuntimeUse(ref) {
			u.reads = append(u.reads, ref)
		}
	}
	u.reassigned = len(u.writes) > 1
	u.exposed, u.exported = v.exposed(b), b.Exported
	u.early = v.usedEarly(u)
	v.followClosures(u)
	return u
}

func isRuntimeUse(ref *node) bool {
	return !ref.Has(syntax.InType) && ref.Parent.Kind != syntax.ExportSpecifier
}

func (v *version) exposed(b *syntax.Binding) bool {
	top := b.Scope.Node.Is(syntax.Program, syntax.Script)
	return top && (v.script || v.Page) || !top && b.Exported || slices.Contains(v.jsxNames, b.Name)
}

// hoisted reports whether a binding has its value, or undefined, from the start of its scope. Any other throws if it is
// used early.
func (u *usage) hoisted() bool { return u.binding.Keyword == "var" || u.binding.Keyword == "function" }

// value returns the function, the class or the initializer of the declaration.
func (u *usage) value() *node {
	if u.decl.Kind == syntax.Declarator {
		return u.decl.Init().Unwrap()
	}
	return u.decl
}

// function returns the function that the binding always holds, or nil.
func (u *usage) function() *node {
	if value := u.value(); value.IsFunction() && !u.reassigned && u.decl.Name().Is(syntax.Identifier) {
		return value
	}
	return nil
}

// onlyCalled reports whether nothing can get hold of the binding's value.
func (u *usage) onlyCalled() bool {
	return !u.exposed && !u.exported && !slices.ContainsFunc(u.reads, func(read *node) bool { return !isCallee(read) })
}

func isCallee(n *node) bool {
	n = n.Wrapped()
	return n.Role == syntax.AsCallee && n.Parent.Kind == syntax.Call
}

// followClosures finds out whether the closures that use a binding all see one value, its last.
func (v *version) followClosures(u *usage) {
	b := u.binding
	lastWrite := u.lastWrite()
	u.changesUnderClosure = slices.ContainsFunc(u.writes, func(write *node) bool { return write.Has(syntax.Writes) && frameOf(write) != u.frame })
	// A var in a loop is written again each time round.
	changes := u.reassigned || b.Keyword == "var" && (u.early || outermostLoop(u.decl, b.Scope.Node) != nil)
	for _, read := range u.reads {
		if frameOf(read) == u.frame {
			continue
		}
		holder := v.holderOf(read, b.Scope.Node)
		hoisted := holder.Is(syntax.FunctionDecl) || read.Enclosing(isDefaultFunction) != nil
		u.seenByFloating = u.seenByFloating || hoisted || holder != nil
		if changes && (hoisted || read.Start < lastWrite || u.writtenInLoopWith(read)) {
			u.changesUnderClosure = true
		}
	}
	if v.aliasedByArguments(u) || u.exported && changes || u.exposed && b.Keyword != "const" {
		u.changesUnderClosure = true
	}
}

// In sloppy code, arguments[0] is another name for the first parameter.
func (v *version) aliasedByArguments(u *usage) bool {
	return u.binding.Keyword == "param" && !v.strict(u.frame) && v.usesOwn(u.frame).arguments
}

func isDefaultFunction(n *node) bool { return n.Kind == syntax.FunctionDecl && n.Name() == nil }

func (u *usage) writtenInLoopWith(read *node) bool {
	loop := outermostLoop(read, u.binding.Scope.Node)
	return loop != nil && slices.ContainsFunc(u.writes, func(write *node) bool { return loop.Contains(write.Span) })
}

// outermostLoop returns the outermost loop around n that lies in scope or is it.
func outermostLoop(n, scope *node) *node {
	var loop *node
	for ; n != nil && n != scope.Parent; n = n.Parent {
		if n.IsLoop() {
			loop = n
		}
	}
	return loop
}

// lastWrite returns the offset by which every assignment to the binding has been made.
func (u *usage) lastWrite() (last int) {
	for _, write := range u.writes {
		done := write.Enclosing(func(n *node) bool {
			return n.IsStatement() || n.Is(syntax.Assign, syntax.Update, syntax.Declarator, syntax.Param, syntax.Catch)
		})
		if done.IsLoop() || done.Is(syntax.Catch) {
			done = write
		}
		last = max(last, done.End)
	}
	return last
}
