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
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

var (
	//go:embed page/page.html
	pageTemplate string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/page.js
	pageScript string
)

// Limits that keep the page quick. A diff is never cut, since it is what gets reviewed.
const (
	transcriptsRoom = 8 << 20 // bytes, for all transcripts together
	openLines       = 1500    // of diff, in the files that start unfolded
	openFiles       = 20
	builtLines      = 20_000 // in the files that the browser builds as it loads
)

// view is what the template shows.
type view struct {
	*record.Run
	Policy string
	Style  template.CSS
	Script template.JS
	Chart  chart
	Rules  []ruleView
	Files  []fileView
	Kinds  []kind
}

type ruleView struct {
	record.Rule
	Index                 int
	Fixed                 int
	LeftWidth, FoundWidth string
}

// kind is a filter on the files.
type kind struct {
	Name, Label string
	Files       int
}

type fileView struct {
	record.File
	Tags       string // its kinds, and "rN" for each of its rules
	Open, Lazy bool
	Stretches  []stretch
	Edits      []editView // all but the autofixes that landed
	Setbacks   int
	Left       []leftGroup
}

type editView struct {
	edit
	Log string
}

// leftGroup is a file's remaining findings of one rule and message.
type leftGroup struct {
	Rule, Message, Skipped string
	Lines                  []string
}

func writeHTML(w io.Writer, page Page) error {
	output.Declare(w, output.SyntaxHTML)
	veil := newVeil(page)
	parsed, err := template.New("page").Funcs(template.FuncMap{
		"number": output.Number[int], "count": output.Count[int], "short": record.Short, "join": strings.Join,
		"headline": headline, "effort": effort, "stopped": stopped, "checked": checked,
		"line": output.Line, "block": visible,
		"prose":   func(text string) string { return visible(veil.prose(text)) },
		"message": func(text string) string { return visible(veil.message(text)) },
		"code":    func(s stretch) template.HTML { return diffHTML(s.lines) },
		"patch":   func(patch string) template.HTML { return diffHTML(parsePatch(patch)) },
		"day":     func(t time.Time) string { return t.UTC().Format("2 Jan") },
		"when":    func(t time.Time) string { return t.UTC().Format("2 Jan 2006, 15:04 UTC") },
	}).Parse(pageTemplate)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	return cmp.Or(parsed.Execute(out, newView(page)), out.Flush())
}

func newView(page Page) view {
	run := page.Run
	v := view{Run: run, Style: template.CSS(pageStyle), Script: template.JS(pageScript), Chart: newChart(burnDown(run, page.History)),
		Policy: fmt.Sprintf("default-src 'none'; style-src %s; script-src %s; base-uri 'none'; form-action 'none'", hash(pageStyle), hash(pageScript)),
		Kinds:  []kind{{Name: "agent", Label: "Agent edits"}, {Name: "refused", Label: "Not landed"}, {Name: "changed", Label: "Changed"}, {Name: "left", Label: "Remaining"}}}
	most, ruleTags := 0, map[string]string{}
	for _, r := range run.Rules {
		most = max(most, r.Found, r.Remaining)
	}
	for i, r := range run.Rules {
		v.Rules = append(v.Rules, ruleView{r, i, gain(r), percent(r.Remaining, most), percent(r.Found, most)})
		ruleTags[r.Rule] = "r" + strconv.Itoa(i)
	}
	room, lines := transcriptsRoom, 0
	for i, f := range byInterest(run.Files) {
		file := fileView{File: f, Stretches: annotate(f), Left: groupLeft(f.Remaining)}
		tags := map[string]bool{}
		for _, left := range f.Remaining {
			tags[ruleTags[left.Rule]] = true
		}
		for _, e := range editsOf(f) {
			for _, x := range e.Fixed {
				tags[ruleTags[x.Rule]] = true
			}
			if !e.Landed() {
				file.Setbacks++
			} else if !e.ByAgent {
				continue
			}
			shown := editView{edit: e}
			lines += strings.Count(e.Diff, "\n")
			if room > 0 {
				shown.Log = page.Store.Transcript(e.Attempt)
			}
			file.Edits, room = append(file.Edits, shown), room-len(shown.Log)
		}
		for k, is := range []bool{f.Fixed > 0, file.Setbacks > 0, f.Diff != "", len(f.Remaining) > 0} {
			if is {
				v.Kinds[k].Files++
				tags[v.Kinds[k].Name] = true
			}
		}
		lines += strings.Count(f.Diff, "\n") + len(file.Left)
		file.Tags = strings.Join(slices.Sorted(maps.Keys(tags)), " ")
		file.Open, file.Lazy = lines <= openLines && i < openFiles && f.Status != record.Deferred, lines > builtLines
		v.Files = append(v.Files, file)
	}
	return v
}

func groupLeft(remaining []record.Left) []leftGroup {
	var groups []leftGroup
	index := map[[3]string]int{}
	for _, left := range remaining {
		key := [3]string{left.Rule, left.Message, left.Skipped}
		at, known := index[key]
		if !known {
			at, index[key] = len(groups), len(groups)
			groups = append(groups, leftGroup{Rule: left.Rule, Message: left.Message, Skipped: left.Skipped})
		}
		if left.Line > 0 {
			groups[at].Lines = append(groups[at].Lines, strconv.Itoa(left.Line))
		}
	}
	return groups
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
			if b.WriteString(output.Line(words)); tabbed {
				b.WriteByte('\t')
			}
		}
		b.WriteByte('\n')
	}
	return strings.TrimSuffix(b.String(), "\n")
}

// diffHTML does not go through the template, which takes seconds over the lines of a large run.
func diffHTML(lines []patchLine) template.HTML {
	var b strings.Builder
	for _, line := range lines {
		switch text := template.HTMLEscapeString(visible(line.text)); line.mark {
		case '@':
			b.WriteString("<hr>")
		case '-':
			fmt.Fprintf(&b, "<del data-n=%d>%s</del>", line.old, text)
		case '+':
			fmt.Fprintf(&b, "<ins data-n=%d>%s</ins>", line.new, text)
		default:
			fmt.Fprintf(&b, "<span data-n=%d>%s</span>", line.new, text)
		}
	}
	return template.HTML(b.String())
}
