package probe

import (
	"hash/maphash"
	"slices"
	"strings"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
)

// script compares trees of JavaScript or TypeScript, as they are once their types are erased.
type script struct {
	file   *syntax.File // nil if it does not parse
	trees  versions[*syntax.File]
	seed   maphash.Seed
	hashes map[*syntax.Node]uint64
}

func newScript(path string, text []byte) *script {
	s := &script{seed: maphash.MakeSeed(), hashes: map[*syntax.Node]uint64{}}
	s.trees.read = func(text []byte) *syntax.File {
		file, _ := syntax.Parse(path, text)
		return file
	}
	if !strings.Contains(path, ".d.") { // declarations never run
		s.file = s.trees.of(text)
	}
	return s
}

func isImport(n *syntax.Node) bool { return n.Is(syntax.Import, syntax.ImportSpecifier) }

func (s *script) hasOnlyImports(c Change, p Place) bool {
	before, after := s.trees.of(c.Before), s.trees.of(c.After)
	if before == nil || after == nil {
		return false
	}
	all := slices.Concat(nodesIn(before, p.Old), nodesIn(after, p.New))
	return len(all) > 0 && !slices.ContainsFunc(all, func(n *syntax.Node) bool { return !isImport(n) })
}

func (s *script) sitesOf(c Change, p Place, imports bool) placeSites {
	before, after := s.trees.of(c.Before), s.trees.of(c.After)
	if s.file == nil || before == nil || after == nil || inMarkup(before, p.Old) || inMarkup(after, p.New) {
		return placeSites{hidden: true}
	}
	concerned := func(file *syntax.File, span syntax.Span) []*syntax.Node {
		return slices.DeleteFunc(running(nodesIn(file, span)), func(n *syntax.Node) bool { return isImport(n) != imports })
	}
	old := concerned(before, p.Old)
	if slices.Equal(s.keys(old), s.keys(concerned(after, p.New))) {
		return placeSites{}
	}
	m := &comparison{script: s, known: map[uint64]bool{}}
	for _, n := range old {
		for below := range n.All() {
			m.known[s.hash(below)] = true
		}
	}
	m.compare(old, concerned(s.file, p.Now), around(s.file.Root, p.Now.Start), p.Now.Start)
	return m.placeSites
}

// inMarkup reports whether a span of a page has words outside its scripts.
func inMarkup(page *syntax.File, span syntax.Span) bool {
	return slices.ContainsFunc(page.Markup(), func(markup syntax.Span) bool {
		start, end := max(span.Start, markup.Start), min(span.End, markup.End)
		return start < end && strings.TrimSpace(page.Text[start:end]) != ""
	})
}

// nodesIn returns the outermost nodes that lie within a span.
func nodesIn(file *syntax.File, span syntax.Span) (nodes []*syntax.Node) {
	file.Root.Walk(func(n *syntax.Node) bool {
		if span.Contains(n.Span) && !n.Is(syntax.Program, syntax.Script) {
			nodes = append(nodes, n)
			return false
		}
		return n.Is(syntax.Program) || span.Overlaps(n.Span) && runs(n)
	})
	return nodes
}

// around returns the innermost node that has text on both sides of an offset.
func around(n *syntax.Node, at int) *syntax.Node {
	for _, child := range n.Children {
		if child.Start < at && at < child.End || child.Is(syntax.Script) && child.Start <= at && at <= child.End {
			return around(child, at)
		}
	}
	return n
}

// runs reports whether anything is left of a node once the types are erased.
func runs(n *syntax.Node) bool {
	isType := slices.Contains([]syntax.Role{syntax.AsType, syntax.AsTypeParam, syntax.AsTypeArg, syntax.AsImplement}, n.Role)
	return !isType && !n.Has(syntax.InType|syntax.Declare|syntax.TypeOnly) && !n.HoldsOnlyTypes() && !n.Is(syntax.Signature) &&
		(!n.IsFunction() || n.Body() != nil) && (!n.Is(syntax.Param) || !n.Name().Is(syntax.This))
}

func running(nodes []*syntax.Node) []*syntax.Node {
	return lists.Filter(nodes, runs)
}

