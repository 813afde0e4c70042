package prove

import (
	"cmp"
	"hash/crc32"
	"slices"

	"lintburn/supervisor/syntax"
)

// Uses says which top-level names a module may use once one of its names is used. It goes by a hash of the spelling alone, so
// that the Uses of several modules can be followed as one. Two names with one hash only make more seem used.
type Uses []nameUse // sorted

type nameUse struct{ user, name uint32 }

func hashOfName(name string) uint32 { return crc32.ChecksumIEEE([]byte(name)) }

func compareUses(a, b nameUse) int {
	return cmp.Or(cmp.Compare(a.user, b.user), cmp.Compare(a.name, b.name))
}

// Two entries of Uses that are no names: the code that runs on loading, and a use that could be of any name.
const (
	onLoading = ""
	anyName   = "*"
)

// UsesOf reads the Uses of a file.
func UsesOf(file *syntax.File) Uses {
	var uses Uses
	add := func(user, name string) { uses = append(uses, nameUse{hashOfName(user), hashOfName(name)}) }
	if !file.Module || file.Page || file.Dynamic || len(file.Globals["require"]) > 0 {
		add(onLoading, anyName)
		return uses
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
	slices.SortFunc(uses, compareUses)
	return slices.Clone(slices.Compact(uses))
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
	used := map[uint32]bool{}
	for queue := []uint32{hashOfName(onLoading)}; len(queue) > 0; queue = queue[1:] {
		user := queue[0]
		if used[user] {
			continue
		}
		used[user] = true
		for _, uses := range cycle {
			at, _ := slices.BinarySearchFunc(uses, nameUse{user: user}, compareUses)
			for ; at < len(uses) && uses[at].user == user; at++ {
				queue = append(queue, uses[at].name)
			}
		}
	}
	return func(name string) bool { return !used[hashOfName(name)] && !used[hashOfName(anyName)] }
}
