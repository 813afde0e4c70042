package guards

import (
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

var testFile = regexp.MustCompile(`[._-](test|spec|cy)(-d)?\.\w+$|(^|/)(test_[^/]*|conftest)\.py$|(^|/)(__tests__|tests?|spec|e2e)/`)

// tests refuses an edit after which the tests check less than they did.
func tests(c *comparison) string {
	return firstReason(c, skippedTest, deletedTest, droppedAssertion, optionalAssertion)
}

var (
	runners    = setOf(`it test describe suite context specify bench`)
	handles    = setOf(`t this ctx context testInfo task`)
	skipWords  = setOf(`skip todo skipIf runIf fixme fails failing fail`)
	skipNames  = setOf(`xit xtest xdescribe xcontext xspecify`)
	focusWords = setOf(`only`)
	focusNames = setOf(`fit fdescribe`)
	pySkips    = setOf(`skip skipif skipIf skipUnless skipTest SkipTest xfail expectedFailure importorskip`)
	pyRunners  = setOf(`pytest unittest mark`)
	goSkips    = setOf(`Skip Skipf SkipNow`)
)

// modifies reports whether a chain has one of the modifiers, as in it.skip, it["skip"] or it("…", { skip: true }).
func (ch chain) modifies(modifiers set) bool {
	isOption := func(option *syntax.Node) bool {
		on, known := truthOf(option.Value())
		return modifiers[nameOf(option)] && (on || !known) && !option.Value().Is(syntax.Number)
	}
	return runners[ch.name(0)] && (ch.has(modifiers) || slices.ContainsFunc(ch.args, func(arg *syntax.Node) bool {
		return arg.Is(syntax.Object) && slices.ContainsFunc(arg.Items(), isOption)
	}))
}

func (v *version) skips(n *syntax.Node) bool {
	ch := chainAt(n)
	first, last := ch.name(0), ch.name(-1)
	switch v.Language {
	case tokens.Go:
		return ch.called && goSkips[last] && (len(first) <= 2 || ch.name(-2) == "T")
	case tokens.Python:
		return pySkips[last] && (pyRunners[first] || n.Parent.Is(syntax.Decorator) || strings.HasSuffix(last, "Test")) ||
			n.Is(syntax.Assign) && n.Left().IsGlobal("__test__") && n.Right().Is(syntax.Boolean) && n.Right().Text == "false"
	default:
		return ch.modifies(skipWords) || ch.called && (skipNames[first] || n.Parent.Is(syntax.ExprStmt) && ch.skipsFromInside() || n.Callee().IsGlobal("pending"))
	}
}

// skipsFromInside matches t.skip("later"), this.skip() and skip().
func (ch chain) skipsFromInside() bool {
	first, last := ch.name(0), ch.name(-1)
	if len(ch.names) == 1 {
		return first == "skip" && len(ch.args) == 0
	}
	return len(ch.names) == 2 && handles[first] && skipWords[last] && last != "fail" && (first != "this" || len(ch.args) == 0)
}

func focuses(n *syntax.Node) bool {
	ch := chainAt(n)
	return ch.modifies(focusWords) || focusNames[ch.name(0)] && len(ch.args) > 1 && ch.args[0].Is(syntax.String, syntax.Template)
}

func skippedTest(c *comparison) string {
	if n := c.introduced(c.after.skips); n != nil {
		return c.after.cite(n) + " skips a test; let it run, and fix the finding inside it."
	}
	if n := c.introduced(focuses); n != nil {
		return c.after.cite(n) + " stops the other tests from running; take it out."
	}
	return ""
}

type testCase struct {
	node, body *syntax.Node
	title      string
	skipped    bool
}

var (
	goTest      = regexp.MustCompile(`^(Test|Fuzz|Benchmark|Example)([^a-z]|$)`)
	testCallers = setOf(`it test specify fit xit t.test t.Run`)
	notTests    = setOf(`describe beforeEach afterEach beforeAll afterAll before after step use extend`)
)

func (v *version) testCases(path string) (list []testCase) {
	for n := range v.root.All() {
		ch := chainAt(n)
		switch {
		case n.Is(syntax.FunctionDecl) && (v.Language == tokens.Go && goTest.MatchString(nameOf(n)) && testFile.MatchString(path) ||
			v.Language == tokens.Python && strings.HasPrefix(nameOf(n), "test")):
			list = append(list, testCase{n, n.Body(), nameOf(n), false})
		case n.Is(syntax.Call) && len(n.Args()) > 0 && (testCallers[ch.name(0)] || testCallers[ch.String()]) && !ch.has(notTests):
			if title, last := n.Args()[0], n.Args()[len(n.Args())-1]; last.IsFunction() || title.Is(syntax.String) && n.Parent.Is(syntax.ExprStmt) {
				list = append(list, testCase{n, last.Body(), strings.Trim(v.source(title), "\"'`"), skipNames[ch.name(0)] || ch.has(skipWords)})
			}
		}
	}
	return list
}

func deletedTest(c *comparison) string {
	running, stopped, shortfall := map[string]int{}, set{}, 0
	for _, t := range c.after.testCases(c.path) {
		stopped[t.title] = t.skipped
		if !t.skipped {
			running[t.title]++
			shortfall--
		}
	}
	var missing []testCase
	for _, t := range c.before.testCases(c.path) {
		// In Python a later test of the same name replaces the first.
		redundant := c.before.Language == tokens.Python || t.body.Is(syntax.Block) && len(t.body.Children) == 0
		if t.skipped || redundant && c.licence(t.node).Has(rules.DropEmpty|rules.DropDead|rules.DropUnused|rules.Assertions) {
			continue
		}
		shortfall++
		running[t.title]--
		if running[t.title] < 0 {
			missing = append(missing, t)
		}
	}
	tabulates := shortfall > 0 && c.tabulates()
	for _, t := range missing {
		if inTable := tabulates && c.rewrites(t.body, syntax.String, syntax.Number); stopped[t.title] || shortfall > 0 && !inTable {
			return "The test " + at(t.title, c.before.line(t.node)) + " no longer runs; keep it, and fix the finding inside it."
		}
	}
	return ""
}

var repeaters = setOf(`each forEach parametrize toEqual toStrictEqual toMatchObject deepEqual deepStrictEqual`)

// tabulates reports whether the edit wrote something that can run one check many times, or many checks as one.
func (c *comparison) tabulates() bool {
	return c.introduced(func(n *syntax.Node) bool {
		return n.IsLoop() || n.IsFunction() || n.Is(syntax.Word) && repeaters[n.Text]
	}) != nil
}

// rewrites reports whether the edit wrote, somewhere, the words of each node of some kinds that it took from old code.
func (c *comparison) rewrites(old *syntax.Node, kinds ...syntax.Kind) bool {
	return !contains(old, func(n *syntax.Node) bool {
		return n.Is(kinds...) && c.before.isChanged(n) && !c.written.hasAll(words(c.before.source(n)))
	})
}
