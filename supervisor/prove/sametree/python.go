package sametree

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/prove/python"
)

var (
	pythonDirective = regexp.MustCompile(`#\s*(?:noqa|nosec|\w+:\s*\w)`)
	encoding        = regexp.MustCompile(`^(?:[ \t\f]*(?:#.*)?\r?\n)??[ \t\f]*#.*?coding[:=][ \t]*([-\w.]+)`)
)

func readPython(text []byte) (tree, error) {
	lines, err := python.Lines(text)
	var t tree
	if declared := encoding.FindSubmatch(text); declared != nil {
		t.directives = append(t.directives, string(declared[1]))
	}
	for i, line := range lines {
		t.code = append(t.code, fmt.Sprint("\n", line.Depth))
		tokens := withoutTrailingCommas(withoutOuterParentheses(line.Tokens))
		for _, token := range tokens {
			t.code = append(t.code, respelled(token))
		}
		for _, comment := range line.Comments {
			t.words = append(t.words, Words(comment)...)
			if pythonDirective.MatchString(comment) {
				t.directives = append(t.directives, fmt.Sprint(i, Words(comment)))
			}
		}
	}
	return t, err
}

// respelled gives a literal one spelling for all that mean the same: 'a' and "a", 0XFF and 0xff.
func respelled(token string) string {
	if !python.IsString(token) {
		if python.IsName(token) {
			return token
		}
		return strings.ToLower(token)
	}
	start := strings.IndexAny(token, `"'`)
	width := 1
	if strings.HasPrefix(token[start:], `"""`) || strings.HasPrefix(token[start:], `'''`) {
		width = 3
	}
	prefix, body := strings.TrimPrefix(strings.ToLower(token[:start]), "u"), token[start+width:len(token)-width]
	switch {
	case !strings.ContainsAny(prefix, "rft"):
		body = requoted.Replace(body)
	case prefix != "r" && strings.ContainsAny(body, "\"'\n"): // Before Python 3.12 a field may not hold the string's own quote.
		return token
	}
	return prefix + `"` + body
}

// withoutOuterParentheses drops those that a formatter puts around a whole value or condition, to wrap it.
func withoutOuterParentheses(tokens []string) []string {
	end := len(tokens) - 1
	if end > 0 && tokens[end] == ":" && slices.Contains([]string{"if", "elif", "while"}, tokens[0]) {
		end--
	}
	if end < 2 || tokens[end] != ")" {
		return tokens
	}
	start, plain := end, true
	for depth := -1; depth < 0 && start > 1; {
		start--
		depth += python.Nesting(tokens[start])
		plain = plain && (depth != -1 || !slices.Contains([]string{",", "for", "yield", ":=", "=", "*"}, tokens[start]) ||
			tokens[start] == "*" && tokens[start-1] != "(")
		if depth == 0 && start < end-1 {
			lead := tokens[start-1]
			if lead == "import" {
				return slices.Concat(tokens[:start], trimComma(tokens[start+1:end]))
			}
			if plain && (lead == "=" && !slices.Contains(tokens[:start], "lambda") || start == 1 && slices.Contains([]string{"return", "if", "elif", "while"}, lead)) {
				return slices.Concat(tokens[:start], tokens[start+1:end], tokens[end+1:])
			}
		}
	}
	return tokens
}

func trimComma(tokens []string) []string {
	if tokens[len(tokens)-1] == "," {
		return tokens[:len(tokens)-1]
	}
	return tokens
}

// withoutTrailingCommas keeps the comma that makes a tuple: (a,) and b[a,].
func withoutTrailingCommas(tokens []string) []string {
	var kept []string
	type bracket struct {
		optional bool // a last comma would change nothing
		fixed    bool // it holds a lambda or a comprehension, whose commas are their own
	}
	var open []bracket
	for i, token := range tokens {
		top := len(open) - 1
		switch {
		case python.Nesting(token) > 0:
			follows := i > 0 && (python.Nesting(tokens[i-1]) < 0 || python.IsString(tokens[i-1]) ||
				python.IsName(tokens[i-1]) && !python.IsKeyword(tokens[i-1]))
			soft := i > 0 && (tokens[i-1] == "match" || tokens[i-1] == "case") // These may be names too.
			open = append(open, bracket{optional: token == "{" || !soft && follows == (token == "(")})
		case python.Nesting(token) < 0:
			open = open[:top]
		case top < 0 || open[top].fixed:
		case token == "lambda" || token == "for":
			open[top].fixed = true
		case token == "," && python.Nesting(tokens[i+1]) >= 0:
			open[top].optional = true
		case token == "," && open[top].optional && tokens[i-1] != "," && python.Nesting(tokens[i-1]) <= 0:
			continue
		}
		kept = append(kept, token)
	}
	return kept
}
