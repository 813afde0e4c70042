package guards

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

var testFile = regexp.MustCompile(`[._-](test|spec|cy)(-d)?\.\w+$|(^|/)(test_[^/]*|conftest)\.py$|(^|/)(__tests__|tests?|spec|e2e)/`)

func isTestFile(path string) bool { return testFile.MatchString(path) }

// tests refuses an edit after which the tests check less than they did.
func tests(c *change) string {
	if len(c.before.root.Statements) == 0 {
		return ""
	}
	for _, check := range []func(*change) string{skippedTest, deletedTest, droppedAssertion, optionalAssertion} {
		if reason := check(c); reason != "" {
			return reason
		}
	}
	return ""
}

var (
	runners   = setOf(`it test describe suite context specify bench`)
	skipWords = setOf(`skip todo skipIf runIf fixme fails failing fail`)
	skipNames = setOf(`xit xtest xdescribe xcontext xspecify`)
	pySkips   = setOf(`skip skipif skipIf skipUnless skipTest SkipTest xfail expectedFailure importorskip`)
	goSkips   = setOf(`Skip Skipf SkipNow`)
	handles   = setOf(`t this ctx context testInfo task`)
)

// chainStart returns the index of the first name in "a.b(…).c", given that of a later one.
func (v *version) chainStart(i int) int {
	const longest = 12
	for range longest {
		if !v.Is(i-1, ".") && !v.Is(i-1, "?.") {
			break
		}
		if i -= 2; v.Is(i, ")") {
			i = v.At(i).Pair - 1
		}
	}
	return i
}

// modifies tells whether the token at i is one of the given words, as in it.skip, it["skip"] or it("…", { skip: true }).
func (v *version) modifies(i int, modifiers set) bool {
	t := v.At(i)
	if t.Kind == tokens.String {
		return v.Is(i-1, "[") && runners[v.At(i-2).Text] && modifiers[unquoter.Replace(t.Text)]
	}
	if !modifiers[t.Text] {
		return false
	}
	if v.Is(i-1, ".") {
		root := v.At(v.chainStart(i)).Text
		return runners[root] || handles[root] && v.Is(i+1, "(") && v.Is(i-2, root) && t.Text != "fail" && (root != "this" || v.Is(i+2, ")"))
	}
	if !v.Is(i+1, ":") || falsy[v.At(i+2).Text] || v.At(i+2).Kind == tokens.Number {
		return false
	}
	const reach = 20 // tokens back to the call
	for j := i - 1; j > i-reach; j-- {
		if v.Is(j, "{") && v.At(j).Pair > i {
			return v.Is(j-1, ",") && v.Is(j-3, "(") && runners[v.At(j-4).Text] || v.Is(j-1, "(") && runners[v.At(j-2).Text]
		}
	}
	return false
}

func skips(v *version, i int) bool {
	text := v.Code[i].Text
	switch v.Language {
	case tokens.Go:
		return goSkips[text] && v.Is(i-1, ".") && v.Is(i+1, "(") && (len(v.At(i-2).Text) <= 2 || v.Is(i-2, ")"))
	case tokens.Python:
		root := v.At(v.chainStart(i)).Text
		return pySkips[text] && (root == "pytest" || root == "unittest" || root == "mark" || v.Is(i-1, "@") || strings.HasSuffix(text, "Test")) ||
			v.Is(i, "__test__", "=", "False")
	default:
		return v.modifies(i, skipWords) || skipNames[text] && (v.Is(i+1, "(") || v.Is(i+1, ".")) ||
			(v.Is(i, "pending", "(") || v.Is(i, "skip", "(", ")")) && outline.StartsLine(v.File, i) && !v.Is(outline.Next(v.File, i+1), "{") && v.Is(i-1, "{")
	}
}

var only = setOf(`only`)

func focuses(v *version, i int) bool {
	return v.hasTypes() && (v.modifies(i, only) || (v.Is(i, "fit", "(") || v.Is(i, "fdescribe", "(")) && v.At(i+2).Kind == tokens.String && !v.Is(i-1, "."))
}

