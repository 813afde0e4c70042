package guards

import (
	"fmt"
	"regexp"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/tokens"
)

var (
	notice   = regexp.MustCompile(`(?i)copyright|©|\(c\) *\d|SPDX-|@licen[cs]e|@preserve|\blicen[cs]ed (under|to)|(released|distributed) under|all rights reserved|\b(MIT|BSD|ISC|Apache|GPL|MPL|public)\b.{0,20}licen[cs]e|licen[cs]e:|licen[cs]e\b.{0,20}\b(MIT|BSD|ISC|Apache|GPL|MPL|file)\b`)
	legalese = regexp.MustCompile(`(?i)licen[cs]e|warrant|permission|redistribut|liab(le|ility)`)
)

// headerLines is how far into a file a notice counts as its header, when code comes first.
const headerLines = 30

// licence refuses an edit that drops or rewords a licence header. It may move, or change its comment style.
func licence(c *comparison) string {
	var kept set
	for _, header := range c.before.headers() {
		if kept == nil {
			kept = set{}
			for _, t := range c.after.notes() {
				for _, word := range words(t.Text) {
					kept[word] = true
				}
			}
		}
		// A comment that is mostly a licence counts whole; one that also describes the file, only for its legal lines.
		isLegal := func(line string) bool { return notice.MatchString(line) || legalese.MatchString(line) }
		whole := len(lists.Filter(header.lines, isLegal)) > 2 && c.before.Language != tokens.Plain
		for n, line := range header.lines {
			if !isLegal(line) && (!whole || strings.Contains(line, "@") || strings.Contains(line, "lint")) {
				continue
			}
			for _, word := range words(line) {
				if !kept[word] && word != "http" && word != "licence" && word != "license" {
					return fmt.Sprintf("The edit drops or changes the licence header (%s, line %d); put it back word for word.", quote(line), header.line+n)
				}
			}
		}
	}
	return ""
}

type header struct {
	line  int
	lines []string
}

// notes returns the comments, with a Python module's docstring. In other text, a header can be anything.
func (v *version) notes() []tokens.Token {
	switch {
	case v.Language == tokens.Plain:
		return []tokens.Token{{Text: v.Source, Line: 1}}
	case v.Language == tokens.Python && v.At(0).Kind == tokens.String:
		return append([]tokens.Token{v.At(0)}, v.Comments...)
	}
	return v.Comments
}

// headers returns the runs of comments that hold a legal notice.
func (v *version) headers() []header {
	var runs []header
	for _, t := range v.notes() {
		lines := strings.Split(t.Text, "\n")
		if v.Language == tokens.Plain {
			lines = lines[:min(len(lines), headerLines)]
		}
		last := len(runs) - 1
		switch {
		case last >= 0 && runs[last].line+len(runs[last].lines) == t.Line:
			runs[last].lines = append(runs[last].lines, lines...)
		case v.rowAt(t.Line) == 0 || t.Line <= headerLines || strings.HasPrefix(t.Text, "/*!") || strings.Contains(t.Text, "@license"):
			runs = append(runs, header{t.Line, lines})
		}
	}
	return lists.Filter(runs, func(h header) bool { return notice.MatchString(strings.Join(h.lines, "\n")) })
}
