package refute

import (
	"slices"

	"lintburn/supervisor/syntax"
)

func usesOurNames(files ...*syntax.File) bool {
	for _, file := range files {
		for n := range file.Root.All() {
			if n.Is(syntax.Identifier) && n.Text == "__r" {
				return true
			}
		}
	}
	return false
}

// prepare compiles both versions, and reports whether the interpreter can run them.
func (s *search) prepare() bool {
	s.alwaysRepeat = s.addProbes(s.licence.probes)
	old := &emitter{file: s.before, probes: s.licence.probes, watched: func(*syntax.Node) bool { return false }}
	var err error
	s.oldProgram, err = compile(old.emitFile(func(string) bool { return true }))
	if err != nil || s.compileNew() != nil {
		return false
	}
	s.functions, s.wanted = old.functions, map[int]bool{}
	direct, all := s.affected(s.functions)
	s.direct = direct
	pool := literals{Numbers: []float64{}, Strings: []string{}, Keys: []string{}, Matches: []string{}}
	for _, f := range slices.Backward(direct) {
		if f.IsFunction() {
			pool.gather(f, true)
		}
	}
	for id, f := range s.functions {
		s.wanted[id] = slices.Contains(all, f)
	}
	s.shapes = newShapes(s.before, s.licence.awaitsNothing())
	s.outside = s.shapes.outside()
	roots := []string{}
	for _, b := range topBindings(s.before) {
		if slices.ContainsFunc(all, func(f *syntax.Node) bool { return b.Declaration().Contains(f.Span) }) || len(b.Refs) > 0 && b.Keyword != "import" {
			roots = append(roots, b.Name)
		}
	}
	s.facts = asJSON(struct {
		literals
		Roots      []string `json:"roots"`
		LooseNull  bool     `json:"looseNull"` // the changed code takes null and undefined for one
		TypeScript bool     `json:"typeScript"`
	}{pool, roots, slices.ContainsFunc(direct, hasLooseEquality), s.before.TypeScript})
	return true
}

func (s *search) compileNew() (err error) {
	// A name that the old version declares and the new one does not is no global: it is gone.
	declared := map[string]bool{}
	for n := range s.before.Root.All() {
		if n.Has(syntax.Declares) && !n.Has(syntax.InType) && len(s.before.Globals[n.Text]) == 0 && !n.Parent.Is(syntax.ImportSpecifier) {
			declared[n.Text] = true
		}
	}
	fresh := &emitter{file: s.after, before: s.before.Text, watched: func(n *syntax.Node) bool { return touches(s.new, n) }}
	s.newProgram, err = compile(fresh.emitFile(func(name string) bool { return !declared[name] || mayBeGlobal(name) }))
	return err
}

func hasLooseEquality(code *syntax.Node) bool {
	for n := range code.All() {
		if n.Is(syntax.Binary) && (n.Text == "==" || n.Text == "!=") {
			return true
		}
	}
	return false
}

// mayBeGlobal reports whether a name that lost its declaration may have been meant to: `const { URL } =
// require("url")` goes, and the global takes its place.
func mayBeGlobal(name string) bool {
	return name[0] >= 'A' && name[0] <= 'Z' || slices.Contains([]string{"process", "console", "crypto", "fetch", "performance", "require", "self"}, name)
}

// usable reports whether a function may be called directly in both versions.
func (s *search) usable(id int) bool {
	if id < 0 || id >= len(s.functions) {
		return false
	}
	if _, known := s.usability[id]; !known {
		s.usability[id] = !s.contractMoved(s.functions[id], s.licence.movesContracts())
	}
	return s.usability[id]
}