func skippedTest(c *change) string {
	cite := func(i int) string { return c.after.cite(c.after.rows[c.after.rowAt(c.after.Code[i].Line)].start, i+2) }
	if i := c.introduced(skips); i >= 0 {
		return fmt.Sprintf("%s on line %d skips a test; let it run, and fix the finding inside it.", cite(i), c.after.Code[i].Line)
	}
	if i := c.introduced(focuses); i >= 0 {
		return fmt.Sprintf("%s on line %d stops the other tests from running; take it out.", cite(i), c.after.Code[i].Line)
	}
	return ""
}

type testCase struct {
	*outline.Statement
	title   string
	skipped bool
}

var goTest = regexp.MustCompile(`^(Test|Fuzz|Benchmark|Example)([^a-z]|$)`)

func (v *version) testCases(path string) []testCase {
	var list []testCase
	for s := range v.root.All() {
		switch {
		case v.Language == tokens.Go && goTest.MatchString(s.Name) && s.Parent == v.root && isTestFile(path),
			v.Language == tokens.Python && strings.HasPrefix(s.Name, "test") && len(s.Blocks) > 0:
			list = append(list, testCase{s, s.Name, false})
		case s.Role == outline.Action:
			if t, ok := v.testCall(s); ok {
				list = append(list, t)
			}
		}
	}
	return list
}

var testCallers = setOf(`it test specify fit xit Run`)

// testCall reads a statement such as `it.each(rows)("adds", …)`.
func (v *version) testCall(s *outline.Statement) (testCase, bool) {
	i := s.Start
	if v.Is(i, "await") || v.Is(i, "void") {
		i++
	}
	if v.Is(i, "t", ".") {
		i += 2
	}
	if !testCallers[v.At(i).Text] {
		return testCase{}, false
	}
	skipped := v.Is(i, "xit")
	for i++; i < s.End && (v.Is(i, ".") || v.Is(i-1, ".") || v.At(i).Pair > i && v.Is(v.At(i).Pair+1, "(")); i = outline.Next(v.File, i) {
		skipped = skipped || skipWords[v.At(i).Text]
	}
	return testCase{s, unquoter.Replace(v.At(i + 1).Text), skipped}, v.Is(i, "(") && (v.At(i+1).Kind == tokens.String || len(s.Blocks) > 0)
}

func deletedTest(c *change) string {
	before, after := c.before.testCases(c.path), c.after.testCases(c.path)
	running, stopped := map[string]int{}, set{}
	for _, t := range after {
		if stopped[t.title] = t.skipped; !t.skipped {
			running[t.title]++
		}
	}
	shortfall := -len(filter(after, func(t testCase) bool { return !t.skipped }))
	var missing []testCase
	for _, t := range before {
		if t.skipped || c.reportedAt(t.Start)&(dropEmpty|dropBranch) != 0 && c.isRedundant(t) {
			continue
		}
		shortfall++
		if running[t.title]--; running[t.title] < 0 {
			missing = append(missing, t)
		}
	}
	tabulates := shortfall > 0 && c.tabulates()
	for _, t := range missing {
		if inTable := tabulates && c.keeps(t.Blocks); stopped[t.title] || shortfall > 0 && !inTable {
			return fmt.Sprintf("The test %s (line %d) no longer runs; keep it, and fix the finding inside it.", quote(t.title), c.before.At(t.Start).Line)
		}
	}
	return ""
}

// isRedundant tells a test that is empty, or that a later one of the same name replaces.
func (c *change) isRedundant(t testCase) bool {
	return c.before.Language == tokens.Python || !slices.ContainsFunc(t.Blocks, func(b *outline.Block) bool { return b.Start < b.End })
}

// tabulates tells whether the edit wrote something that can run one check many times, or many checks as one.
func (c *change) tabulates() bool {
	return c.introduced(func(v *version, i int) bool { return repeaters[v.Code[i].Text] }) >= 0
}

var repeaters = setOf(`for each forEach parametrize function def func => toEqual toStrictEqual toMatchObject deepEqual deepStrictEqual`)

// keeps tells whether all the values in some old code stand in what the edit wrote.
func (c *change) keeps(blocks []*outline.Block) bool {
	return !slices.ContainsFunc(blocks, func(b *outline.Block) bool { return !c.keepsValues(b.Span) })
}

func (c *change) keepsValues(span outline.Span) bool {
	return !slices.ContainsFunc(c.before.termsIn(span.Start, span.End, c.before.isChanged), func(t term) bool {
		return (t.class == number || t.class == phrase) && !c.added[t.text]
	})
}
