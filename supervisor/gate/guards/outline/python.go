package outline

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

// maxDepth is the deepest block or bracket that is looked into.
const maxDepth = 100

// Python reads a scanned file whose brackets match. `assert x` is a call of assert. An Import's Text is the module after
// `from`, and its Items are the names that it binds.
func Python(f *tokens.File) *syntax.Node {
	root := &syntax.Node{Kind: syntax.Program, Span: syntax.Span{End: len(f.Source)}}
	python{File: f}.statements(root, f.LogicalLines())
	return root
}

type python struct {
	*tokens.File
	depth int
}

func (p python) node(kind syntax.Kind, start, end int) *syntax.Node {
	return &syntax.Node{Kind: kind, Span: syntax.Span{Start: p.Code[start].Offset, End: p.Code[end-1].End()}}
}

// find returns the index of the first of some words outside brackets, or end.
func (p python) find(start, end int, words ...string) int {
	for start < end && !slices.Contains(words, p.Code[start].Text) {
		start = p.Next(start)
	}
	return min(start, end)
}

var compounds = map[string]syntax.Kind{
	"def": syntax.FunctionDecl, "class": syntax.ClassDecl, "if": syntax.If, "elif": syntax.If, "while": syntax.While,
	"for": syntax.For, "with": syntax.With, "try": syntax.Try, "except": syntax.Catch, "else": syntax.Block, "finally": syntax.Block,
}

func (p python) statements(into *syntax.Node, lines []tokens.Line) {
	var decorators []*syntax.Node
	var open *syntax.Node // the statement that an elif, else or except would continue
	for len(lines) > 0 && p.depth < maxDepth {
		line, end := lines[0], 1
		for end < len(lines) && lines[end].Indent > line.Indent {
			end++
		}
		if p.Code[line.Start].Text == "async" && line.Start+1 < line.End {
			line.Start++
		}
		word := p.Code[line.Start].Text
		switch {
		case word == "@":
			decorators = append(decorators, add(p.node(syntax.Decorator, line.Start, line.End), syntax.AsValue, p.expression(line.Start+1, line.End)))
		case compounds[word] == syntax.Invalid && end == 1:
			p.simple(into, line.Start, line.End)
		default:
			n := p.compound(line, lines[1:end], decorators)
			if open != nil && slices.Contains([]string{"elif", "else", "except", "finally"}, word) {
				for above := open; above != into; above = above.Parent {
					above.End = n.End
				}
				add(open, syntax.AsElse, n)
				if word == "elif" {
					open = n
				}
			} else {
				add(into, syntax.AsItem, n)
				open, decorators = n, nil
			}
		}
		lines = lines[end:]
	}
}

func (p python) compound(head tokens.Line, inner []tokens.Line, decorators []*syntax.Node) *syntax.Node {
	colon, end := p.find(head.Start, head.End, ":"), head.End
	if len(inner) > 0 {
		end = inner[len(inner)-1].End
	}
	n := p.node(syntax.Switch, head.Start, end) // for match and case
	if kind := compounds[p.Code[head.Start].Text]; kind != syntax.Invalid {
		n.Kind = kind
	}
	for _, decorator := range decorators {
		add(n, syntax.AsDecorator, decorator)
	}
	if n.Is(syntax.FunctionDecl, syntax.ClassDecl) {
		add(n, syntax.AsName, p.expression(head.Start+1, min(head.Start+2, colon)))
	} else {
		add(n, syntax.AsTest, p.expression(head.Start+1, colon))
	}
	body := n
	if !n.Is(syntax.ClassDecl, syntax.Block) {
		body = p.node(syntax.Block, min(colon, end-1), end)
		add(n, syntax.AsBody, body)
		if n.Kind == syntax.If {
			body.Role = syntax.AsThen
		}
	}
	p.simple(body, colon+1, head.End)
	p.depth++
	p.statements(body, inner)
	return n
}

var simples = map[string]syntax.Kind{
	"return": syntax.Return, "raise": syntax.Throw, "break": syntax.Break, "continue": syntax.Continue,
	"pass": syntax.Empty, "...": syntax.Empty, "global": syntax.Empty, "nonlocal": syntax.Empty,
}

// simple adds the statements of one line.
func (p python) simple(into *syntax.Node, start, limit int) {
	for start < limit && p.Code[start].Text != ";" {
		end := p.find(start, limit, ";")
		n, first := p.node(syntax.ExprStmt, start, end), p.Code[start]
		switch equals := p.find(start, end, "=", "+=", ":"); {
		case simples[first.Text] != syntax.Invalid:
			n.Kind = simples[first.Text]
			add(n, syntax.AsValue, p.expression(start+1, end))
		case first.Kind == tokens.String && end == start+1:
			n.Kind = syntax.Empty
		case first.Text == "import", first.Text == "from":
			p.imports(n, start, end)
		case first.Text == "assert":
			call := add(p.node(syntax.Call, start, end), syntax.AsCallee, p.expression(start, start+1))
			add(n, syntax.AsValue, add(call, syntax.AsArg, p.expression(start+1, p.find(start, end, ","))))
		case equals < end:
			n.Kind = syntax.Assign
			if first.Text == "type" && equals > start+1 {
				start++
			}
			add(add(n, syntax.AsLeft, p.expression(start, equals)), syntax.AsRight, p.expression(equals+1, end))
		default:
			add(n, syntax.AsValue, p.expression(start, end))
		}
		add(into, syntax.AsItem, n)
		start = end + 1
	}
}

