package gate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/record"
)

// paragraphs makes a file in which each line is a change of its own: "bad" but for those given.
func paragraphs(count int, word func(i int) string) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "%s r%d\n\nkeep %d\n\n", word(i), i, i)
	}
	return b.String()
}

func TestTheSoundChangesOfAFailedEditLand(t *testing.T) {
	const count = 16
	failsAt := func(line func(text string) int, file string) func(map[string]string) *checks.Failure {
		return func(files map[string]string) *checks.Failure {
			failure := &checks.Failure{Check: "the check", Output: "why"}
			if !strings.Contains(files["f"], "wrong") {
				return nil
			} else if line != nil {
				failure.Errors = []findings.Finding{{File: file, Line: line(files["f"])}}
			}
			return failure
		}
	}
	firstWrong := func(text string) int {
		before, _, _ := strings.Cut(text, "wrong")
		return 1 + strings.Count(before, "\n")
	}
	for name, c := range map[string]struct {
		word     string
		culprits []int
		check    func(map[string]string) *checks.Failure
		maxRuns  int
	}{
		"a new finding":             {"bad new", []int{3, 9}, failsAt(nil, ""), 1},
		"errors that show in turn":  {"wrong", []int{3, 9}, failsAt(firstWrong, "f"), 5},
		"an error in another file":  {"wrong", []int{3, 9}, failsAt(firstWrong, "other"), 15},
		"a command, with no places": {"wrong", []int{13}, failsAt(nil, ""), 11},
	} {
		t.Run(name, func(t *testing.T) {
			with := func(word string) string {
				return paragraphs(count, func(i int) string { return map[bool]string{true: word, false: "good"}[slices.Contains(c.culprits, i)] })
			}
			w, g := newWorld(t, map[string]string{"f": paragraphs(count, func(int) string { return "bad" })})
			w.check = c.check
			verdicts, err := g.JudgeInParts(t.Context(), []Candidate{w.edit("f", with(c.word))})
			if err != nil {
				t.Fatal(err)
			}
			v := verdicts[0]
			if v.Outcome != record.Landed || w.user["f"] != with("bad") || len(v.Dropped) != len(c.culprits) || v.Whole == nil || w.checkRuns > c.maxRuns {
				t.Errorf("%s after %d runs, without %v:\n%s", v.Outcome, w.checkRuns, v.Dropped, w.user["f"])
			}
		})
	}
}

func TestAnEditWithNothingSoundKeepsItsVerdict(t *testing.T) {
	before := paragraphs(64, func(int) string { return "bad" })
	w, g := newWorld(t, map[string]string{"f": before})
	w.check = func(files map[string]string) *checks.Failure {
		if files["f"] == before {
			return nil
		}
		return &checks.Failure{Output: "why"}
	}
	verdicts, err := g.JudgeInParts(t.Context(), []Candidate{w.edit("f", strings.ReplaceAll(before, "bad", "good"))})
	if err != nil || verdicts[0].Outcome != record.CheckFailed || w.user["f"] != before || w.checkRuns > 4+maxCommandTries {
		t.Errorf("%s after %d runs: %v", verdicts[0].Outcome, w.checkRuns, err)
	}
}
