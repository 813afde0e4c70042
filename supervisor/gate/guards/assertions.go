package guards

import (
	"cmp"
	"regexp"
	"slices"
	"sort"
	"strings"

	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

// strength is how much an assertion says.
type strength uint8

const (
	vacuous  strength = iota // it cannot fail
	presence                 // only that a value is there
	exact
)

type assertion struct {
	*syntax.Node
	subject  *syntax.Node // nil if it has no argument
	strength strength
}

var (
	asserter = regexp.MustCompile(`^(expect|assert)([A-Z_]\w*)?$|^(should|strictEqual|deepStrictEqual)$`)
	// The methods of tap, AVA, node:test and Go's testing.T that can fail a test.
	checkers = setOf(`ok notOk equal equals notEqual strictEqual notStrictEqual deepEqual deepStrictEqual notDeepEqual same notSame strictSame
		is not true false truthy falsy throws throwsAsync notThrows doesNotThrow rejects resolves match like regex error ifError fail snapshot type has
		Error Errorf Fatal Fatalf Fail FailNow`)
	// Libraries that assert through members of one name, and the members that do.
	assertingMembers = map[string]set{"pytest": setOf(`raises warns fail`), "t": checkers, "tb": checkers}
	matchersOfExpect = setOf(`any anything objectContaining arrayContaining stringContaining stringMatching closeTo extend`)
	presenceChecks   = setOf(`toBeDefined toBeTruthy ok exist exists truthy isDefined isOk isNotNull assertIsNotNone NotNil assert`)
	absenceChecks    = setOf(`toBeNull toBeUndefined null undefined`)
)

func (v *version) assertions() (list []assertion) {
	for n := range v.root.All() {
		ch := chainAt(n)
		asserts := slices.ContainsFunc(ch.names, asserter.MatchString) && !matchersOfExpect[ch.name(-1)] ||
			assertingMembers[ch.name(0)][ch.name(1)] || ch.name(0) == "require" && v.Language == tokens.Go
		if !asserts || !ch.called && !slices.Contains(ch.names[1:], "should") {
			continue
		}
		if v.Language == tokens.Go && len(ch.args) > 0 && ch.args[0].IsGlobal("t") {
			ch.args = ch.args[1:]
		}
		a := assertion{Node: n, strength: v.strength(ch)}
		if len(ch.args) > 0 {
			a.subject = ch.args[0]
		}
		list = append(list, a)
	}
	return list
}

func (v *version) strength(ch chain) strength {
	first, last := ch.name(0), ch.name(-1)
	switch {
	// These fail by being reached, count other assertions, check types, or follow their subject.
	case v.Language == tokens.Go && len(first) <= 2, last == "fail", last == "assertions", ch.typed,
		slices.Contains(ch.names[1:], "expect"), slices.Contains(ch.names, "should"), len(ch.args) == 0:
		return exact
	case ch.String() == "expect" && len(ch.args) == 1, v.cannotFail(ch):
		return vacuous
	case last == "toBeDefined", slices.Contains(ch.names, "not") && absenceChecks[last], presenceChecks[last] && !v.compares(ch.args[0]),
		len(ch.args) == 2 && chainOf(ch.args[1]).String() == "expect.anything":
		return presence
	}
	return exact
}

func (v *version) cannotFail(ch chain) bool {
	same := func(a, b *syntax.Node) bool { return a != nil && b != nil && v.brief(a) == v.brief(b) }
	claim := ch.args[0]
	truth, known := truthOf(claim)
	if known && !truth && ch.name(0) == "assert" {
		return false
	}
	return !slices.ContainsFunc(ch.args, func(arg *syntax.Node) bool { return !isConstant(arg) }) || known && claim.Is(syntax.Logical) ||
		claim.Is(syntax.Binary) && strings.HasPrefix(claim.Text, "==") && same(claim.Left(), claim.Right()) ||
		len(ch.args) > 1 && same(claim, ch.args[1])
}

// compares reports whether a claim says more than that a value is there. In Python, `assert x` stands for `x == True`.
func (v *version) compares(claim *syntax.Node) bool {
	if claim.Is(syntax.Binary) {
		right := claim.Right()
		return !strings.HasPrefix(claim.Text, "!=") || !right.Is(syntax.Null) && !right.IsGlobal("undefined") && (right == nil || right.Text != "undefined")
	}
	return v.Language == tokens.Python || claim.Is(syntax.Call, syntax.Unary, syntax.Await) || claim.Is(syntax.Logical) && slices.ContainsFunc(claim.Children, v.compares)
}

var nullMarks = strings.NewReplacer(" ! . ", " . ", " ! ) ", " ) ", " ? . ", " . ")

// droppedAssertion finds an assertion that is gone, or says less, with nothing in its place.
func droppedAssertion(c *comparison) string {
	var balance [exact + 1]int
	unmatched := map[string]int{}
	for _, a := range c.after.assertions() {
		balance[a.strength]++
		unmatched[nullMarks.Replace(c.after.brief(a.Node))]++
	}
	var gone []assertion
	for _, a := range c.before.assertions() {
		key := nullMarks.Replace(c.before.brief(a.Node))
		unmatched[key]--
		if unmatched[key] < 0 {
			if c.wasDead(a.Node) {
				continue
			}
			gone = append(gone, a)
		}
		balance[a.strength]--
	}
	fewer := balance[presence]+balance[exact] < 0
	if len(gone) == 0 || !fewer && balance[exact] >= 0 {
		return ""
	}
	// A throw may replace one assertion, and a table or a helper may replace several.
	throwing, tabulates := c.introduced(func(n *syntax.Node) bool { return n.Is(syntax.Throw) }) != nil, c.tabulates()
	for _, a := range gone {
		replaced := throwing && a.strength == presence || !fewer && c.licence(a.Node).Has(rules.Assertions) ||
			c.rewrites(a.Node, syntax.String, syntax.Number) && (tabulates || throwing && c.rewrites(a.subject, syntax.Identifier, syntax.Word))
		if a.strength != vacuous && !replaced && balance[a.strength] < 0 {
			return "The edit drops or weakens the assertion " + c.before.cite(a.Node) + "; it must still check the same thing."
		}
	}
	return ""
}

// wasDead reports whether an old node lies in code that a finding calls unused, unreachable or repeated.
func (c *comparison) wasDead(n *syntax.Node) bool {
	return n.Enclosing(func(above *syntax.Node) bool {
		return c.isUnused(above) ||
			above.IsStatement() && c.licence(above).Has(rules.DropDead) && !above.Is(syntax.If, syntax.Block, syntax.Try)
	}) != nil
}

// isUnused reports whether an old node declares a name that a finding calls unused. On its line the finding may as well
// be about a parameter, so a name with uses does not count.
func (c *comparison) isUnused(n *syntax.Node) bool {
	return n.Is(syntax.FunctionDecl, syntax.Declarator, syntax.ClassDecl) && nameOf(n) != "" && c.licence(n).Has(rules.DropUnused) &&
		(n.Name().Binding == nil || len(n.Name().Binding.Refs) == 0 && !n.Name().Binding.Exported)
}

// optionalAssertion finds an assertion that the edit lets a test get past: behind a new `if`, or in a `try`.
func optionalAssertion(c *comparison) string {
	if c.after.Language == tokens.Go || c.after.Language == tokens.Python || len(c.after.testCases(c.path)) == 0 {
		return ""
	}
	before, after := c.before.assertions(), c.after.assertions()
	if n := c.surplus(c.before.bypasses(before), c.after.bypasses(after)); n != nil && len(after) <= len(before) {
		return c.after.cite(n) + " lets the test pass without its assertions; throw there instead, or assert the condition first."
	}
	return ""
}

func (v *version) bypasses(all []assertion) []*syntax.Node {
	within := func(start, end int) []assertion {
		from := func(offset int) int { return sort.Search(len(all), func(i int) bool { return all[i].Start >= offset }) }
		return all[from(start):from(max(start, end))]
	}
	asserts := func(n *syntax.Node) bool { return len(within(n.Start, n.End)) > 0 }
	canFail := func(n *syntax.Node) bool {
		return n.Is(syntax.Throw) || n.Is(syntax.ExprStmt) && chainOf(n.Value()).called && chainOf(n.Value()).name(0) != "console"
	}
	return v.find(func(n *syntax.Node) bool {
		if n.Is(syntax.Try) && n.Handler() != nil {
			return asserts(n.Body()) && !asserts(n.Handler()) && !contains(n.Handler(), canFail)
		}
		if !n.Is(syntax.If) || n.Else() != nil {
			return false
		}
		function, step := cmp.Or(n.Enclosing((*syntax.Node).IsFunction), v.root), n.Then()
		if step.Is(syntax.Block) && len(step.Children) == 1 {
			step = step.Children[0]
		}
		leaves := step.Is(syntax.Return) && step.Value() == nil && len(within(n.End, function.End)) > 0
		return (asserts(step) || leaves) && !slices.ContainsFunc(within(function.Start, n.Start), func(a assertion) bool {
			return firstName(a.subject) == firstName(n.Test())
		})
	})
}

func firstName(n *syntax.Node) string {
	for each := range n.All() {
		if each.Is(syntax.Identifier) {
			return each.Text
		}
	}
	return ""
}
