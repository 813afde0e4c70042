package guards

import (
	"regexp"
	"strings"

	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

const isPlaceholder = " is a placeholder; write out the whole file, with the real code."

var (
	// These phrases mark a placeholder wherever the text got shorter.
	elision = regexp.MustCompile(`(?i)^\W*(\.\.\.|…)\s*\(?(the )?(rest|remaining|existing|other|previous|same|more|unchanged|original|and so on)\b|` +
		`\b(rest|remainder) of (the |this )?(file|code|function|class|implementation|component|module|logic|methods?|tests?)\b.{0,20}(unchanged|same|omitted|here|as before|\.\.\.|…)|` +
		`^\W*(the )?(rest|remainder) (of (the )?(file|code)|(is |remains |stays )?(unchanged|the same))\W*$|` +
		`\b(existing|original|previous|remaining) (code|implementation|logic)( (goes|remains|is))? (here|unchanged|omitted)|for brevity|\b(implementation|code|logic) goes here`)
	// These phrases mark one only where most of the code is gone.
	promise = regexp.MustCompile(`(?i)\b(todo:? (re)?implement|stub(bed)?|placeholder|omitted|truncated|not implemented)\b|^\W*(\.\.\.|…)\W*$`)
)

// placeholder finds a new comment that stands where code should.
func placeholder(c *comparison) string {
	size := func(rows []row) (bytes int) {
		for _, r := range rows {
			bytes += len(r.key)
		}
		return bytes
	}
	comments, i := c.newComments(), 0
	for _, h := range c.hunks {
		was, is := size(c.before.rows[h.Old:h.OldEnd]), size(c.after.rows[h.New:h.NewEnd])
		for ; i < len(comments) && c.after.rowAt(comments[i].Line) <= h.NewEnd; i++ {
			t := comments[i]
			if c.after.rowAt(t.Line) >= h.New && (is < was && elision.MatchString(t.Text) || 2*is < was && promise.MatchString(t.Text)) {
				return at(t.Text, t.Line) + isPlaceholder
			}
		}
		for _, r := range c.after.rows[h.New:h.NewEnd] {
			if c.after.Language == tokens.Plain && is < was && elision.MatchString(r.text) {
				return at(r.text, r.line) + isPlaceholder
			}
		}
	}
	return ""
}

// commentedOut finds code that was moved into a comment, where no linter looks. A comment may recall code that was rewritten.
func commentedOut(c *comparison) string {
	removed := map[string]row{}
	for _, r := range c.before.rows {
		substantial := r.key == "debugger " || strings.Count(r.key, " ") > 1 && len(words(r.key)) > 0
		if r.changed && substantial && !c.written.hasAll(words(r.text)) {
			removed[r.key] = r
		}
	}
	for _, t := range c.newComments() {
		for line := range strings.Lines(t.Text) {
			line = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSpace(line), "*/"), "-->")
			line = strings.TrimLeft(strings.TrimPrefix(line, "<!--"), "/*#")
			code, _, _ := strings.Cut(line, "//")
			for _, text := range []string{line, code} {
				if r, ok := removed[keyOf(text)]; ok {
					return "The edit comments out " + at(r.text, r.line) + "; fix the code, or delete it if a finding asks for that."
				}
			}
		}
	}
	return ""
}

// inString finds code that was moved into a string. Only what holds a call, a branch or an assignment is taken for code.
func inString(c *comparison) string {
	const shortest, longest = 4, 1000 // words and signs; bytes
	isText := func(n *syntax.Node) bool { return n.Is(syntax.String, syntax.TemplateText) }
	fresh, had := set{}, set{}
	for _, n := range c.before.find(isText) {
		had[keyOf(n.Text)] = true
	}
	for _, n := range c.after.find(isText) {
		if key := keyOf(n.Text); !had[key] {
			fresh[key] = true
			for line := range strings.Lines(n.Text) {
				fresh[keyOf(line)] = true
			}
		}
	}
	for _, n := range c.after.find(isWork) {
		delete(fresh, c.after.brief(n))
	}
	for _, n := range c.before.find(isWork) {
		if len(fresh) > 0 && n.End-n.Start < longest && strings.Count(c.before.brief(n), " ") >= shortest && fresh[c.before.brief(n)] {
			return "The edit moves " + c.before.cite(n) + " into a string; keep it as code and fix it."
		}
	}
	return ""
}

func isWork(n *syntax.Node) bool {
	return n.Is(syntax.ExprStmt, syntax.Return, syntax.If, syntax.VarDecl, syntax.Assign, syntax.Conditional)
}
