package prove

import (
	"cmp"
	"strings"

	"lintburn/supervisor/syntax"
)

// Uses says which top-level names a module may use once one of its names is used. It goes by spelling alone, so that the
// Uses of several modules can be followed as one, and a name that two of them have only makes more seem used.
type Uses map[string][]string

// Two entries of Uses that are no names: the code that runs on loading, and a use that could be of any name.
const (
	onLoading = ""
	anyName   = "*"
)

// UsesOf reads the Uses of a file. It keeps none of the file's text.
func UsesOf(file *syntax.File) Uses {
	if !file.Module || file.Page || file.Dynamic || len(file.Globals["require"]) > 0 {
		return Uses{onLoading: {anyName}}
	}
	uses, seen := Uses{}, map[[2]string]bool{}
	add := func(user, name string) {
		if !seen[[2]string{user, name}] {
			seen[[2]string{user, name}] = true
			user = strings.Clone(user)
			uses[user] = append(uses[user], strings.Clone(name))
		}
	}
	for _, statement := range file.Statements() {
		pieces := []*node{statement}
		if statement.Kind == syntax.VarDecl {
			pieces = statement.Items()
		}
		for _, piece := range pieces {
			user := onLoading
			if inertDeclaration(piece) {
				user = piece.Name().Text
			}
			if piece.Has(syntax.Default) {
				add("default", user)
			}
			for n := range piece.All() {
				noteUse(n, user, add)
			}
		}
	}
	return uses
}

func noteUse(n *node, user string, add func(user, name string)) {
	switch n.Kind {
	case syntax.ImportSpecifier:
		add(n.Name().Text, cmp.Or(n.Text, cmp.Or(n.Key(), n.Name()).Text))
	case syntax.ExportSpecifier:
		add(n.Key().Text, cmp.Or(n.Value(), n.Key()).Text)
	case syntax.ExportAll:
		if n.Key() != nil {
			add(n.Key().Text, anyName)
		}
	case syntax.JSXElement, syntax.Decorator, syntax.ImportEquals: // They compile to uses that are not written.
		add(user, anyName)
	case syntax.Identifier:
		if n.Binding != nil && n.Binding.Scope.Node.Is(syntax.Program) && !n.Has(syntax.Declares) && isRuntimeUse(n) {
			add(user, n.Text)
		}
	default:
	}
}

// IdleIn returns Facts.Idle for the modules of an import cycle.
func IdleIn(cycle []Uses) func(name string) bool {
	used := map[string]bool{}
	for queue := []string{onLoading}; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !used[name] {
			used[name] = true
			for _, uses := range cycle {
				queue = append(queue, uses[name]...)
			}
		}
	}
	return func(name string) bool { return !used[name] && !used[anyName] }
}
