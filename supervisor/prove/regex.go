package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

func splitRegex(n *node) (pattern, flags string) {
	if args := n.Args(); len(args) == 0 {
		end := strings.LastIndexByte(n.Text, '/')
		pattern, flags = n.Text[1:end], n.Text[end+1:]
	} else if pattern = args[0].Text; len(args) > 1 {
		flags = args[1].Text
	}
	letters := []byte(flags)
	slices.Sort(letters)
	return pattern, string(letters)
}

// writtenOut reports whether a new RegExp is as good as a literal.
func (v *version) writtenOut(n *node) bool {
	args := n.Args()
	if len(args) == 0 || len(args) > 2 || slices.ContainsFunc(args, func(arg *node) bool { return arg.Kind != syntax.String }) {
		return false
	}
	return surelyValidRegex(n) && v.onlyMatched(n)
}

// regex makes a regular expression, for a literal or for new RegExp with a pattern that is written out.
func (m *machine) regex(n *node) *term {
	pattern, flags := splitRegex(n)
	if !m.in.onlyMatched(n) {
		return m.allocate(isOtherObject, m.tuple("regex /"+pattern+"/"+flags))
	}
	if without := strings.Replace(flags, "u", "", 1); sameWithUnicode(pattern, without, m.in.onlyUsedBy(n, "test")) {
		flags = without
	}
	if m.in.onlyUsedBy(n, "test") {
		pattern = withPlainGroups(pattern)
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

// isAsserted reports whether n is a pattern that a test's assertion matches a text or an error's message with.
func isAsserted(n *node) bool {
	if n.Role != syntax.AsArg || !n.Parent.Callee().Is(syntax.Member) {
		return false
	}
	name, owner := calleeName(n.Parent), n.Parent.Callee().Object()
	if slices.Contains([]string{"toMatch", "toThrow", "toThrowError"}, name) {
		return n.Parent.Args()[0] == n
	}
	return slices.Contains([]string{"match", "doesNotMatch", "throws", "rejects"}, name) && slices.Index(n.Parent.Args(), n) == 1 &&
		(owner.Text == "assert" || owner.Is(syntax.Member) && owner.Key().Text == "assert")
}

// onlyUsedBy reports whether a regular expression goes straight, or through one constant, to an assertion or the given methods.
func (v *version) onlyUsedBy(regex *node, methods ...string) bool {
	used := func(n *node) bool {
		n = n.Wrapped()
		member, own := n.Parent, n.Role == syntax.AsObject
		if n.Role == syntax.AsArg && n.Parent.Args()[0] == n {
			member = n.Parent.Callee()
		}
		return isAsserted(n) || member.Is(syntax.Member) && isCallee(member) && slices.Contains(methods, member.Key().Text) &&
			own == (member.Key().Text == "test" || member.Key().Text == "exec")
	}
	holder := regex.Wrapped().Parent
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
	if shortest == 0 && (!onlyTested || r.looks) && !r.anchored {
		return false
	}
	if onlyTested && len(r.atoms) == 1 && !r.branches && flags == "" && r.atoms[0].least <= 1 {
		return true
	}
	return r.keepsPairsWhole(flags)
}

// keepsPairsWhole reports whether each run of "anything but…" takes the two halves of a character together. It does if
// what stands on both sides keeps it from starting or stopping between them.
func (r *regexReader) keepsPairsWhole(flags string) bool {
	for i, a := range r.atoms {
		if !a.wide {
			continue
		}
		before := i == 0 && !strings.ContainsAny(flags, "gy") || i > 0 && r.atoms[i-1].firm()
		after := i == len(r.atoms)-1 && !a.lazy || i < len(r.atoms)-1 && r.atoms[i+1].firm()
		if i == 0 && !before && !strings.Contains(flags, "y") {
			before = a.least == 1 // a match ends on a whole character, so the next search starts on one
		}
		if !a.unbounded || a.least > 1 || r.branches || !before || !after {
			return false
		}
	}
	return true
}

// withPlainGroups takes the names and the ?: off a pattern's groups, which test cannot see.
//
//	/(a)/.test(s)  →  /(?:a)/.test(s)    wrong if the pattern refers back to a group, on which the reader fails
func withPlainGroups(pattern string) string {
	r := &regexReader{rest: pattern}
	r.alternatives()
	if r.failed || r.rest != "" {
		return pattern
	}
	var plain strings.Builder
	at := 0
	for _, opening := range r.openings {
		plain.WriteString(pattern[at : len(pattern)-opening[0]])
		at = len(pattern) - opening[1]
	}
	return plain.String() + pattern[at:]
}