func (p python) imports(n *syntax.Node, start, end int) {
	keyword := p.find(start, end, "import")
	n.Kind = syntax.Import
	if keyword > start+1 {
		n.Text = p.Source[p.Code[start+1].Offset:p.Code[keyword-1].End()]
	}
	for i := keyword + 1; i < end; i++ {
		if t := p.Code[i]; t.Kind == tokens.Word && t.Text != "as" && p.At(i+1).Text != "as" && p.At(i-1).Text != "." {
			add(n, syntax.AsItem, p.expression(i, i+1))
		}
	}
}

// operators lists, from the loosest, what an expression is split at.
var operators = []struct {
	kind  syntax.Kind
	text  string
	words []string
}{
	{syntax.Sequence, "", strings.Fields(", : = for")},
	{syntax.Conditional, "", strings.Fields("if else")},
	{syntax.Logical, "||", []string{"or"}},
	{syntax.Logical, "&&", []string{"and"}},
	{syntax.Binary, "", strings.Fields("== != < > <= >= is in")},
}

func (p python) expression(start, end int) *syntax.Node {
	p.depth++
	if start >= end || p.depth > maxDepth {
		return nil
	}
	for _, operator := range operators {
		at := p.find(start, end, operator.words...)
		if at == end {
			continue
		}
		n := add(p.node(operator.kind, start, end), syntax.AsLeft, p.expression(start, at))
		n.Text = operator.text
		if n.Kind == syntax.Binary {
			n.Text = strings.Replace(p.Code[at].Text, "is", "==", 1)
			if p.At(at+1).Text == "not" {
				n.Text, at = "!=", at+1
			}
		}
		for at < end {
			start, at = at+1, p.find(at+1, end, operator.words...)
			add(n, syntax.AsRight, p.expression(start, at))
		}
		return n
	}
	if p.Code[start].Text == "not" {
		n := add(p.node(syntax.Unary, start, end), syntax.AsValue, p.expression(start+1, end))
		n.Text = "!"
		return n
	}
	all := p.node(syntax.Sequence, start, end)
	for start < end {
		var operand *syntax.Node
		operand, start = p.operand(start, end)
		add(all, syntax.AsValue, operand)
	}
	if len(all.Children) == 1 {
		return all.Children[0]
	}
	return all
}

// operand reads a name, a literal or a bracket, with the members, calls and indices that follow it.
func (p python) operand(start, end int) (n *syntax.Node, next int) {
	t, next := p.Code[start], p.Next(start)
	n = p.node(syntax.Number, start, next)
	n.Text = t.Text
	switch {
	case t.Text == "await", t.Kind != tokens.Word && t.Kind != tokens.String && t.Kind != tokens.Number && next == start+1:
		return nil, next
	case t.Kind == tokens.Word:
		n = name(t.Text, n.Span)
	case t.Kind == tokens.String:
		n.Kind, n.Text = syntax.String, strings.Trim(t.Text[max(strings.IndexAny(t.Text[:min(3, len(t.Text))], `"'`), 0):], `"'`)
	case t.Text == "(" && next > start+2:
		n = p.expression(start+1, next-1)
	case next > start+1:
		n = p.items(p.node(syntax.Array, start, next), syntax.AsItem, start)
	}
	for links := 0; next < end && links < maxDepth; links++ {
		switch at := next; {
		case p.Code[at].Text == "." && at+1 < end && p.Code[at+1].Kind == tokens.Word:
			next += 2
			key := p.node(syntax.Word, at+1, next)
			key.Text = p.Code[at+1].Text
			n = add(add(p.node(syntax.Member, start, next), syntax.AsObject, n), syntax.AsKey, key)
		case p.Code[at].Text == "(":
			next = p.Next(at)
			n = p.items(add(p.node(syntax.Call, start, next), syntax.AsCallee, n), syntax.AsArg, at)
		case p.Code[at].Text == "[":
			next = p.Next(at)
			n = p.items(add(p.node(syntax.Index, start, next), syntax.AsObject, n), syntax.AsKey, at)
		default:
			return n, next
		}
	}
	return n, next
}

// items adds what stands between the commas of a bracket.
func (p python) items(n *syntax.Node, role syntax.Role, bracket int) *syntax.Node {
	for start, end := bracket+1, p.Code[bracket].Pair; start < end; {
		comma := p.find(start, end, ",")
		add(n, role, p.expression(start, comma))
		start = comma + 1
	}
	return n
}
