package rewrite

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// addOne writes an increment as an assignment. Where its value is used, the assignment becomes a statement of its own.
//
//	i++  →  i += 1                         wrong for "1", which gives "11"
//	a[i++] = x  →  a[i] = x; i += 1        wrong if something reads i in between
func addOne(p *pass, at site) []edit {
	update := at.closest(syntax.Update)
	if update == nil {
		return nil
	}
	target := update.Value()
	operator := " " + update.Text[:1] + "= " + one(target)
	if p.commented(update.Start, target.Outer.Start) || p.commented(target.Outer.End, update.End) {
		return nil
	}
	if discarded(update) {
		return []edit{remove(update.Start, target.Outer.Start), replace(target.Outer.End, update.End, operator)}
	}
	statement := update.Enclosing((*node).IsStatement)
	if !inList(statement) || !p.startsLine(statement.Start) || !standsApart(update, statement) {
		return nil
	}
	read, assignment := replace(update.Start, update.End, target.Text), p.indent(statement.Start)+target.Text+operator
	if update.Has(syntax.Prefix) {
		start := p.commentsStart(statement)
		return []edit{insert(p.lineStart(start), assignment+p.terminator(p.backSpace(start))+"\n"), read}
	}
	if end := p.ownEnd(statement); statement.Is(syntax.ExprStmt, syntax.VarDecl) && p.endsLine(end) {
		return []edit{read, insert(end, "\n"+assignment+p.terminator(end))}
	}
	return nil
}

// one is 1n for a variable that is declared as a bigint.
func one(target *node) string {
	if target.Binding != nil {
		if holder := target.Binding.Declaration(); holder.Init().Is(syntax.BigInt) || holder.Type().Is(syntax.KeywordType) && holder.Type().Text == "bigint" {
			return "1n"
		}
	}
	return "1"
}

// discarded reports whether nothing takes the value of an expression.
func discarded(n *node) bool {
	if n.Parent.Is(syntax.Sequence) {
		return n.Role == syntax.AsLeft || discarded(n.Parent)
	}
	return n.Parent.Is(syntax.ExprStmt) || n.Parent.Is(syntax.For) && n.Role != syntax.AsTest
}

// standsApart reports whether an update of a variable runs just once in its statement, and nothing else there can see it.
func standsApart(update, statement *node) bool {
	b := update.Value().Binding
	if b == nil || !statement.Is(syntax.ExprStmt, syntax.VarDecl, syntax.Return, syntax.If) {
		return false
	}
	for n := update; n != statement; n = n.Parent {
		if n.IsFunction() || n.Is(syntax.Class, syntax.PatternElement) || n.Has(syntax.Chained) ||
			n.Parent.Is(syntax.Logical) && n.Role == syntax.AsRight || n.Role == syntax.AsThen || n.Role == syntax.AsElse {
			return false
		}
	}
	first, _ := slices.BinarySearchFunc(b.Refs, statement.Start, func(ref *node, start int) int { return ref.Start - start })
	last := statement.End
	if statement.Is(syntax.If) {
		last = statement.Test().End
	}
	if first+1 < len(b.Refs) && b.Refs[first+1].Start < last {
		return false
	}
	// A function that shares the variable could be run by a call or a getter in the statement.
	if frameOf(update) == frameOf(b.Decl()) && !b.Exported {
		return true
	}
	before := func(n *node) bool { return n.Start < update.Start || !update.Has(syntax.Prefix) }
	for n := range statement.All() {
		if n.Is(syntax.Member, syntax.Index, syntax.Call, syntax.New, syntax.Await, syntax.Yield, syntax.Spread) && before(n) && !n.Has(syntax.Writes) {
			return false
		}
	}
	return true
}
