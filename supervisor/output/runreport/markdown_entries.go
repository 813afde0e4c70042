package runreport

import (
	"cmp"
	"fmt"
	"iter"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// How much of one entry is shown.
const (
	listedInEntry = 3  // findings, rules, or changes that were dropped
	passageLines  = 60 // of its diff
	passageBytes  = 6_000
	namedBytes    = 250 // about what a change takes without its lines
	quoteLines    = 6
)

// passages gives the first changes with their lines. It keeps up to half of the room to name the others.
func (m *markdown) passages(t topic) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		half, left := m.room/2, t.Changes
		for _, p := range t.Passages {
			left -= len(p.Changes)
			text := func() string {
				if whole := m.passage(p); m.room-len(whole) > min(half, left*namedBytes) {
					return whole
				}
				p.lines = nil
				return m.passage(p) + "\n\n  Its lines are in the HTML report."
			}
			if !yield(entry{len(p.Changes), text}) {
				return
			}
		}
	}
}

func (m *markdown) passage(p passage) string {
	var b strings.Builder
	for i, c := range p.Changes {
		if b.Len() > passageBytes/2 {
			fmt.Fprintf(&b, "- %s in these lines\n", output.More(len(p.Changes)-i))
			break
		}
		fmt.Fprintf(&b, "- %s %s: %s\n", code(c.Position), code(c.Cause()), code(m.message(c.Reason)))
		if c.Quote != "" {
			fmt.Fprintf(&b, "\n  The agent said:\n%s", fenced("text", wrapped(m.prose(c.Quote)), quoteLines))
		}
	}
	var patch strings.Builder
	for i, line := range p.lines {
		if i == passageLines || patch.Len() > passageBytes {
			fmt.Fprintf(&patch, "@@ %s lines in the HTML report @@\n", output.More(len(p.lines)-i))
			break
		}
		if line.Mark == '@' {
			fmt.Fprintf(&patch, "@@ line %d @@\n", line.New)
		} else {
			fmt.Fprintf(&patch, "%c%s\n", line.Mark, output.Clip(line.Text, longestLine))
		}
	}
	return strings.TrimSuffix(b.String()+fenced("diff", patch.String(), passageLines+1), "\n")
}

func (m *markdown) decisions(yield func(entry) bool) {
	each(m.run.Decisions, func(d record.Decision) string {
		return fmt.Sprintf("- %s %s, %s. The agent said: %s", code(d.Rule), code(m.message(d.Message)), decisionSize(d), code(m.prose(d.Reason)))
	})(yield)
}

func (m *markdown) declines(yield func(entry) bool) {
	each(declines(m.run), func(d decline) string {
		lines := []string{"- " + code(m.prose(d.Reason))}
		for _, x := range d.Findings[:min(len(d.Findings), listedInEntry)] {
			lines = append(lines, "  - "+m.finding(x))
		}
		if more := len(d.Findings) - listedInEntry; more > 0 {
			lines = append(lines, "  - "+output.More(more))
		}
		return strings.Join(lines, "\n")
	})(yield)
}

func (m *markdown) broughtIn(yield func(entry) bool) {
	each(broughtIn(m.run), func(x findings.Finding) string { return "- " + m.finding(x) })(yield)
}

func (m *markdown) notes(yield func(entry) bool) {
	each(m.run.Notes, func(note string) string { return "- " + code(m.prose(note)) })(yield)
}

func (m *markdown) changed(yield func(entry) bool) {
	files := lists.Filter(m.files, func(f record.File) bool { return f.Diff != "" })
	each(files, func(f record.File) string { return row(cell(f.Path), f.Autofixed, f.Fixed, len(f.Remaining)) })(yield)
}

// edits lists those that pass a test, which is told whether an edit is its file's last.
func (m *markdown) edits(wanted func(e edit, last bool) bool) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, f := range m.files {
			edits := distinct(editsOf(f))
			for i, e := range edits {
				if wanted(e, i == len(edits)-1) && !yield(one(func() string { return m.whyNotLanded(f.Path, e) })) {
					return
				}
			}
		}
	}
}

func (m *markdown) whyNotLanded(path string, e edit) string {
	reason, rest, _ := strings.Cut(cmp.Or(e.Reason, e.Verdict()), "\n")
	lines := []string{fmt.Sprintf("- %s, %s: %s", code(path), e.Name, code(m.prose(reason)))}
	blocks := fenced("text", m.prose(rest+e.Output), 8) + fenced("diff", e.Diff, 24)
	if e.Landed() {
		lines[0], blocks = fmt.Sprintf("- %s, %s, landed in part", code(path), e.Name), fenced("text", m.prose(e.Output), 8)
	}
	for _, x := range e.KeptOut()[:min(len(e.KeptOut()), listedInEntry)] {
		lines = append(lines, "  - introduced "+m.finding(x))
	}
	for _, c := range e.Dropped[:min(len(e.Dropped), listedInEntry)] {
		if why := c.WhyDropped(); why != e.Reason || e.Landed() {
			lines = append(lines, "  - "+code(m.message(why)))
		}
	}
	if blocks != "" {
		lines = append(lines, "  <details><summary>Details</summary>\n", blocks, "  </details>\n")
	}
	return strings.Join(lines, "\n")
}

func (m *markdown) remaining(yield func(entry) bool) {
	for _, f := range m.files {
		for _, left := range f.Remaining {
			if f.Status != record.Deferred && left.Declined == "" && !yield(one(func() string { return m.left(left) })) {
				return
			}
		}
	}
}

func (m *markdown) left(left record.Left) string {
	text := "- " + m.finding(left.Finding)
	if left.New {
		text += ", **new**"
	}
	if left.Skipped != "" {
		return text + ", skipped: " + code(m.prose(left.Skipped))
	} else if left.Held != "" {
		return text + ", held: " + code(m.message(left.Held))
	}
	return text
}

func (m *markdown) finding(x findings.Finding) string {
	message, _, _ := strings.Cut(x.Message, "\n")
	return code(x.Position()) + " " + code(x.Rule) + " " + code(m.message(message))
}
