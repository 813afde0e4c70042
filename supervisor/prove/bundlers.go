package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// Bundlers and test runners read some code by its spelling, without running it.

// inlinedSetting reports whether n is one that a bundler replaces with its value.
//
//	const A = process.env.A  →  const { A } = process.env    wrong in a browser, which has no process
func inlinedSetting(n *node) bool {
	env := n.Object().Unwrap()
	return n.Kind == syntax.Member && env.Is(syntax.Member) && env.Key().Text == "env" &&
		(env.Object().Unwrap().Text == "process" || env.Object().Unwrap().Is(syntax.Meta))
}

// namesFile reports whether a call or a new is one whose first argument a tool takes for a file to load.
//
//	import("./a.js")  →  import(NAME)    wrong in a bundle, which then lacks the file
func namesFile(call *node) bool {
	if !call.Is(syntax.Call, syntax.New) || len(call.Args()) == 0 {
		return false
	}
	callee := call.Callee().Unwrap()
	root := rootOf(callee)
	return root.Is(syntax.Meta) || root.Is(syntax.Identifier) && (root.Text == "require" || root.Text == "URL" && len(call.Args()) == 2 ||
		callee.Is(syntax.Member) && callee.Key().Text == "mock")
}

// spelling is what such a tool can see of the first argument. It is one more operand of the call.
func (m *machine) spelling(call *node) []*term {
	if !namesFile(call) {
		return nil
	}
	first := call.Args()[0].Unwrap()
	if isConstant(first) {
		return []*term{m.tuple("written out")}
	}
	return []*term{m.tuple("written as " + first.Kind.String())}
}

// movedAway returns the call around n whose function does not run where it is written, or nil: one that is sent to a
// browser as text, or the factory of a mock, which a test runner lifts above the imports.
func movedAway(n *node) *node {
	return n.Enclosing(func(call *node) bool {
		return call.Kind == syntax.Call && call.Callee().Is(syntax.Member) && !call.Callee().Contains(n.Span) &&
			slices.Contains(movers, call.Callee().Key().Text) && call.Contains(frameOf(n).Span)
	})
}

var movers = strings.Fields("$eval $$eval addInitScript evaluate evaluateAll evaluateHandle executeScript hoisted mock waitForFunction")

// requireInReach gives up on a name that only one version has, if such a function takes it from outside.
//
//	page.evaluate(() => 1)  →  page.evaluate(() => ONE)    wrong, since the browser has no ONE
func (m *machine) requireInReach(v *variable, name *node) {
	if call := movedAway(name); !v.paired() && call != nil && !call.Contains(m.usageOf(v).decl.Span) {
		m.unsupported(name.Text + " may be out of reach where the function around it runs")
	}
}

// isRune reports whether n is one of Svelte's, after which a variable or an argument is not what it seems.
func isRune(n *node) bool {
	return n.Binding == nil && n.Kind == syntax.Identifier && slices.Contains([]string{"$state", "$derived", "$inspect"}, n.Text)
}
