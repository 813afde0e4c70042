package runreport

import (
	"flag"
	"strconv"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	gfm "github.com/yuin/goldmark/extension/ast"
	source "github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/record"
)

// outsideCode is all that a renderer of GitHub's Markdown finds in a text, but for what is in code.
func outsideCode(markdown string) string {
	var b strings.Builder
	text := []byte(markdown)
	tree := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(source.NewReader(text))
	_ = ast.Walk(tree, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		b.WriteString("\n" + node.Kind().String())
		switch node := node.(type) {
		case *ast.CodeSpan:
			return ast.WalkSkipChildren, nil
		case *ast.Text:
			b.Write(node.Value(text))
		case *ast.HTMLBlock:
			b.Write(node.Lines().Value(text))
		case *gfm.TableCell:
			b.WriteString(node.Alignment.String())
		}
		return ast.WalkContinue, nil
	})
	return b.String()
}

func TestMarkdownKeepsForeignTextInCode(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	want := outsideCode(printed(t, writeMarkdown, Page{Run: runOf("plain", 2)}))
	pieces := []string{"`", "``", "\n```\n", "\n~~~\n", strings.Repeat("`", 300), "|", `\|`, `\`, "\n", "\r", " ", "\t", "@someone", "Fixes #1", "é",
		"<img src=x>", "</details>", "<!--", "[a](https://example.com)", "https://example.com", "\n# ", "**", "&lt;", "\u2028", "\x00", "\xff", "$$"}
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6).Draw(r, "pieces"), "")
		markdown := printed(t, writeMarkdown, Page{Run: runOf(text, 2)})
		if got := outsideCode(markdown); got != want {
			r.Fatalf("the text changed the page's structure:\n%s", markdown)
		}
	})
}

func TestMarkdownFitsInAPullRequest(t *testing.T) {
	for _, text := range []string{"a", strings.Repeat("`é|", 500), strings.Repeat(strings.Repeat("\x01", 300)+"\n", 40)} {
		run := runOf(text, 300)
		for i := range 500 {
			run.Notes, run.Checks = append(run.Notes, text), append(run.Checks, strconv.Itoa(i)+text)
		}
		markdown := printed(t, writeMarkdown, Page{Run: run})
		if len(markdown) > 60_000 || !strings.Contains(markdown, "more in the HTML") || !strings.Contains(markdown, "\nRun `") {
			t.Errorf("%d bytes, ending in %s", len(markdown), markdown[len(markdown)-500:])
		}
	}
}

func TestMarkdownLeadsWithWhatNeedsReading(t *testing.T) {
	got := printed(t, writeMarkdown, Page{Run: nightRun("", "")})
	inOrder(t, got, "5 of 9 findings fixed", "Of 412 changed lines: 406 proved (99%), 2 tested (under 1%), 4 to review (1%)", "Autofix brought in 1 new finding",
		"### Changed published types: 1 change", "`api.ts:31` `no-any`: `the type Id differs`", "I kept the order.", "-export type Id = any\n  +export type Id = unknown",
		"### To review", "-console\n  +quiet", "### Tested", "-loop\n  +all", "### Proved: 2 fixes", "| `curly` | 1 |\n| `no-nested` | 1 |",
		"### Decisions", "`the docs need them`", "### New", "`trade.ts:1:1` `prefer-const`", "### Edits that did not land", "It cheats.",
		"### Attempts with no edit", "`stuck.ts`, attempt 2", "**new**")
	if strings.Contains(got, "+flat") {
		t.Errorf("a proved change is shown:\n%s", got)
	}
}

func TestMarkdownNamesEachCheckByItself(t *testing.T) {
	run := nightRun("", "")
	run.Checks = append(run.Checks, "`npm test`")
	inOrder(t, printed(t, writeMarkdown, Page{Run: run}), "passed the linter and the type check, `npm test`.")
}

func TestMarkdownNamesTheChangesThatItCannotShow(t *testing.T) {
	run := runOf("a", 40)
	for i := range run.Files {
		run.Files[i].Diff = diff.Unified("a", nil, []byte(strings.Repeat("a line of some length, which is added\n", 50)))
	}
	published, _, _ := strings.Cut(printed(t, writeMarkdown, Page{Run: run}), "### To review")
	inOrder(t, published, "`a0:1`", "+a line", "`a39:1`", "Its lines are in the HTML report.")
}

func TestMarkdownsRulesAddUpThoughCut(t *testing.T) {
	got := printed(t, writeMarkdown, Page{Run: runOf("a", 50)})
	inOrder(t, got, "50 of 150 findings fixed", "### Rules", "| 1 | 0 | 1 | 2 |\n| 30 more rules | 30 | 0 | 30 | 60 |")
}

func TestSharedReportsHoldNoPathOfTheMachine(t *testing.T) {
	t.Setenv("HOME", "/home/some one")
	run := runOf("a", 1)
	run.Command = "lintburn fix --state-dir=/mnt/secret/state --agent-cmd '/home/some one/bin/agent'"
	run.Why = "open /srv/secret project/src/a.ts: denied"
	run.Files[0].Attempts[0].Output = "at f (file:///builds/secret/x/b.js:1:2)"
	run.Files[0].Remaining[0].Message = "Cannot read /tmp/secret/c.ts for /api/users"
	for _, format := range Formats[2:] {
		got := printed(t, format.Write, Page{Run: run, Root: "/srv/secret project", Store: record.Store{Dir: "/mnt/secret/state"}})
		if strings.Contains(got, "secret") || strings.Contains(got, "some one") {
			t.Errorf("%s holds a path:\n%s", format.Name, got)
		}
		for _, want := range []string{"~/bin/agent", "open src/a.ts: denied", "…/b.js:1:2", "…/c.ts for /api/users"} {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %q", format.Name, want)
			}
		}
	}
}
