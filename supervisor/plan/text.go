package plan

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
)

// The text fits a terminal of 80 by 24, with the prompt, unless the maintainers have something to
// decide. Only what is there to be copied is never cut: a command, or a line of configuration.
const (
	screenWidth  = 80
	screenHeight = 23
	mostBars     = 9
	noteWidth    = len(" provable")
	leftWidth    = 40 // of the first of two columns
	titleWidth   = len("By workspace ")
	leastBars    = 5
	commandWidth = 35 // up to which the comments after commands line up
	barWidth     = 12
	mostListed   = 3 // workspaces, failures of set-up, conventions, decisions and declines
)

type page struct {
	*Plan
	output.Colors
}

// WriteText prints the plan on one screen. The rules get the lines that the rest leaves.
func (p *Plan) WriteText(w io.Writer) error {
	t := page{p, output.ColorsFor(w)}
	top, bottom := t.overview(), t.advice()
	var workspaces []bar
	for _, space := range p.Workspaces {
		if space.Linted && p.Summary.Found > 0 {
			workspaces = append(workspaces, bar{space.Dir + " (" + space.Linter + ")", space.Found, ""})
		}
	}
	passedOver, rewrites, toDecide := t.passedOver(), t.rewrites(), slices.Concat(t.conventions(), t.decisions(), t.declines())
	room := screenHeight - len(top) - len(bottom) - len(passedOver) - 2 // empty lines
	if len(toDecide) > 0 {
		room += screenHeight
	}
	setup := t.setup(func(text string) string { return ansi.Wrap(text, screenWidth-titleWidth, "") })
	if room-len(setup) < min(len(p.Rules)+len(workspaces), leastBars) {
		setup = t.setup(func(text string) string { return ansi.Truncate(text, screenWidth-titleWidth, "…") })
	}
	room -= len(setup)
	if room-len(rewrites) < min(len(p.Rules)+len(workspaces), leastBars) {
		rewrites = nil // the overview has their sum
	}
	room -= len(rewrites)
	byWorkspace := t.bars("workspace", workspaces, min(max(room/3, 2), mostListed+1))
	charts := slices.Concat(t.rules(min(max(room-len(byWorkspace), 2), mostBars)), rewrites, byWorkspace, setup, passedOver, toDecide)
	if len(charts) > 0 && (len(toDecide) > 0 || len(top)+len(charts)+len(bottom)+2 <= screenHeight) {
		top = append(top, "")
	}
	_, err := fmt.Fprintln(w, strings.Join(slices.Concat(top, charts, []string{""}, bottom), "\n"))
	return err
}

func pad(text string, width int) string {
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}

func (t page) overview() []string {
	s := t.Summary
	title := fmt.Sprintf("%s in %s of %s", output.Count(s.Found, "finding"), output.Number(s.Files), output.Count(s.FilesLinted, "file"))
	if s.FilesLinted == 0 {
		title = "Nothing could be linted"
	} else if s.Found == 0 {
		title = "No findings in " + output.Count(s.FilesLinted, "file")
	}
	title = t.Bold(title)
	if t.Baseline != nil && s.Found > 0 {
		title += "; " + output.Number(t.Baseline.New) + " beyond the baseline"
	}
	if s.Unlinted > 0 && s.FilesLinted > 0 {
		title += "; " + t.Red(output.Count(s.Unlinted, "workspace")+" not linted")
	}
	if s.Found == 0 {
		return []string{title}
	}

	row := func(n int, what string) string {
		return fmt.Sprintf("  %*s %s", len(output.Number(s.Found)), output.Number(n), what)
	}
	left := []string{t.Bold("Origin"), "  unknown: no commit to compare with"}
	if t.Since != nil {
		brought := "from changed configuration"
		if files := t.Since.Configuration; len(files) == 1 {
			brought = "from changing " + output.Line(path.Base(files[0]))
		}
		left = []string{t.Bold("Origin") + ", since " + output.Line(t.Since.Ref),
			row(t.Origin.Edited, "in edited files"), row(t.Origin.Configuration, brought), row(t.Origin.Existing, "there before")}
	}
	if len(t.Setup) > 0 {
		left = append(left, row(len(t.Setup), "wrong with the set-up"))
	}
	e := t.Effort
	right := []string{t.Bold("What clears them"), row(e.Autofix, "autofix")}
	ifAny := func(n int, what string) {
		if n > 0 {
			right = append(right, row(n, what))
		}
	}
	ifAny(e.Maybe, "autofix, or else an agent")
	ifAny(e.Rewrite, "a rewrite, or else an agent")
	right = append(right, row(e.Agent, "an agent"))
	ifAny(e.Convention, "a line of configuration")
	ifAny(e.Declined, "a person: the agent declined")
	ifAny(e.Risky, "risky: only with --check")
	right = append(right, row(e.Person, "a person"))

	height := max(len(left), len(right))
	left, right = append(left, make([]string, height)...), append(right, make([]string, height)...)
	lines := []string{title}
	for i := range height {
		lines = append(lines, strings.TrimRight(pad(ansi.Truncate(left[i], leftWidth-1, "…"), leftWidth)+right[i], " "))
	}
	return lines
}

type bar struct {
	label string
	count int
	note  string
}

// rules draws those that are best worth fixing.
func (t page) rules(height int) []string {
	shown := t.Rules
	if len(shown) > height {
		shown = leading(t.Rules, height-1)
	}
	var first, rest []bar
	for _, r := range t.Rules {
		if b := (bar{r.Rule, r.Found, string(r.Worth)}); slices.Contains(shown, r) {
			first = append(first, b)
		} else {
			rest = append(rest, b)
		}
	}
	return t.bars("rule", append(first, rest...), height)
}

