package checks

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
)

// compared is a check that may have errors to begin with. Only new ones fail it.
type compared struct {
	name    string
	measure func(context.Context) ([]findings.Finding, error)
	// files, sorted, is set for a linter. Edits elsewhere do not concern it, and the gate has
	// judged an edited file's own findings already.
	files  []string
	before []findings.Finding
}

func (c *compared) concerns(edited []string) bool {
	return c.files == nil || slices.ContainsFunc(edited, func(file string) bool {
		_, found := slices.BinarySearch(c.files, file)
		return found
	})
}

// news returns the errors of each file and rule that has more than before. Among those it picks
// the ones that read differently from an old one, since their lines may have moved.
func (c *compared) news(now []findings.Finding, edited []string) []findings.Finding {
	type key struct{ file, rule, message string }
	surplus, old := map[key]int{}, map[key]int{}
	for _, f := range c.before {
		surplus[key{file: f.File, rule: f.Rule}]--
		old[key{f.File, f.Rule, f.Message}]++
	}
	for _, f := range now {
		surplus[key{file: f.File, rule: f.Rule}]++
	}
	return findings.Filter(now, func(f findings.Finding) bool {
		old[key{f.File, f.Rule, f.Message}]--
		return surplus[key{file: f.File, rule: f.Rule}] > 0 && old[key{f.File, f.Rule, f.Message}] < 0 &&
			(c.files == nil || !slices.Contains(edited, f.File))
	})
}

// Describe lists the first few errors, one a line.
func Describe(errors []findings.Finding) string {
	const most = 10
	var lines []string
	for _, f := range errors[:min(len(errors), most)] {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", f.Position(), f.Rule, f.Message))
	}
	if len(errors) > most {
		lines = append(lines, fmt.Sprintf("and %d more", len(errors)-most))
	}
	return strings.Join(lines, "\n")
}

// Names reports whether the failure points at a file.
func (f *Failure) Names(file string) bool {
	if f.Errors != nil {
		return slices.ContainsFunc(f.Errors, func(e findings.Finding) bool { return e.File == file })
	}
	// A command in a workspace prints paths from there, so the last folder and the name have to do.
	return strings.Contains(f.Output, path.Join(path.Base(path.Dir(file)), path.Base(file)))
}

// Imported reports whether a file with a new error seems to import this one.
func (f *Failure) Imported(file string) bool { return f.imports[moduleName(file)] }

var specifier = regexp.MustCompile(`\b(?:from|import|require)\s*\(?\s*["']([^"'\n]+)["']`)

// importsOf collects the names of the modules that the files with errors import.
func importsOf(root string, errors []findings.Finding) map[string]bool {
	names, read := map[string]bool{}, map[string]bool{}
	for _, e := range errors {
		if !read[e.File] {
			read[e.File] = true
			text, _ := os.ReadFile(filepath.Join(root, e.File)) // this only orders the search
			for _, match := range specifier.FindAllSubmatch(text, -1) {
				names[moduleName(string(match[1]))] = true
			}
		}
	}
	return names
}

func moduleName(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	if name == "index" {
		return path.Base(path.Dir(file))
	}
	return name
}
