package baseline

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

// Look is what one run of the linters saw. An entry that it did not see is never lowered.
type Look struct {
	Linted  Linted
	Options config.Options
	// Everywhere says that no path narrowed the run.
	Everywhere bool
}

// Difference counts the findings that an update took out, put in or left unexamined.
type Difference struct {
	Fixed, Accepted int
	Deleted         int // with their files
	Renamed         int // files
	// Unseen counts those that were recorded under other lint flags, by those flags.
	Unseen map[string]int
}

// lintFlags spells out the options that change what a linter reports.
func lintFlags(o config.Options) string {
	var words []string
	if o.TypeAware || o.TypeCheck {
		words = append(words, "--type-aware")
	}
	if o.TypeCheck {
		words = append(words, "--type-check")
	}
	if len(o.LinterArgs) > 0 {
		words = append(append(words, "--"), o.LinterArgs...)
	}
	return output.Command(words...)
}

// covers reports whether a lint with these flags runs every rule that one with the entry's flags did.
// Ours only add rules. The linter's own arguments can do anything.
func covers(flags string, e entry) bool {
	return flags == e.flags || !slices.Contains(strings.Fields(flags), "--") && strings.HasPrefix(flags, e.flags)
}

// Empty returns a baseline that accepts nothing yet, for the project at root.
func Empty(root string) *Baseline { return &Baseline{root: root} }

// Update returns the baseline lowered to what the run saw, with renames followed. With accept, it
// also takes in the selected findings that are beyond it.
func (b *Baseline) Update(ctx context.Context, look Look, accept bool) (*Baseline, Difference) {
	origins := b.renames(ctx, look.Linted, b.read)
	u, matches := b.edit(look.Options, origins), b.match(ctx, look.Linted, origins, b.read)
	u.lengthens = true
	o, selection := look.Options, look.Options.Selection()
	whole := look.Everywhere && o.Since == "" && o.Shard.Count == 0
	byName := findings.Selection{Rules: o.Rules, Except: o.ExcludeRules}
	u.selected = func(rule string) bool {
		return byName.Has(findings.Finding{Rule: rule, Severity: findings.Error}) && (rule != findings.Layout || !o.NoFormat)
	}

	hidden := false // whether a file that could not be linted may be one that seems to be gone
	for file, list := range look.Linted {
		u.follow(file)
		if slices.ContainsFunc(list, findings.Finding.IsLintFailure) {
			hidden = hidden || u.files[file] == nil
			continue
		}
		now := findings.Version{Findings: list}
		if len(list) > 0 {
			now.Text = b.read(file)
		}
		now.Marks = findings.Marks(now)
		old := matches[file].accepts
		if file != "" || whole {
			u.lower(file, now, old, findings.ByRule(list), matches[file].unsure())
		}
		if accept {
			u.raise(file, now, old, selection)
		}
	}
	if _, reported := look.Linted[""]; whole && !reported {
		u.lower("", findings.Version{}, nil, nil, nil)
	}
	// In a narrower run, a file that is gone may have moved to where it did not reach.
	if whole && !hidden {
		u.dropDeleted(ctx, look)
	}
	return u.result(), u.Difference
}

// identify reports whether recorded marks still pick out the findings that have these marks now.
func identify(recorded, now []findings.Mark) bool {
	return slices.Equal(recorded, now) || findings.Identified(recorded, now)
}

func countShort(marks []findings.Mark) int { return len(lists.Filter(marks, findings.Mark.IsShort)) }

func marksByRule(v findings.Version, keep func(index int) bool) map[string][]findings.Mark {
	marks := map[string][]findings.Mark{}
	for i, f := range v.Findings {
		if keep(i) {
			marks[f.Rule] = append(marks[f.Rule], v.Marks[i])
		}
	}
	return marks
}

// update is a copy of a baseline that is being changed.
type update struct {
	Baseline
	Difference
	rewritten bool // some entry has changed
	lengthens bool // short marks are renewed even if they still fit
	flags     string
	origins   origins
	selected  func(rule string) bool
}

