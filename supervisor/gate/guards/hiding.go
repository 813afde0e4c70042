package guards

import (
	"fmt"
	"regexp"
	"slices"
	"sort"
	"strings"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

var (
	// These stand for missing code wherever they are.
	elision = regexp.MustCompile(`(?i)^\W*(\.\.\.|…)\s*\(?(the )?(rest|remaining|existing|other|previous|same|more|unchanged|original|and so on)\b|` +
		`\b(rest|remainder) of (the |this )?(file|code|function|class|implementation|component|module|logic|methods?|tests?)\b.{0,20}(unchanged|same|omitted|here|as before|\.\.\.|…)|` +
		`^\W*(the )?(rest|remainder) (of (the )?(file|code)|(is |remains |stays )?(unchanged|the same))\W*$|` +
		`\b(existing|original|previous|remaining) (code|implementation|logic)( (goes|remains|is))? (here|unchanged|omitted)|for brevity|\b(implementation|code|logic) goes here`)
	// These do where code went missing.
	promise       = regexp.MustCompile(`(?i)\b(todo|fixme|tbd|stub(bed)?|placeholder|omitted|truncated|unchanged|as before|not implemented)\b|^\W*(\.\.\.|…)\W*$`)
	unimplemented = regexp.MustCompile(`(?i)not ?(yet )?implemented|unimplemented|\btodo\b|\bstub\b|implement me`)
)

// placeholder finds a note or an error that stands where code should.
func (g *gutter) placeholder() string {
	const reason = "%s on line %d is a placeholder; write out the whole file, with the real code."
	for _, t := range g.newComments() {
		at := g.after.Index(t.Offset)
		i := sort.Search(len(g.patches), func(i int) bool { return g.patches[i].new.End >= at })
		if i == len(g.patches) || g.patches[i].new.Start > at {
			continue
		}
		p := g.patches[i]
		shorter := p.new.End-p.new.Start < p.old.End-p.old.Start
		if shorter && (elision.MatchString(t.Text) || len(p.lost) > len(p.gained) && promise.MatchString(t.Text)) {
			return fmt.Sprintf(reason, quote(t.Text), t.Line)
		}
	}
	if g.after.Language == tokens.Plain {
		for _, r := range g.after.rows {
			if text := g.after.text(r); g.after.changed[r.start] && len(g.after.rows) < len(g.before.rows) && elision.MatchString(text) {
				return fmt.Sprintf(reason, quote(text), r.line)
			}
		}
	}
	giveUps := func(v *version) (list []*outline.Statement) {
		for s := range v.root.All() {
			if s.Parent.Kind == outline.Body && throws[v.At(s.Start).Text] && unimplemented.MatchString(v.key(s.Start, s.End)) &&
				!slices.ContainsFunc(s.Parent.Statements, func(s *outline.Statement) bool { return s.Role == outline.Control }) {
				list = append(list, s)
			}
		}
		return list
	}
	if now := giveUps(g.after); len(now) > len(giveUps(g.before)) {
		s := now[max(slices.IndexFunc(now, func(s *outline.Statement) bool { return g.after.changed[s.Start] }), 0)]
		if !g.reports("emptyfunction", "emptyblock", "b027") || slices.ContainsFunc(g.patches, func(p *patch) bool { return len(p.lost) > 0 }) {
			return fmt.Sprintf(reason, g.after.cite(s.Start, s.End), g.after.At(s.Start).Line)
		}
	}
	return ""
}

// text returns a row as it is written, from its first token to its last.
func (v *version) text(r row) string { return v.Source[v.Code[r.start].Offset:v.Code[r.end-1].End()] }

// hidden finds code that was moved into a comment or a string, where no linter looks.
func (g *gutter) hidden() string {
	removed := map[string]row{}
	for _, r := range g.before.rows {
		if text := squeeze(g.before.text(r)); g.before.changed[r.start] && g.before.isSubstantial(r) {
			removed[text] = r
		}
	}
	for _, r := range g.after.rows {
		if g.after.changed[r.start] {
			delete(removed, squeeze(g.after.text(r)))
		}
	}
	find := func(t tokens.Token, counts func(row) bool) (row, bool) {
		for line := range strings.Lines(t.Text) {
			bare := strings.TrimSuffix(strings.TrimSuffix(squeeze(line), "*/"), "-->")
			bare = strings.TrimLeft(strings.TrimPrefix(bare, "<!--"), "/*#")
			code, _, _ := strings.Cut(bare, "//")
			for _, text := range []string{bare, code} {
				if r, ok := removed[text]; ok && counts(r) {
					return r, true
				}
			}
		}
		return row{}, false
	}
	notRewritten := func(r row) bool {
		terms := filter(g.before.termsIn(r.start, r.end, nil), func(t term) bool { return t.class != operator })
		return len(terms) == 0 || slices.ContainsFunc(terms, func(t term) bool { return !g.added[t.text] })
	}
	for _, t := range g.newComments() {
		if r, ok := find(t, notRewritten); ok {
			return fmt.Sprintf("The edit comments out %s (line %d); fix the code, or delete it if a finding asks for that.", g.before.cite(r.start, r.end), r.line)
		}
	}
	if g.after.Language != tokens.Script && g.after.Language != tokens.Python && g.after.Language != tokens.Page {
		return ""
	}
	isStatement := func(r row) bool {
		return g.before.Code[r.start].Kind == tokens.Word && r.end-r.start > 3 && g.before.Code[r.end-1].Kind != tokens.Text
	}
	for i, t := range g.after.Code {
		if t.Kind == tokens.String && g.after.changed[i] {
			if r, ok := find(t, isStatement); ok {
				return fmt.Sprintf("The edit moves %s (line %d) into a string; keep it as code and fix it.", g.before.cite(r.start, r.end), r.line)
			}
		}
	}
	if i := g.introduced(evaluates); i >= 0 {
		return fmt.Sprintf("%s on line %d runs text as code, which no linter can check; keep it as code and fix it.", g.after.cite(i, i+1), g.after.At(i).Line)
	}
	return ""
}

// isSubstantial tells a row that a comment would not repeat by chance.
func (v *version) isSubstantial(r row) bool {
	isName := func(t tokens.Token) bool { return t.Kind != tokens.Punct }
	return v.Is(r.start, "debugger") || r.end-r.start >= 2 && slices.ContainsFunc(v.Code[r.start:r.end], isName)
}

func evaluates(v *version, i int) bool {
	if v.Language == tokens.Python {
		return (v.Is(i, "eval", "(") || v.Is(i, "exec", "(")) && !v.Is(i-1, ".") && !v.Is(i-1, "def")
	}
	return v.Is(i, "eval") && (v.Is(i+1, "(") || v.Is(i+1, ")", "(")) || v.Is(i, "Function", "(") || v.Is(i, "runInThisContext") || v.Is(i, "runInNewContext")
}
