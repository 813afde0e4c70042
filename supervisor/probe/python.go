package probe

import (
	_ "embed"
	"slices"
	"strings"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/prove/python"
	"lintburn/supervisor/syntax"
)

//go:embed lintburn_lines.py
var pythonTracer []byte

// pythonStatements has a statement for each logical line that the interpreter reports.
func pythonStatements(text []byte) []statement {
	lines, err := python.Lines(text)
	if err != nil {
		return nil
	}
	physical, starts := diff.Lines(text), []int{0}
	for i, line := range physical {
		starts = append(starts, starts[i]+len(line))
	}
	all := []statement{}
	for i, line := range lines[:len(lines)-1] {
		last := len(physical)
		if next := lines[i+1]; next.Tokens != nil {
			last = next.Number - 1
		}
		if last > len(physical) || line.Number > last { // its lines end in a bare CR
			return nil
		}
		for last > line.Number && isBlankOrComment(physical[last-1]) {
			last--
		}
		if len(line.Tokens) == 1 && python.IsString(line.Tokens[0]) { // a docstring
			continue
		}
		tokens := withoutAnnotations(line.Tokens)
		indent := len(physical[line.Number-1]) - len(strings.TrimLeft(physical[line.Number-1], " \t"))
		all = append(all, statement{Span: syntax.Span{Start: starts[line.Number-1] + indent, End: starts[last]},
			code: code{line.Depth, strings.Join(tokens, " ")}, site: site{from: line.Number, to: last}, kind: pythonKind(line), opaque: hasLazyPart(tokens)})
	}
	return all
}

func isBlankOrComment(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

func pythonKind(line python.Line) statementKind {
	tokens := line.Tokens
	switch opens := tokens[len(tokens)-1] == ":"; {
	case line.Imports() != nil:
		return importing
	case slices.Contains([]string{"return", "raise", "break", "continue"}, tokens[0]):
		return jump
	case isDef(tokens):
		return defining
	case opens && slices.Contains([]string{"elif", "else", "except", "finally", "case"}, tokens[0]):
		return continuing
	case opens:
		return branching
	}
	return simple
}

func isDef(tokens []string) bool { return slices.Contains(tokens[:min(2, len(tokens))], "def") }

// hasLazyPart reports whether a line can be reached while a part of it does not run.
func hasLazyPart(tokens []string) bool {
	nesting := 0
	for i, token := range tokens {
		nesting += python.Nesting(token)
		isHead := i == 0 || i == 1 && tokens[0] == "async"
		if !isHead && slices.Contains([]string{"if", "for", "and", "or", "lambda", ";"}, token) || token == ":" && nesting == 0 && i < len(tokens)-1 {
			return true
		}
	}
	return tokens[0] == "assert" && slices.Contains(tokens, ",")
}

// withoutAnnotations leaves the types out of `def f(a: int = 1) -> int:` and of `a: int = 1`.
func withoutAnnotations(tokens []string) (kept []string) {
	level := 1 // of brackets, at which a colon starts a type
	if !isDef(tokens) {
		colon := slices.Index(tokens, ":")
		if colon < 1 || colon == len(tokens)-1 || !isDottedName(tokens[:colon]) {
			return tokens
		}
		level = 0
	}
	nesting, typeAt := 0, -1
	for _, token := range tokens {
		if typeAt == nesting && slices.Contains([]string{",", "=", ")", ":"}, token) {
			typeAt = -1
		} else if typeAt < 0 && (token == ":" && nesting == level || token == "->") {
			typeAt = nesting
		}
		nesting += python.Nesting(token)
		if typeAt < 0 {
			kept = append(kept, token)
		}
	}
	return kept
}

func isDottedName(tokens []string) bool {
	for i, token := range tokens {
		if i%2 == 0 && !python.IsName(token) || i%2 == 1 && token != "." {
			return false
		}
	}
	return !slices.Contains([]string{"else", "try", "except", "finally", "lambda"}, tokens[0])
}
