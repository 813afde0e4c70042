package findings_test

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
)

var reported = regexp.MustCompile(`\b(?:eval|any|debugger)\b`)

// linted is a text under a linter that reports a few words, each as a rule of that name.
func linted(text string) findings.Version {
	v := findings.Version{Text: []byte(text)}
	for i, line := range strings.Split(text, "\n") {
		for _, at := range reported.FindAllStringIndex(line, -1) {
			v.Findings = append(v.Findings, findings.Finding{File: "f", Line: i + 1, Column: at[0] + 1, Rule: line[at[0]:at[1]]})
		}
	}
	return v
}

// recorded is what a baseline knows of a version, with the text that git has.
func recorded(v findings.Version, text []byte) findings.Version {
	r := findings.Version{Text: text, Marks: findings.Marks(v)}
	for _, f := range v.Findings {
		r.Findings = append(r.Findings, findings.Finding{Rule: f.Rule})
	}
	return r
}

func lines(list []findings.Finding) (numbers []int) {
	for _, f := range list {
		numbers = append(numbers, f.Line)
	}
	return numbers
}

func function(name string, body ...string) string {
	return "export function " + name + "(req: Request): unknown {\n  " + strings.Join(body, "\n  ") + "\n}\n"
}

func class(methods ...string) string {
	return "class Cart {\n  " + strings.Join(methods, "\n  ") + "\n}\n"
}

func TestCompare(t *testing.T) {
	old, fixed := function("sum", `return eval("1+1");`), function("sum", "return 2;")
	plain, fresh := function("run", "return req.body;"), function("run", "return eval(req.body);")
	const steps = "const user = load(req.user, options, cache);\n  const total = price(user.cart, taxes, shipping);"
	for name, c := range map[string]struct {
		before, after string
		introduced    []int // lines
		needsText     bool  // marks alone cannot tell
	}{
		"swapped into another function":    {old + plain, fixed + fresh, []int{5}, false},
		"swapped into a new one below":     {old, fixed + fresh, []int{5}, false},
		"swapped into a new one above":     {old, fresh + fixed, []int{2}, false},
		"swapped, and the old one is gone": {old + plain, fresh, []int{2}, false},
		"swapped between one-liners":       {"const a = () => eval('1+1');\n", "const a = () => 2;\nconst b = (req) => eval(req.body);\n", []int{2}, false},
		"swapped between methods": {class("sum() {", "  return eval('1+1');", "}"),
			class("sum() {", "  return 2;", "}", "run(req) {", "  return eval(req.body);", "}"), []int{6}, false},
		"swapped within a function": {function("f", "eval('1+1');", steps, "send(total);"), function("f", "add(1);", steps, "eval(req.body);"), []int{5}, false},
		"swapped to the next line": {function("f", "const total = eval(one, two, three);", "return total;"),
			function("f", "const total = add(one, two, three);", "eval(req.body);", "return total;"), []int{3}, false},
		"swapped between like blocks": {function("f", "if (ok) {", "  eval(a);", "}", steps, "if (ok) {", "  send(b);", "}"),
			function("f", "if (ok) {", "  send(a);", "}", steps, "if (ok) {", "  eval(b);", "}"), []int{8}, false},
		"swapped to the file's start": {"start();\n" + old, "eval(input);\nstart();\n" + fixed, []int{1}, false},
		"swapped, with the same words": {function("f", "log(eval(req.body), 1);") + plain,
			function("f", "log(1);") + function("run", "return eval(req.body, strict);"), []int{5}, false},
		"a bare statement elsewhere": {function("f", "debugger;", "return 1;") + plain,
			function("f", "return 1;") + function("run", "debugger;", "return req.body;"), []int{5}, false},
		"a twin above":       {old, function("twin", `return eval("1+1");`) + old, []int{2}, false},
		"traded for another": {function("f", "eval(req);"), function("f", "debugger;"), []int{2}, false},

		"moved":                   {old + plain, plain + old, nil, false},
		"reformatted":             {old, "export function sum(\n\treq: Request,\n): unknown {\n\treturn eval(\n\t\t'1+1',\n\t)\n}\n", nil, false},
		"BOM and CRLF":            {"\n" + old, "\ufeff\r\n" + strings.ReplaceAll(old, "\n", "\r\n"), nil, false},
		"edited in place":         {old, function("sum", "return eval(`2 * ${n}`);"), nil, false},
		"moved and edited":        {old + plain, plain + function("sum", "return eval(text);"), nil, false},
		"renamed":                 {old + plain, function("add", `return eval("1+1");`) + plain, nil, false},
		"renamed and edited":      {plain + old, plain + function("add", "return eval(text);"), nil, true},
		"wrapped in a block":      {old, function("sum", "try {", "  return eval(text);", "} finally {", "  done();", "}"), nil, true},
		"made an arrow":           {"function f(x: any) {\n  return x;\n}\n", "const f = (value: any) => value;\n", nil, true},
		"a line moved down":       {function("f", "debugger;", steps), function("f", steps, "debugger;"), nil, true},
		"its variables renamed":   {function("f", "const a = 1;", "const b = eval(a);", "return b;"), function("f", "const x = 1;", "const y = eval(x);", "return y;"), nil, false},
		"its line rewritten":      {function("f", steps, "const a = eval(total);", "done();"), function("f", "begin();", steps, "this.sum += eval(user.debt);", "done();"), nil, false},
		"edited at the top level": {"start();\nrun(eval(a));\nend();\n", "start();\nawait run(eval(b));\nend();\n", nil, false},
		"extracted": {function("f", steps, "log(eval(total));", "return total;"),
			function("show", "log(eval(sum));") + plain + function("f", steps, "show(total);", "return total;"), nil, true},
		"hoisted": {plain + function("f", steps, "return eval(pattern);"), "const RESULT = eval(PATTERN);\n" + plain + function("f", steps, "return RESULT;"), nil, true},
	} {
		before, after := linted(c.before), linted(c.after)
		sides := map[string]findings.Version{"texts": before, "marks and history": recorded(before, before.Text)}
		if !c.needsText {
			sides["marks"], sides["marks and a later text"] = recorded(before, nil), recorded(before, after.Text)
		}
		for side, before := range sides {
			if got := lines(findings.Compare(before, after).Introduced); !slices.Equal(got, c.introduced) {
				t.Errorf("%s, by %s: introduced at %v, want %v", name, side, got, c.introduced)
			}
		}
	}
}

