package rewrite

import (
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

// functionStyle writes a function in the form that the message asks for.
func functionStyle(p *pass, at site) []edit {
	if strings.Contains(at.Message, "declaration") {
		return p.declareFunction(at.closest(syntax.VarDecl))
	}
	if fn := at.closest(syntax.FunctionDecl); mayBeConstant(fn) && !p.staysHoisted[fn] {
		return p.functionAsConstant(fn)
	}
	return nil
}

// mayBeConstant reports whether a function declaration compiles as a constant. Overloads and a namespace of the same name
// need a declaration, and so does a call that narrows a type by `asserts` or by never returning.
func mayBeConstant(fn *node) bool {
	if fn.Name() == nil || fn.Body() == nil || fn.Has(syntax.Default) || !inList(fn) || fn.Parent.Is(syntax.Case) {
		return false
	}
	b, result := fn.Name().Binding, fn.Type()
	merges := func(name *node) bool { return name != fn.Name() && !name.Parent.Is(syntax.Interface, syntax.TypeAlias) }
	narrows := result.Is(syntax.PredicateType) && result.Text == "asserts" || result.Is(syntax.KeywordType) && result.Text == "never"
	return !narrows && !slices.ContainsFunc(b.Decls, merges) && !b.Reassigned()
}

// functionAsConstant is sound once order.go has put the function before all that may call it.
//
//	function f(a) { return a }  →  const f = (a) => a    wrong for `new f()`, and if f uses this or arguments
func (p *pass) functionAsConstant(fn *node) []edit {
	start, name := fn.Start, fn.Name()
	if fn.Has(syntax.Exported) {
		start = p.skipSpace(start + len("export"))
	}
	if p.commented(fn.Start, name.Start) {
		return nil
	}
	head, end := "const "+name.Text+" = ", p.terminator(fn.End)
	switch {
	case mayBeArrow(fn, name.Binding):
		return p.asArrow(fn, start, head, end)
	case len(name.Binding.Decls) > 1: // The function's own name would hide a type, for no-shadow.
		return nil
	}
	return []edit{insert(start, head), insert(fn.End, end)}
}

// mayBeArrow reports whether a function that is held by a name can do without its own this and its prototype. A name
// with a capital is taken for a class, unless it is a component.
func mayBeArrow(fn *node, holder *syntax.Binding) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(holder.Name, "_$"))
	plain := fn.Has(syntax.Async) || unicode.IsLower(first) || contains(fn, syntax.JSXElement)
	return plain && !fn.Has(syntax.Generator) && !usesReceiver(fn) && !slices.ContainsFunc(holder.Refs, prove.UsedAsClass)
}

// asArrow rewrites a function, whose keywords begin at start, as an arrow between head and end.
func (p *pass) asArrow(fn *node, start int, head, end string) []edit {
	keyword := start + strings.Index(p.Text[start:], "function") + len("function")
	if fn.Name() != nil {
		keyword = fn.Name().End
	}
	if fn.Has(syntax.Async) {
		head += "async "
	}
	signature, body := span{Start: p.skipSpace(keyword), End: p.backSpace(fn.Body().Start)}, fn.Body()
	if c, ok := p.commentBefore(body.Start); ok && c.End >= signature.End {
		return nil
	}
	edits := []edit{replace(start, signature.Start, head)}
	// In these files <T> would open a tag.
	if types := fn.TypeParams(); len(types) == 1 && slices.Contains([]string{".tsx", ".mts", ".cts"}, path.Ext(p.Path)) &&
		types[0].Extends() == nil && p.Text[p.skipSpace(types[0].End)] != ',' {
		edits = append(edits, insert(types[0].End, ","))
	}
	only := soleReturn(body)
	if only == nil || p.bracedArrows || p.commented(only.Start, only.Value().Outer.Start) || p.commented(only.Value().Outer.End, body.End) {
		return append(edits, replace(signature.End, body.Start, " => "), insert(body.End, end))
	}
	column := signature.End - p.lineStart(signature.End)
	if p.oneLine(start, signature.End) {
		column += len(head) - (signature.Start - start)
	}
	return append(edits, p.conciseBody(body, signature.End, column, end)...)
}

