package answer

import (
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/output"
)

// Decline is an agent's reason for leaving findings.
type Decline struct {
	Rules  []string // as it has spelled them
	Places []Place  // none stands for all
	Reason string
}

// Place is some lines, or a column in one.
type Place struct{ First, Last, Column int }

var (
	declineHead = regexp.MustCompile("(?i)^[*`]*declined?[*`]* +(.+?):[*`]* +(.*\\S)")
	lineRange   = regexp.MustCompile(`^\(?L?(\d{1,8})(?::(\d{1,8}))?(?:-(\d{1,8}))?\)?$`)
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
			d.Places = append(d.Places, Place{number(at[1]), max(number(at[1]), number(at[3])), number(at[2])})
		} else {
			d.Rules = append(d.Rules, word)
		}
	}
	d.Reason = parts[2]
	return d, true
}

// Short is an agent's words, cut to fit a report. Secrets must have been masked before, or the cut could leave half of one.
func Short(reason string) string {
	return output.Clip(reason, reasonLimit)
}

// Covers returns the indices of the findings that a decline means.
func (d Decline) Covers(list []findings.Finding) (covered []int) {
	for i, f := range list {
		isNamed := slices.ContainsFunc(d.Rules, func(name string) bool { return findings.Means(name, f.Rule) })
		isThere := slices.ContainsFunc(d.Places, func(at Place) bool {
			// A column at which no finding stands is passed over.
			isExact := func(x findings.Finding) bool { return x.Line == at.First && x.Column == at.Column }
			return at.First <= f.Line && f.Line <= at.Last && (at.Column == 0 || isExact(f) || !slices.ContainsFunc(list, isExact))
		})
		if isNamed && (d.Places == nil || isThere) {
			covered = append(covered, i)
		}
	}
	return covered
}
