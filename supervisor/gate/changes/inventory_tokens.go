package changes

import (
	"go/scanner"
	"go/token"
	"path"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/prove/python"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// A statement is a logical line of Python, or the tokens of Go up to a semicolon or the brace of a block.
type statement struct {
	tokens      []string
	comments    []string
	first, last int // lines
}

func statementsOf(file, text string) []statement {
	var list []statement
	if path.Ext(file) == ".go" {
		list = goStatements(text)
	} else {
		lines, _ := python.Lines([]byte(text))
		for _, line := range lines {
			list = append(list, statement{tokens: withInterpolations(line.Tokens), comments: line.Comments, first: line.Number})
		}
	}
	for i := range list {
		list[i].last = list[i].first
		if i+1 < len(list) {
			list[i].last = max(list[i].first, list[i+1].first-1)
		}
	}
	return list
}

var (
	formatString  = regexp.MustCompile(`^(?i:r?f|fr)["']`)
	interpolation = regexp.MustCompile(`\{[^{}]*\}`)
	codeToken     = regexp.MustCompile(`\w+|[^\w\s]`)
)

// withInterpolations adds the tokens of the code in f-strings.
func withInterpolations(tokens []string) (all []string) {
	for _, t := range tokens {
		all = append(all, t)
		if formatString.MatchString(t) {
			all = append(all, codeToken.FindAllString(strings.Join(interpolation.FindAllString(t, -1), ""), -1)...)
		}
	}
	return all
}

func goStatements(text string) []statement {
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	list := []statement{{}}
	var open []token.Token
	for {
		at, kind, spelling := s.Scan()
		current := &list[len(list)-1]
		switch kind {
		case token.EOF:
			return list
		case token.COMMENT:
			current.comments = append(current.comments, spelling)
			continue
		case token.LPAREN, token.LBRACE, token.LBRACK:
			open = append(open, kind)
		case token.RPAREN, token.RBRACE, token.RBRACK:
			open = open[:max(len(open)-1, 0)]
		default:
		}
		if len(current.tokens) == 0 {
			current.first = file.PositionFor(at, false).Line
		}
		if spelling == "" {
			spelling = kind.String()
		}
		if kind != token.SEMICOLON {
			current.tokens = append(current.tokens, spelling)
		}
		endsLine := strings.HasPrefix(strings.TrimLeft(text[min(file.Offset(at)+1, len(text)):], " \t\r"), "\n")
		if kind == token.SEMICOLON || kind == token.LBRACE && endsLine && !slices.Contains(open, token.LPAREN) {
			list = append(list, statement{})
		}
	}
}

func (a *agentEdit) isGoOrPython() bool { return a.isPython() || path.Ext(a.Path) == ".go" }

// tokenExcerpts returns the statements of a group in each version.
func (a *agentEdit) tokenExcerpts(group []int) (old, now []statement) {
	if a.statements[0] == nil {
		a.statements = [2][]statement{statementsOf(a.Path, a.edit.Before), statementsOf(a.Path, a.edit.After)}
	}
	within := func(list []statement, lines syntax.Lines) []statement {
		return slices.DeleteFunc(slices.Clone(list), func(s statement) bool { return s.first < lines.First || s.first > lines.Last })
	}
	own, needed := a.parts(group)
	for i, p := range slices.Concat(own, needed) {
		if i < len(own) {
			old = append(old, within(a.statements[0], p.OldLines)...)
		}
		if i < len(own) || p.Old.Start == p.Old.End {
			now = append(now, within(a.statements[1], p.NewLines)...)
		}
	}
	return old, now
}

func (a *agentEdit) tokenInventories(group []int) (old, now inventory, ok bool) {
	if !a.isGoOrPython() {
		return old, now, false
	}
	before, after := a.tokenExcerpts(group)
	causes := a.causesOf(group)
	declared := map[string]bool{}
	for _, head := range definition.FindAllStringSubmatch(a.edit.Before, -1) {
		declared[head[1]] = !strings.Contains(a.edit.After, strings.TrimSpace(head[0]))
	}
	// A function that goes as a whole, because it is unused or repeated, takes along all that is in it.
	wholly := len(after) == 0 && rules.LicenceOf(causes).Has(rules.DropUnused|rules.DropDead)
	inGone := false
	for _, s := range before {
		if head := definition.FindStringSubmatch(strings.Join(s.tokens, " ")); head != nil || len(s.tokens) > 0 && s.tokens[0] == "func" {
			inGone = wholly && slices.ContainsFunc(causes, func(f findings.Finding) bool { return s.first <= f.Line && f.Line <= s.last }) ||
				a.edit.Changes[group[0]].Purpose == syntax.Leftover
		}
		may := rules.LicenceOf(lists.Filter(causes, func(f findings.Finding) bool { return s.first <= f.Line && f.Line <= s.last }))
		if inGone {
			may |= rules.DropDead
		}
		old.add(s, may|rules.LicenceOf(causes)&rules.Reword, declared)
	}
	for _, s := range after {
		now.add(s, 0, declared)
	}
	return old, now, true
}

// pure lists what Python and Go have built in that a rewrite may replace by syntax, or by another of them.
var pure = strings.Fields(`abs all any append bool byte cap copy dict enumerate extend filter float format fromkeys get getattr hasattr index insert int int64 isinstance
	items iter keys len list lower make map max min new next open range repr reversed round set setattr sorted startswith endswith str string strip
	sum super tuple type values zip`)

var keywords = strings.Fields("and assert await case del elif except for func if import in is lambda not or raise return switch var while with yield")

// add lists a statement, of which may says what can go.
func (v *inventory) add(s statement, may rules.Licence, reshaped map[string]bool) {
	if v.words == nil {
		v.words = map[string]int{}
	}
	gone := may.Has(rules.DropDead) || may.Has(rules.DropStatement) && !may.Has(rules.DropLogging)
	for _, comment := range s.comments {
		v.comments = append(v.comments, item{comment, s.first, may.Has(rules.Reword | rules.DropDead | rules.DropStatement | rules.DropUnused)})
	}
	for i, t := range s.tokens {
		v.words[t]++
		isCalled := i+1 < len(s.tokens) && s.tokens[i+1] == "(" && python.IsName(t) && !slices.Contains(keywords, t)
		switch {
		case t == "raise" || t == "panic":
			v.throws = append(v.throws, item{strings.Join(s.tokens[i:], " "), s.first, gone})
		case isCalled && !slices.Contains([]string{"def", "class", "func", "async"}, s.tokens[0]):
			site := tokenCall(s, i)
			isValue := may.Has(rules.DropLogging) && !refute.IsAction(t) || may.Has(rules.DropUnused) && site.waits == "" && (refute.IsQuery(t) || t != strings.ToLower(t) && !strings.Contains(site.callee, "."))
			site.covered = gone || isValue || may.Has(rules.DropLogging) && site.isStatement
			site.isReshaped, site.isLocal = reshaped[t]
			v.calls = append(v.calls, site)
		}
	}
}

func tokenCall(s statement, at int) callSite {
	start, end := at, at+1
	for start >= 2 && s.tokens[start-1] == "." && python.IsName(s.tokens[start-2]) {
		start -= 2
	}
	site := callSite{name: s.tokens[at], callee: strings.Join(s.tokens[start:at+1], ""), isBuiltIn: slices.Contains(pure, s.tokens[at])}
	isSpread := false
	for depth := 0; end < len(s.tokens); end++ {
		t := s.tokens[end]
		if startsArgument := depth == 1 && (end == at+2 || s.tokens[end-1] == ",") && t != ")"; startsArgument {
			site.arguments++
			isSpread = isSpread || t == "*" || t == "**"
		}
		depth += python.Nesting(t)
		if depth == 0 {
			break
		}
	}
	if isSpread {
		site.arguments = -1
	}
	lead := strings.Join(s.tokens[:start], " ")
	if start > 0 && (s.tokens[start-1] == "await" || s.tokens[start-1] == "defer") {
		site.waits = s.tokens[start-1]
	}
	site.isStatement = (lead == "" || lead == site.waits) && end >= len(s.tokens)-1
	site.item = item{text: strings.ReplaceAll(strings.Join(s.tokens[start:min(end+1, len(s.tokens))], ""), ",", ", "), line: s.first}
	return site
}
