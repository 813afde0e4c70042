package refute

import (
	"regexp"
	regexpsyntax "regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"lintburn/supervisor/syntax"
)

// literals are the numbers and strings that the changed code suggests as inputs.
type literals struct {
	Numbers []float64 `json:"numbers"`
	Strings []string  `json:"strings"`
	Keys    []string  `json:"keys"`    // of its object literals
	Matches []string  `json:"matches"` // of its regular expressions
}

const (
	maxLiterals    = 24
	maxLiteralSize = 24 // bytes
)

func (l *literals) gather(code *syntax.Node, followConstants bool) {
	for n := range code.All() {
		switch {
		case n.Is(syntax.Number):
			// Past 2^31 the bitwise operators wrap, which no caller means.
			if value, err := strconv.ParseFloat(n.Text, 64); err == nil && value < 1<<30 {
				l.Numbers = appendNew(l.Numbers, value)
			}
		case n.Is(syntax.String) && len(n.Text) <= maxLiteralSize && n.Role != syntax.AsSource && isOrdinaryText(n.Text):
			l.Strings = appendNew(l.Strings, n.Text)
		case n.Is(syntax.Property) && n.Key().Is(syntax.Word) && isOrdinaryText(n.Key().Text):
			l.Keys = appendNew(l.Keys, n.Key().Text)
		case n.Is(syntax.Regex):
			for _, match := range examplesOf(n.Text) {
				l.Matches = appendNew(l.Matches, match)
			}
		case n.Is(syntax.Identifier) && n.Binding != nil && followConstants && n.Has(syntax.Reads):
			if init := n.Binding.Declaration().Init(); init.Is(syntax.Number, syntax.String, syntax.Regex, syntax.Array) {
				l.gather(init, false)
			}
		}
	}
}

// isOrdinaryText leaves out the names that every object has, and the text on which flags such as u decide.
func isOrdinaryText(text string) bool {
	return !slices.Contains([]string{"constructor", "__proto__", "toString", "valueOf"}, text) &&
		!strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}

func appendNew[T comparable](list []T, value T) []T {
	if len(list) == maxLiterals || slices.Contains(list, value) {
		return list
	}
	return append(list, value)
}

// examplesOf returns a few texts that a regular expression matches, more or less.
func examplesOf(source string) (examples []string) {
	pattern := source[1:strings.LastIndexByte(source, '/')]
	pattern = regexp.MustCompile(`\(\?<?[=!][^()]*\)`).ReplaceAllString(pattern, "")
	parsed, err := regexpsyntax.Parse(pattern, regexpsyntax.Perl)
	if err != nil {
		return nil
	}
	for variant := range 3 {
		if text := example(parsed, variant); len(text) <= maxLiteralSize && isOrdinaryText(text) {
			examples = append(examples, text)
		}
	}
	return examples
}

func example(re *regexpsyntax.Regexp, variant int) string {
	switch re.Op {
	case regexpsyntax.OpLiteral:
		return string(re.Rune)
	case regexpsyntax.OpAnyChar, regexpsyntax.OpAnyCharNotNL:
		return "x"
	case regexpsyntax.OpCharClass:
		var members []rune
		for _, r := range "a1Z _-./" + string(re.Rune[:min(1, len(re.Rune))]) {
			for i := 0; i < len(re.Rune); i += 2 {
				if re.Rune[i] <= r && r <= re.Rune[i+1] && r != 0 {
					members = append(members, r)
				}
			}
		}
		if len(members) > 0 {
			return string(members[variant%len(members)])
		}
	case regexpsyntax.OpAlternate:
		return example(re.Sub[variant%len(re.Sub)], variant)
	case regexpsyntax.OpStar, regexpsyntax.OpQuest:
		return when(variant > 0, example(re.Sub[0], variant))
	case regexpsyntax.OpPlus:
		return strings.Repeat(example(re.Sub[0], variant), 1+variant%2)
	case regexpsyntax.OpRepeat:
		return strings.Repeat(example(re.Sub[0], variant), min(max(re.Min, 1), maxLiteralSize))
	case regexpsyntax.OpConcat, regexpsyntax.OpCapture:
		var text strings.Builder
		for _, sub := range re.Sub {
			text.WriteString(example(sub, variant))
		}
		return text.String()
	default: // an anchor
	}
	return ""
}
