package baseline

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
)

// tree is a project whose linter reports each "bad".
type tree struct {
	*testing.T
	root   string
	linted Linted
}

func newTree(t *testing.T) *tree { return &tree{t, t.TempDir(), Linted{}} }

func lint(file, text string) (list []findings.Finding) {
	for i, line := range strings.Split(text, "\n") {
		if at := strings.Index(line, "bad"); at >= 0 {
			list = append(list, findings.Finding{File: file, Line: i + 1, Column: at + 1, Rule: "no-bad", Severity: findings.Error})
		}
	}
	return list
}

func (t *tree) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t *tree) write(file, text string) {
	t.must(os.MkdirAll(filepath.Dir(filepath.Join(t.root, file)), 0o700))
	t.must(os.WriteFile(filepath.Join(t.root, file), []byte(text), 0o600))
	t.linted[file] = lint(file, text)
}

func (t *tree) remove(file string) {
	t.must(os.Remove(filepath.Join(t.root, file)))
	delete(t.linted, file)
}

func (t *tree) record() *Baseline {
	b, _ := Empty(t.root).Update(t.Context(), Look{Linted: t.linted, Everywhere: true}, true)
	t.must(b.Save())
	b, err := Load(t.root)
	t.must(err)
	return b
}

func (t *tree) wantNew(b *Baseline, want ...string) {
	t.Helper()
	var got []string
	for _, f := range b.Check(t.Context(), t.linted, findings.Selection{}).New {
		got = append(got, fmt.Sprintf("%s:%d", f.File, f.Line))
	}
	if !slices.Equal(got, want) {
		t.Fatalf("new: %v, want %v", got, want)
	}
}

func function(name string) string {
	return "function " + name + "(a, b) {\n  prepare(a, b, one, two, three, four, five, six);\n  bad(a, b);\n}\n"
}

func TestNoBaselineAcceptsNothing(t *testing.T) {
	b, err := Load(t.TempDir())
	if b != nil || err != nil {
		t.Fatalf("loaded %v, %v", b, err)
	}
	if got := b.Beyond(t.Context(), "a.ts", []byte("bad"), lint("a.ts", "bad")); len(got) != 1 {
		t.Fatalf("new: %v", got)
	}
}

func TestFindsTheNewOneAmongShuffledTwins(test *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	t := newTree(test)
	for round := range 100 {
		var functions []string
		for i := range 6 {
			functions = append(functions, function(fmt.Sprint("f", round, "n", i)))
		}
		t.write("a.ts", strings.Join(functions, ""))
		b, _ := Empty(t.root).Update(t.Context(), Look{Linted: t.linted}, true)
		functions = append(functions, function("fresh"))
		random.Shuffle(len(functions), func(i, j int) { functions[i], functions[j] = functions[j], functions[i] })
		t.write("a.ts", strings.NewReplacer("  ", "\t", ";", "", ", ", ",").Replace(strings.Join(functions, "")))
		t.wantNew(b, fmt.Sprint("a.ts:", 4*slices.Index(functions, function("fresh"))+3))
	}
}

func TestHistoryTellsTwinsWithTheSameSurroundings(test *testing.T) {
	t := newTree(test)
	filler := strings.Repeat("  same(words);\n", 10)
	block := func(call string) string { return filler + "  " + call + ";\n" + filler }
	t.write("a.ts", "function f() {\n"+block("fine()")+"  middle();\n"+block("bad()")+"}\n")
	b := t.record()
	git := exec.Command("sh", "-c", "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm Start")
	git.Dir, git.Env = t.root, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.root}
	t.must(git.Run())
	t.write("a.ts", "function f() {\n"+block("bad()")+"  middle();\n"+block("bad()")+"}\n")
	t.wantNew(b, "a.ts:12")
}

func TestFollowsAFolderOfLookalikes(test *testing.T) {
	t := newTree(test)
	const count = 4 * maxRivals
	text := func(i int) string { return strings.Repeat(function("same"), 1+i%2) }
	for i := range count {
		t.write(fmt.Sprintf("old/%03d.ts", i), text(i))
	}
	b := t.record()
	for i := range count {
		t.remove(fmt.Sprintf("old/%03d.ts", i))
		t.write(fmt.Sprintf("new/%03d.ts", i), text(i))
	}
	t.wantNew(b)
	t.write("new/copy.ts", text(0))
	t.wantNew(b, "new/copy.ts:3")
}

func TestARenamedFileShowsOnlyWhatWasAdded(test *testing.T) {
	t := newTree(test)
	t.write("a.ts", function("old"))
	b := t.record()
	t.remove("a.ts")
	t.write("b.ts", function("fresh")+function("old"))
	t.wantNew(b, "b.ts:3")
}

func TestALargeFileDoesNotTakeTheEntriesOfASmallOne(test *testing.T) {
	t := newTree(test)
	t.write("large.ts", function("shared")+function("one")+function("two"))
	t.write("small.ts", function("shared"))
	b := t.record()
	t.remove("large.ts")
	t.remove("small.ts")
	t.write("a.ts", function("shared")+function("one")+function("renamed"))
	t.write("b.ts", function("shared"))
	t.wantNew(b)
}