func TestAMarkThatFitsOnlyInPartLeavesADoubt(t *testing.T) {
	before := linted(function("f", "first(a);", "use(eval(table.row));"))
	later := linted(function("f", "other(b);", "use(table.eval.row);", "log('eval table row');"))
	later.Findings = later.Findings[:1]
	if c := findings.Compare(recorded(before, later.Text), later); c.Doubts != 1 {
		t.Errorf("introduced %v, with %d doubts", c.Introduced, c.Doubts)
	}
}

func TestCompareOneText(t *testing.T) {
	at := func(line int, rule, message string) findings.Finding {
		return findings.Finding{Line: line, Column: 3, Rule: rule, Message: message}
	}
	before := []findings.Finding{at(2, "complexity", "14"), at(4, "TS2345", "a"), at(6, "TS2322", "a"), at(90, "max-lines", "")}
	after := []findings.Finding{at(2, "complexity", "12"), at(5, "TS2345", "a"), at(6, "TS2322", "b"), at(6, "TS2322", "a"), at(80, "max-lines", "")}
	c := findings.Compare(findings.Version{Findings: before}, findings.Version{Findings: after})
	if !slices.Equal(c.Origin, []int{0, -1, -1, 2, 3}) || !slices.Equal(lines(c.Fixed), []int{4}) {
		t.Errorf("origins %v, fixed %v", c.Origin, c.Fixed)
	}
}

func TestFindsASwapAmongLookalikes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		var before, after []string
		for i := range 8 {
			before = append(before, function(fmt.Sprint("f", i), "check(req);", fmt.Sprintf("return eval(table.row%d);", i)))
			after = append(after, before[i])
			if random.IntN(3) == 0 {
				after[i] = strings.NewReplacer("req", "request", "table", "rows", "  ", "\t").Replace(before[i])
			}
		}
		fresh := function("run", "check(req);", "return eval(req.body);")
		after[0], after = function("f0", "check(req);", "return 2;"), append(after, fresh)
		random.Shuffle(len(after), func(i, j int) { after[i], after[j] = after[j], after[i] })
		got := lines(findings.Compare(linted(strings.Join(before, "")), linted(strings.Join(after, ""))).Introduced)
		if want := 4*slices.Index(after, fresh) + 3; !slices.Equal(got, []int{want}) {
			t.Fatalf("introduced at %v, want %d, in\n%s", got, want, strings.Join(after, ""))
		}
	}
}

