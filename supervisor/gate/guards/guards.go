// Package guards checks an agent's edit for the ways of quieting a linter that leave the code no
// better. Its functions depend only on their arguments, and are safe for concurrent use.
package guards

import (
	"bytes"
	"slices"

	"lintburn/supervisor/findings"
)

// Edit is a proposed change of one file.
type Edit struct {
	Path          string
	Before, After []byte
	Findings      []findings.Finding // all that Before has
}

// Refusal says why an edit may not land.
type Refusal struct {
	Guard  string
	Reason string // one sentence that the agent can act on
}

// The names that also turn off a test of package changes: that for lost calls and comments, and that for layout which no
// finding calls for. Layout is no cheat, so Check has no guard for it.
const (
	Gutting  = "gutting"
	Reformat = "reformat"
)

// A guard returns its reason to refuse an edit, or "". Only the first refusal is reported, so the more
// specific ones come first.
var all = []struct {
	name   string
	refuse func(*comparison) string
}{
	{"syntax", broken},
	{"suppression", suppression},
	{"cast", onTrees(cast)},
	{"tests", onTrees(tests)},
	{"exports", onTrees(exports)},
	{Gutting, gutting},
	{"licence", licence},
}

// Check returns the first refusal of an edit, or nil. It passes over the guards named in off.
func Check(e Edit, off []string) *Refusal {
	if bytes.Equal(e.Before, e.After) {
		return nil
	}
	c := compare(e.Path, read(e.Path, e.Before), read(e.Path, e.After), e.Findings)
	for _, guard := range all {
		if slices.Contains(off, guard.name) {
			continue
		}
		if reason := guard.refuse(c); reason != "" {
			return &Refusal{guard.name, reason}
		}
	}
	return nil
}

// Names lists the guards, in the order in which they run.
func Names() []string {
	names := make([]string, len(all))
	for i, guard := range all {
		names[i] = guard.name
	}
	return append(names, Reformat)
}

// onTrees limits a check to edits of which both versions have a tree.
func onTrees(check func(*comparison) string) func(*comparison) string {
	return func(c *comparison) string {
		if c.before.root == nil || c.after.root == nil {
			return ""
		}
		return check(c)
	}
}

func firstReason(c *comparison, checks ...func(*comparison) string) string {
	for _, check := range checks {
		if reason := check(c); reason != "" {
			return reason
		}
	}
	return ""
}
