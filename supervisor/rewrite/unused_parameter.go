package rewrite

import (
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// unusedParameter removes a last parameter that nobody can miss. Any other gets an underscore, where the linter says that
// this marks it as unused.
//
//	xs.map((x, i) => x)  →  xs.map((x) => x)       wrong for app.use((err, req, res, next) => …), whose length is read
//	(req, res) => res.end()  →  (_req, res) => …   wrong if _req is already a name there
func (p *pass) unusedParameter(at site) []edit {
	name := at.node
	holder := name.Binding.Declaration()
	if holder.Is(syntax.Catch) && holder.Name() == name && !p.commented(holder.Start, holder.Body().Start) {
		return []edit{replace(holder.Start, holder.Body().Start, "catch ")}
	}
	fn := holder.Parent
	if !holder.Is(syntax.Param) || fn.Body() == nil || holder.Has(propertyModifiers) {
		return nil
	}
	if edits := p.dropParameter(holder); edits != nil {
		return edits
	}
	advice := at.Message + at.Help
	allowed := strings.Contains(advice, "'_'") || strings.Contains(advice, "/^_") || strings.HasSuffix(at.Rule, "noUnusedFunctionParameters")
	// Without the key, { a: _a } would still read it, which is all that is wrong with it.
	if !allowed || strings.HasPrefix(name.Text, "_") || name.Parent.Parent.Is(syntax.ObjectPattern) || !p.mayRename(name) {
		return nil
	}
	return append(p.renameInDoc(fn, name.Text), insert(name.Start, "_"))
}

// dropParameter removes one of the unused parameters at the end of a function's list.
func (p *pass) dropParameter(param *node) []edit {
	fn, index := param.Parent, indexIn(param)
	params := fn.Params()
	last := params[len(params)-1]
	// A type or a default may be the last use of something else.
	kept := func(each *node) bool {
		return !p.isUnused(each.Name()) || each.Init() != nil || each.Type() != nil && !each.Type().Is(syntax.KeywordType)
	}
	if slices.ContainsFunc(params[index:], kept) || !p.oneLine(fn.Start, last.End) || p.commented(fn.Start, fn.Body().Start) ||
		p.Text[p.skipSpace(last.End)] == ',' || !takesOnly(fn, index) || len(p.renameInDoc(fn, param.Name().Text)) > 0 {
		return nil
	}
	switch {
	case index > 0:
		return []edit{remove(params[index-1].End, param.End)}
	case p.Text[p.skipSpace(last.End)] != ')':
		return []edit{replace(param.Start, param.End, "()")}
	}
	return []edit{remove(param.Start, param.End)}
}

var callbackMethods = strings.Fields("map flatMap filter forEach find findIndex findLast findLastIndex some every reduce reduceRight then catch")

// takesOnly reports whether fn can do with fewer parameters: it is the callback of a standard method, or no call gives it more.
func takesOnly(fn *node, count int) bool {
	if fn.Role == syntax.AsArg {
		return fn.Parent.Args()[0] == fn && slices.Contains(callbackMethods, methodOf(fn.Parent))
	}
	holder := fn
	if fn.Parent.Is(syntax.Declarator) {
		holder = fn.Parent
	}
	if !holder.Is(syntax.FunctionDecl, syntax.Declarator) || !holder.Name().Is(syntax.Identifier) {
		return false
	}
	b := holder.Name().Binding
	return !b.Exported && len(b.Refs) > 0 && !slices.ContainsFunc(b.Refs, func(ref *node) bool {
		return !isCallee(ref) || len(ref.Parent.Args()) > count || slices.ContainsFunc(ref.Parent.Args(), func(arg *node) bool { return arg.Is(syntax.Spread) })
	})
}

// mayRename reports whether a parameter's name with an underscore neither hides another nor is hidden, which no-shadow
// would report. Of nested parameters with one name, the outermost to ask gets it.
func (p *pass) mayRename(name *node) bool {
	wanted, scope := "_"+name.Text, name.Binding.Scope
	if scope.Lookup(wanted, syntax.MeansValue) != nil {
		return false
	}
	for n := range scope.Node.All() {
		if n.Is(syntax.Identifier) && n.Text == wanted {
			return false
		}
	}
	for outer := scope.Parent; outer != nil; outer = outer.Parent {
		if p.renamed[outer.Lookup(name.Text, syntax.MeansValue)] {
			return false
		}
	}
	p.renamed[name.Binding] = true
	return true
}

var paramTag = regexp.MustCompile(`@param\s+(?:\{.*\}\s+)?\[?(?:\.\.\.)?([\w$]+)`)

// renameInDoc gives the underscore to the parameter's tag in the comment above its function.
func (p *pass) renameInDoc(fn *node, name string) (edits []edit) {
	doc, ok := p.commentAbove(p.skipSpace(p.lineStart(fn.Start)))
	if !ok || fn.Role == syntax.AsArg {
		return nil
	}
	for _, match := range paramTag.FindAllStringSubmatchIndex(doc.Text, -1) {
		if doc.Text[match[2]:match[3]] == name {
			edits = append(edits, insert(doc.Start+match[2], "_"))
		}
	}
	return edits
}
