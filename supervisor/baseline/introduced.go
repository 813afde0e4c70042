package baseline

import (
	"strings"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/rules"
)

// Introduced takes an earlier version of a file as its baseline, and returns the later version's
// findings that are beyond it. An old finding excuses a later one only if that is the same code or
// stands in its place, so one that was fixed makes no room for another elsewhere.
func Introduced(earlier, later findings.Version) []findings.Finding {
	p := pairing{earlier, later, diff.MapLines(earlier.Text, later.Text), diff.MapLines(later.Text, earlier.Text)}
	// The surest kind of match goes first, so that a doubtful one cannot take its partner.
	p.byMarks(likeness[:1])
	p.byPlace(func(old, now findings.Finding) bool { return p.ahead.Keeps(old.Line) && p.inPlace(old, now) })
	p.byMarks(likeness[:recognised])
	p.byPlace(func(old, now findings.Finding) bool { return p.inPlace(old, now) || placeless(old) && placeless(now) })
	return p.later.Findings
}

// pairing holds the findings of two versions that have no partner yet.
type pairing struct {
	earlier, later findings.Version
	ahead, back    diff.LineMap
}

func (p *pairing) inPlace(old, now findings.Finding) bool {
	first, last := p.ahead.Follow(old.Line)
	return first <= now.Line && now.Line <= last
}

// placeless reports whether a finding is about the whole file or a count, and so stands at no code of its own.
func placeless(f findings.Finding) bool {
	return f.Line <= 1 && f.Column <= 1 || rules.NeedsPerson(f) != "" || strings.HasPrefix(findings.Base(f.Rule), "max-")
}

func (p *pairing) byPlace(same func(old, now findings.Finding) bool) {
	old, taken := p.earlier.Findings, make([]bool, len(p.earlier.Findings))
	var left, lone []findings.Finding
	for i, origin := range findings.Compare(p.earlier, p.later).Origin {
		if now := p.later.Findings[i]; origin >= 0 && same(old[origin], now) {
			taken[origin] = true
		} else {
			left = append(left, now)
		}
	}
	for i, f := range old {
		if !taken[i] {
			lone = append(lone, f)
		}
	}
	p.earlier.Findings, p.later.Findings = lone, left
}

func (p *pairing) byMarks(ways []parts) {
	old, now := markedByRule(p.earlier), markedByRule(p.later)
	var left, lone []findings.Finding
	for rule := range now {
		lone = append(lone, old[rule].strangers(now[rule], ways, p.ahead)...)
		left = append(left, now[rule].strangers(old[rule], ways, p.back)...)
	}
	findings.Sort(lone)
	findings.Sort(left)
	p.earlier.Findings, p.later.Findings = lone, left
}

// marked is the findings of one rule in one version.
type marked struct {
	list  []findings.Finding
	marks []mark
}

func markedByRule(v findings.Version) map[string]marked {
	byRule := map[string]marked{}
	for i, m := range new(wording).read(v.Text).marks(v.Findings) {
		f := v.Findings[i]
		byRule[f.Rule] = marked{append(byRule[f.Rule].list, f), append(byRule[f.Rule].marks, m)}
	}
	return byRule
}

// strangers returns the findings that are not recognised in the other version.
func (m marked) strangers(other marked, ways []parts, toOther diff.LineMap) []findings.Finding {
	var list []findings.Finding
	for _, i := range unmatched(other.marks, m.marks, ways, func(i int) bool { return toOther.Keeps(m.list[i].Line) }) {
		list = append(list, m.list[i])
	}
	return list
}
