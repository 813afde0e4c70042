package outline

import (
	"slices"
	"strings"

	"lintburn/supervisor/tokens"
)

type script struct{ *tokens.File }

func among(words string) func(tokens.Token) bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return func(t tokens.Token) bool { return set[t.Text] && t.Kind != tokens.Text }
}

var (
	isPrefix = among(`return typeof instanceof in of new delete throw case yield await default export import const let var
		extends implements as satisfies keyof is type from async function class declare abstract readonly`)
	isInfix    = among(`as satisfies in of instanceof extends implements from`)
	isModifier = among(`export default declare abstract async public private protected static readonly override accessor get set *`)
	isBraced   = among(`function class interface enum namespace module global`)
	isVariable = among(`const let var using type`)
	isHeaded   = among(`if for while with switch catch`)
	isBare     = among(`else try finally do`)
)

// endsValue reports whether an expression or a type can end with a token.
func (p script) endsValue(i int) bool {
	switch t := p.At(i); t.Kind {
	case tokens.Word:
		return !isPrefix(t) || p.Is(i-1, ".") || p.Is(i-1, "as", "const")
	case tokens.Punct:
		return t.Pair < i || t.Text == ">" || t.Text == "++" || t.Text == "--" || t.Text == "!" && !StartsLine(p.File, i)
	case tokens.Tag:
		return t.Text == ">"
	default:
		return t.Kind != tokens.None
	}
}

// breaksBefore reports whether the line end before a token stands for a semicolon.
func (p script) breaksBefore(i int, members bool) bool {
	if !StartsLine(p.File, i) || !p.endsValue(i-1) && (!p.Is(i-1, "return") || members) {
		return false
	}
	t := p.At(i)
	if t.Kind == tokens.Punct {
		return slices.Contains([]string{"@", "++", "--", "!"}, t.Text) || members && (t.Text == "[" || t.Text == "(" || t.Text == "<")
	}
	return !isInfix(t) || members && (p.Is(i+1, "(") || p.Is(i+1, ":") || p.Is(i+1, "<"))
}

func (p script) fill(b *Block) {
	if b.depth > maxDepth {
		return
	}
	for i := b.Start; i < b.End; {
		if p.Is(i, ";") || p.Is(i, ",") {
			i++
		} else {
			i = p.statement(b, i)
		}
	}
}

// statement adds the statement that starts at i, and returns its end.
func (p script) statement(b *Block, i int) int {
	t := p.At(i)
	switch {
	case b.Kind == Members:
		return p.simple(b, i)
	case t.Kind == tokens.Text || t.Kind == tokens.Tag && p.Language == tokens.Page:
		end := Next(p.File, i)
		for end < b.End && !StartsLine(p.File, end) && !strings.HasPrefix(p.At(end-1).Text, "<s") {
			end = Next(p.File, end)
		}
		return b.add(Inert, i, min(end, b.End)).End
	case p.Is(i, "case") || t.Kind == tokens.Word && p.Is(i+1, ":"):
		end := i
		for end < b.End-1 && !p.Is(end, ":") {
			end = Next(p.File, end)
		}
		return b.add(Label, i, min(end+1, b.End)).End
	case p.Is(i, "{") || isHeaded(t) || isBare(t):
		return p.control(b, i)
	}
	return p.simple(b, i)
}

// control adds a statement with all its clauses: an "else if" chain is one statement.
func (p script) control(b *Block, start int) int {
	s := b.add(Control, start, b.End)
	i := start
	for {
		if isBare(p.At(i)) {
			i++
		}
		if isHeaded(p.At(i)) && (i == start || p.Is(i-1, "else", "if") || p.Is(i, "catch")) {
			if i++; p.Is(i, "await") {
				i++
			}
			if p.Is(i, "(") {
				p.inner(s, i, min(Next(p.File, i), b.End))
				i = Next(p.File, i)
			}
		}
		i = p.clause(s, min(i, b.End))
		if p.Is(start, "do") && p.Is(i, "while") {
			i = Next(p.File, i+1)
		}
		continues := p.Is(start, "if") && p.Is(i, "else") || p.Is(start, "try") && (p.Is(i, "catch") || p.Is(i, "finally"))
		if i >= b.End || !continues {
			s.End = max(min(i, b.End), start+1)
			return s.End
		}
	}
}

func (p script) clause(s *Statement, i int) int {
	limit := s.Parent.End
	if end := p.At(i).Pair; p.Is(i, "{") && i < end && end < limit {
		p.fill(s.open(Steps, i+1, end))
		return end + 1
	}
	if i >= limit || s.Parent.depth > maxDepth || p.Is(i, "{") || p.Is(i, ";") {
		return i + 1
	}
	b := s.open(Steps, i, limit)
	b.End = p.statement(b, i)
	return b.End
}

