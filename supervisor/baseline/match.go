package baseline

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

// match is how a file's findings compare with its entries. The zero value accepts none.
type match struct {
	findings.Comparison
	needsHistory bool // marks alone accept fewer
}

// unsure returns the rules of which a finding reads as new, and may be an old one whose text git lacks.
func (m match) unsure() map[string]bool {
	rules := map[string]bool{}
	if m.Doubts > 0 {
		fixed := findings.ByRule(m.Fixed)
		for _, f := range m.Introduced {
			rules[f.Rule] = fixed[f.Rule] > 0
		}
	}
	return rules
}

// guessed reports whether short marks have had to decide a finding. One letter of theirs may agree by chance.
func (m match) guessed(d debt) bool {
	return m.Doubts > 0 && slices.ContainsFunc(d.version().Marks, findings.Mark.IsShort)
}

func (m match) accepts(index int) bool { return m.Origin != nil && m.Origin[index] >= 0 }

// version returns the findings that the entries stand for.
func (d debt) version() findings.Version { return d.appendTo(findings.Version{}) }

func (d debt) appendTo(v findings.Version) findings.Version {
	for _, rule := range slices.Sorted(maps.Keys(d)) {
		if f := (findings.Finding{Rule: rule}); !f.IsLintFailure() {
			for _, m := range d[rule].marks {
				v.Findings, v.Marks = append(v.Findings, f), append(v.Marks, m)
			}
		}
	}
	return v
}

// match compares each linted file with its entries. Marks alone decide most files. Git is asked
// only where they leave a doubt, or where a rule has both old and new findings.
func (b *Baseline) match(ctx context.Context, linted Linted, origins origins, read func(string) []byte) map[string]match {
	spare := sync.Pool{New: func() any { return new([]findings.Finding) }} // a finding is large, and there may be 50,000
	compare := func(file string, earlier []byte) match {
		list := spare.Get().(*[]findings.Finding)
		defer spare.Put(list)
		recorded := b.files[origins.recordedName(file)].appendTo(findings.Version{Text: earlier, Findings: (*list)[:0]})
		*list = recorded.Findings
		now := findings.Version{Findings: linted[file]}
		if len(now.Findings) > 0 {
			now.Text = read(file)
		}
		return match{Comparison: findings.Compare(recorded, now)}
	}
	files := slices.DeleteFunc(slices.Collect(maps.Keys(linted)), func(file string) bool { return b.files[origins.recordedName(file)] == nil })
	byMarks := lists.MapParallel(files, func(file string) match { return compare(file, nil) })

	matches, open := map[string]match{}, map[string]string{} // open gives a file by its recorded name
	for i, file := range files {
		name := origins.recordedName(file)
		hasEntry := func(f findings.Finding) bool { return len(b.files[name][f.Rule].marks) > 0 }
		matches[file] = byMarks[i]
		if file != "" && (byMarks[i].Doubts > 0 || slices.ContainsFunc(byMarks[i].Introduced, hasEntry)) {
			open[name] = file
		}
	}
	b.history(ctx, slices.Collect(maps.Keys(open)), func(name string, text []byte) bool {
		file := open[name]
		if bytes.Equal(text, read(file)) { // as in a shallow clone; it says nothing that the marks do not
			return false
		}
		m := compare(file, text)
		if m.Doubts == 0 || m.Doubts < matches[file].Doubts {
			matches[file] = m
		}
		return m.Doubts == 0
	})
	for i, file := range files {
		m := matches[file]
		m.needsHistory = len(m.Introduced) < len(byMarks[i].Introduced)
		matches[file] = m
	}
	return matches
}

// maxCommits is how many of the baseline's commits are searched for the text that an entry was made from.
const maxCommits = 50

// history offers what files held at each commit of the baseline, the last first, and then at HEAD,
// until enough returns true for the file. Git may lack any of it.
func (b *Baseline) history(ctx context.Context, files []string, enough func(file string, text []byte) bool) {
	if len(files) == 0 {
		return
	}
	p, err := project.Find(b.root)
	if err != nil {
		return
	}
	commits, _ := p.Git(ctx, nil, "rev-list", "-n", strconv.Itoa(maxCommits), "HEAD", "--", Name)
	var last map[string][]byte
	for _, commit := range append(strings.Fields(string(commits)), "HEAD") {
		texts, _ := p.Texts(ctx, commit, files)
		files = lists.Without(files, func(file string) bool {
			text, found := texts[file]
			return found && !slices.Equal(text, last[file]) && enough(file, text)
		})
		last = texts
		if len(files) == 0 {
			return
		}
	}
}
