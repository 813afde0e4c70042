package probe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
)

// header turns off the linters and the compiler for a file, since a check may run them before the
// tests. The rules that it names would report such a directive; no-empty keeps that from being unused.
const header = "/* oxlint-disable unicorn/no-abusive-eslint-disable */ /* eslint-disable */ " +
	"/* eslint no-empty: 2, unicorn/no-abusive-eslint-disable: 0, " +
	"eslint-comments/no-unlimited-disable: 0, @eslint-community/eslint-comments/no-unlimited-disable: 0 */ " +
	"/* biome-ignore-all lint: probes */ /* biome-ignore-all assist: probes */ // @ts-nocheck\n"

// marker is the function that probes call. After the first call for a site it only reads a flag. It
// imports nothing, so it works in both kinds of module and past a mock of fs, and it makes a link
// because tests seldom watch for that.
const marker = `
/* c8 ignore start */ /* v8 ignore start */ /* istanbul ignore next */
function NAME(site) { if (!NAME[site]) { NAME[site] = 1; try { FS.symlinkSync(".", PREFIX + site); } catch (error) {} } }
/* v8 ignore stop */ /* c8 ignore stop */
`

// Node has getBuiltinModule from 20.16.
const (
	moduleFS = `globalThis.process.getBuiltinModule("fs")`
	scriptFS = `(globalThis.process.getBuiltinModule || module["require"])("fs")`
)

// insertion is text that goes in at an offset. At one offset, what closes comes first and from the inside out.
type insertion struct {
	at, order int
	text      string // with NAME and PREFIX still to be filled in
}

// placeProbes gives each site of a script a probe, and then knows it only by that probe's number. A probe calls the marker,
// which is hoisted, and so may stand at the end.
func (f *File) placeProbes(file *syntax.File) {
	var all []insertion
	numbered := map[site]site{}
	programs := map[*syntax.Node]bool{}
	for i, s := range f.allSites() {
		numbered[s] = site{from: i, to: i}
		// A function that is turned into text and run elsewhere finds no marker.
		all = append(all, s.insertions(fmt.Sprintf(`typeof NAME == "function" && NAME(%d)`, i))...)
		programs[cmp.Or(s.node.Enclosing(func(n *syntax.Node) bool { return n.Is(syntax.Script, syntax.Program) }), s.node)] = true
		if s.node.Is(syntax.Script) {
			programs[s.node] = true
		}
	}
	fs := scriptFS
	if file.Module {
		fs = moduleFS
	}
	function := strings.Replace(marker, "FS", fs, 1)
	for _, program := range slices.Concat([]*syntax.Node{file.Root}, file.Root.Items()) {
		if items := program.Items(); programs[program] && holdsStatements(program) {
			// The header follows the opening comments, of which Jest reads only the first.
			all = append(all, insertion{items[0].Start, 0, header}, insertion{items[len(items)-1].End, len(file.Text), ";" + function})
			function = "" // a page's later scripts see the first one's names
		}
	}
	slices.SortStableFunc(all, func(a, b insertion) int { return cmp.Or(a.at-b.at, a.order-b.order) })
	f.probes = all
	for i, sites := range f.sites {
		f.sites[i] = lists.Map(sites, func(s site) site { return numbered[s] })
	}
}

// probed returns a script with its probes. Its marker has the given name, and probe i makes the link prefix+i.
func (f *File) probed(name, prefix string) (text []byte) {
	quoted, _ := json.Marshal(prefix) // a string cannot fail
	fill := strings.NewReplacer("NAME", name, "PREFIX", string(quoted))
	from := 0
	for _, each := range f.probes {
		text, from = append(append(text, f.Text[from:each.at]...), fill.Replace(each.text)...), each.at
	}
	return append(text, f.Text[from:]...)
}

func (s site) insertions(probe string) []insertion {
	n, depth := s.node, 1
	for above := n.Parent; above != nil; above = above.Parent {
		depth += 2
	}
	if s.form == missingElse { // within a probe around the statement, and around one of its branch
		depth++
	}
	point := func(at int, text string) []insertion { return []insertion{{at, depth, text}} }
	wrap := func(span syntax.Span, opening, closing string) []insertion {
		return []insertion{{span.Start, depth, opening}, {span.End, -depth, closing}}
	}
	switch {
	case s.form == beforeStatement:
		return point(n.Start, probe+"; ")
	case s.form == atEnd && n.Is(syntax.Block):
		return point(n.End-1, "; "+probe+"; ")
	case s.form == atEnd && n.Is(syntax.Case):
		return point(n.End, "; "+probe+"; ")
	case s.form == atEnd:
		return point(n.Items()[len(n.Items())-1].End, "; "+probe+"; ")
	case s.form == aroundStatement:
		return wrap(n.Span, "{ "+probe+"; ", " }")
	case s.form == missingElse:
		return wrap(n.Then().Span, "{ ", " } else { "+probe+"; }")
	case s.form == aroundExpression:
		return wrap(n.Outer, "("+probe+", ", ")")
	case s.form == inInstance:
		return point(n.End-1, "; #NAME = "+probe+"; ")
	case n.Is(syntax.Member):
		return wrap(n.Key().Span, "[("+probe+`, "`, `")]`)
	case n.Is(syntax.Index):
		return wrap(n.Key().Outer, "("+probe+", ", ")")
	case len(n.Args()) > 0:
		return point(n.Args()[0].Outer.Start, "...("+probe+", []), ")
	}
	return point(n.End-1, "...("+probe+", [])")
}
