package supervisor

import (
	"context"
	"maps"
	"slices"

	"lintburn/supervisor/journal"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/output"
	"lintburn/supervisor/source"
	"lintburn/supervisor/suppressions"
)

// prune lowers ESLint's suppressions to what is left in these files, as shrink does the baseline.
func (h *history) prune(ctx context.Context, files []*file, publish journal.Publish, log *recorder) error {
	if len(h.suppressions) == 0 || len(files) == 0 {
		return nil
	}
	now := h.suppressedElsewhere(ctx, log)
	for _, f := range files {
		if h.work.isCurrent(f) {
			now[f.path] = f.landed.Findings()
		}
	}
	for _, list := range slices.Clone(h.suppressions) {
		next := h.work.tools.Prune(list, h.firstLint(), now)
		if next.Size() == list.Size() {
			continue
		}
		at := slices.Index(h.suppressions, list)
		why, err := h.replace(source.Edit{Path: list.Path, Old: list.Text, New: next.Text}, publish)
		if err != nil {
			return err
		} else if why != "" {
			h.suppressions = slices.Delete(h.suppressions, at, at+1)
			log.note("%s was not pruned, since %s; run ESLint with --prune-suppressions", list.Path, why)
			continue
		}
		h.suppressions[at] = next
		h.work.configs.Replaced(list.Path, next.Text)
		h.job.view.Say(h.job.view.Colors.Bold(list.Path+":"), "down from "+output.Number(list.Size())+" to "+output.Count(next.Size(), "finding"))
	}
	return nil
}

// suppressedElsewhere lints the unedited files with suppressions whose findings an edit of another can have cleared.
func (h *history) suppressedElsewhere(ctx context.Context, log *recorder) linters.Result {
	var all []string
	for _, list := range h.suppressions {
		all = append(all, list.Files()...)
	}
	others := map[string]bool{}
	for _, batch := range h.work.tools.CrossFile(ctx, all) {
		for _, path := range batch.Files {
			others[path] = true
		}
	}
	for _, f := range h.work.chosen {
		if f.changed() {
			delete(others, f.path)
		}
	}
	result, err := h.work.tools.Lint(ctx, slices.Sorted(maps.Keys(others)))
	if err != nil {
		log.note("%s may hold entries that are no longer needed; run ESLint with --prune-suppressions", suppressions.Name)
		return linters.Result{}
	}
	return result
}
