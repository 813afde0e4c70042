package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

func splitRegex(n *node) (pattern, flags string) {
	end := strings.LastIndexByte(n.Text, '/')
	letters := []byte(n.Text[end+1:])
	slices.Sort(letters)
	return n.Text[1:end], string(letters)
}

func (m *machine) regex(n *node) *term {
	pattern, flags := splitRegex(n)
	if !m.in.onlyMatched(n) {
		return m.allocate(isOtherObject, m.tuple("regex /"+pattern+"/"+flags))
	}
	if without := strings.Replace(flags, "u", "", 1); sameWithUnicode(pattern, without, m.in.onlyUsedBy(n, "test")) {
		flags = without
	}
	t := m.term(form{op: "regex", text: pattern + "/" + flags}, isOtherObject)
	if m.in.stateless(n) {
		return t
	}
	return m.allocate(isOtherObject, t)
}

// stateless reports whether it cannot matter how often a regular expression is made. With g or y it has a lastIndex.
func (v *version) stateless(regex *node) bool {
	_, flags := splitRegex(regex)
	return !strings.ContainsAny(flags, "gy") && v.onlyMatched(regex)
}

// onlyMatched reports whether nothing can read the source or the flags of a regular expression.
func (v *version) onlyMatched(regex *node) bool {
	return v.onlyUsedBy(regex, "test", "exec", "match", "matchAll", "replace", "replaceAll", "search", "split")
}

// onlyUsedBy reports whether a regular expression goes straight, or through one constant, to the given methods.
func (v *version) onlyUsedBy(regex *node, methods ...string) bool {
	used := func(n *node) bool {
		n = wrapped(n)
		member, own := n.Parent, n.Role == syntax.AsObject
		if n.Role == syntax.AsArg && n.Parent.Args()[0] == n {
			member = n.Parent.Callee()
		}
		return member.Is(syntax.Member) && isCallee(member) && slices.Contains(methods, member.Key().Text) &&
			own == (member.Key().Text == "test" || member.Key().Text == "exec")
	}
	holder := wrapped(regex).Parent
	if holder.Kind != syntax.Declarator || !holder.Name().Is(syntax.Identifier) {
		return used(regex)
	}
	u := v.usage(holder.Name().Binding)
	return !u.exposed && !u.exported && !slices.ContainsFunc(u.reads, func(read *node) bool { return !used(read) })
}

// sameWithUnicode reports whether a pattern is valid with the u flag, and matches just what it does without.
//
//	/^[a-z]+$/  →  /^[a-z]+$/u    wrong for /^.$/, which then matches "😀", and for /k/i, which then matches the Kelvin sign
func sameWithUnicode(pattern, flags string, onlyTested bool) bool {
	if strings.Contains(flags, "v") {
		return false
	}
	r := &regexReader{rest: pattern, ignoreCase: strings.Contains(flags, "i")}
	shortest := r.alternatives()
	if r.failed || r.rest != "" {
		return false
	}
	// After an empty match the search moves on by one unit or by one character.
	if shortest == 0 && !onlyTested && !r.anchored {
		return false
	}
	if onlyTested && len(r.atoms) == 1 && flags == "" && r.atoms[0].least <= 1 {
		return true
	}
	// A run of "anything but…" takes the two halves of a character together, if what stands on both sides keeps it from
	// starting or stopping between them.
	for i, a := range r.atoms {
		if !a.wide {
			continue
		}
		before, after := i == 0 && !strings.ContainsAny(flags, "gy") || i > 0 && r.atoms[i-1].firm(), i == len(r.atoms)-1 && !a.lazy || i < len(r.atoms)-1 && r.atoms[i+1].firm()
		if i == 0 && !before && !strings.Contains(flags, "y") {
			before = a.least == 1 // a match ends on a whole character, so the next search starts on one
		}
		if !a.unbounded || a.least > 1 || r.branches || !before || !after {
			return false
		}
	}
	return true
}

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
	branches   bool // it has a | or a quantified group, so that atoms does not show what follows what
	anchored   bool // it starts with ^ and has no | outside groups
	failed     bool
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
	if r.depth++; r.depth > 50 {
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
	if !looks && !r.take("?:") && r.take("?<") {
		_, r.rest, _ = strings.Cut(r.rest, ">")
	}
	shortest := r.alternatives()
	if !r.take(")") {
		return r.fail()
	}
	if looks { // a quantifier after it then fails as a stray one
		r.branches = true
		return 0
	}
	before := r.rest
	times := r.quantifier()
	r.branches = r.branches || r.rest != before
	return shortest * times.least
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
		if r.rest = rest; !closed || from == "" || strings.Trim(from+to, "0123456789") != "" {
			r.fail()
		}
		if a.least = 2; strings.Trim(from, "0") == "" {
			a.least = 0
		}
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
		r.checkCase(first, first)
		return wide
	}
	negated := r.take("^")
	for !r.failed && !r.take("]") {
		first, isWide := r.character(true)
		last := first
		if !strings.HasPrefix(r.rest, "-]") && r.take("-") {
			if last, _ = r.character(true); first < 0 || last < first {
				r.fail()
			}
		}
		r.checkCase(first, last)
		wide = wide || isWide
	}
	return wide != negated
}

// checkCase fails on the letters that match more under i once u is set.
func (r *regexReader) checkCase(first, last int) {
	if r.ignoreCase && slices.ContainsFunc([]int{'k', 'K', 's', 'S'}, func(c int) bool { return first <= c && c <= last }) {
		r.fail()
	}
}

// character returns an ASCII character, or -1 for a class such as \d.
func (r *regexReader) character(inClass bool) (c int, wide bool) {
	escaped := r.take(`\`)
	if r.rest == "" || r.rest[0] >= 0x80 {
		return r.fail(), false
	}
	letter := r.rest[:1]
	r.rest = r.rest[1:]
	switch {
	case !escaped, strings.Contains(`^$\.*+?()[]{}|/`, letter), inClass && letter == "-":
		return int(letter[0]), false
	case strings.Contains("tnvfr", letter):
		return '\t' + strings.Index("tnvfr", letter), false
	case strings.Contains("dsDS", letter), !r.ignoreCase && strings.Contains("wW", letter):
		return -1, letter[0] < 'a'
	}
	return r.fail(), false
}
