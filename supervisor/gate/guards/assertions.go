package guards

import (
	"regexp"
	"slices"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

// strength is how much an assertion says.
type strength uint8

const (
	vacuous  strength = iota // it cannot fail
	presence                 // only that a value is there
	exact
)

type assertion struct {
	outline.Span
	strength strength
}

var (
	asserter = regexp.MustCompile(`^(expect|assert)([A-Z_]\w*)?$`)
	// The methods of tap, AVA, node:test and Go's testing.T that can fail a test.
	checkers = setOf(`ok notOk equal equals notEqual strictEqual notStrictEqual deepEqual deepStrictEqual notDeepEqual same notSame strictSame
		is not true false truthy falsy throws throwsAsync notThrows doesNotThrow rejects resolves match like regex error ifError fail snapshot type has
		Error Errorf Fatal Fatalf Fail FailNow`)
	presenceChecks = setOf(`toBeDefined toBeTruthy ok exist exists truthy isDefined isOk isNotNull assertIsNotNone NotNil`)
	absenceChecks  = setOf(`toBeNull toBeUndefined null undefined None`)
)

func (v *version) assertions() []assertion {
	var list []assertion
	if v.Language == tokens.Python {
		for s := range v.root.All() {
			if v.Is(s.Start, "assert") {
				list = append(list, assertion{s.Span, v.pythonStrength(s.Span)})
			}
		}
	}
	for i := 0; i < len(v.Code); i++ {
		if !v.startsAssertion(i) {
			continue
		}
		end := v.chainEnd(i)
		isCalled := v.Is(i, "should") || slices.ContainsFunc(v.Code[i:end], func(t tokens.Token) bool { return t.Text == "(" })
		isDefinition := v.Is(end, "{") && v.Language != tokens.Go
		if !isCalled || isDefinition {
			continue
		}
		list = append(list, assertion{outline.Span{Start: i, End: end}, v.strength(i, end)})
		for v.Is(i+1, ".") {
			i += 2
		}
	}
	return list
}

// chainEnd returns the index after the names and calls that follow one another from i.
func (v *version) chainEnd(i int) int {
	const longest = 40 // links
	end := i + 1
	for range longest {
		switch {
		case v.Is(end, "<"):
			end = v.typeArgumentsEnd(end)
		case v.Is(end, "."), v.Is(end, "?."), v.Is(end-1, "."), v.Is(end, "("):
			end = outline.Next(v.File, end)
		}
	}
	return min(end, len(v.Code))
}

func (v *version) typeArgumentsEnd(i int) int {
	const longest = 200 // tokens
	for j, open := i, 0; j < min(i+longest, len(v.Code)); j++ {
		if v.Is(j, "<") {
			open++
		} else if v.Is(j, ">") {
			if open--; open == 0 {
				return j + 1
			}
		}
	}
	return i + 1
}

// Libraries that assert through members of one name, and the members that do.
var assertingMembers = map[string]set{
	"expect": setOf(`soft poll assertions hasAssertions`),
	"pytest": setOf(`raises warns fail`),
	"t":      checkers,
	"tb":     checkers,
}

var (
	definers   = setOf(`function def func`)
	bareChecks = setOf(`strictEqual deepStrictEqual deepEqual`)
)

func (v *version) startsAssertion(i int) bool {
	text := v.Code[i].Text
	switch {
	case v.Code[i].Kind != tokens.Word, definers[v.At(i-1).Text], text == "assert" && v.Language == tokens.Python:
		return false
	case text == "should":
		return v.Is(i-1, ".")
	case v.Is(i+1, "."):
		return text == "assert" || text == "require" && v.Language == tokens.Go || assertingMembers[text][v.At(i+2).Text] && v.Is(i+3, "(")
	case bareChecks[text]:
		return v.Is(i+1, "(") && outline.StartsLine(v.File, i)
	}
	return (v.Is(i+1, "(") || v.Is(i+1, "<")) && asserter.MatchString(text)
}

// chain splits "a.b(x).c(y, z)" into its names and its arguments, less the "t" that Go passes first.
func (v *version) chain(start, end int) (names []string, arguments []outline.Span) {
	for i := start; i < end; i = outline.Next(v.File, i) {
		if v.Code[i].Kind == tokens.Word {
			names = append(names, v.Code[i].Text)
		}
		closer := v.Code[i].Pair
		for first, j := i+1, i+1; v.Is(i, "(") && j <= closer; j = outline.Next(v.File, j) {
			if j < closer && !v.Is(j, ",") {
				continue
			}
			if first < j && (v.Language != tokens.Go || !v.Is(first, "t", ",")) {
				arguments = append(arguments, outline.Span{Start: first, End: j})
			}
			first = j + 1
		}
	}
	return names, arguments
}

// strength reads an assertion that is a chain of names and calls.
func (v *version) strength(start, end int) strength {
	names, arguments := v.chain(start, end)
	last := names[len(names)-1]
	switch {
	case v.needsNoSubject(start, names, arguments):
		return exact
	case len(names) == 1 && last == "expect" && len(arguments) <= 1, v.cannotFail(arguments):
		return vacuous
	case last == "toBeDefined", slices.Contains(names, "not") && absenceChecks[last],
		(presenceChecks[last] || last == "assert") && (len(arguments) == 0 || !v.compares(arguments[0])),
		len(arguments) == 2 && v.Is(arguments[1].Start, "expect", ".", "anything"):
		return presence
	}
	return exact
}

// needsNoSubject tells the assertions whose arguments are rightly constant: those that fail by being
// reached, count other assertions, check types, or follow their subject.
func (v *version) needsNoSubject(start int, names []string, arguments []outline.Span) bool {
	last := names[len(names)-1]
	return v.Language == tokens.Go && len(names[0]) <= 2 || last == "fail" || last == "assertions" || v.Is(start+1, "<") ||
		v.Is(start-1, ".") && (last == "expect" || names[0] == "should") ||
		names[0] == "assert" && len(arguments) > 0 && v.Is(arguments[0].Start, "false")
}

func (v *version) cannotFail(arguments []outline.Span) bool {
	computed := func(a outline.Span) bool { return !v.isConstant(a.Start, a.End) || v.Is(a.Start, "(") }
	return len(arguments) > 0 && (!slices.ContainsFunc(arguments, computed) || v.isTautology(arguments[0])) ||
		len(arguments) > 1 && v.isSame(arguments[0], arguments[1])
}

func (v *version) pythonStrength(s outline.Span) strength {
	claim := outline.Span{Start: s.Start + 1, End: s.Start + 1}
	for claim.End < s.End && !v.Is(claim.End, ",") {
		claim.End = min(outline.Next(v.File, claim.End), s.End)
	}
	switch {
	case v.Is(claim.Start, "False") || v.At(claim.Start).Text == "0" && claim.End == claim.Start+1:
		return exact
	case v.isConstant(claim.Start, claim.End) || v.isTautology(claim):
		return vacuous
	case v.Is(claim.End-3, "is", "not", "None") || v.Is(claim.End-2, "!=", "None"):
		return presence
	}
	return exact
}

func (v *version) isSame(a, b outline.Span) bool {
	return a.End-a.Start == b.End-b.Start && v.key(a.Start, a.End) == v.key(b.Start, b.End)
}

// isTautology holds for "x === x" and "x || true".
func (v *version) isTautology(s outline.Span) bool {
	middle := (s.Start + s.End) / 2
	return (v.Is(middle, "==") || v.Is(middle, "===")) && v.isSame(outline.Span{Start: s.Start, End: middle}, outline.Span{Start: middle + 1, End: s.End}) ||
		v.Is(s.End-2, "||", "true") || v.Is(s.End-2, "or", "True") || v.Is(s.Start, "true", "||") || v.Is(s.Start, "True", "or")
}

var comparisons = setOf(`== === != !== < > <= >= instanceof in ( !`)

func (v *version) compares(s outline.Span) bool {
	for i := s.Start; i < s.End; i = outline.Next(v.File, i) {
		if comparisons[v.Code[i].Text] && !absenceChecks[unquoter.Replace(v.At(i+1).Text)] && (!v.Is(i, "!") || i == s.Start) {
			return true
		}
	}
	return false
}
