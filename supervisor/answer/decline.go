package answer

import (
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
)

// Decline is an agent's reason for leaving findings.
type Decline struct {
	Rules  []string // as it has spelled them
	Lines  [][2]int // first and last; none stands for all
	Reason string
}

var (
	declineHead = regexp.MustCompile("(?i)^[*`]*declined?[*`]* +(.+?):[*`]* +(.*\\S)")
	lineRange   = regexp.MustCompile(`^\(?L?(\d{1,8})(?::\d+)?(?:-(\d{1,8}))?\)?$`)
)

// reasonLimit is in bytes.
const reasonLimit = 400

func readDecline(line string) (d Decline, ok bool) {
	parts := declineHead.FindStringSubmatch(line)
	if parts == nil {
		return d, false
	}
	for word := range strings.FieldsSeq(strings.NewReplacer(",", " ", "`", "", "*", "", `"`, "", "'", "").Replace(parts[1])) {
		if at := lineRange.FindStringSubmatch(word); at != nil {
			d.Lines = append(d.Lines, [2]int{number(at[1]), max(number(at[1]), number(at[2]))})
		} else {
			d.Rules = append(d.Rules, word)
		}
	}
	d.Reason = parts[2]
	return d, true
}

// Short is the reason, cut to fit a report. Secrets must have been masked before, or the cut could leave half of one.
func Short(reason string) string {
	if len(reason) <= reasonLimit {
		return reason
	}
	return strings.ToValidUTF8(reason[:reasonLimit], "") + "…"
}

// Covers returns the indices of the findings that a decline means.
func (d Decline) Covers(list []findings.Finding) (covered []int) {
	for i, f := range list {
		isNamed := slices.ContainsFunc(d.Rules, func(name string) bool { return findings.Means(name, f.Rule) })
		isThere := slices.ContainsFunc(d.Lines, func(lines [2]int) bool { return lines[0] <= f.Line && f.Line <= lines[1] })
		if isNamed && (d.Lines == nil || isThere) {
			covered = append(covered, i)
		}
	}
	return covered
}
