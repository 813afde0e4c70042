// Package guards screens an agent's edit for the ways of quieting a linter that leave the code no
// better. Its functions depend only on their arguments, and are safe for concurrent use.
package guards

import (
	"bytes"
	"slices"
)

// Reported is a finding in the text before the edit.
type Reported struct {
	Rule          string // as the linter names it, with or without a plugin or group
	Line, EndLine int    // from 1; 0 if unknown
}

// Edit is a proposed change of one file.
type Edit struct {
	Path          string
	Before, After []byte
	Findings      []Reported // all that Before has
}

// Refusal says why an edit may not land.
type Refusal struct {
	Guard  string
	Reason string // one sentence that the agent can act on
}

// A guard returns its reason to refuse a change, or "". The first to refuse speaks, so the more
// specific ones come first.
var all = []struct {
	name   string
	refuse func(*change) string
}{
	{"syntax", syntax},
	{"suppression", suppression},
	{"cast", cast},
	{"tests", tests},
	{"exports", exports},
	{"gutting", gutting},
	{"licence", licence},
	{"reformat", reformat},
}

// Screen returns the first refusal of an edit, or nil. It passes over the guards named in off.
func Screen(e Edit, off []string) *Refusal {
	if bytes.Equal(e.Before, e.After) {
		return nil
	}
	c := compare(e)
	c.study(e.Findings)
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
	return names
}
