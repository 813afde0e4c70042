package soundness

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The files testdata/*.txt hold templates of code, in sections such as "[S async]": the letter of the
// hole that they fill, and what they need around them. A line lists plain templates, or rewrites:
//
//	f($E) ¦ g($E)
//	BEFORE <=> KEEPS BEHAVIOUR <!> A NEAR MISS
//
// An indented line goes on with the one above, and ⏎ is a line break. Holes of one name get the same
// code on both sides. $S{$N} lets the statements read $N, and $S{=$N} lets them assign to it too.
//
//	E, Q   an expression; a small one        S, R   statements; a small one
//	X      an expression in a new function   B      statements in a loop
//	V, M   a variable; one to assign to      P W Y  statements in a new function: plain, async, generator
//	N      a new name                        U, Z   a whole program
type grammar struct {
	plain    map[byte][]template
	rewrites []rewrite
}

type template struct {
	text  string
	fills byte
	needs string // "", or one of async, generator, loop, module, script, ts and jsx
}

type rewrite struct {
	template
	after string
	keeps bool
	where string // file:line
}

func (r rewrite) String() string { return fmt.Sprintf("%s: %s  ->  %s", r.where, r.text, r.after) }

var (
	section   = regexp.MustCompile(`^\[([A-Z])(?: ([a-z]+))?\]$`)
	separator = regexp.MustCompile(` <[=!]> `)
)

func loadGrammar(t *testing.T) *grammar {
	t.Helper()
	g := &grammar{plain: map[byte][]template{}}
	files, _ := filepath.Glob("testdata/*.txt")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var current template
		lines := strings.Split(string(text), "\n")
		for i, line := range lines {
			for _, next := range lines[i+1:] {
				if !strings.HasPrefix(next, "  ") {
					break
				}
				line += next[1:]
			}
			header := section.FindStringSubmatch(line)
			switch {
			case header != nil:
				current = template{fills: header[1][0], needs: header[2]}
			case line != "" && line[0] != '#' && line[0] != ' ':
				g.add(current, strings.ReplaceAll(line, "⏎", "\n"), fmt.Sprintf("%s:%d", filepath.Base(file), i+1))
			}
		}
	}
	return g
}

func (g *grammar) add(form template, line, where string) {
	marks, sides := separator.FindAllString(line, -1), separator.Split(line, -1)
	if len(marks) == 0 {
		for form.text = range strings.SplitSeq(line, " ¦ ") {
			g.plain[form.fills] = append(g.plain[form.fills], form)
		}
		return
	}
	form.text = sides[0]
	for i, mark := range marks {
		g.rewrites = append(g.rewrites, rewrite{form, sides[i+1], mark == " <=> ", where})
	}
}
