package supervisor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"lintburn/supervisor/config"
	"lintburn/supervisor/declines"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/packed"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
)

// linted has a finding at each name that starts with "bad".
func linted(text string) findings.Version {
	v := findings.Version{Text: []byte(text)}
	index := source.NewIndex(v.Text)
	for at := range len(text) {
		if strings.HasPrefix(text[at:], "bad") {
			line, column := index.At(at)
			v.Findings = append(v.Findings, findings.Finding{File: "f.js", Line: line, Column: column, Rule: "no-bad", Severity: findings.Error})
		}
	}
	return v
}

// functions returns some with this many findings each.
func functions(count, each int) string {
	var b strings.Builder
	for i := range count {
		fmt.Fprintf(&b, "function f%d() {\n", i)
		for j := range each {
			fmt.Fprintf(&b, "  bad(%d, %d);\n", i, j)
		}
		b.WriteString("}\n")
	}
	return b.String()
}

func TestWhereSlicesAreCut(t *testing.T) {
	for _, c := range []struct {
		name, path, text string
		sizes            []int
	}{
		{"a few more than one slice", "f.js", functions(70, 1), []int{70}},
		{"evenly", "f.js", functions(120, 1), []int{40, 40, 40}},
		{"between functions", "f.js", functions(3, 35), []int{35, 70}},
		{"within what is too large", "f.js", "describe(() => {\n" + functions(4, 45) + "});\n", []int{45, 45, 45, 45}},
		{"in other languages, between blocks", "f.py", functions(2, 45), []int{45, 45}},
		{"in one long line", "f.css", strings.Repeat("bad ", 150), []int{50, 50, 50}},
	} {
		t.Run(c.name, func(t *testing.T) {
			v := linted(c.text)
			s, count := cut(c.path, v, slices.Repeat([]bool{true}, len(v.Findings)))
			var sizes []int
			for n := range count {
				sizes = append(sizes, len(s.of(v.Findings, n+1)))
			}
			if !slices.Equal(sizes, c.sizes) {
				t.Errorf("got %v", sizes)
			}
		})
	}
}

func TestANameAndItsUsesShareASlice(t *testing.T) {
	v := linted("use(badName);\n" + functions(150, 1) + "function badName() {}\n")
	if s, count := cut("f.js", v, slices.Repeat([]bool{true}, len(v.Findings))); count < 3 || s[0] != s[len(s)-1] {
		t.Errorf("got %v", s)
	}
}

// crew plays agents that take a minute, and a gate that takes a second and refuses a cheat.
type crew struct {
	script
	agent func(b brief) attempt

	mu         sync.Mutex
	briefs     []brief
	candidates int
}

func (c *crew) run(t *testing.T, book *declineBook, jobs int, files ...*file) (took time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		r := &retrier{attempts: 3, pace: newPace(config.Options{Jobs: jobs}, began), tree: c, log: c, stop: func(err error) { t.Error(err) },
			launch: func(_ context.Context, _ *file, b brief) attempt {
				time.Sleep(time.Minute)
				c.mu.Lock()
				defer c.mu.Unlock()
				c.briefs = append(c.briefs, b)
				a := c.agent(b)
				a.base = b.base
				return a
			},
			verify: func(candidate gate.Candidate) gate.Verdict {
				time.Sleep(time.Second)
				c.candidates++
				v := gate.Verdict{Outcome: record.Landed, Version: linted(string(candidate.Edited))}
				if v.Comparison = findings.Compare(candidate.Base, v.Version); strings.Contains(string(v.Text), "cheat") {
					v.Outcome = record.Refused
				}
				for _, x := range v.Comparison.Fixed {
					v.Unproved = append(v.Unproved, record.Change{Line: x.Line, Places: []record.Lines{{First: x.Line, Last: x.Line}}})
				}
				return v
			}}
		var workers sync.WaitGroup
		for _, f := range files {
			f.declines = book
			workers.Go(func() { r.work(t.Context(), f, func() {}) })
		}
		workers.Wait()
		took = time.Since(began)
	})
	return took
}

func bookOf(t *testing.T, models ...string) *declineBook {
	book, _ := declines.Open(t.TempDir())
	return &declineBook{Book: book, models: models}
}

// fixed puts a word in place of each "bad" that a brief asks for, and makes other replacements.
func fixed(b brief, word string, pairs ...string) attempt {
	lines := strings.SplitAfter(string(b.Text), "\n")
	for _, x := range b.todo {
		lines[x.Line-1] = strings.Replace(lines[x.Line-1], "bad", word, 1)
	}
	return attempt{verdict: gate.Verdict{Version: findings.Version{Text: []byte(strings.NewReplacer(pairs...).Replace(strings.Join(lines, "")))}}}
}

func TestSlicesRunSideBySide(t *testing.T) {
	for name, c := range map[string]struct {
		agent                func(b brief) attempt
		attempts, candidates int
	}{
		"and wait for the gate together": {func(b brief) attempt { return fixed(b, "good") }, 6, 2},
		"one's fault costs no other": {func(b brief) attempt {
			return fixed(b, map[bool]string{true: "cheat", false: "good"}[b.slice == 4 && b.number == 1])
		}, 7, 9},
		"each adds an import": {func(b brief) attempt {
			return fixed(b, "good", "// top\n", fmt.Sprintf("import 'm%d';\n// top\n", b.slice))
		}, 6, 2},
		"a conflict costs only its own function": {func(b brief) attempt {
			return fixed(b, "good", "return 0", fmt.Sprint("return ", b.slice))
		}, 6, 6},
	} {
		t.Run(name, func(t *testing.T) {
			team := &crew{agent: c.agent}
			f := &file{path: "f.js", landed: packed.Pack(linted("// top\nfunction shared() {\n  return 0;\n}\n" + functions(30, 10))), status: taken}
			took := team.run(t, bookOf(t, "m"), 12, f)
			if len(f.landed.Findings()) > 0 || len(f.attempts) != c.attempts || team.candidates > c.candidates || took > 3*time.Minute {
				t.Errorf("%d left after %d attempts, %d candidates and %s", len(f.landed.Findings()), len(f.attempts), team.candidates, took)
			}
			fixes := map[int]int{}
			for _, a := range f.attempts {
				fixes[len(a.Fixed)]++
			}
			if delete(fixes, 0); !maps.Equal(fixes, map[int]int{50: 6}) {
				t.Errorf("the attempts have fixed %v", fixes)
			}
		})
	}
}

func TestAChangeHasTheWordsOfItsOwnSlice(t *testing.T) {
	team := &crew{agent: func(b brief) attempt {
		a := fixed(b, "good")
		a.Said = fmt.Sprint(b.slice)
		return a
	}}
	f := &file{path: "f.js", landed: packed.Pack(linted(functions(30, 10))), status: taken}
	team.run(t, bookOf(t, "m"), 12, f)
	said := map[string]int{}
	for _, mark := range f.trail.Marks {
		said[mark.Said]++
	}
	if !maps.Equal(said, map[string]int{"1": 50, "2": 50, "3": 50, "4": 50, "5": 50, "6": 50}) {
		t.Errorf("the changes, by what was said of them: %v", said)
	}
}