// rewrites gives, for the rules with most, how many findings a rewrite may clear.
func (t page) rewrites() []string {
	served := lists.Filter(t.Rules, func(r Rule) bool { return r.Effort.Rewrite > 0 })
	slices.SortStableFunc(served, func(a, b Rule) int { return b.Effort.Rewrite - a.Effort.Rewrite })
	var items []string
	for _, r := range served {
		items = append(items, "up to "+output.Number(r.Effort.Rewrite)+" "+output.Line(r.Rule))
	}
	return titled(t.Green("Rewrites"), twoLines(items, ""))
}

// bars draws the first of a list in so many lines, the last of which sums up the rest.
func (t page) bars(noun string, list []bar, height int) []string {
	if len(list) == 0 {
		return nil
	}
	digits := len(output.Number(t.Summary.Found))
	labelWidth := screenWidth - titleWidth - digits - noteWidth - barWidth - 2
	shown := list
	if len(list) > height {
		shown = list[:height-1]
	}
	largest := max(slices.MaxFunc(shown, func(a, b bar) int { return a.count - b.count }).count, 1)
	var lines []string
	title := t.Bold("By " + noun)
	for i, b := range list {
		drawn := pad(b.note, noteWidth) + strings.Repeat("█", (b.count*barWidth+largest-1)/largest)
		last := i == height-1 && len(list) > height
		if last {
			for _, more := range list[i+1:] {
				b.count += more.count
			}
			b.label, drawn = output.Count(len(list)-i, "more "+noun), ""
		}
		label := output.Line(b.label)
		if over := ansi.StringWidth(label) - labelWidth; over > 0 {
			label = ansi.TruncateLeft(label, over+1, "…")
		}
		lines = append(lines, strings.TrimRight(fmt.Sprintf("%s%s %*s %s", pad(title, titleWidth), pad(label, labelWidth), digits, output.Number(b.count), drawn), " "))
		title = ""
		if last {
			break
		}
	}
	return lines
}

func (t page) setup(fit func(string) string) []string {
	var lines []string
	title := t.Red("Set-up")
	for i, item := range t.Setup {
		if i == mostListed-1 && len(t.Setup) > mostListed {
			return append(lines, pad("", titleWidth)+output.Number(len(t.Setup)-i)+" more")
		}
		for line := range strings.SplitSeq(fit(output.Line(item.Subject+": "+item.Fact)), "\n") {
			lines, title = append(lines, pad(title, titleWidth)+line), ""
		}
	}
	return lines
}

func (t page) passedOver() []string {
	var names []string
	for _, gap := range t.PassedOver {
		names = append(names, output.Line(gap.Path))
	}
	return titled(t.Yellow("Passed over"), twoLines(names, " (`lintburn doctor` says why)"))
}

// twoLines lists as many items as fit on two lines, and breaks a line only between items.
func twoLines(items []string, end string) []string {
	const width = screenWidth - titleWidth
	var lines []string
	for shown := len(items); shown > 0 && (lines == nil || len(lines) > 2); shown = min(shown-1, screenWidth) {
		list := slices.Clone(items[:shown])
		if more := len(items) - shown; more > 0 {
			list = append(list, output.Number(more)+" more")
		}
		lines = nil
		for i, item := range list {
			item += ","
			if i == len(list)-1 {
				item = list[i] + end
			}
			if last := len(lines) - 1; last >= 0 && ansi.StringWidth(lines[last]+" "+item) <= width {
				lines[last] += " " + item
			} else {
				lines = append(lines, ansi.Truncate(item, width, "…"))
			}
		}
	}
	return lines
}

// titled puts a title before the first line, and indents the others.
func titled(title string, lines []string) []string {
	for i := range lines {
		lines[i], title = pad(title, titleWidth)+lines[i], ""
	}
	return lines
}

// roughly keeps an estimate from looking exact.
func roughly(seconds float64) string {
	if minutes := int(seconds/60) + 1; minutes < 120 {
		return output.Count(minutes, "minute")
	}
	return output.Count(int(seconds/3600+0.5), "hour")
}

func (t page) advice() []string {
	lines := []string{t.Bold("Recommended:") + " " + t.Recommendation.Why}
	if len(t.Conventions) > 0 {
		lines = append(lines, "  First allow the conventions above. No step pays an agent for their rules.")
	}
	width := 0
	for _, step := range t.Recommendation.Steps {
		if own := len(step.Command); own <= commandWidth {
			width = max(width, own)
		}
	}
	for _, step := range t.Recommendation.Steps {
		line, why := "  "+pad(output.Line(step.Command), width), t.Dim("  # "+step.Why)
		if ansi.StringWidth(line+why) <= screenWidth {
			line += why
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	switch e := t.Estimate; {
	case t.Effort.forAgent() == 0:
	case e == nil:
		lines = append(lines, t.Dim("No estimate of time or cost yet: no recorded run has fixed with an agent."))
	default:
		amounts := strings.TrimSuffix(roughly(e.Seconds)+", "+output.Spend(e.Tokens, e.Cost), ", ")
		lines = append(lines, fmt.Sprintf("Estimate for %s: %s", output.Line(e.Agent), amounts)+t.Dim(" (from "+output.Count(e.Runs, "run")+")"))
	}
	return lines
}
