package rewrite

import (
	"strings"

	"lintburn/supervisor/syntax"
)

// spellOutBranch writes an operator that is used as a statement as the statement that it stands for. An expression
// that does nothing is a mistake or a test of types, and is left.
//
//	ok && run()  →  if (ok) { run() }    `a ?? run()` is not `if (!a)`, for 0
//	a ? f() : g()  →  if (a) { f() } else { g() }
//	f(), g()  →  f(); g()
func spellOutBranch(p *pass, at site) []edit {
	statement := at.closest(syntax.ExprStmt)
	if !inList(statement) || p.commented(statement.Start, p.ownEnd(statement)) {
		return nil
	}
	n, indent := statement.Value(), p.indent(statement.Start)
	var text string
	var ok bool
	switch {
	case n.Is(syntax.Sequence):
		text, ok = p.statements(n, indent)
	case n.Is(syntax.Logical, syntax.Conditional):
		text, ok = p.ifStatement(n, indent)
	}
	if !ok {
		return nil
	}
	return []edit{replace(statement.Start, p.ownEnd(statement), text)}
}

// statements returns an expression as statements, and whether each of them does something.
func (p *pass) statements(n *node, indent string) (text string, ok bool) {
	switch {
	case n.Is(syntax.Sequence):
		left, leftOK := p.statements(n.Left(), indent)
		right, rightOK := p.statements(n.Right(), indent)
		return left + "\n" + indent + right, leftOK && rightOK
	case n.Is(syntax.Logical, syntax.Conditional):
		return p.ifStatement(n, indent)
	}
	text = p.copyTo(n.Span, indent)
	switch {
	case strings.HasPrefix(text, "{"), strings.HasPrefix(text, "function"):
		return "", false
	case p.semicolon == "" && strings.ContainsAny(text[:1], "([`"):
		text = ";" + text
	}
	acts := n.Unwrap().Is(syntax.Call, syntax.New, syntax.Assign, syntax.Update, syntax.Await, syntax.Yield) || n.Is(syntax.Unary) && n.Text == "delete"
	return text + p.semicolon, acts
}

func (p *pass) ifStatement(n *node, indent string) (text string, ok bool) {
	braced := func(body *node) (string, bool) {
		inner, ok := p.statements(body, indent+p.step)
		return "{\n" + indent + p.step + inner + "\n" + indent + "}", ok
	}
	if n.Is(syntax.Conditional) {
		then, thenOK := braced(n.Then())
		otherwise, elseOK := braced(n.Else())
		if n.Else().Is(syntax.Conditional) {
			otherwise, elseOK = p.ifStatement(n.Else(), indent)
		}
		return "if (" + p.Source(n.Test()) + ") " + then + " else " + otherwise, thenOK && elseOK
	}
	test := p.Source(n.Left())
	if n.Left().Is(syntax.Assign) {
		test = p.slice(n.Left().Outer) // The parentheses say that it is meant.
	}
	switch {
	case n.Text == "||":
		test = p.negated(n.Left())
	case n.Text == "??" && n.Left().Is(syntax.Identifier):
		test += " === null || " + test + " === undefined"
	case n.Text == "??":
		return "", false
	}
	then, ok := braced(n.Right())
	return "if (" + test + ") " + then, ok
}

// negated returns the opposite of a condition. That of a < b is not a >= b, for NaN.
func (p *pass) negated(n *node) string {
	opposite := map[string]string{"===": "!==", "!==": "===", "==": "!=", "!=": "=="}[n.Text]
	switch {
	case n.Is(syntax.Unary) && n.Text == "!":
		return p.Source(n.Value())
	case n.Is(syntax.Binary) && opposite != "":
		return p.slice(n.Left().Outer) + " " + opposite + " " + p.slice(n.Right().Outer)
	case isOperand(n):
		return "!" + p.slice(n.Outer)
	}
	return "!(" + p.Source(n) + ")"
}
