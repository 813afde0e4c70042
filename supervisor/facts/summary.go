package facts

import (
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

// header is how a module is loaded, and what it loads. Reading it takes no walk of the tree.
type header struct {
	format  prove.Format
	imports []string // those that may load a module, each a copy so that the text can be freed
	opaque  bool     // it may load modules that imports does not list
}

// summary is what one module's text says about loading it.
type summary struct {
	header
	uses prove.Uses

	acts             bool // its top level may change something outside it, or depend on something
	readsImports     bool // its top level takes the value of an import, as in `class A extends Imported`
	reassignsExports bool
}

var unreadable = summary{header: header{opaque: true}, acts: true}

func headerOf(file *syntax.File) header {
	h := header{format: formatOf(file), opaque: file.Dynamic}
	for _, statement := range file.Statements() {
		if statement.Source() != nil && !statement.Has(syntax.TypeOnly) {
			h.imports = append(h.imports, strings.Clone(statement.Source().Text))
		}
	}
	for _, use := range file.Globals["require"] {
		if name := required(use.Parent); name != "" {
			h.imports = append(h.imports, strings.Clone(name))
		} else if use.Role == syntax.AsCallee || use.Role == syntax.AsObject && use.Parent.Key().Text == "context" {
			h.opaque = true
		}
	}
	h.opaque = h.opaque || strings.Contains(file.Text, "import.meta.glob") || strings.Contains(file.Text, "createRequire(")
	return h
}

func summarize(file *syntax.File) summary {
	s := summary{header: headerOf(file), uses: prove.UsesOf(file)}
	s.reassignsExports = slices.ContainsFunc(file.Scope.Bindings, func(b *syntax.Binding) bool { return b.Exported && b.Reassigned() })

	var top topLevel
	file.Root.Walk(top.visit)
	// Other modules can change an imported object, so looking into one depends on when this module runs.
	s.readsImports, s.acts = top.readsImports, top.acts || file.Page || s.opaque || top.looksInside && (top.readsImports || top.hasGetter)
	return s
}

// required returns the m of require("m"), or "" for any other node.
func required(n *syntax.Node) string {
	if n.Is(syntax.Call) && n.Callee().IsGlobal("require") && len(n.Args()) == 1 && n.Args()[0].Is(syntax.String) {
		return n.Args()[0].Text
	}
	return ""
}

// formatOf goes by the text, since "type" in package.json says nothing of a file that a page loads as a script.
func formatOf(file *syntax.File) prove.Format {
	uses := slices.Concat(file.Globals["require"], file.Globals["module"], file.Globals["exports"])
	// A file that tests `typeof module` runs in browsers too.
	tested := slices.ContainsFunc(uses, func(use *syntax.Node) bool { return use.Parent.Is(syntax.Unary) })
	switch extension := filepath.Ext(file.Path); {
	case extension == ".cjs":
		return prove.CommonJS
	case extension == ".cts":
		return prove.UnknownFormat
	case file.Module:
		return prove.ESModule
	case len(uses) > 0 && !tested && !file.TypeScript:
		return prove.CommonJS
	}
	return prove.UnknownFormat
}

// topLevel collects what the code that runs on loading does.
type topLevel struct{ acts, readsImports, looksInside, hasGetter bool }

var (
	standardGlobals = strings.Fields(`undefined NaN Infinity Array ArrayBuffer BigInt Boolean Date Error Function JSON Map Math Number Object
		RangeError RegExp Set String Symbol SyntaxError TypeError Uint8Array WeakMap WeakSet exports module`)
	// Calling or constructing these only makes a value.
	makers = strings.Fields("BigInt Map RegExp Set Symbol Symbol.for Uint8Array WeakMap WeakSet Object.create Math.pow")
)

func (t *topLevel) visit(n *syntax.Node) bool {
	if t.acts || n.Has(syntax.InType|syntax.Declare) {
		return false
	}
	switch n.Kind {
	case syntax.Import, syntax.Export, syntax.ExportAll:
		return false
	case syntax.ImportEquals:
		t.readsImports = true
		return false
	case syntax.FunctionDecl, syntax.Function, syntax.Arrow, syntax.Method, syntax.Getter, syntax.Setter, syntax.Constructor, syntax.Field:
		t.hasGetter = t.hasGetter || n.Is(syntax.Getter, syntax.Setter)
		t.acts = len(n.Decorators()) > 0 || slices.ContainsFunc(n.Params(), func(p *syntax.Node) bool { return len(p.Decorators()) > 0 })
		n.Key().Walk(t.visit)
		if n.Has(syntax.Static) {
			n.Init().Walk(t.visit)
		}
		return false
	case syntax.Identifier:
		t.acts = n.Binding == nil && (n.Has(syntax.Writes) || !slices.Contains(standardGlobals, n.Text)) || n.Binding != nil && isAmbient(n.Binding)
		t.readsImports = t.readsImports || n.Binding != nil && n.Binding.Keyword == "import"
	case syntax.Call, syntax.New:
		return t.call(n)
	case syntax.Member, syntax.Index:
		return t.member(n)
	case syntax.Spread, syntax.ObjectPattern, syntax.ArrayPattern:
		t.looksInside = true
	case syntax.Binary:
		t.looksInside = t.looksInside || n.Text == "in" || n.Text == "instanceof"
	case syntax.Unary:
		t.acts = n.Text == "delete"
	case syntax.TaggedTemplate, syntax.JSXElement, syntax.Decorator, syntax.Await, syntax.Throw, syntax.This, syntax.Super, syntax.Meta, syntax.Debugger:
		t.acts = true
	case syntax.VarDecl:
		t.acts = strings.HasSuffix(n.Text, "using")
	default:
		t.acts = n.IsLoop()
	}
	return true
}

// isAmbient reports whether a name is only declared, so that it is a global after all.
func isAmbient(b *syntax.Binding) bool {
	return b.Declaration().Has(syntax.Declare) || b.Declaration().Parent.Has(syntax.Declare)
}

// globalName spells a global or a property of one, such as "Symbol.for". It is "" for any other node.
func globalName(n *syntax.Node) string {
	switch {
	case n.Is(syntax.Identifier) && n.Binding == nil:
		return n.Text
	case n.Is(syntax.Member) && globalName(n.Object()) != "":
		return globalName(n.Object()) + "." + n.Key().Text
	}
	return ""
}

func (t *topLevel) call(n *syntax.Node) bool {
	var first *syntax.Node
	if args := n.Args(); len(args) > 0 {
		first = args[0].Unwrap()
	}
	switch callee := globalName(n.Callee()); {
	case required(n) != "":
		t.readsImports = true
		return false
	case callee == "Object.freeze" && first.Is(syntax.Object, syntax.Array):
	case callee == "Object.defineProperty" && first.IsGlobal("exports"):
	case slices.Contains(makers, callee):
		t.looksInside = t.looksInside || first != nil && !first.Is(syntax.String, syntax.Number, syntax.Null)
	default:
		t.acts = true
	}
	return true
}

func (t *topLevel) member(n *syntax.Node) bool {
	name, owner := globalName(n), n.Object().Unwrap()
	switch {
	case name == "module.exports" && n.Has(syntax.Writes), owner.IsGlobal("exports") && n.Has(syntax.Writes):
	case n.Has(syntax.Writes):
		if owner.Is(syntax.Member) && owner.Key().Text == "prototype" {
			owner = owner.Object()
		}
		t.looksInside, t.acts = true, globalName(owner) != "module.exports" && !isOwnObject(owner)
	case strings.HasPrefix(name, "module.") && !strings.HasPrefix(name, "module.exports"):
		t.acts = true
	case name == "" || strings.HasPrefix(name, "module.") || strings.HasPrefix(name, "exports."):
		t.looksInside = true
	}
	return true
}

// isOwnObject reports whether a name always stands for a function, a class or an object that this module has made.
func isOwnObject(n *syntax.Node) bool {
	if !n.Is(syntax.Identifier) || n.Binding == nil || n.Binding.Reassigned() || len(n.Binding.Decls) > 1 {
		return false
	}
	declaration := n.Binding.Declaration()
	return declaration.Is(syntax.FunctionDecl, syntax.ClassDecl) ||
		declaration.Name().Is(syntax.Identifier) && declaration.Init().Unwrap().Is(syntax.Function, syntax.Arrow, syntax.Class, syntax.Object)
}
