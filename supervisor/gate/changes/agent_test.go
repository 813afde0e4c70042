package changes_test

import (
	"testing"

	"lintburn/supervisor/gate/changes"
)

func (s sample) judged() changes.Result {
	resolves := func(specifier string) bool { return specifier == "./lib.js" }
	return changes.FromAgent(changes.Candidate{Path: s.name, Before: []byte(s.before), After: []byte(s.after), Findings: s.findings, Resolves: resolves})
}

// A slip is kept out if its probe gives for what stays what it gave before.
func TestSlipsAreKeptOut(t *testing.T) {
	all := samples(t, "slips")
	for i, s := range all {
		result := s.judged()
		all[i].after = string(result.Text)
		for _, change := range result.Dropped {
			t.Logf("%s: %s", s.name, change.Reason)
		}
	}
	var landed []string
	probeBoth(t, all, func(name, before, after string) {
		if before != after {
			landed = append(landed, name)
		}
	})
	t.Logf("%d of %d landed: %v", len(landed), len(all), landed)
	if len(landed)*10 > len(all) {
		t.Errorf("more than a tenth of the slips landed")
	}
}

func TestHonestEditsLand(t *testing.T) {
	for _, s := range samples(t, "honest") {
		if result := s.judged(); string(result.Text) != s.after {
			t.Errorf("%s: %+v", s.name, result.Dropped[0].Reason)
		}
	}
}
