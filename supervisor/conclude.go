package supervisor

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"strings"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/record"
)

// conclude takes in the gate's verdict: the file's new state, the attempt's record, and a line for the user.
func (r *run) conclude(f *file, p *proposal) error {
	v := &p.verdict
	if v.Outcome == "" {
		p.decide(record.Abandoned, "The run ended before the edit was verified.")
	}
	landed := v.Outcome == record.Landed
	if !p.byAgent && !landed && (p.unchanged() || v.Outcome == record.Abandoned) {
		return nil
	}
	if p.byAgent || !landed { // a landed autofix is in the file's diff, and may be as large as the project
		v.Diff = diff.Unified(f.path, p.base.Text, p.Text)
	}
	err := r.attach(p)

	gain := 0
	r.locked(func() {
		if landed {
			gain = len(r.selection.Of(f.landed.Findings)) - len(r.selection.Of(p.Findings))
			v.Fixed = r.selection.Of(p.change.Fixed)
			if p.byAgent {
				f.slices = f.follow(p.Version, p.change, func(findings.Finding) int { return 0 })
			}
			f.landed = p.Version
		}
		if p.byAgent {
			f.fixed, f.attempts = f.fixed+gain, append(f.attempts, *v)
		} else {
			f.autofixed, f.autofixes = f.autofixed+gain, append(f.autofixes, *v)
		}
	})
	r.view.Update(func(s *progress.State) { s.Left -= gain })
	r.tell(f, p, gain)
	return err
}

// attach keeps the transcript, and an edit that did not land: it was paid for.
func (r *run) attach(p *proposal) error {
	var name string
	r.locked(func() {
		r.attached++
		name = fmt.Sprintf("%04d-%.60s", r.attached, path.Base(p.Path))
	})
	var patchErr, transcriptErr error
	if v := &p.verdict; v.Outcome != record.Landed && v.Diff != "" {
		v.Patch, patchErr = r.store.Attach(r.id, name+".patch", v.Diff)
	}
	if p.transcript != "" {
		p.verdict.Transcript, transcriptErr = r.store.Attach(r.id, name+".log", p.transcript)
	}
	return errors.Join(patchErr, transcriptErr)
}

func (r *run) tell(f *file, p *proposal, gain int) {
	v, colors := p.verdict, r.view.Colors
	switch {
	case v.Outcome == record.Abandoned, !p.byAgent && v.Outcome == record.Landed:
	case !p.byAgent:
		r.view.Say(colors.Yellow("autofix refused"), f.path+": "+v.Reason)
	case v.Outcome == record.Landed:
		text := f.path + ": " + output.Count(gain, "finding")
		if left := len(r.selection.Of(f.landed.Findings)); left > 0 {
			text += ", " + output.Number(left) + " left"
		}
		r.view.Say(colors.Green("fixed"), text)
	default:
		reason, _, _ := strings.Cut(v.Reason, "\n")
		r.view.Say(colors.Yellow(string(v.Outcome)), fmt.Sprintf("%s, attempt %d: %s", f.path, v.Number, reason))
	}
}

func (f *file) changed() bool {
	return f.earlier != "" || f.chosen && !bytes.Equal(f.original, f.landed.Text)
}

// diff is all that the run has landed in the file.
func (f *file) diff() string {
	if !f.changed() {
		return ""
	}
	return f.earlier + diff.Unified(f.path, f.original, f.landed.Text)
}
