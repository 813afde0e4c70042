package gate

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
)

// Some changes may land only if a check has run them: an unproved autofix under --check, and any unproved
// change under --require. A trial takes them on trust at first. If one turns out too weak, the trial
// starts again and takes only those that were tested, so that its text is linted and checked as it lands.

// changeID tells a change again when a trial is repeated: by what it replaces with what, and where that is in the base.
type changeID [sha256.Size]byte

// identifier returns the function that names the changes of a step.
func identifier(before, base []byte) func([]changes.Place) changeID {
	back := sync.OnceValue(func() diff.OffsetMap { return diff.MapOffsets(before, base) })
	return func(places []changes.Place) changeID {
		sum := sha256.New()
		for _, place := range places {
			old := trimmed(before, place.Old)
			at, _ := back().Follow(old.Start, old.End)
			fmt.Fprintf(sum, "%d %q %q", at, before[old.Start:old.End], strings.TrimSpace(place.Text))
		}
		return changeID(sum.Sum(nil))
	}
}

// vouch returns what decides on such changes in a step of a trial.
func (t *trial) vouch(before []byte) changes.Vouch {
	id := identifier(before, t.base.Text)
	return func(places []changes.Place) (bool, string) {
		if t.whyUntested == nil {
			return true, ""
		}
		why, known := t.whyUntested[id(places)]
		return known && why == "", why
	}
}

// hasVouched reports whether a trial has a change that needs a check to have run it.
func (t *trial) hasVouched() bool {
	return slices.ContainsFunc(t.unproved, func(c unprovedChange) bool { return c.Vouched })
}

// isTooWeak reports whether a trial has such a change that no check has run.
func (t *trial) isTooWeak() bool {
	for i, change := range t.unproved {
		if change.Vouched && t.Unproved[i].Evidence != record.Tested {
			return true
		}
	}
	return false
}

// withholdWeak repeats the trials that have a change with too weak evidence, without those changes.
func (g *Gate) withholdWeak(ctx context.Context, batch []*trial) error {
	weak := lists.Filter(batch, func(t *trial) bool {
		// What has spoiled a trial may be a change that could not have landed anyway.
		spoiled := g.Require == record.Proved && slices.Contains([]record.Outcome{record.Introduced, record.Refused}, t.Outcome)
		return (t.Outcome == record.Undecided || spoiled) && t.isTooWeak()
	})
	if len(weak) == 0 {
		return nil
	}
	whole := make([]Verdict, len(weak))
	for i, t := range weak {
		whole[i] = t.Verdict
		untested, probes := t.untested(), t.probes
		t.restart(t.candidate)
		t.whyUntested, t.probes = untested, probes
	}
	if err := g.prepare(ctx, weak); err != nil {
		return err
	}
	for i, t := range weak {
		t.label(t.wasTested)
		if g.Require == "" {
			continue
		}
		t.Dropped = whole[i].Dropped // the others are not wrong
		nothingLeft := t.Outcome == record.Refused && t.Evidence == "" && t.candidate.ByAgent
		switch {
		case whole[i].Outcome == record.Undecided:
			t.Withheld = whole[i].Version
			if nothingLeft {
				t.Version = t.base
			}
			if t.unchanged() {
				t.Reason = fmt.Sprintf("The edit is not %s, which --require asks for; it is kept as a patch.", g.Require)
			}
		case nothingLeft:
			t.Verdict = whole[i]
		}
	}
	return nil
}

// untested says for each unproved change why it is not tested. That is "" if it is.
func (t *trial) untested() map[changeID]string {
	why := map[changeID]string{}
	if t.probes == nil {
		return why
	}
	for i, change := range t.unproved {
		switch id := change.step.identify(change.Places); {
		case t.Unproved[i].Evidence == record.Tested:
			why[id] += "" // unless a change with the same id is not tested
		case !t.probes.Testable(i) && !t.unprobed:
			why[id] = "no run of the check can test it"
		case t.probesFailed, t.unprobed:
			why[id] = "the check fails with probes in the code"
		default:
			why[id] = "the check does not run all of it"
		}
	}
	return why
}

// wasTested reports whether an unproved change of a repeated trial had been tested.
func (t *trial) wasTested(i int) bool {
	why, known := t.whyUntested[t.unproved[i].step.identify(t.unproved[i].Places)]
	return known && why == ""
}
