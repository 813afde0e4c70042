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
	u := &usage{binding: b, decl: declarationOf(decls[0]), writes: slices.Clone(decls), frame: b.Scope.Node}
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

func declarationOf(name *node) *node {
	n := name.Parent
	for n.Is(syntax.PatternElement, syntax.ObjectPattern, syntax.ArrayPattern) {
		n = n.Parent
	}
	return n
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

// usedEarly looks for a way to reach a use of the binding before its declaration has run.
//
//	function f() {}  →  const f = () => {}    wrong after `[1].map(() => f())`, or if a module on a cycle calls f
func (v *version) usedEarly(u *usage) bool {
	b := u.binding
	if b.Keyword == "function" {
		return false
	}
	if v.reachedFromOutside(b) {
		return true
	}
	ready := u.decl.End
	switch {
	case u.decl.Kind == syntax.Catch:
		ready = u.decl.Name().End
	case u.decl.Kind == syntax.Declarator && u.decl.Parent.Role == syntax.AsLeft:
		ready = u.decl.Parent.Parent.Right().End
	}
	// A jump to a later case passes over the declaration, and so may any branch around a var.
	region := b.Scope.Node
	if b.Keyword == "var" || region.Kind == syntax.Switch {
		if region = u.decl.Parent; u.decl.Kind == syntax.Declarator {
			region = region.Parent
		}
		if region.Is(syntax.If, syntax.Labeled, syntax.While, syntax.DoWhile) || u.decl.Parent.Role == syntax.AsBody {
			region = u.decl
		}
	}
	visited := map[*syntax.Binding]bool{b: true}
	var reached func(of *syntax.Binding) bool
	reached = func(of *syntax.Binding) bool {
		return slices.ContainsFunc(of.Refs, func(ref *node) bool {
			if !isRuntimeUse(ref) {
				return false
			}
			holder := holderOf(ref, b.Scope.Node)
			switch {
			case holder == nil:
				return v.onCycle && ref.Enclosing(isDefaultFunction) != nil || ref.Start < ready || !region.Contains(ref.Span)
			case visited[holder.Name().Binding], holder.Kind != syntax.FunctionDecl && holder.Start >= ready && region.Contains(holder.Span):
				return false
			}
			visited[holder.Name().Binding] = true
			return v.reachedFromOutside(holder.Name().Binding) || reached(holder.Name().Binding)
		})
	}
	return reached(b)
}

// reachedFromOutside reports whether code that is not in the tree may use b while its scope is still being run.
func (v *version) reachedFromOutside(b *syntax.Binding) bool {
	return v.exposed(b) || b.Exported && v.onCycle
}

// holderOf returns the outermost inert declaration below scope in which ref lies. Such a use cannot run until the name
// of that declaration is used.
func holderOf(ref, scope *node) *node {
	var holder *node
	for n := ref.Parent; n != scope && n != nil; n = n.Parent {
		if n.Is(syntax.FunctionDecl, syntax.ClassDecl, syntax.Declarator) && inertDeclaration(n) {
			holder = n
		}
	}
	return holder
}

// inertDeclaration reports whether n gives one name a value, and does and reads nothing else.
func inertDeclaration(n *node) bool {
	if !n.Name().Is(syntax.Identifier) {
		return false
	}
	if n.Kind == syntax.Declarator {
		return !disposes(n.Parent) && n.Parent.Role == syntax.AsItem && inert(n.Init())
	}
	return n.Kind == syntax.FunctionDecl || n.Kind == syntax.ClassDecl && inert(n)
}

// inert reports whether evaluating n has no effect, cannot throw, and gives the same whenever it is done.
func inert(n *node) bool {
	n = n.Unwrap()
	if n == nil {
		return false
	}
	switch n.Kind {
	case syntax.Function, syntax.Arrow, syntax.Regex, syntax.Hole:
		return true
	case syntax.Array, syntax.Object:
		return !slices.ContainsFunc(n.Children, func(each *node) bool { return !inert(each) })
	case syntax.Class, syntax.ClassDecl:
		base := n.Extends().Unwrap()
		return len(n.Decorators()) == 0 && (base == nil || base.IsGlobal("Error")) &&
			!slices.ContainsFunc(n.Items(), func(member *node) bool { return !erased(member) && !inert(member) })
	case syntax.Property:
		return !n.Key().Is(syntax.Computed) && inert(n.Value())
	case syntax.Field, syntax.Method, syntax.Getter, syntax.Setter, syntax.Constructor:
		return !n.Key().Is(syntax.Computed) && !decorated(n) && (!n.Has(syntax.Static) || n.Init() == nil || inert(n.Init()))
	case syntax.New:
		return len(n.Args()) == 0 && slices.ContainsFunc([]string{"Map", "Set", "WeakMap", "WeakSet"}, n.Callee().IsGlobal)
	default:
		return isConstant(n)
	}
}

func decorated(member *node) bool {
	return len(member.Decorators()) > 0 || slices.ContainsFunc(member.Params(), decorated)
}

// isConstant reports whether n is a primitive that is written out, as -1 or 60 * 1000.
func isConstant(n *node) bool {
	n = n.Unwrap()
	plain := func(operand *node) bool { return isConstant(operand) && !operand.Unwrap().Is(syntax.BigInt) }
	switch {
	case n.Is(syntax.Unary):
		return n.Text != "delete" && plain(n.Value())
	case n.Is(syntax.Binary):
		return n.Text != "in" && n.Text != "instanceof" && plain(n.Left()) && plain(n.Right())
	case n.Is(syntax.Template):
		return len(n.Children) == 1
	}
	return n.Is(syntax.String, syntax.Number, syntax.BigInt, syntax.Boolean, syntax.Null) || n.IsGlobal("undefined")
}

// followClosures finds out whether the closures that use a binding all see one value, its last.
func (v *version) followClosures(u *usage) {
	b := u.binding
	lastWrite := 0
	for _, write := range u.writes {
		done := write.Enclosing(func(n *node) bool {
			return n.IsStatement() || n.Is(syntax.Assign, syntax.Update, syntax.Declarator, syntax.Param, syntax.Catch)
		})
		if done.IsLoop() || done.Is(syntax.Catch) {
			done = write
		}
		lastWrite = max(lastWrite, done.End)
		u.changesUnderClosure = u.changesUnderClosure || write.Has(syntax.Writes) && frameOf(write) != u.frame
	}
	// A var in a loop is written again each time round.
	changes := u.reassigned || b.Keyword == "var" && (u.early || outermostLoop(u.decl, b.Scope.Node) != nil)
	for _, read := range u.reads {
		if frameOf(read) == u.frame {
			continue
		}
		floats := holderOf(read, b.Scope.Node) != nil || read.Enclosing(isDefaultFunction) != nil
		u.seenByFloating = u.seenByFloating || floats
		if changes && (floats || read.Start < lastWrite || u.writtenInLoopWith(read)) {
			u.changesUnderClosure = true
		}
	}
	// In sloppy code, arguments[0] is another name for the first parameter.
	aliased := b.Keyword == "param" && !v.strict(u.frame) && usesOwn(u.frame).arguments
	if aliased || u.exported && changes || u.exposed && b.Keyword != "const" {
		u.changesUnderClosure = true
	}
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
	n = wrapped(n)
	return n.Role == syntax.AsCallee && n.Parent.Kind == syntax.Call
}
