package prove

import (
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// version is one of the two files, with what is worked out about it alone.
type version struct {
	*syntax.File
	facts Facts

	// owned lists the run-time bindings of each function and of the Program, without imports.
	owned map[*node][]*syntax.Binding
	// What has been worked out so far.
	usages    map[*syntax.Binding]*usage
	free      map[*node][]*syntax.Binding
	shapes    map[*node]*shape
	implicits map[*node]implicit
	results   map[*node]declared
	inerts    map[*node]bool
	movables  map[*node]bool
	// What has been read of other files.
	origins    map[importOf]*syntax.Binding
	files      map[*node]*syntax.File // by root; this one too
	neighbours map[*syntax.File]*version
	// patched has the globals and properties that the file may change, as Math and .random in Math.random = f.
	patched map[string]bool
	// constructed has the property names that the file uses as classes, as in new a.b().
	constructed map[string]bool
	actingEnds  []int // where each top-level statement ends that is not an inert declaration
	firstCode   int   // the offset of the first top-level statement that may act
	// constructsAnything says that it has a new of something that is no named class, as in new xs[0]().
	constructsAnything bool
	jsxNames           []string // what its JSX may compile to uses of

	script           bool // its top-level names may be globals
	declarationsOnly bool // a .d.ts
	metadata         bool // its decorators may be given its types at run time
	unchecked        bool // a comment turns the compiler's checks off
	lazyJSX          bool // its compiler evaluates what stands in JSX later, or again, as Solid's does
	looseScopes      bool // a name may mean something other than its Binding
	steps            int  // left for usedEarly, past which it answers yes
	onCycle          bool // another module may run while this one is loading, and use its exports
}

func newVersion(file *syntax.File, facts Facts) *version {
	name := filepath.Base(file.Path)
	return &version{
		File:             file,
		facts:            facts,
		owned:            map[*node][]*syntax.Binding{},
		usages:           map[*syntax.Binding]*usage{},
		free:             map[*node][]*syntax.Binding{},
		shapes:           map[*node]*shape{},
		implicits:        map[*node]implicit{},
		inerts:           map[*node]bool{},
		origins:          map[importOf]*syntax.Binding{},
		files:            map[*node]*syntax.File{file.Root: file},
		neighbours:       map[*syntax.File]*version{},
		movables:         map[*node]bool{},
		results:          map[*node]declared{},
		patched:          map[string]bool{},
		constructed:      map[string]bool{},
		script:           !file.Module && facts.Format == UnknownFormat && !strings.HasSuffix(name, ".cjs") && !strings.HasSuffix(name, ".cts"),
		declarationsOnly: strings.HasSuffix(name, ".d.ts") || strings.HasSuffix(name, ".d.mts") || strings.HasSuffix(name, ".d.cts"),
		steps:            baseSteps + stepsPerByte*len(file.Text)/10,
		looseScopes:      file.Dynamic,
		unchecked:        slices.ContainsFunc(file.Comments, func(c syntax.Comment) bool { return strings.Contains(c.Text, "@ts-nocheck") }),
	}
}

// survey works out what comparing the code needs to know of the whole file.
func (v *version) survey() *version {
	v.visit(v.Root, v.Root)
	v.firstCode = len(v.Text)
	for _, n := range statementsOf(v.Root) {
		if inertDeclaration(n) {
			continue
		}
		v.actingEnds = append(v.actingEnds, n.End)
		if !n.Is(syntax.Import, syntax.Export, syntax.ExportAll) {
			v.firstCode = min(v.firstCode, n.Start)
		}
	}
	return v
}

// visit lists the bindings below n, which lies in the function owner, and notes what holds for the whole file.
func (v *version) visit(n, owner *node) {
	if erased(n) {
		return
	}
	v.own(n, owner)
	v.note(n)
	v.looseScopes = v.looseScopes || v.loosensScopes(n)
	for _, child := range n.Children {
		outside := child.Role == syntax.AsName && n.Kind == syntax.FunctionDecl || child.Role == syntax.AsKey || child.Role == syntax.AsDecorator
		if n.IsFunction() && !outside {
			v.visit(child, n)
		} else {
			v.visit(child, owner)
		}
	}
}

func (v *version) own(n, owner *node) {
	switch {
	case n.Has(syntax.Declares) && n.Parent.Kind != syntax.ImportSpecifier:
		if decls := valueDecls(n.Binding); len(decls) > 0 && decls[0] == n {
			v.owned[owner] = append(v.owned[owner], n.Binding)
		}
	case n.Kind == syntax.EnumMember:
		if b := n.Scope().Lookup(n.Key().Text, syntax.MeansValue); b != nil && b.Keyword == "member" {
			v.owned[owner] = append(v.owned[owner], b)
		}
	}
}

func (v *version) note(n *node) {
	v.notePatch(n)
	v.noteClass(n)
	switch {
	case n.Kind == syntax.Decorator:
		v.metadata = v.TypeScript && (v.facts.Emit == nil || v.facts.Emit.EmitDecoratorMetadata)
	case n.Kind == syntax.JSXElement && v.jsxNames == nil:
		v.jsxNames = v.findJSXNames()
	case n.IsStatement() && n.Source() != nil && !n.Has(syntax.TypeOnly):
		v.onCycle = v.onCycle || !v.facts.Acyclic && !isNodeModule(moduleName(n.Source().Text))
	}
}

func (v *version) loosensScopes(n *node) bool {
	switch {
	case n.Has(syntax.Declares):
		return n.Text == "arguments" || risesThroughCatch(n)
	case isRune(n): // the top level of a page is already treated with care
		return !v.Page || frameOf(n) != v.Root
	}
	return v.leaksFromBlock(n)
}

// risesThroughCatch finds the e of catch (e) { var e = 1 }, which declares one variable and assigns to another.
func risesThroughCatch(name *node) bool {
	return name.Binding.Keyword == "var" && name.Scope().Lookup(name.Text, syntax.MeansValue) != name.Binding
}

// leaksFromBlock reports whether fn is declared in a block of sloppy code, where it also becomes a var of the function
// around it, and whether that could be seen.
func (v *version) leaksFromBlock(fn *node) bool {
	if fn.Kind != syntax.FunctionDecl || fn.Name() == nil || isBody(fn.Parent) || v.strict(fn.Parent) {
		return false
	}
	name := fn.Name()
	outer := fn.Parent.Scope().Parent
	return !fn.Parent.Is(syntax.Block) || len(v.Globals[name.Text]) > 0 || outer.Lookup(name.Text, syntax.MeansValue) != nil ||
		v.script && frameOf(fn) == v.Root
}

// strict reports whether the code inside n is strict.
func (v *version) strict(n *node) bool {
	if v.Module || v.facts.Format == ESModule {
		return true
	}
	for ; n != nil; n = n.Parent {
		if n.Is(syntax.Class, syntax.ClassDecl) || (n.IsFunction() || n.Parent == nil) && slices.Contains(directivesOf(n), "use strict") {
			return true
		}
	}
	return false
}

// directivesOf returns the directives of a function or of the Program.
func directivesOf(owner *node) []string {
	body := owner
	if owner.IsFunction() {
		body = owner.Body()
	}
	var all []string
	for _, n := range body.Items() {
		if n.Kind != syntax.Directive {
			break
		}
		all = append(all, n.Text)
	}
	return all
}

// isBody reports whether n holds the statements of a file, a function or a namespace.
func isBody(n *node) bool {
	return n.Is(syntax.Program, syntax.Script) ||
		n.Is(syntax.Block) && (n.Parent.IsFunction() || n.Parent.Is(syntax.StaticBlock, syntax.Namespace))
}

// isFrame reports whether the code in n runs at a time of its own.
func isFrame(n *node) bool {
	return n.IsFunction() || n.Is(syntax.Field, syntax.StaticBlock, syntax.Program)
}

func frameOf(n *node) *node { return n.Enclosing(isFrame) }

func ownerOfThis(n *node) *node {
	return n.Enclosing(func(outer *node) bool { return isFrame(outer) && outer.Kind != syntax.Arrow })
}

// rootOf returns the a of a.b[c].
func rootOf(n *node) *node {
	for n = n.Unwrap(); n.Is(syntax.Member, syntax.Index); {
		n = n.Object().Unwrap()
	}
	return n
}

// within reports whether n is ancestor or lies below it.
func within(n, ancestor *node) bool {
	for n != nil && n != ancestor {
		n = n.Parent
	}
	return n != nil
}
