package prove

import (
	"cmp"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// atom is a character, a class or an assertion, with its quantifier.
type atom struct {
	wide            bool // it can match half of a character
	assertion       bool
	least           int
	unbounded, lazy bool
}

// firm reports whether an atom only matches at the edge of a whole character.
func (a atom) firm() bool { return !a.wide && (a.least > 0 || a.assertion) }

// regexReader reads the part of the syntax that means the same with and without u, and fails on the rest.
type regexReader struct {
	rest       string
	ignoreCase bool
	atoms      []atom
	depth      int
	branches   bool     // it has a | or a quantified group, so that atoms does not show what follows what
	anchored   bool     // it starts with ^ and has no | outside groups
	looks      bool     // it has a lookahead or a lookbehind
	names      []string // of its groups
	// openings has, for each ( that has a name or ?: after it, how much of the pattern is left before and after that.
	openings [][2]int
	failed   bool
}

func (r *regexReader) take(prefix string) bool {
	rest, found := strings.CutPrefix(r.rest, prefix)
	r.rest = rest
	return found
}

func (r *regexReader) fail() int {
	r.failed, r.rest = true, ""
	return 0
}

// alternatives returns 0 if what it reads can match the empty string.
func (r *regexReader) alternatives() int {
	r.depth++
	if r.depth > 50 {
		return r.fail()
	}
	r.anchored = r.anchored || r.depth == 1 && strings.HasPrefix(r.rest, "^")
	shortest := r.sequence()
	for r.take("|") {
		r.branches, r.anchored = true, r.anchored && r.depth > 1
		shortest = min(shortest, r.sequence())
	}
	r.depth--
	return shortest
}

func (r *regexReader) sequence() (shortest int) {
	for r.rest != "" && r.rest[0] != '|' && r.rest[0] != ')' {
		switch {
		case r.take("^"), r.take("$"), !r.ignoreCase && r.take(`\b`):
			r.atoms = append(r.atoms, atom{assertion: true})
		case r.take("("):
			shortest += r.group()
		default:
			wide := r.single()
			a := r.quantifier()
			a.wide = wide
			r.atoms = append(r.atoms, a)
			shortest += a.least
		}
	}
	return min(shortest, 1)
}

func (r *regexReader) group() int {
	looks := r.take("?=") || r.take("?!") || r.take("?<=") || r.take("?<!")
	if left := len(r.rest); !looks {
		if !r.take("?:") && r.take("?<") {
			r.groupName()
		}
		r.openings = append(r.openings, [2]int{left, len(r.rest)})
	}
	shortest := r.alternatives()
	if !r.take(")") {
		return r.fail()
	}
	if looks { // a quantifier after it then fails as a stray one
		r.branches, r.looks = true, true
		return 0
	}
	before := r.rest
	times := r.quantifier()
	r.branches = r.branches || r.rest != before
	return shortest * times.least
}

func (r *regexReader) groupName() {
	name, rest, _ := strings.Cut(r.rest, ">")
	r.rest = rest
	if !token.IsIdentifier(name) && !token.IsKeyword(name) || slices.Contains(r.names, name) {
		r.fail()
	}
	r.names = append(r.names, name)
}

func (r *regexReader) quantifier() atom {
	a := atom{least: 1}
	switch {
	case r.take("*"):
		a = atom{unbounded: true}
	case r.take("+"):
		a.unbounded = true
	case r.take("?"):
		a.least = 0
	case r.take("{"):
		bounds, rest, closed := strings.Cut(r.rest, "}")
		from, to, _ := strings.Cut(bounds, ",")
		least, badLeast := strconv.ParseUint(from, 10, 31)
		most, badMost := strconv.ParseUint(cmp.Or(to, from), 10, 31)
		r.rest = rest
		if !closed || badLeast != nil || badMost != nil || most < least {
			r.fail()
		}
		a.least = int(min(least, 2))
	default:
		return a
	}
	a.lazy = r.take("?")
	return a
}

// single reads a character or a class, and reports whether it is wide.
func (r *regexReader) single() (wide bool) {
	switch {
	case r.take("."):
		return true
	case !r.take("["):
		if strings.ContainsAny(r.rest[:1], "*+?{}]") {
			r.fail()
			return false
		}
		first, wide := r.character(false)
		r.checkRange(first, first)
		return wide
	}
	negated := r.take("^")
	for !r.failed && !r.take("]") {
		first, isWide := r.character(true)
		last := first
		if !strings.HasPrefix(r.rest, "-]") && r.take("-") {
			last, _ = r.character(true)
			if first < 0 || last < first {
				r.fail()
			}
		}
		r.checkRange(first, last)
		wide = wide || isWide
	}
	return wide != negated
}

// checkRange fails on halves of characters, and on the letters that may match more under i once u is set.
func (r *regexReader) checkRange(first, last int) {
	covers := func(c int) bool { return first <= c && c <= last }
	if r.ignoreCase && (last >= utf8.RuneSelf || slices.ContainsFunc([]int{'k', 'K', 's', 'S'}, covers)) || first <= 0xDFFF && last >= 0xD800 {
		r.fail()
	}
}

// character returns a character that is one UTF-16 unit, or -1 for a class such as \d.
func (r *regexReader) character(inClass bool) (c int, wide bool) {
	escaped := r.take(`\`)
	first, size := utf8.DecodeRuneInString(r.rest)
	if first == utf8.RuneError || first > 0xFFFF {
		return r.fail(), false
	}
	letter := r.rest[:size]
	r.rest = r.rest[size:]
	switch {
	case escaped && letter == "x":
		return r.hex(2), false
	case escaped && letter == "u":
		return r.hex(4), false
	case !escaped, strings.ContainsRune(`^$\.*+?()[]{}|/`, first), inClass && letter == "-":
		return int(first), false
	case strings.ContainsRune("tnvfr", first):
		return '\t' + strings.Index("tnvfr", letter), false
	case strings.ContainsRune("dsDS", first), !r.ignoreCase && strings.ContainsRune("wW", first):
		return -1, letter[0] < 'a'
	}
	return r.fail(), false
}

func (r *regexReader) hex(digits int) int {
	code, err := strconv.ParseUint(r.rest[:min(digits, len(r.rest))], 16, 16)
	if err != nil || len(r.rest) < digits {
		return r.fail()
	}
	r.rest = r.rest[digits:]
	return int(code)
}
