package linters

import (
	"context"

	"lintburn/supervisor/findings"
)

// rater is a linter that has to be started again to say what it can fix.
type rater interface {
	rate(context.Context, []*findings.Finding) error
}

// Rate turns RateFixes on, and fills in Finding.Fix in a result from before. A caller that mostly
// finds nothing to fix is spared the cost that way. Nothing else may use the set meanwhile.
func (s *Set) Rate(ctx context.Context, result Result) error {
	s.RateFixes = true
	for _, b := range Batches(result.Files(), s.LintersOf) {
		if err := b.rate(ctx, result); err != nil {
			return err
		}
	}
	return nil
}

// rate rates what the batch's linter has found in its files.
func (b Batch) rate(ctx context.Context, result Result) error {
	linter, ok := b.linter.(rater)
	if !ok || !b.set.RateFixes {
		return nil
	}
	count := 0
	for _, file := range b.Files {
		count += len(result[file])
	}
	own := make([]*findings.Finding, 0, count)
	for _, file := range b.Files {
		list := result[file]
		for i := range list {
			if list[i].Linter == b.Name && !list[i].IsLintFailure() {
				own = append(own, &list[i])
			}
		}
	}
	if len(own) == 0 {
		return nil
	}
	return linter.rate(ctx, own)
}
