package runreport

import (
	"fmt"
	"math"
	"slices"
	"time"

	"lintburn/supervisor/config"
	"lintburn/supervisor/record"
)

// point is one run in the burn-down, or all the shards of one night.
type point struct {
	Started time.Time
	record.Summary
}

// burnDown lists the earlier runs that counted what this one counts, and then this one. For a run
// over the whole scope, a full round of shards counts as one run. A round that lacks a shard is left
// out, since it would read as progress.
func burnDown(run *record.Run, history []*record.Head) []point {
	var points []point
	var round point
	var seen []config.Shard
	for _, head := range history {
		part := head.Origins()[0]
		switch {
		case !head.Started.Before(run.Started), run.Missing() != "":
		case head.Scope == run.Scope:
			points, seen = append(points, point{head.Started, head.Summary}), nil
		case part.Scope == run.Scope:
			if len(seen) == 0 || seen[0].Count != part.Shard.Count || slices.Contains(seen, part.Shard) || head.Started.Sub(round.Started) > night {
				round, seen = point{Started: head.Started}, nil
			}
			round.Add(head.Summary)
			seen = append(seen, part.Shard)
			if len(seen) == part.Shard.Count {
				points, seen = append(points, round), nil
			}
		}
	}
	return append(points, point{run.Started, run.Summary})
}

// night is how far apart the shards of one round may start.
const night = 12 * time.Hour

// chart is the burn-down as stacked bars. Its lengths are percentages, so it fits any width.
type chart struct {
	Bars        []bar
	Ticks       []tick
	First, Last bar
}

type bar struct {
	point
	X, Width, Middle string
	Segments         []segment
}

type segment struct{ Class, Y, Height string }

type tick struct {
	Y     string
	Value int
}

func newChart(points []point) chart {
	top := 1
	for _, p := range points {
		top = max(top, p.Remaining+p.Autofixed+p.Fixed)
	}
	step := roundStep(top)
	top = (top + step - 1) / step * step
	var c chart
	for i := range top/step + 1 {
		c.Ticks = append(c.Ticks, tick{percent(top-i*step, top), i * step})
	}
	const slot, gap = 10, 1
	whole := slot * max(len(points), 8)
	for i, p := range points {
		b := bar{point: p, X: percent(i*slot+gap, whole), Width: percent(slot-2*gap, whole), Middle: percent(i*slot+slot/2, whole)}
		floor := top
		for j, n := range []int{p.Remaining, p.Autofixed, p.Fixed} {
			floor -= n
			b.Segments = append(b.Segments, segment{[]string{"left", "auto", "agent"}[j], percent(floor, top), percent(n, top)})
		}
		c.Bars = append(c.Bars, b)
	}
	c.First, c.Last = c.Bars[0], c.Bars[len(c.Bars)-1]
	return c
}

// roundStep is the round number that cuts an axis into at most five parts.
func roundStep(top int) int {
	unit := int(math.Pow(10, math.Floor(math.Log10(max(float64(top)/5, 1)))))
	for _, times := range []int{1, 2, 5} {
		if unit*times >= (top-1)/5+1 {
			return unit * times
		}
	}
	return unit * 10
}

func percent(part, whole int) string {
	return fmt.Sprintf("%.2f%%", 100*float64(max(part, 0))/float64(max(whole, 1)))
}
