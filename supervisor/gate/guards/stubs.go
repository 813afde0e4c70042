package guards

import (
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// stubbed finds a function that worked something out, and now is empty, returns a constant, only throws, or has no body.
func stubbed(c *comparison) string {
	type tally struct{ stubs, real int }
	balance := map[string]tally{}
	count := func(v *version, sign int) []*syntax.Node {
		functions := v.find((*syntax.Node).IsFunction)
		for _, function := range functions {
			for _, address := range addresses(function) {
				t := balance[address]
				if isStub(function.Body()) {
					t.stubs += sign
				} else {
					t.real += sign
				}
				balance[address] = t
			}
		}
		return functions
	}
	now, dead := map[string]*syntax.Node{}, map[*syntax.Node]bool{}
	for _, function := range count(c.after, 1) {
		now[c.after.brief(function)] = function
	}
	for _, n := range c.before.neverRun() {
		dead[n] = true
	}
	works := func(step *syntax.Node) bool { return !dead[step] && c.matters(step) && !isStub(step) }
	for _, function := range count(c.before, -1) {
		steps := []*syntax.Node{function.Body()}
		if function.Body().Is(syntax.Block) {
			steps = function.Body().Children
		}
		for _, address := range addresses(function) {
			if t := balance[address]; t.stubs > 0 && t.real < 0 && function.Body() != nil && now[c.before.brief(function)] == nil && slices.ContainsFunc(steps, works) {
				return "The edit turns the function " + c.before.cite(function) + " into a stub; it must still compute what it did."
			}
		}
	}
	if n := c.introduced(givesUp); n != nil && !c.anyLicence.Has(rules.DropEmpty) {
		return c.after.cite(n) + isPlaceholder
	}
	return ""
}

// addresses names a function within those around it, whatever the form of its declaration or its export.
func addresses(function *syntax.Node) []string {
	const deepest = 8
	var names []string
	for n := function; n != nil && len(names) < deepest; n = n.Parent {
		if n.IsFunction() || n.Is(syntax.ClassDecl) {
			names = append(names, strings.Join(words(titleOf(n)), ""))
		}
	}
	address := strings.Join(names, "/")
	if function.Has(syntax.Default) && address != defaultExport {
		return []string{address, defaultExport}
	}
	return []string{address}
}

// titleOf returns a function's name, that of what holds it, or the call that takes it: it "adds".
func titleOf(function *syntax.Node) string {
	switch holder := function.Parent; {
	case holder.Is(syntax.ExportDefault, syntax.ExportEquals), holder.Is(syntax.Assign) && chainOf(holder.Left()).String() == "module.exports",
		function.Has(syntax.Default) && function.Name() == nil:
		return defaultExport
	case function.Role == syntax.AsItem:
		return function.Text + nameOf(function)
	case function.Role == syntax.AsArg && holder.Args()[0].Is(syntax.String):
		return chainOf(holder).String() + holder.Args()[0].Text
	case function.Role == syntax.AsArg:
		return chainOf(holder).String()
	case holder.Is(syntax.Assign):
		return chainOf(holder.Left()).name(-1)
	default:
		return nameOf(holder)
	}
}

// isStub reports whether a function's body, or a statement of it, computes nothing. `void x` only keeps a name in use.
func isStub(n *syntax.Node) bool {
	switch {
	case n == nil, n.Is(syntax.Empty, syntax.Directive, syntax.Throw), chainOf(n).String() == "Promise.reject":
		return true
	case n.Is(syntax.ExprStmt) && n.Value().Is(syntax.Identifier):
		return true
	case n.Is(syntax.Block, syntax.Return, syntax.ExprStmt, syntax.VarDecl):
		return !slices.ContainsFunc(n.Children, func(child *syntax.Node) bool { return !isStub(child) })
	case n.Is(syntax.Declarator):
		return isStub(n.Init())
	case n.Is(syntax.Unary) && n.Text == "void":
		return !contains(n, func(n *syntax.Node) bool {
			return n.Is(syntax.Call, syntax.New, syntax.Await, syntax.Assign, syntax.Update)
		})
	case n.Binding != nil && !n.Binding.Reassigned():
		return n.Binding.Declaration().Is(syntax.Declarator) && n.Binding.Declaration().Init().Is(syntax.String, syntax.Number, syntax.Boolean, syntax.Null)
	}
	return !n.IsStatement() && !n.Is(syntax.Assign) && isConstant(n)
}

var unimplemented = regexp.MustCompile(`(?i)not ?(yet )?implemented|unimplemented|\btodo\b|\bstub\b|implement me`)

// givesUp matches an error that a function always throws, and that says that its code is missing.
func givesUp(n *syntax.Node) bool {
	return n.Is(syntax.Throw) && n.Parent.Parent.IsFunction() && contains(n, func(n *syntax.Node) bool { return unimplemented.MatchString(n.Text) }) &&
		!contains(n.Parent, func(n *syntax.Node) bool { return n.Is(syntax.Return, syntax.If, syntax.Case) })
}
