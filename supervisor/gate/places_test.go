package gate

import (
	"reflect"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/record"
)

func TestUnprovedChangesAreFollowedThroughLaterSteps(t *testing.T) {
	const (
		base   = "export function f(a) {\n  log(a);\n  return a;\n}\n\nexport function g(b) { return b == 1 }\n"
		edited = "export function f(a) {\n  return a;\n}\n\nexport function g(b) { return b === 1 }\n"
		laid   = "// new\nexport function f(a) {\n\treturn a;\n}\nexport function g(b) {\n\treturn b === 1;\n}\n"
	)
	trial := newTrial(Candidate{Path: "a.js", Base: findings.Version{Text: []byte(base)}})
	trial.keep(trial.Text, changes.FromAutofix(changes.Candidate{Path: "a.js", Before: trial.Text, After: []byte(edited), Unproved: changes.Release}))
	trial.setText([]byte(laid))
	trial.locate()
	var got []record.Lines
	for _, change := range trial.Unproved {
		if got = append(got, change.Places...); change.Evidence != record.Review {
			t.Errorf("the change at line %d has the evidence %q", change.Line, change.Evidence)
		}
	}
	if want := []record.Lines{{First: 3, Last: 2}, {First: 6, Last: 6}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got the places %v, want %v", got, want)
	}
}
