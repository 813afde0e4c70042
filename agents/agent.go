// Package agents starts a coding agent on one file in its private folder, and
// reads what came of it: the tokens spent, its last words, and why it failed.
package agents

import (
	"cmp"
	"context"
	"io"
	"time"

	"lintburn/sandbox"
)

// Agent is a program that edits a file on request. One value serves a whole run, from many goroutines.
type Agent interface {
	Name() string
	ReportsCost() bool
	ReportsTokens() bool
	// Ready checks, without spending tokens, that the program is installed, is logged in and can be
	// confined. It reads only the task's Project, Protected, Hidden, SecretEnv and Args. Its error is
	// an *Unusable that carries the remedy.
	Ready(ctx context.Context, task Task) (version string, err error)
	// Run makes one attempt. Its error is an *Unusable, a *RateLimited, a *Failed, ErrTimeout,
	// context.Cause(ctx), or a fault of this machine. The Result is valid in every case.
	Run(ctx context.Context, task Task) (Result, error)
}

// Task is one attempt at one file.
type Task struct {
	Folder      *sandbox.Folder
	Project     string   // absolute; readable and not writable
	Protected   []string // other folders to keep unwritable
	Hidden      []string // absolute files and folders that must be neither read nor written
	SecretEnv   []string // the names of the variables that hold secrets
	File        string   // relative to Project, with slashes
	Diagnostics string   // absolute path of the diagnostics file
	Attempt     int      // from 1

	System string // the same for every attempt, so that the provider can cache it
	Prompt string

	Model string
	Args  []string // passed on to the program

	// Timeout counts from the program's start, after any wait for the first launch. Zero is no limit.
	Timeout    time.Duration
	Transcript io.Writer // gets the program's raw output; may be nil
}

// Usage is what an attempt spent, as far as the program reported it.
type Usage struct {
	InputTokens  int64 // including CachedTokens
	CachedTokens int64
	OutputTokens int64
	Cost         float64 // US dollars
}

// Result is what an attempt leaves besides its edit.
type Result struct {
	Usage Usage
	Said  string // the agent's last words, shortened; untrusted text
	// Answer is all that it has written to us, which may hold its edits. It is whole only if Run has no error.
	Answer string
}

// maxAnswer is in bytes, and many times what a model can write.
const maxAnswer = 4 << 20

// addMessage adds a message of the agent's to its answer.
func (r *Result) addMessage(message string) {
	r.Said = cmp.Or(shorten(message), r.Said)
	if message != "" && len(r.Answer) < maxAnswer {
		r.Answer += message + "\n"
	}
}

func (t Task) readOnly() []string { return append([]string{t.Project}, t.Protected...) }
