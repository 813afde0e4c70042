package runreport

import (
	"slices"
	"strings"
	"testing"
	"time"

	"lintburn/supervisor/record"
)

func TestBurnDownComparesLikeWithLike(t *testing.T) {
	at := func(hour int, scope string, remaining int) *record.Head {
		_, shard, _ := strings.Cut(scope, "--shard ")
		return &record.Head{Run: record.Run{Started: time.Unix(int64(hour)*3600, 0), Scope: scope, Shard: shard, Summary: record.Summary{Remaining: remaining}}}
	}
	history := []*record.Head{
		at(0, ".", 100), at(1, ". --rule no-var", 7),
		at(24, ". --shard 2/2", 40), at(25, ". --shard 1/2", 50),
		at(48, ". --shard 1/2", 45), // its partner failed
		at(72, ". --shard 2/2", 30), at(72, ". --shard 1/2", 41),
		at(96, ".", 60), at(120, ".", 1),
	}
	for _, c := range []struct {
		run  *record.Head
		want []int
	}{{history[7], []int{100, 90, 71, 60}}, {history[6], []int{50, 45, 41}}, {history[1], []int{7}}} {
		var got []int
		for _, p := range burnDown(&c.run.Run, history) {
			got = append(got, p.Remaining)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.run.Scope, got, c.want)
		}
	}
}

func TestTheAxisHasRoundSteps(t *testing.T) {
	for top, want := range map[int]int{1: 1, 5: 1, 7: 2, 26: 10, 500: 100, 55_865: 20_000} {
		if got := roundStep(top); got != want {
			t.Errorf("up to %d: got %d, want %d", top, got, want)
		}
	}
}
