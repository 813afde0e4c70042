package rewrite

import (
	"strconv"

	"lintburn/supervisor/syntax"
)

// numberMembers writes out the values that the members of an enum already have.
//
//	enum E { A, B }  →  enum E { A = 0, B = 1 }    starting at 1, or using the names, changes what is stored and sent
func numberMembers(p *pass, at site) (edits []edit) {
	enum := at.closest(syntax.Enum)
	if enum == nil || enum.Has(syntax.Declare) || !p.firstVisit(enum) {
		return nil
	}
	next, known := 0, true
	for _, member := range enum.Items() {
		if value := member.Init(); value != nil {
			var err error
			next, err = strconv.Atoi(p.Source(value))
			known = err == nil
		} else if known {
			edits = append(edits, insert(member.Key().End, " = "+strconv.Itoa(next)))
		}
		next++
	}
	return edits
}
