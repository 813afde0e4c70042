package gate

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
)

func TestOneEdit(t *testing.T) {
	const before = "bad a\nmiddle\nbad b\n"
	for name, c := range map[string]struct {
		edit, lands string
		want        record.Outcome
	}{
		"a fix":                    {"good\nmiddle\ngood\n", "good\nmiddle\ngood\n", record.Landed},
		"half a fix":               {"good\nmiddle\nbad b\n", "good\nmiddle\nbad b\n", record.Landed},
		"a fix that needs autofix": {"auto c good\nmiddle\nbad b\n", "good\nmiddle\nbad b\n", record.Landed},
		"CRLF from a tool":         {"auto c good\r\nmiddle\r\nbad b\r\n", "good\r\nmiddle\r\nbad b\r\n", record.Landed},
		"no fix":                   {"bad a again\nmiddle\nbad b\n", before, record.NoProgress},
		"a trade":                  {"bad c\nmiddle\ngood\n", before, record.Introduced},
		"a parse error":            {"!!\nmiddle\ngood\n", before, record.Refused},
		"undone by autofix":        {"auto c bad a\nmiddle\nbad b\n", before, record.Unchanged},
	} {
		t.Run(name, func(t *testing.T) {
			w, g := newWorld(t, map[string]string{"f": before})
			if got := w.judge(g, w.edit("f", c.edit)); got[0] != c.want || w.user["f"] != c.lands {
				t.Errorf("got %s and %q", got[0], w.user["f"])
			}
		})
	}
}

func TestAGuardRefusesBeforeAnyToolRuns(t *testing.T) {
	w, g := newWorld(t, map[string]string{"f.js": "bad\n"})
	if got := w.judge(g, w.edit("f.js", "// eslint-disable-next-line\nbad\n")); got[0] != record.Refused || w.mirror != nil {
		t.Errorf("got %s, with %v in the mirror", got[0], w.mirror)
	}
}

func TestASaveWins(t *testing.T) {
	w, g := newWorld(t, map[string]string{"before": "bad a", "during": "bad a", "other": "bad a"})
	batch := []Candidate{w.edit("before", "good"), w.edit("during", "good"), w.edit("other", "good")}
	w.user["before"] = "saved"
	w.check = func(map[string]string) *checks.Failure {
		w.user["during"] = "saved"
		return nil
	}
	got := w.judge(g, batch...)
	if !slices.Equal(got, []record.Outcome{record.Superseded, record.Superseded, record.Landed}) || w.user["before"]+w.user["during"] != "savedsaved" {
		t.Errorf("got %v and %v", got, w.user)
	}
}

func TestAFailedPublishLandsOnlyWhatItWrote(t *testing.T) {
	w, g := newWorld(t, map[string]string{"a": "bad a", "b": "bad a"})
	full := errors.New("disk full")
	g.Publish = func([]source.Edit) (map[string]bool, error) { return map[string]bool{"a": true}, full }
	verdicts, err := g.Judge(t.Context(), []Candidate{w.edit("a", "good"), w.edit("b", "good")})
	if !errors.Is(err, full) || verdicts[0].Outcome != record.Landed || verdicts[1].Outcome != record.Abandoned {
		t.Errorf("got %v, %v", verdicts, err)
	}
}

// failsOn is a command that fails, saying nothing, while any file holds a word.
func failsOn(word string) func(map[string]string) *checks.Failure {
	return func(files map[string]string) *checks.Failure {
		for _, text := range files {
			if strings.Contains(text, word) {
				return &checks.Failure{Check: "`test`"}
			}
		}
		return nil
	}
}

// Whatever the culprits, exactly the others land, and the user's tree never fails the check.
func TestBisectionFindsEveryCulprit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		w, g := newWorld(t, map[string]string{})
		w.check = failsOn("breaks")
		g.Publish = func(edits []source.Edit) (map[string]bool, error) {
			published, err := w.publish(edits)
			if w.check(w.user) != nil {
				t.Fatalf("published a culprit among %v", published)
			}
			return published, err
		}
		var batch []Candidate
		var want []record.Outcome
		for i := range 1 + random.IntN(20) {
			name, text, outcome := fmt.Sprint("f", i), "good", record.Landed
			if random.IntN(4) == 0 {
				text, outcome = "breaks", record.CheckFailed
			}
			w.user[name] = "bad a"
			batch, want = append(batch, w.edit(name, text)), append(want, outcome)
		}
		if got := w.judge(g, batch...); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestACulpritThatTheErrorsPointAtCostsFewRuns(t *testing.T) {
	for name, failure := range map[string]*checks.Failure{
		"its own error":   {Errors: []findings.Finding{{File: "f7"}}},
		"an importer's":   {Errors: []findings.Finding{{File: "main"}}, Imported: map[string]bool{"f7": true}},
		"named in output": {Output: "at f7:1"},
	} {
		w, g := newWorld(t, map[string]string{})
		w.check = func(files map[string]string) *checks.Failure {
			if files["f7"] == "good" {
				return failure
			}
			return nil
		}
		var batch []Candidate
		for i := range 10 {
			w.user[fmt.Sprint("f", i)] = "bad a"
			batch = append(batch, w.edit(fmt.Sprint("f", i), "good"))
		}
		if got := w.judge(g, batch...); got[7] != record.CheckFailed || len(w.published) != 1 || w.checkRuns != 2+max(failure.Retries(), 1) {
			t.Errorf("%s: got %v in %d runs", name, got, w.checkRuns)
		}
	}
}

