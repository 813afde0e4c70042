package rewrite

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

const (
	parameterProperties = "parameter-properties"
	propertyModifiers   = syntax.Public | syntax.Protected | syntax.Private | syntax.Readonly | syntax.Override
)

// declareFields writes out all the reported parameter properties of a constructor. The fields come first in the class,
// as they do in what the compiler emits.
//
//	constructor(readonly a: T) {}  →  readonly a: T; constructor(a: T) { this.a = a }    wrong beside `b = this.a`
func declareFields(p *pass, at site) []edit {
	constructor := at.closest(syntax.Constructor)
	if constructor.Body() == nil || !p.firstVisit(constructor) {
		return nil
	}
	class := constructor.Parent
	readsThis := func(member *node) bool {
		value := member.Init()
		return member.Is(syntax.Field) && !member.Has(syntax.Static) && value != nil && !value.IsFunction() && contains(value, syntax.This)
	}
	top := p.topOfClass(class)
	if top < 0 || slices.ContainsFunc(class.Items(), readsThis) {
		return nil
	}
	var edits []edit
	var fields string
	var assignments []string
	indent := p.indent(constructor.Start)
	for _, param := range constructor.Params() {
		name := param.Name()
		if !param.Has(propertyModifiers) || !p.isReportedIn(parameterProperties, span{Start: param.Start, End: name.End}) {
			continue
		}
		modifiers := span{Start: param.Start, End: name.Start}
		if decorators := param.Decorators(); len(decorators) > 0 {
			modifiers.Start = p.skipSpace(decorators[len(decorators)-1].End)
		}
		annotation := p.fieldType(param, indent)
		if annotation == "" || p.commented(modifiers.Start, param.End) {
			return nil
		}
		// A doc comment is about the property.
		if doc, ok := p.commentAbove(param.Start); ok && strings.HasPrefix(doc.Text, "/**") {
			fields, edits = fields+"\n"+indent+p.copyTo(doc.Span, indent), append(edits, remove(doc.Start, param.Start))
		}
		fields += "\n" + indent + strings.Join(strings.Fields(p.slice(modifiers)), " ") + " " + name.Text + annotation + p.semicolon
		edits, assignments = append(edits, remove(modifiers.Start, modifiers.End)), append(assignments, "this."+name.Text+" = "+name.Text)
	}
	opening, ok := p.assignFirst(constructor, assignments)
	if !ok {
		return nil
	}
	if !class.Items()[0].Is(syntax.Field) && p.Line(p.skipSpace(top)) == p.Line(top)+1 {
		fields += "\n"
	}
	return append(edits, insert(top, fields), opening)
}

// topOfClass returns the end of the line that opens a class's body, or -1 if a member shares that line.
func (p *pass) topOfClass(class *node) int {
	start := class.Items()[0].Start
	for c, ok := p.commentBefore(start); ok && c.End >= p.backSpace(start); c, ok = p.commentBefore(start) {
		start = c.Start
	}
	brace := p.backSpace(start)
	if p.Text[brace-1] != '{' || p.oneLine(brace, class.Items()[0].Start) {
		return -1
	}
	return p.lineEnd(brace)
}

// fieldType returns the annotation of a parameter's field, or "" if only the compiler knows it or it should not be repeated.
func (p *pass) fieldType(param *node, indent string) string {
	switch {
	case param.Type() != nil && repeatsDebt(param.Type()):
	case param.Type() != nil:
		return p.copyTo(span{Start: param.Name().End, End: param.Type().Outer.End}, indent)
	case param.Init().Is(syntax.String, syntax.Number, syntax.Boolean):
		return ": " + strings.ToLower(param.Init().Kind.String())
	}
	return ""
}

// repeatsDebt reports whether a copy of a type would be one more any.
func repeatsDebt(annotation *node) bool {
	for n := range annotation.All() {
		if n.Is(syntax.KeywordType) && n.Text == "any" || n.IsGlobal("Function") {
			return true
		}
	}
	return false
}

// assignFirst puts statements at the start of a constructor, or after its call of super.
func (p *pass) assignFirst(constructor *node, statements []string) (e edit, ok bool) {
	body, outer := constructor.Body(), p.indent(constructor.Start)
	line := "\n" + outer + p.step
	text := line + strings.Join(statements, p.semicolon+line)
	after := body.Start + len("{")
	if constructor.Parent.Extends() != nil {
		i := slices.IndexFunc(body.Items(), func(each *node) bool { return each.Value().Callee().Is(syntax.Super) })
		if i < 0 {
			return edit{}, false
		}
		after = p.ownEnd(body.Items()[i])
	}
	if p.skipSpace(body.Start+1) == body.End-1 {
		return replace(after, body.End-1, text+p.semicolon+"\n"+outer), len(statements) > 0
	}
	return insert(p.lineEnd(after), text+p.terminator(p.lineEnd(after))), len(statements) > 0 && !p.oneLine(after, body.End-1) &&
		(p.endsLine(after) || strings.HasPrefix(p.Text[p.skipSpace(after):], "//"))
}
