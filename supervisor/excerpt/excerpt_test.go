package excerpt_test

import (
	"fmt"
	"strings"
	"testing"

	"lintburn/supervisor/excerpt"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
)

// show returns what is shown for a finding at each BAD.
func show(path, text string) string {
	var list []findings.Finding
	for at := range len(text) {
		if strings.HasPrefix(text[at:], "BAD") {
			line, column := source.NewIndex([]byte(text)).At(at)
			list = append(list, findings.Finding{Line: line, Column: column})
		}
	}
	var b strings.Builder
	for _, line := range excerpt.Of(path, text, text, list) {
		b.WriteString(line.Text + "\n")
	}
	return b.String()
}

func TestWhatIsShown(t *testing.T) {
	doc := func(word string) string { return "/**\n * " + word + strings.Repeat(" and more", 20) + "\n */\n" }
	filler := strings.Repeat("other(1, 2, 3, 4, 5, 6, 7, 8, 9);\n", 400)
	for _, c := range []struct{ name, path, text, with, without string }{
		{"a small file whole, with long comments folded", "a.ts", doc("folded") + "far();\n" + doc("BAD") + "f();\n", "far /**.… BAD.and", "folded"},
		{"a comment near its finding", "a.ts", "/**\n * About.\n" + strings.Repeat(" * prose\n", 20) + " * @tag\n * a\n * b\n * BAD\n */\nf();\n", "About @tag BAD f(", "prose"},
		{"types in a comment", "a.js", doc("@param {T}") + "function BAD(a) {}\n", "@param", ""},
		{"a declaration, with what it uses", "a.ts",
			"import { used } from 'm';\ninterface T {\n  field: 1;\n}\nfunction big(\n  head: 1,\n) {\n" + filler + "}\n" + filler +
				"// note\nfunction f(t: T) {\n" + strings.Repeat("  step();\n", 30) + "  BAD(used, big);\n}\n" + filler,
			"import field head note f(t", "other"},
		{"a member of a large class", "a.ts", "class A extends B {\n  x() {\n" + filler + "  }\n  y() {\n    BAD;\n  }\n}\n", "extends y()", "other"},
		{"the uses of a name", "a.ts", "let BADname;\n" + filler + "use(\\u0042ADname);\n" + filler, "use(", "other"},
		{"a window in other languages", "a.py", filler + "a\nb\nc\nd\nBAD\n" + strings.Repeat("e\n", 10) + filler, "a BAD e", "other"},
		{"the start of a very long line", "a.js", "BAD('" + strings.Repeat("x", 5000) + "end');\n", "BAD cut.short", "end"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := show(c.path, c.text)
			for text := range strings.FieldsSeq(c.with) {
				if !strings.Contains(got, strings.ReplaceAll(text, ".", " ")) {
					t.Errorf("%s is missing from:\n%.2000s", text, got)
				}
			}
			if c.without != "" && strings.Contains(got, c.without) {
				t.Errorf("%s is in:\n%.2000s", c.without, got)
			}
		})
	}
}

func TestEachFindingIsShownPastTheLimit(t *testing.T) {
	var b strings.Builder
	for i := range 50 {
		fmt.Fprintf(&b, "function f%d() {\n%s  BAD;\n}\n", i, strings.Repeat("  step(1, 2, 3, 4);\n", 200))
	}
	if got := show("a.js", b.String()); strings.Count(got, "BAD") != 50 || len(got) > 64<<10 {
		t.Errorf("%d findings in %d bytes", strings.Count(got, "BAD"), len(got))
	}
}
