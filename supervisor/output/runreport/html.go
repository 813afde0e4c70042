package runreport

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	_ "embed" // the page's parts
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"strconv"
	"strings"
	"time"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/files.html
	filesTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// view is what the template shows.
type view struct {
	*record.Run
	Policy   string
	Style    template.CSS
	Script   template.JS
	Topics   []topicView
	Chart    chart
	Rules    []ruleView
	Total    record.Rule
	Files    []fileView
	Kinds    []kind
	ruleTags map[string]string // a short name for each rule, which is safe in an attribute
}

// topicView has the passages that are shown at once, and those that wait under a fold.
type topicView struct {
	topic
	First, Rest []passage
	More        int // changes, in the rest
}

type ruleView struct {
	record.Rule
	LeftWidth, FoundWidth string
}

func writeHTML(w io.Writer, page Page) error {
	output.Declare(w, output.SyntaxHTML)
	hider, v := newPathHider(page), newView(page)
	prose := func(text string) string { return visible(hider.prose(text)) }
	parsed, err := template.New("page").Funcs(template.FuncMap{
		"number": output.Number[int], "count": output.Count[int], "short": record.Short, "join": strings.Join, "percent": percent,
		"headline": headline, "progress": progress, "stopped": stopped, "withoutEvidence": withoutEvidence, "trades": trades, "leftOvers": leftOvers,
		"levels": levels, "proved": provedByRule, "declines": declines, "decisionSize": decisionSize,
		"line": output.Line, "prose": prose,
		"passed":  func(run *record.Run) string { return passed(run, prose) },
		"tag":     func(rule string) string { return v.ruleTags[rule] },
		"message": func(text string) string { return visible(hider.message(text)) },
		"code":    func(s stretch) template.HTML { return diffHTML(s.lines) },
		"excerpt": func(p passage) template.HTML { return diffHTML(p.lines) },
		"patch":   func(patch string) template.HTML { return diffHTML(diff.Parse(patch)) },
		"day":     func(t time.Time) string { return t.UTC().Format("2 Jan") },
		"when":    func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") },

		"provedWhy":      func() string { return provedWhy },
		"decisionAdvice": func() string { return decisionAdvice },
		"tidiedMeaning":  func() string { return tidiedMeaning },
	}).Parse(pageTemplate + filesTemplate)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	return cmp.Or(parsed.Execute(out, v), out.Flush())
}

func newView(page Page) *view {
	run := page.Run
	v := &view{Run: run, Style: template.CSS(pageStyle), Script: template.JS(pageScript), Chart: newChart(burnDown(run, page.History)),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hash(pageStyle), hash(pageScript)),
		Total:  sumOf("", run.Rules), ruleTags: map[string]string{}}
	most := 0
	for _, r := range run.Rules {
		most = max(most, r.Fixed+r.Remaining)
	}
	for i, r := range byFixes(run.Rules) {
		v.Rules = append(v.Rules, ruleView{r, percent(r.Remaining, most), percent(r.Fixed+r.Remaining, most)})
		v.ruleTags[r.Rule] = "r" + strconv.Itoa(i)
	}
	for _, t := range toRead(run) {
		shown, lines := topicView{topic: t}, 0
		for _, p := range t.Passages {
			if lines < openLines {
				shown.First, lines = append(shown.First, p), lines+len(p.lines)+len(p.Changes)
			} else {
				shown.Rest, shown.More = append(shown.Rest, p), shown.More+len(p.Changes)
			}
		}
		v.Topics = append(v.Topics, shown)
	}
	v.addFiles(page.Store)
	return v
}

// hash is how a Content-Security-Policy names the one style or script that may apply.
func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// visible spells out control characters, such as those that reorder text, and keeps tabs and line ends.
func visible(text string) string {
	var b strings.Builder
	for line := range strings.Lines(text) {
		for cell := range strings.SplitAfterSeq(strings.TrimRight(line, "\r\n"), "\t") {
			words, tabbed := strings.CutSuffix(cell, "\t")
			b.WriteString(output.Line(words))
			if tabbed {
				b.WriteByte('\t')
			}
		}
		b.WriteByte('\n')
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// diffHTML does not go through the template, which takes seconds over the lines of a large run.
func diffHTML(lines diff.Patch) template.HTML {
	var b strings.Builder
	for _, line := range lines {
		switch text := template.HTMLEscapeString(visible(line.Text)); line.Mark {
		case '@':
			b.WriteString("<hr>")
		case '-':
			fmt.Fprintf(&b, "<del data-n=%d>%s</del>", line.Old, text)
		case '+':
			fmt.Fprintf(&b, "<ins data-n=%d>%s</ins>", line.New, text)
		default:
			fmt.Fprintf(&b, "<span data-n=%d>%s</span>", line.New, text)
		}
	}
	return template.HTML(b.String())
}
