package gate

import (
	"crypto/sha256"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/rewrite"
	"lintburn/supervisor/rules"
)

var fixers = []findings.Fixer{findings.Rewrites, findings.Autofixes, findings.Suggestions}

// fixing is how far the fixes that need no model have got in one trial.
type fixing struct {
	passes map[pass]bool
	last   pass
	wanted []findings.Finding // in the last pass
	// The rules of which a fix has been applied, and of which the linter's own has been held.
	autofixed, held map[string]bool
}

// pass is one turn of a fixer at a file, as all on which its result depends.
type pass struct {
	fixer  findings.Fixer
	linter string
	text   [sha256.Size]byte
	wanted int
}

// These end a file whose fixes keep making work for each other. Oxlint alone needs up to five passes. A round that
// goes on from an earlier one has little left to do.
const (
	maxPasses        = 10
	maxResumedPasses = 3
)

// serves reports whether a fixer may have a fix for a finding of a candidate.
func (p Policy) serves(fixer findings.Fixer, c Candidate, f findings.Finding) bool {
	switch {
	case c.Wants == nil || fixer != findings.Autofixes && c.OnlyAutofixes:
		return false
	case fixer == findings.Rewrites:
		return rewrite.Serves(f) && p.Remedy(f) >= rules.Agent && c.Wants(f)
	case fixer == findings.Suggestions:
		return p.MaySuggest(f) && c.Wants(f)
	}
	return p.MayAutofix(f) && c.Wants(f)
}

// mayTry reports whether a fixer is still to have its turn at a finding.
func (p Policy) mayTry(fixer findings.Fixer, c Candidate, f findings.Finding) bool {
	done := f.Tried&fixer != 0 || fixer != findings.Rewrites && f.IsHeld()
	return !done && !c.Bans.Has(f.Rule) && p.serves(fixer, c, f)
}

// HasWork reports whether a fixer or the formatter could change a candidate's base.
func (p Policy) HasWork(c Candidate) bool {
	return c.Layout == Reformat || slices.ContainsFunc(c.Base.Findings, func(f findings.Finding) bool {
		return slices.ContainsFunc(fixers, func(fixer findings.Fixer) bool { return p.mayTry(fixer, c, f) })
	})
}

// nextPass returns a fixer's next pass with its findings, which are nil if it has none. A linter's pass has
// only its own findings. A linter fixes a rule all through the file, so a rule whose fix has been held sits
// out, or that fix could stand in another's way again.
func (p Policy) nextPass(fixer findings.Fixer, t *trial) (pass, []findings.Finding) {
	if len(t.passes) >= maxPasses || t.candidate.earlier != nil && len(t.passes) >= maxResumedPasses {
		return pass{}, nil
	}
	wanted := lists.Filter(t.Findings, func(f findings.Finding) bool {
		return p.mayTry(fixer, t.candidate, f) && (fixer == findings.Rewrites || !t.held[f.Rule])
	})
	for len(wanted) > 0 {
		next := pass{fixer: fixer, linter: wanted[0].Linter, text: sha256.Sum256(t.Text)}
		inPass := func(f findings.Finding) bool { return fixer == findings.Rewrites || f.Linter == next.linter }
		own := lists.Filter(wanted, inPass)
		next.wanted = len(own)
		if !t.passes[next] {
			return next, own
		}
		wanted = slices.DeleteFunc(wanted, inPass)
	}
	return pass{}, nil
}

// hasPass reports whether one of some fixers has a pass to make.
func (p Policy) hasPass(t *trial, among ...findings.Fixer) bool {
	return slices.ContainsFunc(among, func(fixer findings.Fixer) bool {
		_, wanted := p.nextPass(fixer, t)
		return wanted != nil
	})
}

// startPasses returns the trials in which a fixer now makes a pass. Rewrites take turns with the linter's
// own fixes, since each makes work for the other.
func (p Policy) startPasses(fixer findings.Fixer, group []*trial) []*trial {
	return lists.Filter(group, func(t *trial) bool {
		if !t.linted || fixer == findings.Rewrites && t.last.fixer == fixer && p.hasPass(t, findings.Autofixes) {
			return false
		}
		next, wanted := p.nextPass(fixer, t)
		if wanted != nil {
			t.passes[next], t.last, t.wanted = true, next, wanted
		}
		return wanted != nil
	})
}
