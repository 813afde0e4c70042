package linters

import (
	"bytes"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/lists"
)

// golangciHelp holds the flags of each program. Its version cannot say: many builds call themselves "(devel)".
var golangciHelp sync.Map // program → *lazy[[]string]

var longFlag = regexp.MustCompile(`--[\w.-]*\w`)

// flags returns those of golangciFlags that the program has.
func (g golangci) flags(ctx context.Context) ([]string, error) {
	program, err := g.program()
	if err != nil {
		return nil, err
	}
	entry, _ := golangciHelp.LoadOrStore(program[0], &lazy[[]string]{})
	return entry.(*lazy[[]string]).get(func() ([]string, error) {
		out, err := g.capture(ctx, []string{"run", "--help"}, nil)
		if err == nil && out.Code != 0 {
			err = g.failure(out)
		}
		known := longFlag.FindAllString(string(out.Stdout), -1)
		return lists.Filter(golangciFlags, func(flag string) bool { return slices.Contains(known, flagName(flag)) }), err
	})
}

// place returns the absolute path of an issue's file. Before version 2.1 it is relative, to one
// of several folders as the configuration chooses.
func (g golangci) place(file, module string, packages goPackages) string {
	if filepath.IsAbs(file) {
		return file
	}
	var existing []string
	for _, base := range []string{g.abs(module), g.abs("."), filepath.Dir(g.Above("go.mod")), filepath.Dir(g.Above(".git"))} {
		abs := filepath.Join(base, file)
		if _, err := os.Stat(abs); err == nil && packages[path.Dir(g.relative(abs))] != nil {
			return abs
		} else if err == nil {
			existing = append(existing, abs)
		}
	}
	return append(existing, file)[0]
}

// golangciReplacement is how versions before 1.63 give a fix.
type golangciReplacement struct {
	NeedOnlyDelete bool
	NewLines       []string
	Inline         *struct {
		StartCol, Length int // in bytes, from 0
		NewString        string
	}
}

// edit places the replacement of the lines from first to last.
func (r golangciReplacement) edit(text []byte, first, last int) edit {
	var e edit
	n := 0
	for line := range bytes.Lines(text) {
		n++
		if n < first {
			e.start += len(line)
		}
		if n <= last {
			e.end += len(line)
		}
	}
	if r.Inline != nil {
		return edit{e.start + r.Inline.StartCol, e.start + r.Inline.StartCol + r.Inline.Length, r.Inline.NewString}
	}
	if !r.NeedOnlyDelete {
		e.text = strings.Join(r.NewLines, "\n") + "\n"
	}
	return e
}
