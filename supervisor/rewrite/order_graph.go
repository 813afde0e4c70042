package rewrite

import "slices"

// graph says which blocks of a list must or should come before which. Blocks go by their old index.
type graph struct {
	acts      []bool // it runs code, so it keeps its place among the others that do
	constant  []bool // it is a function that is to become a constant
	onlyRises []bool // it may come up, but not go down past a block that acts
	pinned    []bool // it may not move
	entered   []bool // another module may use it before any block has run
	uses      [][]int
	needs     [][]int // earlier blocks that must stay earlier
	wants     [][]int // later blocks that should come earlier

	deadline []int // the first block that cannot go down and may use it, directly or not; past the end if none
	waitsFor []int // the result of readyAfter, or unknown
	state    []state
	sorted   []int
	moved    []bool
	next     int   // the block whose turn it is
	nextAct  int   // the first acting block that has no place yet
	visited  []int // the search that last saw each block
	searches int
	steps    int // left for searches, which keeps the time linear
}

type state uint8

const (
	unplaced state = iota
	placing
	placed
)

const unknown = -2

func newGraph(n int) *graph {
	return &graph{acts: make([]bool, n), constant: make([]bool, n), onlyRises: make([]bool, n), pinned: make([]bool, n), entered: make([]bool, n), moved: make([]bool, n),
		uses: make([][]int, n), needs: make([][]int, n), wants: make([][]int, n),
		waitsFor: slices.Repeat([]int{unknown}, n), state: make([]state, n), visited: make([]int, n), steps: 1 << 20}
}

// use records that one block names a value of another.
func (g *graph) use(user, used int, wantsFirst bool) {
	g.uses[user] = append(g.uses[user], used)
	if used < user || wantsFirst {
		g.follow(user, used)
	}
}

func (g *graph) follow(user, used int) {
	g.steps += 200
	if used < user {
		g.needs[user] = append(g.needs[user], used)
	} else {
		g.wants[user] = append(g.wants[user], used)
	}
}

// order grants as many wants as it can without breaking a need, so that no use becomes early that was not. A block comes
// up to stand before its first user. Where code that runs is in the way, the user goes down instead.
func (g *graph) order(movable bool) []int {
	old := make([]int, len(g.acts))
	for i := range old {
		old[i] = i
	}
	if !movable {
		return old
	}
	g.deadline = g.firstRuns(old, g.onlyRises)
	for i, run := range g.firstRuns(old, g.acts) {
		g.pinned[i] = g.pinned[i] || g.onlyRises[i] && run < i
		if run < len(old) && run != i && (i < run || g.constant[i]) {
			g.follow(run, i)
		}
	}
	for i := range old {
		slices.Sort(g.needs[i])
		slices.Sort(g.wants[i])
		g.needs[i] = slices.Compact(g.needs[i])
	}
	for i := range old { // Functions that call each other cannot both come first.
		g.wants[i] = slices.DeleteFunc(slices.Compact(g.wants[i]), func(wanted int) bool {
			return g.search(wanted, func(b int) bool { return b == i }, func(b int) bool { return b < i })
		})
	}
	g.advance()
	waiting := make([][]int, len(old))
	for i := range old {
		if after := g.readyAfter(i); after > i && !g.pinned[i] && g.state[after] == unplaced && (after != g.nextAct || g.waits(i)) {
			waiting[after], g.moved[i] = append(waiting[after], i), true
			continue
		}
		g.next = i
		g.place(i)
		for _, each := range waiting[i] {
			g.place(each)
		}
	}
	return g.sorted
}

// waits reports whether a block needs one that has been passed over.
func (g *graph) waits(b int) bool {
	return slices.ContainsFunc(g.needs[b], func(needed int) bool { return g.state[needed] == unplaced })
}

// firstRuns returns, by block, the place in an order of the first block that runs and may lead to its use.
func (g *graph) firstRuns(order []int, runs []bool) []int {
	first := slices.Repeat([]int{len(order)}, len(order))
	for at, b := range order {
		for stack := []int{b}; runs[b] && len(stack) > 0; {
			last := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for _, used := range g.uses[last] {
				if first[used] == len(order) {
					first[used], stack = at, append(stack, used)
				}
			}
		}
	}
	return first
}

// runEarly returns, by block, whether it may be used before its place in an order is reached.
func (g *graph) runEarly(order []int) []bool {
	first, early := g.firstRuns(order, g.acts), make([]bool, len(order))
	for stack := indicesOf(g.entered); len(stack) > 0; {
		last := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !early[last] {
			early[last], stack = true, append(stack, g.uses[last]...)
		}
	}
	for at, b := range order {
		early[b] = early[b] || first[b] < at
	}
	return early
}

// readyAfter returns the last acting block that b should follow and can, or -1.
func (g *graph) readyAfter(b int) int {
	if g.acts[b] {
		return b
	}
	if g.onlyRises[b] {
		return -1
	}
	if g.waitsFor[b] == unknown {
		g.waitsFor[b] = -1
		for _, other := range slices.Concat(g.needs[b], g.wants[b]) {
			if after := g.readyAfter(other); after < g.deadline[b] {
				g.waitsFor[b] = max(g.waitsFor[b], after)
			}
		}
	}
	return g.waitsFor[b]
}

// place gives b the next place, after what it needs and as much as it can have of what it wants.
func (g *graph) place(b int) {
	if g.state[b] != unplaced {
		return
	}
	g.state[b], g.moved[b] = placing, g.moved[b] || b > g.next
	for _, needed := range g.needs[b] {
		g.place(needed)
	}
	blocks := func(other int) bool {
		return g.state[other] == placing || g.pinned[other] || g.acts[other] && other != g.nextAct
	}
	for _, wanted := range g.wants[b] {
		if !g.search(wanted, blocks, func(other int) bool { return g.state[other] == placed }) {
			g.place(wanted)
		}
	}
	g.state[b], g.sorted = placed, append(g.sorted, b)
	g.advance()
}

func (g *graph) advance() {
	for g.nextAct < len(g.acts) && (!g.acts[g.nextAct] || g.state[g.nextAct] == placed) {
		g.nextAct++
	}
}

// search reports whether a block, or one that it needs, may be a match. It does not look at or past those that it skips.
func (g *graph) search(from int, match, skip func(int) bool) bool {
	g.searches++
	for stack := []int{from}; len(stack) > 0; {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		g.steps--
		if skip(b) || g.visited[b] == g.searches {
			continue
		}
		if match(b) || g.steps < 0 {
			return true
		}
		g.visited[b], stack = g.searches, append(stack, g.needs[b]...)
	}
	return false
}

func indicesOf(set []bool) (indices []int) {
	for i, in := range set {
		if in {
			indices = append(indices, i)
		}
	}
	return indices
}
