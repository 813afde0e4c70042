package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
)

// compileWords is a compiler. "own" is an error where it stands, and "narrows NAME" one at each "uses NAME".
func compileWords(files map[string]string) *checks.Failure {
	var errors []findings.Finding
	all := "\n" + strings.Join(slices.Collect(maps.Values(files)), "\n")
	for _, file := range slices.Sorted(maps.Keys(files)) {
		for i, line := range strings.Split(files[file], "\n") {
			if name, uses := strings.CutPrefix(line, "uses "); line == "own" || uses && strings.Contains(all, "\nnarrows "+name+"\n") {
				errors = append(errors, findings.Finding{File: file, Line: i + 1, Message: "bad " + name})
			}
		}
	}
	if errors == nil {
		return nil
	}
	return &checks.Failure{Errors: errors}
}

func TestTypeErrorsCostTwoWholeChecksAndOnlyTheirOwnFixes(t *testing.T) {
	far := strings.Repeat("\n", 60)
	files, want := map[string]string{"unedited": "uses zeta"}, map[string]string{"unedited": "uses zeta"}
	for i := range 200 {
		name, first := fmt.Sprintf("f%03d", i), "plain"
		switch {
		case i == 150:
			first = "auto a narrows pipe"
		case i == 77:
			first = "auto a narrows zeta"
		case i == 99:
			first = "auto a narrows rare"
		case i == 3:
			first = "uses rare"
		case i%10 == 1:
			first = "auto a own"
		case i%2 == 0:
			first = "uses pipe"
		}
		files[name], want[name] = first+far+"auto b good", first+far+"good"
	}
	w, g := newWorld(t, files)
	w.check = compileWords
	var candidates []Candidate
	for _, name := range slices.Sorted(maps.Keys(files)) {
		candidates = append(candidates, w.autofix(name))
	}
	if _, err := g.Autofix(t.Context(), candidates); err != nil {
		t.Fatal(err)
	}
	for name := range want {
		if w.user[name] != want[name] {
			t.Errorf("%s: got %q, want %q", name, strings.Fields(w.user[name]), strings.Fields(want[name]))
		}
	}
	// The third is the run that publishes, for which the compiler remembers the answer.
	if w.checkRuns != 3 || w.focusedRuns > 30 || len(w.published) != 1 {
		t.Errorf("%d whole checks, %d of some files, and %d landings", w.checkRuns, w.focusedRuns, len(w.published))
	}
}

func TestATypeErrorThatTheUserHasSavedBlamesNoAutofix(t *testing.T) {
	w, g := newWorld(t, map[string]string{"a": "auto a good", "b": "auto a good\nuses zeta", "saved": "narrows zeta\n"})
	w.check, w.reset = compileWords, func() bool {
		w.check = func(map[string]string) *checks.Failure { return nil }
		return true
	}
	if _, err := g.Autofix(t.Context(), []Candidate{w.autofix("a"), w.autofix("b")}); err != nil || w.user["a"] != "good" || w.user["b"] != "good\nuses zeta" {
		t.Errorf("got %q, %v", w.user, err)
	}
}