// head returns the index of a statement's first token after its decorators and modifiers.
func (p script) head(i, limit int) int {
	for i < limit-1 {
		switch next := p.At(i + 1); {
		case p.Is(i, "@"):
			for i += 2; p.Is(i, "."); {
				i += 2
			}
			if p.Is(i, "(") {
				i = Next(p.File, i)
			}
		case isModifier(p.At(i)) && (next.Kind != tokens.Punct || next.Text == "*" || next.Text == "[" || next.Text == "@"),
			p.Is(i, "const", "enum"):
			i++
		default:
			return i
		}
	}
	return min(i, limit-1)
}

func (p script) simple(b *Block, start int) int {
	head := p.head(start, b.End)
	s := b.add(Action, start, b.End)
	keyword, name := p.At(head), p.At(head+1)
	if p.Is(head, "function", "*") {
		name = p.At(head + 2)
	}
	braced := false
	switch {
	case b.Kind == Members:
		s.Role = Member
		if keyword.Kind != tokens.Punct {
			s.Name = strings.Trim(keyword.Text, `"'`)
		}
	case isBraced(keyword) && (name.Kind != tokens.Punct || name.Text == "{" || keyword.Text == "function"),
		isVariable(keyword) && (name.Kind == tokens.Word || name.Text == "{" || name.Text == "["):
		s.Role, braced = Declaration, isBraced(keyword)
		if name.Kind != tokens.Punct && !isInfix(name) {
			s.Name = name.Text
		}
	case p.Is(head, "import") && !p.Is(head+1, "(") && !p.Is(head+1, ".") && name.Kind != tokens.String,
		p.Is(start, "export") && (name.Text == "{" || p.Is(start+1, "{") || p.Is(start+1, "*")) && !p.Is(start+1, "default") && !p.Is(start+1, "="),
		keyword.Kind == tokens.String && strings.Contains(keyword.Text, "use strict"):
		s.Role = Inert
	}
	s.End = p.end(head, b, braced)
	if s.Role != Inert {
		p.inner(s, start, s.End)
	}
	return s.End
}

// end finds the end of a statement that is not a control statement.
func (p script) end(head int, b *Block, braced bool) int {
	members := b.Kind == Members
	var angles, elements int
	for i := head; i < b.End; i = Next(p.File, i) {
		t := p.Code[i]
		if i > head && elements == 0 && (t.Kind == tokens.Text || angles == 0 && p.breaksBefore(i, members)) {
			return i
		}
		switch {
		case t.Kind == tokens.Tag && t.Text == "<":
			elements++
		case t.Kind == tokens.Tag && strings.HasSuffix(t.Text, "/"):
			elements--
		case t.Kind != tokens.Punct:
		case t.Text == ";", t.Text == "," && members && angles == 0,
			t.Text == "{" && braced && angles == 0 && p.opensBody(i):
			return min(Next(p.File, i), b.End)
		case t.Text == "<" && (p.At(i-1).End() == t.Offset || !p.endsValue(i-1)) && p.closesAngle(i):
			angles++
		case t.Text == ">" && angles > 0:
			angles--
		}
	}
	return b.End
}

// closesAngle tells type arguments from a comparison written without spaces.
func (p script) closesAngle(i int) bool {
	const farthest = 100 // tokens and brackets
	for range farthest {
		switch i = Next(p.File, i); {
		case p.Is(i, ">"):
			return true
		case p.Is(i, ";") || p.Is(i, "&&") || p.Is(i, "||") || p.Is(i, "const") || p.At(i).Pair < i:
			return false
		}
	}
	return false
}

// opensBody tells the brace of a function or a class from that of an object or a type.
func (p script) opensBody(i int) bool {
	return p.endsValue(i-1) && p.At(i-1).Kind != tokens.Tag || p.Is(i-1, "=>") || p.Is(i-1, "class")
}

// inner finds the blocks within a statement's tokens.
func (p script) inner(s *Statement, start, end int) {
	const mostCurried = 8
	var arrows []int // the ends of the expression bodies that are open
	kind := Body
	for i := start; i < end; i++ {
		switch t := p.Code[i]; {
		case t.Kind == tokens.Word && isBraced(t) && !p.Is(i-1, ".") && (p.At(i+1).Kind != tokens.Punct || p.Is(i+1, "{")):
			kind = map[string]Kind{"function": Body, "class": Members, "interface": Members, "enum": Members}[t.Text]
		case p.Is(i, "=>") && !p.Is(i+1, "{"):
			arrows = slices.DeleteFunc(arrows, func(end int) bool { return end <= i })
			if len(arrows) < mostCurried {
				last := i + 1
				for last < end && !p.Is(last, ",") && !p.Is(last, ";") && p.Code[last].Pair >= last {
					last = Next(p.File, last)
				}
				arrows = append(arrows, s.open(Expression, i+1, min(last, end)).End)
			}
		case p.Is(i, "{") && i < t.Pair && t.Pair < end:
			if p.opensBody(i) {
				p.fill(s.open(kind, i+1, t.Pair))
				kind = Body
			} else {
				p.fill(s.open(Members, i+1, t.Pair))
			}
			i = t.Pair
		}
	}
}
