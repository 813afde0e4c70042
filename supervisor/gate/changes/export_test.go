package changes

import "lintburn/supervisor/record"

// Evidence returns that of the weakest change that stays, or "" if none does.
func (r Result) Evidence() (weakest record.Evidence) {
	for _, change := range r.Kept {
		weakest = record.Weakest(weakest, change.Evidence)
	}
	return weakest
}
