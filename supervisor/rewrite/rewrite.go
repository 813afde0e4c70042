// Package rewrite fixes, on the syntax tree, the findings that have one obvious fix. It only
// proposes: the gate lands what it can prove.
package rewrite

import (
	"lintburn/supervisor/findings"
	"lintburn/supervisor/syntax"
)

// Serves reports whether there is a rewrite for a finding's rule, in a file of its kind. It reads no file.
func Serves(findings.Finding) bool { return false }

// Apply returns the file's text with the wanted findings fixed. It passes over those for which it has no
// rewrite, and those whose edits would overlap another's; they can have the next pass.
func Apply(file *syntax.File, _ []findings.Finding) []byte { return []byte(file.Text) }
