package outline

import (
	"go/token"
	"path"
	"strings"

	"lintburn/supervisor/tokens"
)

// Default is the name of a module's default export, of "export =" and of "module.exports".
const Default = "default"

// Export is a name that other files can use.
type Export struct {
	Name     string // "* from ./a" for a whole module; "T.M" for a method in Go
	Line     int
	Definers []*Statement // what gives it its members: the declarations behind it in this file
	Value    bool         // it certainly exists at run time
	Type     bool         // it certainly does not
	CommonJS bool
}

// Exports lists what a file offers to others, in order. A name may stand more than once.
func Exports(name string, f *tokens.File, root *Block) []Export {
	switch f.Language {
	case tokens.Script, tokens.Page:
		return scriptExports(script{f}, root)
	case tokens.Python:
		return pythonExports(f, root, path.Base(name) == "__init__.py")
	case tokens.Go:
		if !f.Is(0, "package", "main") && !strings.HasSuffix(name, "_test.go") {
			return goExports(f, root)
		}
	default:
	}
	return nil
}

// MembersOf returns the named members of a class, a type, an object or a namespace, by whether other files can use them.
func MembersOf(f *tokens.File, s *Statement) (public, private []*Statement) {
	if len(s.Blocks) == 0 || !standsAlone(f, s, s.Blocks[len(s.Blocks)-1]) {
		return nil, nil
	}
	for _, member := range s.Blocks[len(s.Blocks)-1].Statements {
		switch {
		case member.Name == "":
		case isPublic(f, member):
			public = append(public, member)
		default:
			private = append(private, member)
		}
	}
	return public, private
}

// standsAlone tells the block that makes up a declaration from one in its parameters, arguments or annotation.
func standsAlone(f *tokens.File, s *Statement, b *Block) bool {
	if b.Kind != Members && (b.Kind != Steps || s.Role != Declaration) {
		return false
	}
	after := b.End + 1
	return f.Language == tokens.Python || after >= s.End || f.Is(after, ";") || f.Is(after, "as") || f.Is(after, "satisfies")
}

func isPublic(f *tokens.File, member *Statement) bool {
	switch {
	case f.Language == tokens.Go:
		return token.IsExported(member.Name)
	case member.Parent.Kind == Steps:
		return f.Is(member.Start, "export") || !f.Is(member.Parent.Owner.Start, "export")
	}
	for i := member.Start; i < member.End && f.At(i).Text != member.Name; i = Next(f, i) {
		if f.Is(i, "private") {
			return false
		}
	}
	return member.Name != "constructor" && !strings.HasPrefix(member.Name, "_") && !strings.HasPrefix(member.Name, "#")
}

func goExports(f *tokens.File, root *Block) []Export {
	var list []Export
	for _, s := range root.Statements {
		export := Export{Name: s.Name, Line: f.At(s.Start).Line, Definers: []*Statement{s}}
		if s.Role == Member {
			receiver := f.At(s.Start+1).Pair - 1
			if f.Is(receiver, "]") {
				receiver = f.At(receiver).Pair - 1
			}
			if token.IsExported(s.Name) && token.IsExported(f.At(receiver).Text) {
				export.Name = f.At(receiver).Text + "." + s.Name
				list = append(list, export)
			}
			continue
		}
		if token.IsExported(s.Name) {
			list = append(list, export)
		}
		for i := s.Start + 1; f.Is(i, ","); i += 2 {
			if export.Name = f.At(i + 1).Text; token.IsExported(export.Name) {
				list = append(list, export)
			}
		}
	}
	return list
}

// pythonExports lists the public names of a module, and the entries of its __all__ as "name in __all__".
// What a package's __init__.py imports from the package is public too.
func pythonExports(f *tokens.File, root *Block, isPackage bool) []Export {
	var list []Export
	for s := range root.All() {
		if s.Parent.Function() != root || s.Parent.Kind == Members {
			continue
		}
		add := func(name string, definers ...*Statement) {
			if name != "" && (name[0] != '_' || strings.HasSuffix(name, "__")) {
				list = append(list, Export{Name: name, Line: f.At(s.Start).Line, Definers: definers})
			}
		}
		switch {
		case f.Is(s.Start, "__all__"):
			for _, t := range f.Code[s.Start:s.End] {
				if t.Kind == tokens.String {
					list = append(list, Export{Name: strings.Trim(t.Text, `"'`) + " in __all__", Line: t.Line})
				}
			}
		case isPackage && f.Is(s.Start, "from") && strings.HasPrefix(f.At(s.Start+1).Text, "."):
			imported := false
			for i := s.Start; i < s.End; i++ {
				if imported && f.At(i).Kind == tokens.Word && !f.Is(i, "as") && !f.Is(i+1, "as") {
					add(f.At(i).Text)
				}
				imported = imported || f.Is(i, "import")
			}
		case s.Role == Declaration, s.Parent == root:
			add(s.Name, s)
		}
	}
	return list
}