// label is what a node does, apart from its children.
type label struct {
	kind  syntax.Kind
	role  syntax.Role
	flags syntax.Flags
	text  string
}

func labelOf(n *syntax.Node) label {
	const matter = syntax.Exported | syntax.Default | syntax.Async | syntax.Static | syntax.Accessor | syntax.Generator | syntax.Rest | syntax.Prefix
	inner := n.Unwrap()
	l := label{inner.Kind, n.Role, inner.Flags & matter, inner.Text}
	if inner.Has(syntax.Chained) { // elsewhere a ? belongs to the type
		l.flags |= inner.Flags & (syntax.Optional | syntax.Chained)
	}
	return l
}

// key stands for a node with all below it.
type key struct {
	role syntax.Role
	hash uint64
}

func (s *script) keys(nodes []*syntax.Node) []key {
	keys := make([]key, len(nodes))
	for i, n := range nodes {
		keys[i] = key{n.Role, s.hash(n)}
	}
	return keys
}

// hash is the same for the same code, in whatever role.
func (s *script) hash(n *syntax.Node) uint64 {
	if sum, known := s.hashes[n]; known {
		return sum
	}
	var h maphash.Hash
	h.SetSeed(s.seed)
	l := labelOf(n)
	l.role = syntax.NoRole
	maphash.WriteComparable(&h, l)
	for _, k := range s.keys(running(n.Unwrap().Children)) {
		maphash.WriteComparable(&h, k)
	}
	s.hashes[n] = h.Sum64()
	return s.hashes[n]
}

// comparison collects the sites of one place.
type comparison struct {
	*script
	placeSites
	known map[uint64]bool // the code that the place had before
}

// compare finds where two lists of nodes differ. If the new one is empty, it would stand in parent at an offset.
func (m *comparison) compare(old, now []*syntax.Node, parent *syntax.Node, at int) {
	for _, h := range diff.Hunks(m.keys(old), m.keys(now)) {
		i, j := h.Old, h.New
		unlike := diff.Hunks(labels(old[h.Old:h.OldEnd]), labels(now[h.New:h.NewEnd]))
		end := diff.Hunk{Old: h.OldEnd - h.Old, OldEnd: h.OldEnd - h.Old, New: h.NewEnd - h.New, NewEnd: h.NewEnd - h.New}
		for _, u := range append(unlike, end) {
			for ; i < h.Old+u.Old; i, j = i+1, j+1 {
				inner := now[j].Unwrap()
				m.compare(running(old[i].Unwrap().Children), running(inner.Children), inner, inner.End)
			}
			if j < len(now) {
				parent, at = now[j].Parent, now[j].Start
			} else if j > 0 {
				parent, at = now[j-1].Parent, now[j-1].End
			}
			m.replace(old[i:h.Old+u.OldEnd], now[j:h.New+u.NewEnd], parent, at)
			i, j = h.Old+u.OldEnd, h.New+u.NewEnd
		}
	}
}

func labels(nodes []*syntax.Node) []label {
	list := make([]label, len(nodes))
	for i, n := range nodes {
		list[i] = labelOf(n)
	}
	return list
}

func (m *comparison) replace(old, now []*syntax.Node, parent *syntax.Node, at int) {
	filled := map[syntax.Role]bool{}
	for _, n := range now {
		filled[n.Role] = true
		m.added(n)
	}
	for _, n := range old {
		if !filled[n.Role] {
			m.need(gapSite(n, parent, at))
		}
	}
}

// added needs each branch of new code. Code that has only moved must be reached where it now stands.
func (m *comparison) added(n *syntax.Node) {
	n = n.Unwrap()
	moved := m.known[m.hash(n)]
	if moved && n.Parent.Is(syntax.Object) {
		m.need(siteOf(n.Parent))
		return
	}
	m.need(siteOf(n))
	if moved {
		return
	}
	if n.Is(syntax.If) && n.Else() == nil {
		m.need(site{node: n, form: missingElse})
	}
	for _, child := range running(n.Children) {
		m.added(child)
	}
}

func (m *comparison) need(s site) {
	switch last := len(m.sites) - 1; {
	case s.node == nil:
		m.hidden = true
	case last < 0 || m.sites[last] != s:
		m.sites = append(m.sites, s)
	}
}
