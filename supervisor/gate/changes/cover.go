package changes

import (
	"cmp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// cover says which parts of the old version the findings let go. A nil cover lets nothing go.
type cover struct {
	before, after excerpt
	may           rules.Licence
	reported      map[*syntax.Node]bool
	gone          []syntax.Span // all within these may go
	values        []syntax.Span // within these, what only makes a value may go
	heads         map[head]bool // of the new version
}

func newCover(before, after excerpt, causes []findings.Finding) *cover {
	c := &cover{before: before, after: after, may: licenceOf(causes), reported: map[*syntax.Node]bool{}}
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
	case c == nil || n.Is(syntax.ImportSpecifier):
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
	case n.Is(syntax.JSXExpression): // a variable may be renamed, or give way to its value
		return !c.may.Has(rules.Markup) || c.may.Has(replacing) || c.reported[n]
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
	if c == nil || c.may.Has(rules.Reword) {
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
	return function != nil && !c.heads[head{calleeName(callee), len(function.Params()), function.Has(syntax.Async)}]
}

// head is what a caller knows of a function.
type head struct {
	name    string
	params  int
	isAsync bool
}

func headsOf(file *syntax.File) map[head]bool {
	heads := map[head]bool{}
	for n := range file.Root.All() {
		name, function := cmp.Or(n.Key(), n.Name()), n
		if n.Is(syntax.Declarator) {
			function = n.Init().Unwrap()
		}
		if name != nil && function.IsFunction() {
			heads[head{strings.TrimPrefix(name.Text, "#"), len(function.Params()), function.Has(syntax.Async)}] = true
		}
	}
	return heads
}
