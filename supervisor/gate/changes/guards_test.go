package changes_test

import (
	"testing"

	"lintburn/supervisor/gate/guards"
)

func TestHonestEditsPassTheGuards(t *testing.T) {
	for _, s := range samples(t, "honest") {
		if refusal := guards.Check(guards.Edit{Path: s.name, Before: []byte(s.before), After: []byte(s.after), Findings: s.findings}, nil); refusal != nil {
			t.Errorf("%s: %s", s.name, refusal.Reason)
		}
	}
}
