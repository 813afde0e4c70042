package prove

import (
	"hash/fnv"
	"slices"

	"lintburn/supervisor/syntax"
)

// maxTable bounds the table of commonSubsequence, in cells.
const maxTable = 1 << 18

// align returns the pairs of indexes of a common subsequence: a longest one, unless the lists are long.
func align[T comparable](a, b []T) [][2]int {
	return alignFrom(make([][2]int, 0, min(len(a), len(b))+1), a, b, 0, 0)
}

// alignFrom aligns the parts of the lists that start at i and j.
func alignFrom[T comparable](pairs [][2]int, a, b []T, i, j int) [][2]int {
	for ; i < len(a) && j < len(b) && a[i] == b[j]; i, j = i+1, j+1 {
		pairs = append(pairs, [2]int{i, j})
	}
	tail := 0
	for ; i < len(a) && j < len(b) && a[len(a)-1] == b[len(b)-1]; tail++ {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	switch cells := (len(a) - i) * (len(b) - j); {
	case cells == 0:
	case cells <= maxTable:
		for _, pair := range commonSubsequence(a[i:], b[j:]) {
			pairs = append(pairs, [2]int{i + pair[0], j + pair[1]})
		}
	default:
		if x, y, found := landmark(a[i:], b[j:]); found {
			pairs = alignFrom(pairs, a[:i+x], b[:j+y], i, j)
			pairs = alignFrom(pairs, a, b, i+x, j+y)
		}
	}
	for k := range tail {
		pairs = append(pairs, [2]int{len(a) + k, len(b) + k})
	}
	return pairs
}

// landmark returns the middle one of the elements that are once in each list.
func landmark[T comparable](a, b []T) (i, j int, found bool) {
	type places struct{ inA, inB, at int }
	seen := map[T]places{}
	for _, each := range a {
		seen[each] = places{inA: seen[each].inA + 1}
	}
	for at, each := range b {
		seen[each] = places{seen[each].inA, seen[each].inB + 1, at}
	}
	var once []int
	for at, each := range a {
		if seen[each].inA == 1 && seen[each].inB == 1 {
			once = append(once, at)
		}
	}
	if len(once) == 0 {
		return 0, 0, false
	}
	i = once[len(once)/2]
	return i, seen[a[i]].at, true
}

func commonSubsequence[T comparable](a, b []T) (pairs [][2]int) {
	width := len(b) + 1
	longest := make([]uint16, (len(a)+1)*width)
	for i := range slices.Backward(a) {
		for j := range slices.Backward(b) {
			longest[i*width+j] = max(longest[(i+1)*width+j], longest[i*width+j+1])
			if a[i] == b[j] {
				longest[i*width+j] = longest[(i+1)*width+j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i] == b[j]:
			pairs = append(pairs, [2]int{i, j})
			i, j = i+1, j+1
		case longest[(i+1)*width+j] >= longest[i*width+j+1]:
			i++
		default:
			j++
		}
	}
	return pairs
}

// unmatched returns the indexes in each list that are not in a longest common subsequence.
func unmatched[T comparable](a, b []T) (onlyA, onlyB []int) {
	i, j := 0, 0
	for _, pair := range append(align(a, b), [2]int{len(a), len(b)}) {
		for ; i < pair[0]; i++ {
			onlyA = append(onlyA, i)
		}
		for ; j < pair[1]; j++ {
			onlyB = append(onlyB, j)
		}
		i, j = i+1, j+1
	}
	return onlyA, onlyB
}

// sketch hashes a statement without its inner statements, functions and variables' names. It only guides guesses.
func sketch(n *node) uint64 {
	n = n.Unwrap()
	if n.IsFunction() {
		return 1
	}
	sum := uint64(n.Kind)
	if n.Kind != syntax.VarDecl && (n.Kind != syntax.Identifier || n.Binding == nil) && n.Kind != syntax.JSXText {
		text := fnv.New64a()
		text.Write([]byte(n.Text))
		sum += text.Sum64()
	}
	for _, child := range n.Children {
		if !erased(child) && !holdsStatements(child) && !child.Is(syntax.Case, syntax.Catch) {
			sum = sum*31 + sketch(child)
		}
	}
	return sum
}

func sketches(statements []*node) []uint64 {
	all := make([]uint64, len(statements))
	for i, n := range statements {
		if _, returns := returned(n); !returns {
			all[i] = sketch(n)
		}
	}
	return all
}

func sketchAll(statements []*node) (sum uint64) {
	for _, n := range statements {
		sum = sum*31 + sketch(n)
	}
	return sum
}