// conciseBody replaces a block that only returns by its value, as arrow-body-style asks. The signature ends at an offset,
// and will do so in a column.
func (p *pass) conciseBody(body *node, offset, column int, end string) []edit {
	value := soleReturn(body).Value()
	text, open := value.Outer, ""
	if p.Text[text.Start] == '{' || !value.Parenthesized() && value.Is(syntax.Sequence, syntax.Assign) {
		open, end = "(", ")"+end
	}
	fits := p.oneLine(text.Start, text.End) && column+len(" => "+open+end)+text.End-text.Start <= width
	hugs := value.Parenthesized() || value.Is(syntax.Object, syntax.Array, syntax.Template)
	tail := replace(text.End, body.End, end)
	if only := value.Parent; p.commented(body.Start, only.Start) {
		return []edit{replace(offset, body.Start+len("{"), " =>"), replace(only.Start, text.Start, open), tail}
	}
	if !fits && !hugs && !p.oneLine(body.Start, text.Start) {
		return []edit{replace(offset, text.Start, " =>\n"+p.indent(text.Start)+open), tail}
	}
	return append(p.reindent(text, p.indent(text.Start), p.indent(body.End-1)), replace(offset, text.Start, " => "+open), tail)
}

// declareFunction leaves a constant that has a type, which a declaration has no place for.
//
//	const f = (a) => a  →  function f(a) { return a }    wrong if the arrow uses the this around it
func (p *pass) declareFunction(statement *node) []edit {
	if !inList(statement) || len(statement.Items()) != 1 || !mayBeDeclared(statement.Items()[0]) {
		return nil
	}
	name, fn := statement.Items()[0].Name(), statement.Items()[0].Init()
	start, body := statement.Start, fn.Body()
	if statement.Has(syntax.Exported) {
		start = p.skipSpace(start + len("export"))
	}
	keywords, signature := "function ", fn.Start
	if fn.Has(syntax.Generator) {
		keywords = "function* "
	}
	if fn.Has(syntax.Async) {
		keywords, signature = "async "+keywords, p.skipSpace(signature+len("async"))
	}
	if fn.Is(syntax.Function) {
		signature += strings.IndexAny(p.Text[signature:], "(<")
	}
	arrow := p.backSpace(body.Outer.Start) - len("=>")
	if p.commented(start, signature) || p.commented(fn.End, statement.End) || fn.Is(syntax.Arrow) && !strings.HasPrefix(p.Text[arrow:], "=>") {
		return nil
	}
	edits, last := []edit{replace(start, signature, keywords+name.Text)}, p.ownEnd(statement)
	if params := fn.Params(); len(params) == 1 && params[0].Start == signature {
		edits = append(edits, insert(signature, "("), insert(params[0].End, ")"))
	}
	switch {
	case fn.Is(syntax.Function):
		return append(edits, remove(fn.End, last))
	case body.Is(syntax.Block):
		return append(edits, replace(p.backSpace(arrow), body.Start, " "), remove(fn.End, last))
	}
	text, outer := body.Outer, p.indent(statement.Start)
	if p.Text[body.Start] == '{' && !p.commented(text.Start, body.Start) && !p.commented(body.End, text.End) {
		text = body.Span
	}
	edits = append(edits, p.reindent(text, p.indent(text.Start), outer+p.step)...)
	return append(edits, replace(p.backSpace(arrow), text.Start, " {\n"+outer+p.step+"return "), replace(text.End, last, p.semicolon+"\n"+outer+"}"))
}

func mayBeDeclared(holder *node) bool {
	name, fn := holder.Name(), holder.Init()
	if !name.Is(syntax.Identifier) || holder.Type() != nil || name.Binding.Reassigned() || !fn.IsFunction() || fn.Parenthesized() {
		return false
	}
	if fn.Is(syntax.Arrow) {
		return !usesReceiver(fn)
	}
	return fn.Name() == nil || fn.Name().Text == name.Text
}
