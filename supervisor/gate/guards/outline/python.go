package outline

import "lintburn/supervisor/tokens"

type python struct{ *tokens.File }

var (
	isCompound = among(`if for while try with def class elif else except finally`)
	isFollowOn = among(`elif else except finally`)
)

// lineEnd returns the end of the logical line that starts at i, or of its part up to a semicolon.
func (p python) lineEnd(i, limit int) int {
	for i = Next(p.File, i); i < limit && !p.Is(i-1, ";") && (!StartsLine(p.File, i) || p.Is(i-1, `\`)); {
		i = Next(p.File, i)
	}
	return min(i, limit)
}

func (p python) indent(i int) int {
	_, column := p.Position(p.Code[i].Offset)
	return column
}

func (p python) fill(b *Block) {
	if b.depth > maxDepth {
		return
	}
	for i := b.Start; i < b.End; {
		i = p.statement(b, i)
	}
}

func (p python) statement(b *Block, start int) int {
	head := start
	for p.Is(head, "@") && p.lineEnd(head, b.End) < b.End {
		head = p.lineEnd(head, b.End)
	}
	end := p.lineEnd(head, b.End)
	keyword := head
	if p.Is(head, "async") {
		keyword++
	}
	if !isCompound(p.At(keyword)) && (!p.Is(end-1, ":") || !p.Is(head, "match") && !p.Is(head, "case")) {
		return p.simple(b, start, end)
	}

	s, kind := b.add(Control, start, end), Steps
	if p.Is(keyword, "def") || p.Is(keyword, "class") {
		s.Role, s.Name, kind = Declaration, p.At(keyword+1).Text, Body
		if p.Is(keyword, "class") {
			kind = Members
		}
		if b.Kind == Members {
			s.Role = Member
		}
	}
	for {
		colon := head
		for colon < end-1 && !p.Is(colon, ":") {
			colon = Next(p.File, colon)
		}
		for end < b.End && (!StartsLine(p.File, end) || p.indent(end) > p.indent(head)) {
			end = p.lineEnd(end, b.End)
		}
		p.fill(s.open(kind, min(colon+1, end), end))
		if s.End = end; end == b.End || !isFollowOn(p.At(end)) {
			return end
		}
		head, end = end, p.lineEnd(end, b.End)
	}
}

func (p python) simple(b *Block, start, end int) int {
	s := b.add(Action, start, end)
	switch t := p.At(start); {
	case p.Is(start, "import"), p.Is(start, "from"), p.Is(start, "global"), p.Is(start, "nonlocal"),
		t.Kind == tokens.String && end == start+1:
		s.Role = Inert
	case t.Kind == tokens.Word && (p.Is(start+1, "=") || p.Is(start+1, ":")):
		s.Name = t.Text
		if b.Kind == Members {
			s.Role = Member
		}
	case p.Is(start, "type") && p.At(start+1).Kind == tokens.Word:
		s.Role, s.Name = Declaration, p.At(start+1).Text
	}
	return end
}