func TestAFlakyCommandBlamesNothing(t *testing.T) {
	w, g := newWorld(t, map[string]string{"f": "bad a"})
	failures := 2
	w.check = func(map[string]string) *checks.Failure {
		if failures--; failures >= 0 {
			return &checks.Failure{}
		}
		return nil
	}
	if got := w.judge(g, w.edit("f", "good")); got[0] != record.Landed {
		t.Errorf("got %s", got[0])
	}
}

func TestOfTwoEditsThatFailOnlyTogetherOneLands(t *testing.T) {
	w, g := newWorld(t, map[string]string{"a": "bad a", "b": "bad a"})
	w.check = func(files map[string]string) *checks.Failure {
		return failsOn("goodgood")(map[string]string{"": files["a"] + files["b"]})
	}
	if got := w.judge(g, w.edit("a", "good"), w.edit("b", "good")); !slices.Equal(got, []record.Outcome{record.Landed, record.CheckFailed}) {
		t.Errorf("got %v", got)
	}
}

func TestAutofix(t *testing.T) {
	far := strings.Repeat("\n", 60)
	for name, c := range map[string]struct {
		before, want string
		noTrades     bool
	}{
		"in several passes":           {"auto a auto b good", "good", false},
		"without the rule to blame":   {"auto a breaks" + far + "auto b good", "auto a breaks" + far + "good", false},
		"with a trade":                {"auto a bad c", "bad c", false},
		"with none, under a baseline": {"auto a bad c" + far + "auto b good", "auto a bad c" + far + "good", true},
		"with the rule's other fixes": {"auto a bad c" + far + "auto a good", "auto a bad c" + far + "good", true},
		"never of a risky rule":       {"auto sort-keys good", "auto sort-keys good", false},
	} {
		t.Run(name, func(t *testing.T) {
			w, g := newWorld(t, map[string]string{"f": c.before})
			g.NoTrades = c.noTrades
			w.check = func(files map[string]string) *checks.Failure {
				if strings.HasPrefix(files["f"], "breaks") {
					return &checks.Failure{Errors: []findings.Finding{{File: "f", Line: 1}}}
				}
				return nil
			}
			if _, err := g.Autofix(t.Context(), []Candidate{w.autofix("f")}); err != nil || w.user["f"] != c.want {
				t.Errorf("got %q, %v", w.user["f"], err)
			}
		})
	}
}

func TestAQueueAnswersEveryCandidate(t *testing.T) {
	const count = 40
	for _, stopAfter := range []int{count, 1} {
		w, g := newWorld(t, map[string]string{})
		var batch []Candidate
		for i := range count {
			w.user[fmt.Sprint("f", i)] = "bad a"
			batch = append(batch, w.edit(fmt.Sprint("f", i), "good"))
		}
		broken := errors.New("broken")
		g.Ready = func([]string) error {
			if len(w.published) >= stopAfter {
				return broken
			}
			return nil
		}
		ctx, stop := context.WithCancelCause(t.Context())
		queue := g.Serve(ctx, stop)
		verdicts := []Verdict{queue.Submit(batch[0])}
		verdicts = append(verdicts, make([]Verdict, count-1)...)
		var submitting sync.WaitGroup
		for i := 1; i < count; i++ {
			submitting.Go(func() { verdicts[i] = queue.Submit(batch[i]) })
		}
		submitting.Wait()
		queue.Close()
		for i, v := range verdicts {
			if landed := i < stopAfter; (v.Outcome == record.Landed) != landed || (w.user[batch[i].Path] == "good") != landed {
				t.Errorf("stopping after %d: candidate %d is %s", stopAfter, i, v.Outcome)
			}
		}
		if stopped := errors.Is(context.Cause(ctx), broken); stopped != (stopAfter == 1) {
			t.Errorf("stopping after %d: the cause is %v", stopAfter, context.Cause(ctx))
		}
		stop(nil)
	}
}

func TestTheRetryIsToldWhichAutofixUndidItsEdit(t *testing.T) {
	w, g := newWorld(t, map[string]string{"f": "bad a"})
	verdicts, err := g.Judge(t.Context(), []Candidate{w.edit("f", "auto c bad a")})
	if want := "own fix of c undid the edit for a"; err != nil || !strings.Contains(verdicts[0].Reason, want) {
		t.Errorf("got %q, %v", verdicts[0].Reason, err)
	}
}

func TestAHeldAutofixIsNotTriedAgain(t *testing.T) {
	w, g := newWorld(t, map[string]string{"f": "auto a good"})
	g.Require = ""
	results, err := g.Autofix(t.Context(), []Candidate{w.autofix("f")})
	again := w.autofix("f")
	again.Base = results[0].Rounds[0].Version
	if err != nil || w.user["f"] != "auto a good" || !again.Base.Findings[0].IsHeld() || g.HasWork(again) {
		t.Errorf("got %q, %v, %v", w.user["f"], again.Base.Findings, err)
	}
}
