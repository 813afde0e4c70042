package baseline

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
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

// Change counts the findings that an update took out, put in or left unexamined.
type Change struct {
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

// Update returns the baseline lowered to what the look saw, with renames followed. With accept, it
// also takes in the selected findings that are beyond it.
func (b *Baseline) Update(ctx context.Context, look Look, accept bool) (*Baseline, Change) {
	u := b.edit(look.Options, b.renames(ctx, look.Linted, b.read))
	o, selection := look.Options, look.Options.Selection()
	whole := look.Everywhere && o.Since == "" && o.Shard.Count == 0
	byName := findings.Selection{Rules: o.Rules, Except: o.ExcludeRules}
	u.selected = func(rule string) bool { return byName.Has(findings.Finding{Rule: rule, Severity: findings.Error}) }

	var w wording
	hidden := false // whether a file that could not be judged may be one that seems to be gone
	for file, list := range look.Linted {
		u.follow(file)
		if slices.ContainsFunc(list, findings.Finding.IsLintFailure) {
			hidden = hidden || u.files[file] == nil
			continue
		}
		if len(list) > 0 {
			w.read(b.read(file))
		}
		if file != "" || whole {
			u.lower(file, debtOf(&w, list), nil)
		}
		if accept {
			u.raise(file, debtOf(&w, selection.Of(list)))
		}
	}
	if _, reported := look.Linted[""]; whole && !reported {
		u.lower("", nil, nil)
	}
	// In a narrower look, a file that is gone may have moved to where it did not reach.
	if whole && !hidden {
		u.dropDeleted(ctx, look)
	}
	return u.result(), u.Change
}

// Shrink returns the baseline lowered to the findings that are left in edited files. The look and
// its texts date from before the edits.
func (b *Baseline) Shrink(ctx context.Context, before Look, texts map[string][]byte, after map[string]findings.Version) *Baseline {
	u := b.edit(before.Options, b.renames(ctx, before.Linted, func(file string) []byte {
		if text, edited := texts[file]; edited {
			return text
		}
		return b.read(file)
	}))
	var w wording
	for file, version := range after {
		if u.follow(file); !slices.ContainsFunc(version.Findings, findings.Finding.IsLintFailure) {
			u.lower(file, debtOf(w.read(version.Text), version.Findings), findings.ByRule(before.Linted[file]))
		}
	}
	if u.Fixed == 0 && u.Renamed == 0 {
		return b
	}
	return u.result()
}

// update is a copy of a baseline that is being changed.
type update struct {
	Baseline
	Change
	flags    string
	origins  map[string]string
	selected func(rule string) bool
}

func (b *Baseline) edit(o config.Options, origins map[string]string) *update {
	u := &update{Baseline: Baseline{root: b.root, text: b.text, files: map[string]debt{}}, Change: Change{Unseen: map[string]int{}},
		flags: lintFlags(o), origins: origins, selected: func(string) bool { return true }}
	for file, d := range b.files {
		u.files[file] = maps.Clone(d)
	}
	return u
}

func (u *update) follow(file string) {
	if origin, renamed := u.origins[file]; renamed {
		u.files[file] = u.files[origin]
		delete(u.files, origin)
		u.Renamed++
	}
}

// lower brings a file's entries down to its debt now. A rule that reports in the file, or did a
// moment ago, has plainly run, whatever the flags.
func (u *update) lower(file string, now debt, reported map[string]int) {
	for rule, e := range u.files[file] {
		switch marks := now[rule].marks; {
		case !u.selected(rule), len(marks) > len(e.marks):
		case len(marks) == 0 && reported[rule] == 0 && !covers(u.flags, e):
			u.Unseen[e.flags] += len(e.marks)
		case len(marks) == 0:
			u.Fixed += len(e.marks)
			delete(u.files[file], rule)
		// Marks that still do their job are kept, so that edits nearby do not rewrite the line.
		case len(marks) < len(e.marks) || len(unmatched(e.marks, marks, likeness[:recognised], func(int) bool { return true })) > 0:
			u.Fixed += len(e.marks) - len(marks)
			u.files[file][rule] = entry{marks, e.flags}
		}
	}
	if len(u.files[file]) == 0 {
		delete(u.files, file)
	}
}

func (u *update) raise(file string, now debt) {
	for rule, e := range now {
		old, known := u.files[file][rule]
		if len(e.marks) <= len(old.marks) {
			continue
		}
		if e.flags = u.flags; known && covers(u.flags, old) {
			e.flags = old.flags
		}
		if u.files[file] == nil {
			u.files[file] = debt{}
		}
		u.files[file][rule] = e
		u.Accepted += len(e.marks) - len(old.marks)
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
			u.lower(file, nil, nil)
		}
	}
	u.Deleted, u.Fixed = u.Fixed-fixed, fixed
}

func (u *update) result() *Baseline {
	return &Baseline{root: u.root, text: source.MatchLineEndings(render(u.files), u.text), files: u.files}
}
