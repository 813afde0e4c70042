package declines_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/declines"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
)

// lint reports each BAD in a text.
func lint(text string) findings.Version {
	v := findings.Version{Text: []byte(text)}
	for at := range len(text) {
		if strings.HasPrefix(text[at:], "BAD") {
			line, column := source.NewIndex(v.Text).At(at)
			v.Findings = append(v.Findings, findings.Finding{Line: line, Column: column, Rule: "no-bad", Message: fmt.Sprint("Bad on line ", line)})
		}
	}
	return v
}

func open(t *testing.T, dir string) *declines.Book {
	t.Helper()
	book, err := declines.Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return book
}

func TestADeclineLastsUntilItsCodeChanges(t *testing.T) {
	const function = "function f(a) {\n  log('x');\n  return g(BAD, BAD);\n}\n"
	for _, c := range []struct {
		name, file, before, after string
		want                      []string
	}{
		{"moved", "a.ts", function, "// é\nconst other = 1;\n" + function, []string{"why", ""}},
		{"laid out anew", "a.ts", function, "\uFEFFfunction f(a) { log(\"x\")\r\n return (g(\r\nBAD,\r\nBAD,\r\n)) }", []string{"why", ""}},
		{"its function edited", "a.ts", function, strings.Replace(function, "'x'", "a", 1), []string{"", ""}},
		{"another member edited", "a.ts", "class A { x = BAD; y = 1 }", "class A { x = BAD; y = 2 }", []string{"why"}},
		{"its statement edited", "a.ts", "const x = BAD + 1;", "const x = BAD + 2;", []string{""}},
		{"the code under its comment edited", "a.ts", "/** a BAD */\nf(1);", "/**\n * a\n * BAD\n */\nf(2);", []string{"why"}},
		{"its comment edited", "a.ts", "/** BAD a */\nf();", "/** BAD b */\nf();", []string{""}},
		{"Python laid out anew", "a.py", "x = f(1, BAD)\ny = 1\n", "y = 2\nx = f(\n    1,\n    BAD,\n)\n", []string{"why"}},
		{"Python edited", "a.py", "x = f(1, BAD)\n", "x = f(2, BAD)\n", []string{""}},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir, before := t.TempDir(), lint(c.before)
			book := open(t, dir)
			book.Add(c.file, before.Text, before.Findings[0], "m", "why")
			if err := book.Save(); err != nil {
				t.Fatal(err)
			}
			if got := open(t, dir).Reasons(c.file, lint(c.after), "m"); !slices.Equal(got, c.want) {
				t.Errorf("got %q", got)
			}
			if got := book.Reasons(c.file, before, "another"); got[0] != "" {
				t.Errorf("another model has declined it too: %q", got)
			}
		})
	}
}

func TestADeclineFollowsOurOwnEdits(t *testing.T) {
	book, before, after := open(t, t.TempDir()), lint("function f() { i++; BAD; }"), lint("const f = () => { i += 1; BAD; };")
	book.Add("a.js", before.Text, before.Findings[0], "m", "why")
	book.Follow("a.js", before, after)
	if got := book.Reasons("a.js", after); got[0] != "why" {
		t.Errorf("got %q", got)
	}
	if book.Follow("a.js", after, lint("")); book.Has("a.js") {
		t.Error("the decline has outlived its finding")
	}
}

func TestIdenticalCodeDoesNotMultiplyItsDecline(t *testing.T) {
	dir, v := t.TempDir(), lint("f(BAD);\nf(BAD);\n")
	book := open(t, dir)
	book.Add("a.js", v.Text, v.Findings[0], "m", "why")
	for range 3 {
		book.Follow("a.js", v, v)
	}
	if err := book.Save(); err != nil {
		t.Fatal(err)
	}
	if text, _ := os.ReadFile(filepath.Join(dir, "declines.json")); strings.Count(string(text), "why") != 1 {
		t.Errorf("got %s", text)
	}
}

func TestWhatMakesADecision(t *testing.T) {
	tag := func(help string) findings.Finding {
		return findings.Finding{Rule: "tags", Message: "Bad tag.", Help: help}
	}
	for name, c := range map[string]struct {
		declined []string // the help in each file
		taken    int
		want     []bool // for the helps a and z
	}{
		"two files are few":         {[]string{"a", "a"}, 0, []bool{false, false}},
		"it keeps to its help":      {[]string{"a", "a", "a"}, 0, []bool{true, false}},
		"unless each has its own":   {[]string{"a", "b", "c"}, 0, []bool{true, true}},
		"the rule is fixed as well": {[]string{"a", "a", "a"}, 1, []bool{false, false}},
		"but seldom":                {[]string{"a", "a", "a", "a"}, 1, []bool{true, false}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			shards := []*declines.Book{open(t, dir), open(t, dir)}
			for i, help := range c.declined {
				shards[i%2].Add(fmt.Sprint(i, ".ts"), nil, tag(help), "m", "ours")
			}
			for range c.taken {
				shards[0].Took(tag("a"), "m")
			}
			for _, shard := range shards {
				if err := shard.Save(); err != nil {
					t.Fatal(err)
				}
			}
			reasons := open(t, dir).Reasons("new.ts", findings.Version{Findings: []findings.Finding{tag("a"), tag("z")}}, "m")
			if got := []bool{reasons[0] == "ours", reasons[1] == "ours"}; !slices.Equal(got, c.want) {
				t.Errorf("got %q", reasons)
			}
		})
	}
}

func TestADamagedFileIsNamedAndReplaced(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "declines.json"), []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	book, err := declines.Open(dir)
	if err == nil || !strings.Contains(err.Error(), "declines.json") {
		t.Errorf("got %v", err)
	}
	book.Add("a.ts", nil, findings.Finding{Rule: "r"}, "m", "why")
	if err := book.Save(); err != nil || !open(t, dir).Has("a.ts") {
		t.Errorf("it was not replaced: %v", err)
	}
}

func TestADecisionFollowsEachChange(t *testing.T) {
	book, f := open(t, t.TempDir()), findings.Finding{Rule: "tags", Message: "Bad tag."}
	want := func(when string, decisions int) {
		t.Helper()
		if got := book.Decisions("m"); len(got) != decisions {
			t.Errorf("%s: %v", when, got)
		}
	}
	for _, file := range []string{"a.ts", "a.ts", "b.ts", "c.ts"} {
		want("before the third file", 0)
		book.Add(file, nil, f, "m", "ours")
	}
	want("in three files", 1)
	book.ForgetStale("a.ts", findings.Version{}, func(string) bool { return true })
	want("with one forgotten", 0)
	book.Add("d.ts", nil, f, "m", "ours")
	want("in three again", 1)
	book.Took(f, "m")
	want("once it is also fixed", 0)
}
