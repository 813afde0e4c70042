package rewrite

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// splitAssignment gives each target of a chain a statement. The value is written again if it is a literal or a name, and is
// otherwise taken from a variable of the chain.
//
//	a = o.b = 0  →  o.b = 0; a = 0
//	const a = (o.b = [])  →  const a = []; o.b = a    `o.b = []; const a = o.b` would run a getter
func splitAssignment(p *pass, at site) []edit {
	statement := at.closest(syntax.ExprStmt, syntax.VarDecl)
	if !inList(statement) || !p.startsLine(statement.Start) || p.commented(statement.Start, p.ownEnd(statement)) {
		return nil
	}
	var heads, names []string // what stands before each =, and the variable that it sets, if any
	value := statement.Value()
	if items := statement.Items(); len(items) == 1 && items[0].Name().Is(syntax.Identifier) && items[0].Init() != nil {
		value = items[0].Init()
		heads, names = []string{strings.TrimRight(p.Text[statement.Start:value.Outer.Start], "="+spaces)}, []string{items[0].Name().Text}
	}
	for ; value.Is(syntax.Assign) && value.Text == "="; value = value.Right() {
		name := ""
		if target := value.Left(); target.Is(syntax.Identifier) {
			name = target.Text
		} else if !target.Is(syntax.Member, syntax.Index) {
			return nil
		}
		heads, names = append(heads, p.slice(value.Left().Outer)), append(names, name)
	}
	if len(heads) < 2 {
		return nil
	}
	text, holder := p.slice(value.Outer), -1
	if !value.Is(syntax.Identifier, syntax.This, syntax.Null, syntax.Boolean, syntax.Number, syntax.String) {
		for i, name := range names {
			if name != "" && (holder < 0 || statement.Is(syntax.ExprStmt)) {
				holder = i
			}
		}
		if holder < 0 {
			return nil
		}
	}
	var lines []string
	if holder >= 0 {
		lines, text = []string{heads[holder] + " = " + text}, names[holder]
	}
	for i, head := range slices.Backward(heads) {
		if i != holder {
			lines = append(lines, head+" = "+text)
		}
	}
	return []edit{replace(statement.Start, p.ownEnd(statement), strings.Join(lines, p.semicolon+"\n"+p.indent(statement.Start))+p.semicolon)}
}