func TestKeepsADeletedFileWhileItsHeirMayBeUnreadable(test *testing.T) {
	t := newTree(test)
	t.write("a.ts", function("old"))
	b := t.record()
	t.remove("a.ts")
	t.linted["b.ts"] = []findings.Finding{{File: "b.ts", Rule: findings.ParseError}}
	if next, _ := b.Update(t.Context(), Look{Linted: t.linted, Everywhere: true}, true); string(next.Text()) != string(b.Text()) {
		t.Fatalf("it became:\n%s", next.Text())
	}
}

func TestOnlyALookThatRanTheRuleDropsItsEntry(test *testing.T) {
	aware, quiet := config.Options{TypeAware: true}, config.Options{LinterArgs: config.List{"--quiet"}}
	for _, c := range []struct {
		recorded, now config.Options
		drops         bool
	}{
		{config.Options{}, aware, true},
		{aware, config.Options{TypeCheck: true}, true},
		{quiet, quiet, true},
		{aware, config.Options{}, false},
		{config.Options{}, quiet, false},
		{quiet, config.Options{}, false},
		{config.Options{}, config.Options{ExcludeRules: config.List{"no-bad"}}, false},
	} {
		t := newTree(test)
		t.write("a.ts", "bad")
		b, _ := Empty(t.root).Update(t.Context(), Look{Linted: t.linted, Options: c.recorded}, true)
		t.write("a.ts", "good")
		if _, change := b.Update(t.Context(), Look{Linted: t.linted, Options: c.now, Everywhere: true}, false); (change.Fixed == 1) != c.drops {
			t.Errorf("recorded with %q, updated with %q: %+v", lintFlags(c.recorded), lintFlags(c.now), change)
		}
	}
}

func TestAnUpdateKeepsTheBOMAndLineEnds(test *testing.T) {
	t := newTree(test)
	t.write("a.ts", "bad\nbad")
	dress := func(b *Baseline) string { return "\ufeff" + strings.ReplaceAll(string(b.Text()), "\n", "\r\n") }
	t.must(os.WriteFile(filepath.Join(t.root, Name), []byte(dress(t.record())), 0o600))
	b, err := Load(t.root)
	t.must(err)
	t.write("a.ts", "bad")
	got, _ := b.Update(t.Context(), Look{Linted: t.linted}, false)
	if fresh, _ := Empty(t.root).Update(t.Context(), Look{Linted: t.linted}, true); string(got.Text()) != dress(fresh) {
		t.Fatalf("it became %q", got.Text())
	}
}

func TestACopyOfALineBelowItIsTheNewOne(t *testing.T) {
	tree := newTree(t)
	tree.write("a.js", "function f(n) {\n  bad(n);\n  return n;\n}\n")
	b := tree.record()
	git := exec.Command("sh", "-c", "git init -q && git add -A && git -c user.name=a -c user.email=a@example.com commit -qm Start")
	git.Dir = tree.root
	tree.must(git.Run())
	tree.write("a.js", "function f(n) {\n  bad(n);\n  log(n);\n  bad(n);\n  return n;\n}\n")
	tree.wantNew(b, "a.js:4")
}

func TestShrinkRenewsTheMarksOfRewordedDebt(test *testing.T) {
	const reworded = "function renamed(x) {\n  bad(x);\n}\n"
	for name, c := range map[string]struct{ recorded, now config.Options }{
		"a plain run":             {},
		"a shard":                 {now: config.Options{Shard: config.Shard{Index: 1, Count: 2}}},
		"a rule that did not run": {recorded: config.Options{TypeAware: true}},
	} {
		t := newTree(test)
		t.write("a.ts", function("old"))
		b, _ := Empty(t.root).Update(t.Context(), Look{Linted: t.linted, Options: c.recorded}, true)
		before, after := Look{Linted: maps.Clone(t.linted), Options: c.now}, findings.Version{Text: []byte(reworded), Findings: lint("a.ts", reworded)}
		if c.recorded.TypeAware {
			before.Linted["a.ts"], after.Findings = nil, nil
		}
		t.write("a.ts", reworded)
		t.wantNew(b, "a.ts:2")
		test.Log(name)
		for range 2 { // as for each commit of a run
			b = b.Shrink(t.Context(), before, map[string][]byte{"a.ts": []byte(function("old"))}, map[string]findings.Version{"a.ts": after})
			t.wantNew(b)
		}
	}
}

func TestShrinkDoesNotAcceptASwapThatTheUserSavedMeanwhile(test *testing.T) {
	t := newTree(test)
	t.write("a.ts", function("old"))
	b, before := t.record(), Look{Linted: maps.Clone(t.linted)}
	const swapped = "function old() {}\nfunction other(request) {\n  bad(request.body);\n}\n"
	t.write("a.ts", swapped)
	t.wantNew(b.Shrink(t.Context(), before, nil, map[string]findings.Version{"a.ts": {Text: []byte(swapped), Findings: t.linted["a.ts"]}}), "a.ts:3")
}
