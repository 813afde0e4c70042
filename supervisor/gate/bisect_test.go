package gate

import (
	"fmt"
	"slices"
	"testing"

	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/record"
)

// withCulprits returns a batch of edits in which those with some numbers break a command.
func withCulprits(t *testing.T, size int, culprits ...int) (*world, *Gate, []Candidate) {
	w, g := newWorld(t, map[string]string{})
	w.check = failsOn("breaks")
	var batch []Candidate
	for i := range size {
		name, text := fmt.Sprint("f", i), "good"
		if slices.Contains(culprits, i) {
			text = "breaks"
		}
		w.user[name] = "bad a"
		batch = append(batch, w.edit(name, text))
	}
	return w, g, batch
}

func TestFailuresInGroupsCountTowardsConfirmingACulprit(t *testing.T) {
	w, g, batch := withCulprits(t, 50, 7, 17, 27, 37, 47)
	w.judge(g, batch...)
	if landed := len(slices.Concat(w.published...)); landed != 45 || w.checkRuns > 34 {
		t.Errorf("%d landed in %d runs", landed, w.checkRuns)
	}
}

func TestAFailureThatAnotherEditExplainsConfirmsNothing(t *testing.T) {
	w, g, batch := withCulprits(t, 4, 1)
	flakes := 2
	w.check = func(files map[string]string) *checks.Failure {
		if files["f0"] == "good" && files["f1"] != "breaks" && flakes > 0 {
			flakes--
			return &checks.Failure{Check: "`test`"}
		}
		return failsOn("breaks")(files)
	}
	if got := w.judge(g, batch...); !slices.Equal(got, []record.Outcome{record.Landed, record.CheckFailed, record.Landed, record.Landed}) {
		t.Errorf("got %v", got)
	}
}

func TestUnprovedChangesAreSuspectedFirst(t *testing.T) {
	proved, unproved := &trial{path: "a"}, &trial{path: "b", Verdict: Verdict{Unproved: []record.Change{{}}}}
	if suspects, _ := suspect([]*trial{unproved, proved, proved, proved}, &checks.Failure{}); !slices.Equal(suspects, []*trial{unproved}) {
		t.Errorf("got %v", paths(suspects))
	}
}

func TestTheSearchForCulpritsEndsWithTheTime(t *testing.T) {
	w, g, batch := withCulprits(t, 8, 6)
	g.OutOfTime = func() bool { return w.checkRuns >= 2 }
	want := slices.Concat(slices.Repeat([]record.Outcome{record.Landed}, 4), slices.Repeat([]record.Outcome{record.Abandoned}, 4))
	if got := w.judge(g, batch...); !slices.Equal(got, want) || w.checkRuns != 2 {
		t.Errorf("got %v in %d runs", got, w.checkRuns)
	}
}
