package supervisor

import (
	"bytes"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
	"lintburn/supervisor/syntax"
)

// slicing gives each finding of a version the slice, from 1, in which the agent gets it.
type slicing []int

const (
	noSlice = 0
	// sliceSize is about how many findings one attempt can take, and maxSlice how many it gets to keep
	// a declaration whole.
	sliceSize = 50
	maxSlice  = 75
)

// cut shares out a version's open findings into slices of about even size, top to bottom. Since slices are
// worked on side by side, each gets whole declarations, and with one that has a finding at a name, the others that do.
func cut(path string, v findings.Version, open []bool) (s slicing, count int) {
	var all []int
	for i := range v.Findings {
		if open[i] {
			all = append(all, i)
		}
	}
	units := [][]int{all}
	if len(all) > maxSlice {
		units = unitsOf(path, v, all)
	}
	s = make(slicing, len(v.Findings))
	left, size, target := len(all), 0, 0
	for _, unit := range units {
		if len(unit) > 0 && (count == 0 || size+len(unit) > maxSlice || size+len(unit)/2 >= target && size+left > maxSlice) {
			remaining := (left + sliceSize - 1) / sliceSize
			count, size, target = count+1, 0, (left+remaining-1)/remaining
		}
		for _, i := range unit {
			s[i] = count
		}
		size, left = size+len(unit), left-len(unit)
	}
	return s, count
}

// unitsOf groups findings, by their indices, into the sets that belong in one slice. None is over maxSlice.
func unitsOf(path string, v findings.Version, all []int) (units [][]int) {
	index := source.NewIndex(v.Text)
	offset := func(i int) int { return index.Offset(v.Findings[i].Line, v.Findings[i].Column) }
	tree, err := syntax.Parse(path, v.Text)
	if err != nil {
		for _, block := range runsOf(all, func(i int) int { return blockStart(v.Text, offset(i)) }) {
			units = slices.AppendSeq(units, slices.Chunk(block, sliceSize))
		}
		return units
	}

	var divide func(n *syntax.Node, within []int)
	divide = func(n *syntax.Node, within []int) {
		if len(within) <= maxSlice || len(n.Children) == 0 {
			units = slices.AppendSeq(units, slices.Chunk(within, maxSlice))
			return
		}
		// A finding in a comment goes with the code below it.
		childOf := func(i int) int {
			at, _ := slices.BinarySearchFunc(n.Children, offset(i)+1, func(child *syntax.Node, end int) int { return child.End - end })
			return min(at, len(n.Children)-1)
		}
		for _, run := range runsOf(within, childOf) {
			divide(n.Children[childOf(run[0])], run)
		}
	}
	divide(tree.Root, all)
	return joinByName(units, func(i int) *syntax.Binding {
		n := tree.NodeAt(syntax.Span{Start: offset(i), End: offset(i) + 1})
		if n.Binding == nil && n.Name().Has(syntax.Declares) {
			n = n.Name()
		}
		return n.Binding
	})
}

// joinByName joins each unit to the first with a finding at the same name, as far as there is room.
func joinByName(units [][]int, nameAt func(finding int) *syntax.Binding) (joined [][]int) {
	home := map[*syntax.Binding]int{}
	for _, unit := range units {
		var names []*syntax.Binding
		at := len(joined)
		for _, i := range unit {
			if name := nameAt(i); name != nil {
				names = append(names, name)
				if earlier, known := home[name]; known && earlier < at && len(joined[earlier])+len(unit) <= maxSlice {
					at = earlier
				}
			}
		}
		if at == len(joined) {
			joined = append(joined, nil)
		}
		joined[at] = append(joined[at], unit...)
		for _, name := range names {
			home[name] = at
		}
	}
	return joined
}

// runsOf cuts a list wherever its key changes.
func runsOf(list []int, key func(int) int) (runs [][]int) {
	last := 0
	for n, i := range list {
		if k := key(i); n == 0 || k != last {
			runs, last = append(runs, nil), k
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], i)
	}
	return runs
}

// blockStart is for other languages. It returns the start of the last line at the margin, up to an offset.
func blockStart(text []byte, offset int) int {
	for {
		offset = bytes.LastIndexByte(text[:offset], '\n') + 1
		if offset == 0 || offset < len(text) && !bytes.ContainsAny(text[offset:offset+1], " \t\r\n)]}") {
			return offset
		}
		offset--
	}
}

// of returns one slice of the version's findings.
func (s slicing) of(list []findings.Finding, slice int) []findings.Finding {
	var members []findings.Finding
	for i, f := range list {
		if s[i] == slice && !f.IsInPatch() {
			members = append(members, f)
		}
	}
	return members
}

// follow returns the slicing of a later version. Its new findings go to the given slice.
func (s slicing) follow(later findings.Comparison, slice int) slicing {
	next := make(slicing, len(later.Origin))
	for i, origin := range later.Origin {
		next[i] = slice
		if origin >= 0 {
			next[i] = s[origin]
		}
	}
	return next
}