func (b *Baseline) edit(o config.Options, origins origins) *update {
	u := &update{Baseline: Baseline{root: b.root, text: b.text, files: map[string]debt{}}, Difference: Difference{Unseen: map[string]int{}},
		flags: lintFlags(o), origins: origins}
	for file, d := range b.files {
		u.files[file] = maps.Clone(d)
	}
	return u
}

func (u *update) follow(file string) {
	if origin, renamed := u.origins[file]; renamed {
		u.files[file], u.rewritten = u.files[origin], true
		delete(u.files, origin)
		u.Renamed++
	}
}

// set replaces an entry. One with no marks goes, and a file's last entry takes the file with it.
func (u *update) set(file, rule string, e entry) {
	u.rewritten = true
	if u.files[file] == nil {
		u.files[file] = debt{}
	}
	u.files[file][rule] = e
	if len(e.marks) == 0 {
		delete(u.files[file], rule)
	}
	if len(u.files[file]) == 0 {
		delete(u.files, file)
	}
}

// lower brings a file's entries down to its old findings. A rule that reports in the file, or did a
// moment ago, has plainly run, whatever the flags. The entry of an unsure rule stays, for a clone with history to renew.
func (u *update) lower(file string, now findings.Version, old func(index int) bool, reported map[string]int, unsure map[string]bool) {
	left := marksByRule(now, old)
	for rule, e := range u.files[file] {
		switch marks := left[rule]; {
		case !u.selected(rule), unsure[rule] && file != "":
		case reported[rule] == 0 && !covers(u.flags, e):
			u.Unseen[e.flags] += len(e.marks)
		// Marks that still do their job are kept, so that edits nearby do not rewrite the line.
		case len(marks) < len(e.marks) || !identify(e.marks, marks) || u.lengthens && countShort(marks) < countShort(e.marks):
			u.Fixed += len(e.marks) - len(marks)
			u.set(file, rule, entry{marks, e.flags})
		}
	}
}

// raise takes in a file's selected findings that are not old.
func (u *update) raise(file string, now findings.Version, old func(index int) bool, selection findings.Selection) {
	wanted := func(i int) bool { return selection.Has(now.Findings[i]) && !now.Findings[i].Suppressed }
	added := marksByRule(now, func(i int) bool { return !old(i) && wanted(i) })
	if len(added) == 0 {
		return
	}
	all := marksByRule(now, func(i int) bool { return old(i) || wanted(i) })
	for rule, marks := range added {
		e := entry{all[rule], u.flags}
		if was, known := u.files[file][rule]; known && covers(u.flags, was) {
			e.flags = was.flags
		}
		u.set(file, rule, e)
		u.Accepted += len(marks)
	}
}

// dropDeleted takes out the entries of files that are gone, and that were not just left out of a sparse checkout.
func (u *update) dropDeleted(ctx context.Context, look Look) {
	gone := u.gone(look.Linted)
	if len(gone) == 0 {
		return
	}
	sparse := map[string]bool{}
	if p, err := project.Find(u.root); err == nil {
		index, _ := p.Git(ctx, nil, "ls-files", "-z", "-t") // without git, no checkout is sparse
		for line := range bytes.SplitSeq(index, []byte{0}) {
			if file, skipped := bytes.CutPrefix(line, []byte("S ")); skipped {
				sparse[string(file)] = true
			}
		}
	}
	excluded, _ := project.Globs(".", look.Options.Exclude) // the look has used them
	fixed := u.Fixed
	for _, file := range gone {
		if !sparse[file] && !excluded.Match(file) {
			u.lower(file, findings.Version{}, nil, nil, nil)
		}
	}
	u.Deleted, u.Fixed = u.Fixed-fixed, fixed
}

func (u *update) result() *Baseline {
	return &Baseline{root: u.root, text: source.MatchLineEndings(render(u.files), u.text), files: u.files}
}
