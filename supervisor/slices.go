package supervisor

import "lintburn/supervisor/findings"

// slicing gives each finding of a version the slice, from 1, in which the agent gets it.
type slicing []int

const (
	noSlice = 0
	// sliceSize is about how many findings one attempt can take.
	sliceSize = 50
)

// cut shares out the findings that eligible accepts, top to bottom, into slices of even size.
func cut(list []findings.Finding, eligible func(findings.Finding) bool) (s slicing, count int) {
	total := len(findings.Filter(list, eligible))
	count = (total + sliceSize - 1) / sliceSize
	s = make(slicing, len(list))
	n := 0
	for i, f := range list {
		if eligible(f) {
			s[i] = n*count/total + 1
			n++
		}
	}
	return s, count
}

// of returns one slice of the version's findings.
func (s slicing) of(list []findings.Finding, slice int) []findings.Finding {
	var members []findings.Finding
	for i, f := range list {
		if s[i] == slice && !f.IsInPatch() {
			members = append(members, f)
		}
	}
	return members
}

// follow returns the slicing of a later version. Its new findings go to the given slice.
func (s slicing) follow(later findings.Comparison, slice int) slicing {
	next := make(slicing, len(later.Origin))
	for i, origin := range later.Origin {
		if next[i] = slice; origin >= 0 {
			next[i] = s[origin]
		}
	}
	return next
}
