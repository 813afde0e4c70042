// Package suppressions reads and prunes eslint-suppressions.json, in which ESLint keeps how many
// errors of each rule it accepts in each file. ESLint fails on a count that is too high, so a fix
// has to lower it.
package suppressions

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/tailscale/hujson"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/source"
)

// Name is the file's name, unless a flag gives another.
const Name = "eslint-suppressions.json"

// Place is where a list is, and the folder from which it names files. Both are project paths.
type Place struct{ Path, Dir string }

// List is one such file.
type List struct {
	Place
	Text   []byte
	counts map[string]map[string]int // by project path, then by rule
}

// Load reads the list at a place of the project at root.
func Load(root string, place Place) (*List, error) {
	text, err := os.ReadFile(filepath.Join(root, place.Path))
	if err != nil {
		return nil, fmt.Errorf("read ESLint's suppressions: %w", err)
	}
	return parse(place, text)
}

func parse(place Place, text []byte) (*List, error) {
	var files map[string]map[string]struct{ Count int }
	if err := json.Unmarshal(source.WithoutBOM(text), &files); err != nil {
		return nil, fmt.Errorf("%s is no list of ESLint's suppressions: %w; restore it from git", place.Path, err)
	}
	l := &List{place, text, map[string]map[string]int{}}
	for name, rules := range files {
		counts := map[string]int{}
		for rule, entry := range rules {
			counts[rule] = entry.Count
		}
		l.counts[path.Join(place.Dir, name)] = counts
	}
	return l, nil
}

// Files lists the project paths that have entries, sorted.
func (l *List) Files() []string { return slices.Sorted(maps.Keys(l.counts)) }

// Has reports whether a project file has entries.
func (l *List) Has(file string) bool { return l.counts[file] != nil }

// Size is how many findings the list accepts.
func (l *List) Size() (n int) {
	for _, rules := range l.counts {
		for _, count := range rules {
			n += count
		}
	}
	return n
}

// Mark sets Suppressed as ESLint would: on all of a rule's findings in a file, if they are no more than its count.
func (l *List) Mark(file string, list []findings.Finding) {
	have := errorCounts(list)
	for i, f := range list {
		if have[f.Rule] > 0 && have[f.Rule] <= l.counts[file][f.Rule] && !f.IsLintFailure() {
			list[i].Suppressed = true
		}
	}
}

func errorCounts(list []findings.Finding) map[string]int {
	return findings.ByRule(lists.Filter(list, func(f findings.Finding) bool { return f.Severity == findings.Error }))
}

// Prune returns the list with no count above what ESLint now finds in these files. A rule for which ran
// is false keeps its count, and so does a file that could not be linted. The layout stays.
func (l *List) Prune(now map[string][]findings.Finding, ran func(file, rule string) bool) *List {
	plain := source.WithoutBOM(l.Text)
	root, _ := hujson.Parse(bytes.Clone(plain)) // it was read as JSON
	keep(&root, func(name string, rules *hujson.Value) bool {
		file := path.Join(l.Dir, name)
		list, linted := now[file]
		if !linted || slices.ContainsFunc(list, findings.Finding.IsLintFailure) {
			return true
		}
		have := errorCounts(list)
		return keep(rules, func(rule string, entry *hujson.Value) bool {
			if have[rule] >= l.counts[file][rule] || !ran(file, rule) {
				return true
			}
			if count := entry.Find("/count"); count != nil {
				count.Value = hujson.Literal(strconv.Itoa(have[rule]))
			}
			return have[rule] > 0
		})
	})
	next, _ := parse(l.Place, slices.Concat(l.Text[:len(l.Text)-len(plain)], root.Pack())) // it has only lost members
	return next
}

// keep takes members out of an object, and reports whether it is worth keeping itself.
func keep(value *hujson.Value, wanted func(name string, value *hujson.Value) bool) bool {
	object, ok := value.Value.(*hujson.Object)
	if !ok || len(object.Members) == 0 {
		return true
	}
	indent := object.Members[0].Name.BeforeExtra
	var kept []hujson.ObjectMember
	for _, member := range object.Members {
		if wanted(member.Name.Value.(hujson.Literal).String(), &member.Value) {
			kept = append(kept, member)
		}
	}
	object.Members = kept
	if len(kept) == 0 {
		object.AfterExtra = nil
		return false
	}
	// Space after the last member would be packed as a trailing comma.
	kept[0].Name.BeforeExtra, kept[len(kept)-1].Value.AfterExtra = indent, nil
	return true
}
