package project

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/git-pkgs/gitignore"
	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"lintburn/supervisor/source"
)

// Patterns mean what they do in a .gitignore. The zero value matches nothing.
type Patterns struct{ matcher *gitignore.Matcher }

// Globs reads patterns that are relative to a folder of the project. They may hold {a,b}, and start with "./".
func Globs(dir string, globs []string) (Patterns, error) {
	var patterns Patterns
	for _, glob := range globs {
		if !doublestar.ValidatePattern(glob) {
			return Patterns{}, fmt.Errorf("%q is not a valid glob", glob)
		}
		word := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: glob}}}
		syntax.SplitBraces(word)
		for alternative, err := range expand.BracesSeq(nil, word) { // "*.{js,ts}" is "*.js" and "*.ts"
			if err != nil {
				return Patterns{}, fmt.Errorf("%q is not a valid glob: %w", glob, err)
			}
			line := single.ReplaceAllString(alternative.Lit(), "$1$2")
			switch {
			case strings.HasPrefix(line, "./"), strings.HasPrefix(line, "!./"):
				line = strings.Replace(line, "./", "/", 1)
			case strings.HasPrefix(line, "#"): // a list has no comments
				line = `\` + line
			}
			patterns.add(dir, []byte(line))
		}
	}
	return patterns, nil
}

// single matches braces around one choice, as in "*.{ts}", which a shell leaves alone.
var single = regexp.MustCompile(`(^|[^\\])\{([^{}]*)\}`)

// IgnoreFile reads the text of an ignore file that stands in dir.
func IgnoreFile(dir string, text []byte) Patterns {
	var patterns Patterns
	patterns.add(dir, text)
	return patterns
}

// add takes in a further ignore file, which outranks those before it.
func (p *Patterns) add(dir string, text []byte) {
	if p.matcher == nil {
		p.matcher = gitignore.New("")
	}
	if dir == "." {
		dir = ""
	}
	p.matcher.AddPatterns(source.WithoutBOM(text), dir)
}

// Match reports whether the patterns cover a project path or a folder above it. A folder's path ends in a slash.
func (p Patterns) Match(file string) bool { return p.matcher != nil && p.matcher.Match(file) }
