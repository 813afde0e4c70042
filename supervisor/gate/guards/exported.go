package guards

import (
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

const (
	defaultExport = "default" // also `export =` and module.exports
	starPrefix    = "* from "
	listedSuffix  = " in __all__"
)

// export is a name that other files can use.
type export struct {
	name     string // "* from ./a" for a whole module; "T.M" for a method in Go
	at       *syntax.Node
	definers []*syntax.Node // what gives it its members, in this file
	typeOnly bool
	foreign  bool // it is passed on from another module
	commonJS bool
	private  bool // in Python: other files can reach it, but are not meant to
}

func (e export) isValue() bool {
	return !e.typeOnly && !e.foreign && !e.commonJS && len(e.definers) > 0 && !e.definers[0].Is(syntax.Namespace)
}

// exports lists what a file offers to others, in order. A name may stand more than once.
func (v *version) exports(name string) (list []export) {
	if v.Language == tokens.Python {
		return v.pythonExports(path.Base(name) == "__init__.py")
	}
	if v.Language == tokens.Go && (v.root.Text == "main" || strings.HasSuffix(name, "_test.go")) {
		return nil
	}
	v.root.Walk(func(n *syntax.Node) bool {
		if v.Language == tokens.Go {
			list = append(list, goExports(n)...)
			return !n.IsFunction()
		}
		list = append(append(list, moduleExports(n)...), commonJSExports(n)...)
		return !n.Is(syntax.Namespace)
	})
	return list
}

var moduleSuffix = regexp.MustCompile(`(/index)?(\.[cm]?[jt]sx?)?$|^node:`)

func moduleExports(n *syntax.Node) (list []export) {
	switch {
	case n.Is(syntax.ExportAll) && n.Key() == nil:
		return []export{{name: starPrefix + moduleSuffix.ReplaceAllString(n.Source().Text, ""), at: n}}
	case n.Is(syntax.ExportAll, syntax.ExportAsNamespace):
		return []export{{name: nameOf(n), at: n}}
	case n.Is(syntax.ExportSpecifier):
		e := exportOf(nameOf(n), n, n.Value())
		e.typeOnly, e.foreign = e.typeOnly || n.Has(syntax.TypeOnly) || n.Parent.Has(syntax.TypeOnly), e.foreign || n.Parent.Source() != nil
		return []export{e}
	case n.Is(syntax.ExportDefault, syntax.ExportEquals):
		e := exportOf(defaultExport, n, n.Value())
		e.commonJS = n.Is(syntax.ExportEquals)
		return []export{e}
	case n.Has(syntax.Default):
		return []export{exportOf(defaultExport, n, n)}
	case n.Is(syntax.Namespace) && !n.Name().Is(syntax.Identifier):
		return []export{exportOf("declare "+moduleSuffix.ReplaceAllString(nameOf(n), ""), n, n)}
	case n.Is(syntax.VarDecl) && n.Has(syntax.Exported):
		for _, name := range n.DeclaredNames() {
			list = append(list, exportOf(name.Text, name, name))
		}
	case n.Has(syntax.Exported):
		return []export{exportOf(nameOf(n), n, n)}
	}
	return list
}

// exportOf follows a value that is only a name to its declarations.
func exportOf(name string, at, value *syntax.Node) export {
	const mostDefiners = 16 // overloads and merged interfaces
	e := export{name: name, at: at, definers: []*syntax.Node{value}, typeOnly: value.HoldsOnlyTypes()}
	if b := value.Unwrap().Binding; b != nil {
		e.definers, e.typeOnly, e.foreign = nil, b.Meaning&syntax.MeansValue == 0, b.Keyword == "import"
		for _, decl := range b.Decls[:min(len(b.Decls), mostDefiners)] {
			e.definers = append(e.definers, decl.Parent)
		}
	}
	return e
}

func commonJSExports(n *syntax.Node) (list []export) {
	isExports := func(n *syntax.Node) bool {
		return n.Is(syntax.Identifier, syntax.Member) && slices.Contains([]string{"exports", "module.exports"}, chainOf(n).String())
	}
	add := func(name string, at, value *syntax.Node) {
		if name != "" && name != "__esModule" {
			list = append(list, exportOf(name, at, value))
			list[len(list)-1].commonJS = true
		}
	}
	switch args := n.Args(); {
	case n.Is(syntax.Assign) && n.Left().Is(syntax.Member) && isExports(n.Left()):
		add(defaultExport, n, n.Right())
	case n.Is(syntax.Assign) && isExports(n.Left().Object()) && !n.Left().Key().Is(syntax.Identifier):
		add(nameOf(n.Left()), n, n.Right())
	case len(args) < 2 || !isExports(args[0]):
	case chainOf(n).name(-1) == "defineProperty" && args[1].Is(syntax.String):
		add(args[1].Text, n, n)
	case chainOf(n).name(-1) == "assign":
		for _, member := range args[1].Items() {
			add(nameOf(member), member, member)
		}
	}
	return list
}

func goExports(n *syntax.Node) (list []export) {
	for _, name := range n.List(syntax.AsName) {
		if token.IsExported(name.Text) && (n.Kind != syntax.Method || token.IsExported(n.Text)) {
			list = append(list, export{name: strings.TrimPrefix(n.Text+"."+name.Text, "."), at: name, definers: []*syntax.Node{n}})
		}
	}
	return list
}

// pythonExports lists the entries of a module's __all__, and those of its public names that it does not leave out.
// What a package's __init__.py imports from the package is public too.
func (v *version) pythonExports(isPackage bool) (list []export) {
	v.root.Walk(func(n *syntax.Node) bool {
		switch name := nameOf(n); {
		case n.Parent != nil && n.Role == syntax.AsItem && strings.HasPrefix(v.source(n), "__all__"):
			for entry := range n.All() {
				if entry.Is(syntax.String) {
					list = append(list, export{name: entry.Text + listedSuffix, at: entry})
				}
			}
		case n.Is(syntax.Import):
			for _, item := range n.Items() {
				list = append(list, export{name: item.Text, at: item, foreign: true, private: !isPackage || !strings.HasPrefix(n.Text, ".")})
			}
		case n.Is(syntax.FunctionDecl, syntax.ClassDecl):
			list = append(list, export{name: name, at: n, definers: []*syntax.Node{n}, private: !v.isPublic(n)})
		case n.Is(syntax.Assign) && n.Left().Is(syntax.Identifier):
			list = append(list, export{name: name, at: n, private: n.Parent != v.root || !v.isPublic(n)})
		}
		return !n.Is(syntax.FunctionDecl, syntax.ClassDecl)
	})
	listed := set{}
	for _, e := range list {
		if name, ok := strings.CutSuffix(e.name, listedSuffix); ok {
			listed.add(name, e.name)
		}
	}
	for i, e := range list {
		list[i].private = e.private || len(listed) > 0 && !listed[e.name]
	}
	return list
}

// membersOf returns the named members of a class, a type, an object or a namespace, and whether it may have others.
func membersOf(n *syntax.Node) (members []*syntax.Node, open bool) {
	n = n.Unwrap()
	switch {
	case n.Is(syntax.Declarator):
		return membersOf(n.Init())
	case n.Is(syntax.TypeAlias):
		return membersOf(n.Type())
	case n.Is(syntax.Namespace):
		n = n.Body()
	case !n.Is(syntax.ClassDecl, syntax.Class, syntax.Interface, syntax.Enum, syntax.Object, syntax.ObjectType):
		return nil, true
	}
	for _, item := range n.Items() {
		switch {
		case item.Is(syntax.Constructor):
			members = append(members, lists.Filter(item.Params(), func(p *syntax.Node) bool {
				return p.Has(syntax.Public | syntax.Protected | syntax.Private | syntax.Readonly)
			})...)
		case n.Is(syntax.Block) && !item.Has(syntax.Exported) && !n.Parent.Has(syntax.Declare):
		case item.Is(syntax.VarDecl):
			members = append(members, item.Items()...)
		default:
			members, open = append(members, item), open || item.Is(syntax.Spread)
		}
	}
	return lists.Filter(members, func(m *syntax.Node) bool { return nameOf(m) != "" }), open || n.Extends() != nil || len(n.Implements()) > 0 && n.Is(syntax.Interface)
}

func (v *version) isPublic(member *syntax.Node) bool {
	name := nameOf(member)
	if v.Language == tokens.Go {
		return token.IsExported(name)
	}
	return !member.Has(syntax.Private) && !strings.HasPrefix(name, "#") &&
		(!strings.HasPrefix(name, "_") || strings.HasSuffix(name, "__") && member.Parent == v.root)
}
