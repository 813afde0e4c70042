package changes

import (
	"iter"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/rules"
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
	c := newCover(before, after, a.causesOf(group))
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
	switch callee = callee.Unwrap(); {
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
		for _, mark := range e.marks(n, c == nil) {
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

// marks names the small things that a rewrite tends to lose. In the new version they are read generously.
func (e excerpt) marks(n *syntax.Node, isNew bool) (marks []string) {
	flags := ""
	switch {
	case n.Is(syntax.Regex):
		flags = n.Text[strings.LastIndexByte(n.Text, '/'):]
	case n.Is(syntax.Import) && n.Text == "", isNew && n.Is(syntax.Import):
		return []string{"the import of " + quoted(bareModule(n.Source().Text))}
	case n.Is(syntax.ImportSpecifier) && n.Key() != nil && (isNew || n.Key().Text != n.Name().Text):
		return []string{"the import of " + quoted(n.Key().Text)}
	case n.Is(syntax.JSXAttribute):
		return []string{"the attribute " + quoted(n.Key().Text)}
	case isNew && n.Is(syntax.Word, syntax.String):
		return []string{"the attribute " + quoted(n.Text), "the option " + quoted(n.Text), "the result " + quoted(n.Text)}
	case n.Is(syntax.Identifier) && (isNew || n.Binding == nil && n.Has(syntax.Writes)):
		return []string{"the assignment to " + quoted(n.Text)}
	case n.Is(syntax.Member) && (n.Parent.Is(syntax.Return) || n.Role == syntax.AsBody):
		return []string{"the result " + quoted(n.Key().Text)}
	case n.Is(syntax.Property) && n.Parent.Role == syntax.AsArg && n.Key().Is(syntax.Word) && !refute.IsBuiltIn(n.Parent.Parent):
		return []string{"the option " + quoted(n.Key().Text)}
	}
	for _, flag := range "gims" {
		if strings.ContainsRune(flags, flag) {
			marks = append(marks, "the flag "+quoted(string(flag))+" of a pattern")
		}
	}
	return marks
}

func quoted(name string) string { return "`" + name + "`" }

// cover says which parts of the old version the findings let go. A nil cover lets nothing go.
type cover struct {
	before, after excerpt
	may           rules.Licence
	reported      map[*syntax.Node]bool
	gone          []syntax.Span // all within these may go
	values        []syntax.Span // within these, what only makes a value may go
	rewordable    bool
}

func newCover(before, after excerpt, causes []findings.Finding) *cover {
	c := &cover{before: before, after: after, may: licenceOf(causes), reported: map[*syntax.Node]bool{}}
	c.rewordable = c.may.Has(rules.Reword)
	for _, f := range causes {
		n, rule := refute.Reported(before.File, f), rules.Of(f)
		c.reported[n], c.reported[n.Parent] = true, true
		statement := n
		for statement.Parent != nil && !statement.IsStatement() && !statement.Is(syntax.Catch, syntax.Case, syntax.Constructor, syntax.Property, syntax.Method, syntax.Field, syntax.JSXAttribute) {
			statement = statement.Parent
		}
		switch call := n.Enclosing(func(above *syntax.Node) bool { return above.Is(syntax.Call) }); {
		case rule.Licence.Has(rules.DropLogging) && call != nil:
			c.gone, c.values = append(c.gone, call.Callee().Span), append(c.values, call.Span)
			c.reported[call] = true
		case rule.Licence.Has(rules.DropDead):
			c.gone = append(c.gone, dead(statement, rule)...)
		case rule.Licence.Has(rules.DropStatement) && !rule.Licence.Has(rules.Correct) && statement.Parent != nil && statement.Body() == nil && !statement.Is(syntax.If) || statement.Is(syntax.Constructor) && rule.Licence.Has(rules.DropStatement):
			c.gone = append(c.gone, statement.Span)
		case rule.Licence.Has(rules.DropUnused|rules.DropEmpty|rules.DropStatement) && statement.Parent != nil:
			c.values = append(c.values, statement.Span)
		}
	}
	// A function that nothing names any more was never going to run.
	for n := range before.nodes() {
		if name := declaredName(n); name != nil && c.isGone(name) && (c.may.Has(rules.DropUnused|rules.DropDead|rules.DropLogging) || isLeftover(name, before)) {
			if n.IsFunction() || n.Init().IsFunction() || n.Is(syntax.ClassDecl, syntax.Interface, syntax.TypeAlias, syntax.ImportSpecifier) {
				c.gone = append(c.gone, n.Span)
			}
			c.values = append(c.values, n.Span)
		}
	}
	return c
}

func isLeftover(name *syntax.Node, before excerpt) bool {
	return name.Binding != nil && len(name.Binding.Refs) > 0 && !slices.ContainsFunc(name.Binding.Refs, before.holds)
}

// dead returns the code that a rule about dead or repeated code may delete.
func dead(statement *syntax.Node, rule rules.Rule) []syntax.Span {
	switch {
	case rule.Is("no-useless-catch") && statement.Is(syntax.Try):
		return []syntax.Span{statement.Handler().Span}
	case rule.Is("no-unreachable") && statement.Parent != nil:
		return []syntax.Span{{Start: statement.Start, End: statement.Parent.End}}
	case statement.Key() != nil:
		var twins []syntax.Span
		for _, other := range statement.Parent.Children {
			if other.Key() != nil && other.Key().Text == statement.Key().Text {
				twins = append(twins, other.Span)
			}
		}
		return twins
	case statement.Parent == nil:
		return nil
	}
	return []syntax.Span{statement.Span}
}

func declaredName(n *syntax.Node) *syntax.Node {
	switch {
	case n.Is(syntax.Method, syntax.Getter, syntax.Setter, syntax.Field) && n.Key().Is(syntax.Word) && (n.Has(syntax.Private) || n.Key().Text[0] == '#'):
		return n.Key()
	case n.Name().Has(syntax.Declares) && !n.Is(syntax.Function, syntax.Class):
		return n.Name()
	}
	return nil
}

// isGone reports whether the new version declares nothing of that name in the changes.
func (c *cover) isGone(name *syntax.Node) bool {
	for n := range c.after.nodes() {
		if other := declaredName(n); other != nil && other.Text == name.Text {
			return false
		}
	}
	return true
}

func anyContains(spans []syntax.Span, inner syntax.Span) bool {
	return slices.ContainsFunc(spans, func(span syntax.Span) bool { return span.Contains(inner) })
}

func (c *cover) covers(n *syntax.Node) bool {
	switch {
	case c == nil:
		return false
	case anyContains(c.gone, n.Span), n.Callee() != nil && anyContains(c.gone, n.Callee().Span):
		return true
	case !anyContains(c.values, n.Span) || n.Is(syntax.Throw, syntax.Import) || n.Parent.Is(syntax.Await):
		return false
	case n.Callee() == nil:
		return true
	}
	// What is printed is taken for a value unless it is named like an action. An unused result has to be named like a value.
	name := calleeName(n.Callee())
	if c.may.Has(rules.DropLogging) {
		return !refute.IsAction(name)
	}
	return !n.Parent.Is(syntax.ExprStmt) && (n.Is(syntax.New) || name == "require" || refute.IsQuery(name))
}

func (c *cover) coversMark(n *syntax.Node) bool {
	switch {
	case c == nil:
		return false
	case n.Is(syntax.Regex): // a method may take the place of the pattern
		for other := range c.after.nodes() {
			if other.Is(syntax.Regex) {
				return c.may.Has(rules.Correct) || slices.ContainsFunc(slices.Collect(c.after.nodes()), func(n *syntax.Node) bool { return n.Text == "replaceAll" })
			}
		}
		return true
	case n.Is(syntax.JSXAttribute):
		isHandler := strings.HasPrefix(n.Key().Text, "on")
		return c.reported[n] || c.may.Has(rules.Markup|replacing) && !isHandler || c.may.Has(rules.Replace) || n.Key().Text == "key"
	case n.Is(syntax.Import, syntax.ImportSpecifier):
		return c.may.Has(rules.Replace) || n.Is(syntax.ImportSpecifier) && c.isGone(n.Name())
	}
	return c.reported[n] || c.may.Has(replacing|rules.Signature|rules.DropUnused)
}

// coversComment lets a comment go with the code that it stands in, above or beside.
func (c *cover) coversComment(comment syntax.Comment) bool {
	if c == nil || c.rewordable {
		return c != nil
	}
	line, next := c.before.Line(comment.Start), comment.End
	for _, later := range c.before.CommentsIn(syntax.Span{Start: comment.End, End: len(c.before.Text)}) {
		if strings.TrimSpace(c.before.Text[next:later.Start]) != "" {
			break
		}
		next = later.End
	}
	below := c.before.Line(len(c.before.Text) - len(strings.TrimLeft(c.before.Text[next:], " \t\r\n")))
	return slices.ContainsFunc(slices.Concat(c.gone, c.values), func(span syntax.Span) bool {
		first, last := c.before.Line(span.Start), c.before.Line(span.End)
		return first <= line && line <= last || first == below
	})
}

// reshapes reports whether the change takes away, or gives other parameters to, what a callee names.
func (c *cover) reshapes(callee *syntax.Node) bool {
	if c == nil {
		return false
	}
	if b := callee.Binding; b != nil && b.Keyword == "param" {
		return c.before.holds(b.Decl()) && c.isGone(b.Decl())
	}
	function := refute.LocalFunction(callee)
	if function == nil {
		return false
	}
	for n := range c.after.Root.All() {
		if name := n.Name(); n.IsFunction() && n.Key() != nil || n.Is(syntax.FunctionDecl) || n.Is(syntax.Declarator) && n.Init().IsFunction() {
			if name == nil {
				name = n.Key()
			}
			if n.Is(syntax.Declarator) {
				n = n.Init()
			}
			if name != nil && strings.TrimPrefix(name.Text, "#") == calleeName(callee) && len(n.Params()) == len(function.Params()) && n.Has(syntax.Async) == function.Has(syntax.Async) {
				return false
			}
		}
	}
	return true
}
