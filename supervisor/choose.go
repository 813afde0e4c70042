package supervisor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/output/progress"
	"lintburn/supervisor/packed"
)

// choose lints the targets, and picks the files that the run takes on. It changes nothing.
func choose(ctx context.Context, j *job, tools *linters.Set) (w *worklist, err error) {
	w = &worklist{job: j, policy: j.Options.Policy(), tools: tools}
	w.tools.RateFixes, w.tools.KeepRaw = true, j.Agent != nil
	if w.survey, err = w.tools.Targets(ctx, j.Project, j.Paths); err != nil {
		return nil, err
	}
	w.configs = w.tools.Configs(w.survey.Files)
	limit := w.maxFiles()

	// If every target can be taken on, the formatter's opinion of each is needed, and is asked for at once.
	var unformatted map[string]bool
	askAll := len(w.survey.Files) <= limit && j.reformats()
	var asking errgroup.Group
	if askAll {
		asking.Go(func() (err error) {
			unformatted, err = w.tools.Unformatted(ctx, w.survey.Files)
			return err
		})
	}
	if err := cmp.Or(w.tools.Look(ctx, w.survey), asking.Wait()); err != nil {
		return nil, err
	}

	var unreadable error
	w.declines, unreadable = openDeclines(j)
	if unreadable != nil {
		w.survey.Notes = append(w.survey.Notes, unreadable.Error())
	}
	w.forgetStale()
	if err := w.markUndone(); err != nil {
		return nil, err
	}
	due, tidy, err := w.rank()
	if err != nil {
		return nil, err
	}
	for _, f := range due[min(limit, len(due)):] {
		f.status = postponed
		f.dropText()
	}
	w.chosen = due[:min(limit, len(due))]
	if len(w.chosen) == limit || !j.reformats() {
		tidy = nil
	}
	if !askAll {
		if unformatted, err = w.tools.Unformatted(ctx, pathsOf(slices.Concat(w.chosen, tidy))); err != nil {
			return nil, err
		}
	}
	if err := w.addUntidy(tidy, unformatted, limit); err != nil {
		return nil, err
	}
	for _, f := range w.chosen {
		f.status, f.formatted = taken, !unformatted[f.path]
	}
	w.announce()
	return w, w.relintSaved(ctx)
}

// reformats is false under --rule: the diff then holds that rule's fixes alone, so only what was formatted is kept so.
func (j *job) reformats() bool { return len(j.Options.Rules) == 0 }

// defaultMaxFiles keeps a run with an agent to a change that a person can review.
const defaultMaxFiles = 50

func (w *worklist) maxFiles() int {
	switch limit := w.job.Options.MaxFiles; {
	case limit != nil:
		return cmp.Or(*limit, math.MaxInt)
	case w.job.Agent == nil:
		return math.MaxInt
	}
	return defaultMaxFiles + len(w.survey.Named)
}

// rank sorts the linted files into those with selected findings to work on, in the order in which
// they are due, and the others, which at most need tidying. Neighbours are due together, and files
// that an agent has failed on are due last.
func (w *worklist) rank() (due, tidy []*file, err error) {
	failures := map[[2]string]int{} // by path and digest
	heads, _ := w.job.store.Heads() // a damaged record only costs its hint; `report` names it
	for _, head := range heads {
		for name, text := range head.Stuck {
			failures[[2]string{name, text}]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(w.survey.Result)) {
		f, list := &file{path: name, declines: w.declines}, w.survey.Result[name]
		w.files = append(w.files, f)
		var text []byte
		if name != "" && slices.ContainsFunc(list, w.policy.Selection.Has) {
			if text, f.skipped, err = w.read(name, list); err != nil {
				return nil, nil, err
			}
		}
		w.begin(f, findings.Version{Text: text, Findings: list})
		switch {
		case name == "", f.skipped != "":
		case text != nil && (w.needsAgent(f) || w.hasAutofix(f)):
			f.failedRuns = failures[[2]string{name, digest(text)}]
			f.priority = w.priority(f)
			due = append(due, f)
		default:
			f.dropText()
			tidy = append(tidy, f)
		}
		delete(w.survey.Result, name)
	}
	slices.SortStableFunc(due, func(a, b *file) int {
		return cmp.Or(a.priority-b.priority, a.failedRuns-b.failedRuns, strings.Compare(path.Dir(a.path)+"/", path.Dir(b.path)+"/"))
	})
	return due, tidy, nil
}

// begin gives a file the version from which the run starts.
func (w *worklist) begin(f *file, v findings.Version) {
	f.landed, f.found = packed.Pack(v), findings.ByRule(w.policy.Selection.Of(v.Findings))
	f.first, f.original = f.landed.WithoutText(), f.landed
}

// dropText frees the text of a file that is not taken on, unless its declines are known by it.
func (f *file) dropText() {
	if !f.declines.Has(f.path) {
		f.landed, f.original = f.first, f.first
	}
}

// priority is lowest for the files that are due first.
func (w *worklist) priority(f *file) int {
	found := w.policy.Selection.Of(f.first.Findings())
	sure := func(x findings.Finding) bool { return x.Fix == findings.SafeFix }
	switch {
	case w.survey.Named[f.path] && w.survey.Folders:
		return 0
	case f.failedRuns > 0, w.job.Agent == nil && !slices.ContainsFunc(found, sure):
		return 2
	case w.job.Agent != nil && !w.needsAgent(f) && slices.ContainsFunc(found, w.policy.ForAgent):
		return 3 // all is declined, and autofix has had its try before the agent did
	}
	return 1
}

// addUntidy fills the room that is left with files that only need the formatter, or fixes of infos.
func (w *worklist) addUntidy(files []*file, unformatted map[string]bool, limit int) (err error) {
	for _, f := range files {
		if len(w.chosen) == limit || (!unformatted[f.path] || w.keepsLayout(f.path)) && !w.hasAutofix(f) {
			continue
		}
		v := findings.Version{Findings: f.first.Findings()}
		if v.Text, f.skipped, err = w.read(f.path, v.Findings); err != nil {
			return err
		}
		if v.Text != nil {
			w.begin(f, v)
			w.chosen = append(w.chosen, f)
		}
	}
	return nil
}

func (w *worklist) hasAutofix(f *file) bool {
	return gate.Policy{Policy: w.policy}.HasWork(f.candidate(w.policy.Selection, false))
}

// relintSaved lints again the chosen files that were saved while the linter ran, since their
// findings may be those of an earlier text.
func (w *worklist) relintSaved(ctx context.Context) error {
	saved := lists.Filter(w.chosen, func(f *file) bool { return w.touchedSinceStart(f.path) })
	result, err := w.tools.Lint(ctx, pathsOf(saved))
	for _, f := range saved {
		v := findings.Version{Text: f.landed.Text(), Findings: result[f.path]}
		w.markSaved(f.path, v.Text, v.Findings)
		w.begin(f, v)
	}
	return err
}

func (w *worklist) announce() {
	found, dirty, chosen := 0, 0, 0
	for _, f := range w.files {
		found, dirty = found+f.countFound(), dirty+min(len(f.found), 1)
	}
	for _, f := range w.chosen {
		chosen += f.countFound()
	}
	view := w.job.view
	view.Update(func(s *progress.State) { s.Files, s.Left = len(w.chosen), chosen })
	view.Say(view.Colors.Bold("lint:"), fmt.Sprintf("%s in %s of %s; taking on %s", output.Count(found, "finding"),
		output.Number(dirty), output.Count(w.countLinted(), "file"), output.Number(len(w.chosen))))
}
