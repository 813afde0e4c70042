package review

import (
	"maps"
	"slices"
	"time"

	"lintburn/supervisor/hooks"
)

const (
	// maxBlocks is how often one unchanged finding holds the agent up.
	maxBlocks = 3
	// maxReturns ends a row of stops at which the findings keep changing.
	maxReturns = 5
	// maxTallies is how many findings a conversation remembers.
	maxTallies = 20_000
)

// conversation is what earlier firings leave for later ones.
type conversation struct {
	// A turn lasts from the agent's first change to a stop that lets it finish.
	Turn  int
	Start *start
	// Edited has the turn's files that a linter looks at; true if it is sure that the agent wrote it.
	Edited map[string]bool
	// Touched has those and the others; true if the agent itself wrote the text, and no program that it ran.
	Touched map[string]bool

	Findings map[string]tally // by identity
	Returns  int              // how many stops in a row have sent the agent back
	Failure  string           // the one that the user was last told of
}

func (c *conversation) hasTouched(file string) bool {
	_, touched := c.Touched[file]
	return touched
}

// endTurn makes sure that what the user does from now on is not the agent's.
func (c *conversation) endTurn() {
	c.Turn, c.Start = c.Turn+1, nil
	clear(c.Edited)
	clear(c.Touched)
}

// tally is how one finding has held the agent up.
type tally struct {
	Blocks int
	Call   string    `json:",omitempty"` // the tool call of the last block
	At     time.Time // when that was answered
	Echoes int       `json:",omitempty"` // how often a twin firing has repeated it

	// The payloads at which the user was told, since its blocks are spent.
	Told, ToldAtStop string `json:",omitempty"`
}

// verdict is what becomes of a new finding.
type verdict uint8

const (
	block verdict = iota
	tellUser
	letPass
)

// countBlock counts a finding against its limit. A twin, which fires for the same tool call or before
// the last block was answered, repeats that block for free: the agent has had no turn in between.
func (c *conversation) countBlock(identity string, e hooks.Event, started, now time.Time) verdict {
	t := c.Findings[identity]
	defer func() { c.Findings[identity] = t }()
	overlaps := started.Before(t.At) && t.At.Before(now)
	twin := overlaps || e.Call != "" && e.Call == t.Call
	switch {
	case e.Moment == hooks.Stop && c.Returns >= maxReturns:
	case twin && t.Echoes < maxBlocks-1:
		t.Echoes++
		return block
	case overlaps:
		return letPass
	case !twin && t.Blocks < maxBlocks:
		t = tally{Blocks: t.Blocks + 1, Call: e.Call, At: now}
		return block
	}
	told := &t.Told
	if e.Moment == hooks.Stop {
		told = &t.ToldAtStop
	}
	if *told != "" && *told != e.Digest {
		return letPass
	}
	*told = e.Digest
	return tellUser
}

// trim forgets the findings that blocked longest ago.
func (c *conversation) trim() {
	if len(c.Findings) > maxTallies {
		newest := slices.SortedFunc(maps.Keys(c.Findings), func(a, b string) int { return c.Findings[b].At.Compare(c.Findings[a].At) })
		for _, identity := range newest[maxTallies:] {
			delete(c.Findings, identity)
		}
	}
}
