package changes

import (
	"iter"
	"slices"
	"strings"

	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/syntax"
)

// parts returns the parts of some changes, and of those that they need.
func (a *agentEdit) parts(group []int) (own, needed []syntax.Part) {
	for i, isNeeded := range a.edit.With(group...) {
		if slices.Contains(group, i) {
			own = append(own, a.edit.Changes[i].Parts...)
		} else if isNeeded {
			needed = append(needed, a.edit.Changes[i].Parts...)
		}
	}
	return own, needed
}

// excerpt is some stretches of one version of a script.
type excerpt struct {
	*syntax.File
	spans []syntax.Span
}

// excerpts returns the two versions of a group. The new one takes in the helpers that it needs.
func (a *agentEdit) excerpts(group []int) (old, now excerpt) {
	old, now = excerpt{File: a.edit.Old}, excerpt{File: a.edit.New}
	own, needed := a.parts(group)
	for _, p := range own {
		old.spans, now.spans = append(old.spans, p.Old), append(now.spans, p.New)
	}
	for _, p := range needed {
		if p.Old.Start == p.Old.End {
			now.spans = append(now.spans, p.New)
		}
	}
	return old, now
}

func (e excerpt) nodes() iter.Seq[*syntax.Node] {
	return func(yield func(*syntax.Node) bool) {
		more := true
		for _, span := range e.spans {
			e.NodeAt(span).Walk(func(n *syntax.Node) bool {
				more = more && (!span.Contains(n.Span) || yield(n))
				return more && n.Overlaps(span)
			})
		}
	}
}

func (e excerpt) holds(n *syntax.Node) bool {
	return slices.ContainsFunc(e.spans, func(span syntax.Span) bool { return span.Contains(n.Span) })
}

func (a *agentEdit) inventories(group []int) (old, now inventory, ok bool) {
	if a.edit.Old == nil {
		return a.tokenInventories(group)
	}
	before, after := a.excerpts(group)
	c := newCover(before, after, a.licensing(group))
	c.heads = a.newHeads()
	// Code may have gone to a function that was there all along.
	called := map[string]bool{}
	for n := range before.nodes() {
		called[calleeName(n.Callee())] = true
	}
	for _, n := range slices.Collect(after.nodes()) {
		if f := refute.LocalFunction(n.Callee()); f != nil && !called[calleeName(n.Callee())] && !after.holds(f) {
			after.spans = append(after.spans, f.Span)
		}
	}
	return before.inventory(c), after.inventory(nil), true
}

// calleeName is the last name of a callee. For an import it is the name that the module exports.
func calleeName(callee *syntax.Node) string {
	callee = callee.Unwrap()
	switch {
	case callee.Is(syntax.Member) && (callee.Key().Text == "call" || callee.Key().Text == "apply") && calleeName(callee.Object()) != "":
		return calleeName(callee.Object())
	case callee.Is(syntax.Member), callee.Is(syntax.Index) && callee.Key().Is(syntax.String):
		return strings.TrimPrefix(callee.Key().Text, "#")
	case !callee.Is(syntax.Identifier):
		return ""
	case callee.Binding != nil && callee.Binding.Keyword == "import" && callee.Binding.Declaration().Key() != nil:
		return callee.Binding.Declaration().Key().Text
	}
	return callee.Text
}

func compact(code string) string { return strings.Join(strings.Fields(code), " ") }

// inventory lists what the excerpt holds. c is nil for the new version.
func (e excerpt) inventory(c *cover) inventory {
	v := inventory{words: map[string]int{}, nearby: map[string]bool{}}
	marks := marksOf
	if c == nil {
		marks = marksKeptBy
	}
	itemOf := func(n *syntax.Node, text string) item { return item{text, e.Line(n.Start), c.covers(n)} }
	for n := range e.nodes() {
		switch {
		case n.Is(syntax.Identifier, syntax.Word) && !n.Has(syntax.Declares):
			v.words[n.Text]++
		case n.Is(syntax.Throw), n.Is(syntax.Call) && calleeName(n.Callee()) == "reject":
			v.throws = append(v.throws, itemOf(n, compact(e.Source(n))))
		case n.Is(syntax.Call, syntax.New, syntax.TaggedTemplate) && calleeName(n.Callee()) != "":
			v.calls = append(v.calls, e.callSite(n, c))
		}
		for _, mark := range marks(n) {
			v.marks = append(v.marks, item{mark, e.Line(n.Start), c.covers(n) || c.coversMark(n)})
		}
	}
	for _, span := range e.spans {
		for _, comment := range e.CommentsIn(span) {
			v.comments = append(v.comments, item{comment.Text, e.Line(comment.Start), c.coversComment(comment)})
		}
		for n := range functionAt(e.NodeAt(span)).All() {
			v.nearby[calleeName(n.Callee())] = true
		}
	}
	return v
}

