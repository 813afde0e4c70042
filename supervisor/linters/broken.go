package linters

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"lintburn/sandbox"
	"lintburn/supervisor/source"
)

// Broken is a tool that ran and did not do its job: most often its configuration does not load.
type Broken struct {
	Workspace *Workspace
	Code      int
	Words     string

	at string // the file that the adapter knows the tool to have been at work on
}

func (b *Broken) Error() string {
	w, hint := b.Workspace, ""
	// Oxlint, for one, only says that it expected a value at line 1.
	if text := w.ownText(); len(source.WithoutBOM(text)) < len(text) {
		hint = " (that file starts with a byte order mark; try saving it without)"
	}
	return fmt.Sprintf("%s, configured by %s%s, failed with exit code %d:\n%s", w.Name, w.Config, hint, b.Code, cmp.Or(b.Words, "(it printed nothing)"))
}

// quoteLimit is how much of a failed tool's output an error quotes, in bytes.
const quoteLimit = 3000

// failure quotes a tool that did not do its job.
func (w *Workspace) failure(out sandbox.Output) *Broken {
	words := sandbox.NewExcerpt(quoteLimit)
	fmt.Fprintf(words, "%s\n%s", bytes.TrimSpace(out.Stdout), bytes.TrimSpace(out.Stderr))
	return &Broken{Workspace: w, Code: out.Code, Words: strings.TrimSpace(words.String())}
}

// crashMessage is what Rust, Go, Node and a rule of ESLint say as they die.
var crashMessage = regexp.MustCompile(`overflowed its stack|panicked at|(?m:^panic: |^Rule: ")|Maximum call stack size|heap out of memory`)

// crashed reports whether the tool died at work, as opposed to refusing it.
func (b *Broken) crashed() bool {
	return b.at != "" || b.signal() != 0 || crashMessage.MatchString(b.Words)
}

func (b *Broken) signal() syscall.Signal {
	signal := syscall.Signal(b.Code - 128)
	if slices.Contains([]syscall.Signal{syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGILL, syscall.SIGTRAP}, signal) {
		return signal
	}
	return 0
}

// names reports whether the tool says that it was at work on a file, as ESLint does.
func (b *Broken) names(file string) bool {
	_, rest, found := strings.Cut(b.Words+"\n", "while linting "+b.Workspace.abs(file))
	return file == b.at || found && (rest[0] == '\n' || rest[0] == ':')
}

// causeLine finds the line of a crash that says most.
var causeLine = regexp.MustCompile(`(?m)^.*(?:Error|Exception|(?i:error|panic)): .*$`)

// cause is the crash in a few words.
func (b *Broken) cause() string {
	var rule string
	if _, rest, found := strings.Cut(b.Words, "\nRule: "); found {
		rule, _, _ = strings.Cut(rest, "\n")
		rule = ", in the rule " + rule
	}
	exit := fmt.Sprint("exit code ", b.Code)
	if b.signal() != 0 {
		exit = b.signal().String()
	}
	first, _, _ := strings.Cut(b.Words, "\n")
	return cmp.Or(strings.TrimSpace(causeLine.FindString(b.Words)), first, exit) + rule
}