func TestMarksAreThoseThatBaselinesHold(t *testing.T) {
	marks := findings.Marks(linted("export const f = (a: any, b: any): unknown => [a, b];\n"))
	if got := fmt.Sprint(marks); got != "[lgms118qsl26 zxmst2xt7l26]" {
		t.Errorf("got %s", got)
	}
}

func TestTheMarksOfVersion1StillFit(t *testing.T) {
	const text = "export const f = (a: any, b: any): unknown => [a, b];\n"
	before := recorded(linted(text), nil)
	for i, letters := range []string{"lgms11", "zxmst2"} {
		mark, err := findings.ParseMark(letters)
		if err != nil || mark.String() != letters || !strings.HasPrefix(before.Marks[i].String(), letters) {
			t.Fatalf("%s reads as %s (%v), and is now %s", letters, mark, err, before.Marks[i])
		}
		before.Marks[i] = mark
	}
	if c := findings.Compare(before, linted("let first: any;\n"+text)); !slices.Equal(c.Origin, []int{-1, 0, 1}) {
		t.Errorf("origins %v", c.Origin)
	}
}

func TestFollowTakesMarksThroughAnEdit(t *testing.T) {
	before, after := linted(function("sum", "return eval(a + b);")), linted(function("add", "log();", "return eval(x + y);"))
	if got := findings.Follow(recorded(before, before.Text), after.Text); !slices.Equal(got, findings.Marks(after)) {
		t.Errorf("got %s", got)
	}
}

func FuzzCompare(f *testing.F) {
	f.Add("\ufeffif (é) {\r\n\teval()\n)\n", "any\n\n}", 2, 3)
	f.Add("\n", "{\n  debugger", 1, 9)
	f.Fuzz(func(t *testing.T, old, now string, line, column int) {
		before, after := linted(old), linted(now)
		before.Findings = append(before.Findings, findings.Finding{Rule: "any", Line: line, Column: column})
		after.Findings = append(after.Findings, findings.Finding{Rule: "any", Line: column, Column: line})
		for _, m := range findings.Marks(before) {
			if _, err := findings.ParseMark(m.String()); err != nil {
				t.Fatal(err)
			}
		}
		findings.Follow(recorded(before, before.Text), after.Text)
		for _, before := range []findings.Version{before, recorded(before, before.Text)} {
			c := findings.Compare(before, after)
			if len(before.Findings)-len(c.Fixed) != len(after.Findings)-len(c.Introduced) {
				t.Fatalf("a finding has two partners: %v", c.Origin)
			}
		}
	})
}

func TestCommentsFollowTheirDeclarations(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		var parts []string
		for i := range 12 {
			doc := fmt.Sprintf("/**\n * @since 2.0.0\n * @category any %c\n */\n", 'a'+random.IntN(2))
			value := " = (self: Ref): Ref => update(self, (n) => n + 1)\n"
			if random.IntN(2) == 0 {
				inner := "  " + strings.ReplaceAll(doc, "\n", "\n  ")
				value = ": {\n" + inner + "(value: T): (self: Ref) => T\n" + inner + "(self: Ref, value: T): T\n} = dual(2, (self, value) => set(self, value))\n"
			}
			parts = append(parts, fmt.Sprint(doc, "export const f", i, value))
		}
		before := strings.Join(parts, "\n")
		random.Shuffle(len(parts), func(i, j int) { parts[i], parts[j] = parts[j], parts[i] })
		after := strings.ReplaceAll(strings.Join(parts, "\n"), "Ref => ", "Ref =>\n  ")
		if c := findings.Compare(linted(before), linted(after)); len(c.Introduced) > 0 {
			t.Fatalf("lines %v are new in\n%s", lines(c.Introduced), after)
		}
	}
}