func (e excerpt) callSite(n *syntax.Node, c *cover) callSite {
	callee := n.Callee().Unwrap()
	site := callSite{name: calleeName(callee), arguments: len(n.Args()), isBuiltIn: refute.IsBuiltIn(n)}
	site.item = item{compact(e.Source(n)), e.Line(n.Start), c.covers(n)}
	site.callee = site.name
	if n.Is(syntax.New) {
		site.callee = "new" + site.name
	}
	if callee.Is(syntax.Identifier) && callee.Text != site.name {
		site.text += " of " + site.name
	}
	for site.arguments > 0 && n.Args()[site.arguments-1].IsGlobal("undefined") {
		site.arguments--
	}
	if slices.ContainsFunc(n.Args(), func(arg *syntax.Node) bool { return arg.Is(syntax.Spread) }) || callee.Is(syntax.Member) && callee.Key().Text != site.name {
		site.arguments = -1
	}
	user := n.Parent
	if user.Is(syntax.Await) {
		site.waits, user = "await", user.Parent
	}
	site.isStatement = user.Is(syntax.ExprStmt) || user.Is(syntax.Unary) && user.Text == "void"
	site.isLocal = callee.Binding != nil && callee.Binding.Keyword != "import" || callee.Object().Is(syntax.This)
	site.isReshaped = c.reshapes(callee)
	return site
}

// marksOf names the small things at a node that a rewrite tends to lose.
func marksOf(n *syntax.Node) (marks []string) {
	switch {
	case n.Is(syntax.Regex):
		for _, flag := range "gims" {
			if strings.ContainsRune(n.Text[strings.LastIndexByte(n.Text, '/'):], flag) {
				marks = append(marks, "the flag "+quoted(string(flag))+" of a pattern")
			}
		}
	case n.Is(syntax.Import) && n.Text == "":
		return []string{"the import of " + quoted(bareModule(n.Source().Text))}
	case n.Is(syntax.ImportSpecifier) && n.Key() != nil && n.Key().Text != n.Name().Text:
		return []string{"the import of " + quoted(n.Key().Text)}
	case n.Is(syntax.JSXAttribute):
		return []string{"the attribute " + quoted(n.Key().Text)}
	case n.Is(syntax.JSXExpression) && n.Role == syntax.AsItem && n.Value().Is(syntax.Identifier):
		return []string{"the child " + quoted(n.Value().Text)}
	case n.Is(syntax.Identifier) && n.Binding == nil && n.Has(syntax.Writes):
		return []string{"the assignment to " + quoted(n.Text)}
	case isReturnedProperty(n):
		return []string{"the result " + quoted(n.Key().Text)}
	case n.Is(syntax.Property) && n.Parent.Role == syntax.AsArg && n.Key().Is(syntax.Word) && !refute.IsBuiltIn(n.Parent.Parent):
		return []string{"the option " + quoted(n.Key().Text)}
	}
	return marks
}

// isReturnedProperty leaves out the properties that rules ask to spell another way, as size or Infinity.
func isReturnedProperty(n *syntax.Node) bool {
	return n.Is(syntax.Member) && (n.Parent.Is(syntax.Return) || n.Role == syntax.AsBody) && n.Key().Text != "length" && !n.Object().IsGlobal("Number")
}

// marksKeptBy reads a node of the new version generously: a word keeps any mark that it could stand for.
func marksKeptBy(n *syntax.Node) []string {
	name := quoted(n.Text)
	switch {
	case n.Is(syntax.Import):
		return []string{"the import of " + quoted(bareModule(n.Source().Text))}
	case n.Is(syntax.Word, syntax.String):
		return []string{"the attribute " + name, "the option " + name, "the result " + name, "the import of " + name}
	case n.Is(syntax.Identifier) && (!n.Has(syntax.Declares) || !n.Parent.Is(syntax.PatternElement, syntax.Param)):
		return []string{"the assignment to " + name, "the child " + name}
	}
	return marksOf(n)
}

func quoted(name string) string { return "`" + name + "`" }
