package changes

import "lintburn/supervisor/syntax"

// Groups returns the indices of an edit's changes, those of one function together. Each parses and
// binds alone, but they may be the halves of one fix.
func Groups(path string, edit *syntax.Edit) [][]int {
	a := agentEditOf(Candidate{Path: path, Before: []byte(edit.Before), After: []byte(edit.After)}, edit)
	a.group()
	return a.groups
}
