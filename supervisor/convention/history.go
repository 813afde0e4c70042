package convention

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"lintburn/supervisor/lists"
)

// history is the subjects of recent commits.
type history []string

// Each form captures a label first, and the description last.
var (
	conventional = regexp.MustCompile(`^(?i:(build|chore|ci|docs?|feat|fix|perf|refactor|revert|style|tests?|deps|release))(?:\(([^)]+)\))?!?: (.+)`)
	ticket       = regexp.MustCompile(`^\[?([A-Z][A-Z\d]+-\d+)\]?:? (.+)`)
	tagged       = regexp.MustCompile(`^\[([^\]]+)\] (.+)`)
	emoji        = regexp.MustCompile(`^(:\w+:|\p{So}\x{FE0F}?) ?(.+)`)
	area         = regexp.MustCompile(`^([\w./-]+): (.+)`)
	plain        = regexp.MustCompile(`^()(\pL.*)`)

	ticketInBranch = regexp.MustCompile(`\b[A-Z][A-Z\d]+-\d+\b`)
)

// matches are the subjects that have one form, in parts.
type matches [][]string

func (h history) of(form *regexp.Regexp) (found matches) {
	for _, subject := range h {
		if parts := form.FindStringSubmatch(subject); parts != nil {
			found = append(found, parts)
		}
	}
	return found
}

// column returns one part of each.
func (m matches) column(part int) []string {
	return lists.Map(m, func(parts []string) string { return parts[part] })
}

// lower reports whether most descriptions start in lower case.
func (m matches) lower() bool {
	n := 0
	for _, parts := range m {
		if unicode.IsLower([]rune(parts[len(parts)-1])[0]) {
			n++
		}
	}
	return 2*n > len(m)
}

// The labels that suit a lint fix, best first. "fix" would start a release where commits decide that.
var (
	types  = []string{"chore", "refactor", "style"}
	scopes = []string{"lint", "all", "repo", "root", "misc", "core"}
	tags   = []string{"lint", "chore", "refactor", "style", "cleanup"}
)

// firstOf returns the first of the wanted words that is among the known ones, as they spell it.
func firstOf(wanted, known []string) string {
	for _, word := range wanted {
		if i := slices.IndexFunc(known, func(k string) bool { return strings.EqualFold(k, word) }); i >= 0 {
			return known[i]
		}
	}
	return ""
}

// style follows the form that most subjects have.
func (h history) style(branch string) Style {
	for _, form := range []*regexp.Regexp{conventional, ticket, tagged, emoji, area, plain} {
		m := h.of(form)
		if 2*len(m) <= len(h) {
			continue
		}
		s, labels := Style{lower: m.lower()}, m.column(1)
		// relabel keeps the punctuation of the latest subject.
		relabel := func(label string) string {
			return strings.Replace(strings.TrimSuffix(m[0][0], m[0][len(m[0])-1]), labels[0], label, 1)
		}
		switch form {
		case conventional:
			scope := ""
			if !slices.Contains(m.column(2), "") {
				scope = cmp.Or(firstOf(scopes, m.column(2)), "lint")
			}
			s.prefix = conventionalPrefix(cmp.Or(firstOf(types, labels), "chore"), scope)
		case ticket:
			if own := ticketInBranch.FindString(branch); own != "" {
				s.prefix = relabel(own)
			}
		case tagged, area:
			s.prefix = relabel(cmp.Or(firstOf(tags, labels), "lint"))
		case emoji: // Gitmoji's sign for lint fixes
			s.prefix = "🚨 "
			if labels[0][0] == ':' {
				s.prefix = ":rotating_light: "
			}
		}
		return s
	}
	return Style{}
}

func conventionalPrefix(kind, scope string) string {
	if scope == "" {
		return kind + ": "
	}
	return kind + "(" + scope + "): "
}
