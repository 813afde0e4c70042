package levels

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/packed"
	"lintburn/supervisor/record"
)

// fn makes a function of some lines.
func fn(name string, lines ...string) string {
	return "export function " + name + "(a) {\n  " + strings.Join(lines, "\n  ") + "\n}\n"
}

func expectText(t *testing.T, s *Split, level record.Evidence, want string) {
	t.Helper()
	if got := string(s.Versions[level].Text); got != want {
		t.Errorf("%s at %s:\n%s\nwant:\n%s", s.Path, level, got, want)
	}
}

func TestTheProvedText(t *testing.T) {
	for name, c := range map[string]struct{ before, after, proved string }{
		"a statement beside an unproved one": {
			fn("f", "var b = a;", "g(b);", "console.log(b);"), fn("f", "const b = a;", "g(b);", "report(b);"), fn("f", "const b = a;", "g(b);", "console.log(b);")},
		"braces around an unproved statement": {
			fn("f", "if (a) console.log(a);"), fn("f", "if (a) {", "  report(a);", "}"), fn("f", "if (a) { console.log(a);", "}")},
		"a name that an unproved statement no longer uses": {
			fn("f", "try { g(); } catch (e) {", "  h(e);", "  console.log(e);", "}"), fn("f", "try { g(); } catch (error) {", "  h(error);", "  report();", "}"),
			fn("f", "try { g(); } catch (error) {", "  h(error);", "  console.log(error);", "}")},
		"a rewrite right below a statement that went": {
			fn("f", "console.log(a);", "return a > 9 ? 1 : a > 5 ? 2 : 3;"), fn("f", "if (a > 9) { return 1; }", "return a > 5 ? 2 : 3; // report(a)"),
			fn("f", "console.log(a);", "if (a > 9) { return 1; }", "return a > 5 ? 2 : 3; // report(a)")},
		"a rewrite between two unproved statements": {
			fn("f", "console.log(a);", "const b = a ? true : false;", "console.warn(b);"), fn("f", "report(a);", "const b = !!a;", "send(b);"),
			fn("f", "console.log(a);", "const b = !!a;", "console.warn(b);")},
		"the move of a function that has also changed": {
			fn("f", "const b = g(a);", "h(b, a, b, a, b);", "return h(b, a);") + fn("g", "console.log(a);"),
			fn("g", "report(a);") + fn("f", "const b = g(a);", "h(b, a, b, a, b);", "return h(b, a);"),
			fn("g", "console.log(a);") + fn("f", "const b = g(a);", "h(b, a, b, a, b);", "return h(b, a);")},
		"a helper stays with the change that uses it": {
			fn("f", "console.log(a);"), "function say(x) {\n  erase(x);\n}\n" + fn("f", "report(say(a));"), fn("f", "console.log(a);")},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			_, splits := w.split(w.file("a.js", c.before, c.after, "report("))
			expectText(t, splits[0], record.Proved, c.proved)
			expectText(t, splits[0], record.Tested, c.proved)
			expectText(t, splits[0], record.Review, c.after)
		})
	}
}

func TestLayoutIsProvedEvenInsideAnUnprovedChange(t *testing.T) {
	for path, c := range map[string]struct{ before, after string }{
		"a.js": {fn("f", "g('x');", "console.log('y');"), fn("f", `g("x");`, `report("y");`)},
		"a.py": {"def f():\n    g('x')\n    console.log('y')\n", "def f():\n    g(\"x\")\n    report(\"y\")\n"},
	} {
		w := newWorld(t)
		w.format = strings.NewReplacer("'", `"`).Replace
		_, splits := w.split(w.file(path, c.before, c.after, "report("))
		expectText(t, splits[0], record.Proved, w.format(c.before))
		if want := (record.ByEvidence{Proved: 4, Review: 2}); splits[0].Lines != want {
			t.Errorf("%s: lines are %v, want %v", path, splits[0].Lines, want)
		}
	}
}

func TestEachLevelHasItsChanges(t *testing.T) {
	w := newWorld(t)
	proved, tested, unread := fn("f", "var b = a;", "return b;"), fn("g", "console.log(a);"), fn("h", "console.warn(a);")
	provedNow, testedNow, unreadNow := fn("f", "const b = a;", "return b;"), fn("g", "report(a);"), fn("h", "warn(a);")
	f := w.file("a.js", proved+tested+unread, proved+testedNow+unreadNow, "tested:report(", "warn(")
	// A later step, which is proved, moves the marks down.
	after := "// Notes.\n" + provedNow + testedNow + unreadNow
	f.Add(packed.Pack(f.Last), true, packed.Pack(w.version("a.js", after)), nil)
	f.Last, w.last["a.js"] = w.version("a.js", after), []byte(after)

	_, splits := w.split(f)
	expectText(t, splits[0], record.Proved, "// Notes.\n"+provedNow+tested+unread)
	expectText(t, splits[0], record.Tested, "// Notes.\n"+provedNow+testedNow+unread)
	var got []string
	for _, c := range splits[0].Unproved {
		got = append(got, fmt.Sprint(c.Evidence, c.Places, c.Rules, c.Said, c.Reason != ""))
	}
	if want := []string{"tested[{7 7}] [no-console]It was noise.true", "review[{10 10}] [no-console]It was noise.true"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWhatTheGateCalledProvedIsProvedAgain(t *testing.T) {
	w := newWorld(t)
	_, splits := w.split(w.file("a.js", fn("f", "var b = a;", "return b;")+fn("g", "return 1;"), fn("f", "const b = a;", "return b;")+fn("g", "return 2;")))
	expectText(t, splits[0], record.Proved, fn("f", "const b = a;", "return b;")+fn("g", "return 1;"))
	if s := splits[0]; s.Evidence() != record.Review || len(s.Unproved) != 1 {
		t.Errorf("got %s, with %v", s.Evidence(), s.Unproved)
	}
}

func TestAWholeFileListsItsTestedChangesForReview(t *testing.T) {
	f := newWorld(t).file("a.js", fn("g", "console.log(a);")+fn("h", "console.warn(a);"), fn("g", "report(a);")+fn("h", "warn(a);"), "tested:report(", "warn(")
	pieces := Pieces([]*Split{Whole(f)})
	if len(pieces) != 1 || pieces[0].Level != record.Review || len(pieces[0].Edits[0].ToRead(record.Review)) != 2 {
		t.Errorf("got %+v", pieces)
	}
}

func TestAChangeThatBringsInAFindingMovesDown(t *testing.T) {
	w := newWorld(t)
	w.rules["no-braced-console"] = `\{ console`
	other, otherNow := fn("g", "var b = a;", "return b;"), fn("g", "const b = a;", "return b;")
	_, splits := w.split(w.file("a.js", fn("f", "if (a) console.log(a);")+other, fn("f", "if (a) { report(a); }")+otherNow, "report("))
	expectText(t, splits[0], record.Proved, fn("f", "if (a) console.log(a);")+otherNow)
}

// needs is a compiler for which one file's words are an error unless another file has some too.
func needs(user, words, provider, provided string) func(map[string][]byte) []findings.Finding {
	return func(files map[string][]byte) []findings.Finding {
		before, _, uses := bytes.Cut(files[user], []byte(words))
		if !uses || bytes.Contains(files[provider], []byte(provided)) {
			return nil
		}
		return []findings.Finding{{File: user, Line: bytes.Count(before, []byte("\n")) + 1, Column: 1, Rule: "TS2345", Severity: findings.Error}}
	}
}

func TestAChangeThatDoesNotCompileAloneMovesDown(t *testing.T) {
	w := newWorld(t)
	w.compile = needs("b.js", "const b", "a.js", "report(")
	other, otherNow := fn("g", "var c = a;", "return c;"), fn("g", "const c = a;", "return c;")
	_, splits := w.split(w.file("a.js", fn("f", "console.log(a);"), fn("f", "report(a);"), "report("),
		w.file("b.js", fn("f", "var b = a;", "return b;")+other, fn("f", "const b = a;", "return b;")+otherNow))
	expectText(t, splits[1], record.Proved, fn("f", "var b = a;", "return b;")+otherNow)
	if list := splits[1].Unproved; len(list) != 1 || !strings.Contains(list[0].Reason, "TS2345 in b.js") || !slices.Equal(list[0].Rules, []string{"no-var"}) {
		t.Errorf("got %+v", list)
	}
	if got, want := splits[1].Share(2, findings.Selection{}), (record.ByEvidence{Proved: 1, Review: 1}); got != want {
		t.Errorf("its findings count as %v, want %v", got, want)
	}
}

func TestAChangeThatNeedsUncommittedWorkHasNoLevel(t *testing.T) {
	w := newWorld(t)
	w.compile = needs("b.js", "const b", "mine.js", "new")
	w.last["mine.js"], w.others = []byte("// new"), map[string][]byte{"mine.js": []byte("// old")}
	v, splits := w.split(w.file("b.js", fn("f", "var b = a;", "return b;"), fn("f", "const b = a;", "return b;")),
		w.file("c.js", fn("f", "console.log(a);"), fn("f", "report(a);"), "report("))
	if splits[0].Has(record.Proved) {
		t.Error("the proved commit would not compile")
	}
	if got, err := v.Dependent(t.Context(), splits); err != nil || !slices.Equal(got, []string{"b.js"}) {
		t.Errorf("%q need uncommitted work (%v)", got, err)
	}
}

func TestAFileThatWasBlamedWronglyGetsItsChangesBack(t *testing.T) {
	w := newWorld(t)
	w.compile = func(files map[string][]byte) []findings.Finding {
		if bytes.Contains(files["b.js"], []byte("const")) && bytes.Contains(files["b.js"], []byte("console")) {
			return []findings.Finding{{File: "a.js", Line: 1, Column: 1, Rule: "TS1", Severity: findings.Error}}
		}
		return nil
	}
	before, after := fn("f", "var b = a;", "g(b);", "console.log(b);"), fn("f", "const b = a;", "g(b);", "report(b);")
	head := "import { g } from \"./b.js\";\n"
	_, splits := w.split(w.file("a.js", head+before, head+after, "report("), w.file("b.js", before, after, "report("))
	expectText(t, splits[0], record.Proved, head+strings.Replace(before, "var", "const", 1))
	expectText(t, splits[1], record.Proved, before)
}

func TestAnErrorOnAnOldLineCostsOnlyItsFunction(t *testing.T) {
	w := newWorld(t)
	w.compile = func(files map[string][]byte) []findings.Finding {
		if bytes.Contains(files["a.js"], []byte("const b")) && bytes.Contains(files["a.js"], []byte("console")) {
			return []findings.Finding{{File: "a.js", Line: 3, Column: 3, Rule: "TS1", Severity: findings.Error}}
		}
		return nil
	}
	before, other := fn("f", "var b = a;", "h();", "console.log(b);"), fn("g", "const c = a;", "return c;")
	_, splits := w.split(w.file("a.js", before+fn("g", "var c = a;", "return c;"), fn("f", "const b = a;", "h();", "report(b);")+other, "report("))
	expectText(t, splits[0], record.Proved, before+other)
}

func TestAnErrorThatNobodyExplainsEmptiesTheLevel(t *testing.T) {
	w := newWorld(t)
	w.compile = func(files map[string][]byte) []findings.Finding {
		if bytes.Contains(files["a.js"], []byte("const")) && bytes.Contains(files["a.js"], []byte("console")) {
			return []findings.Finding{{File: "far.js", Rule: "TS1", Severity: findings.Error}}
		}
		return nil
	}
	before := fn("f", "var b = a;", "g(b);", "console.log(b);")
	_, splits := w.split(w.file("a.js", before, fn("f", "const b = a;", "g(b);", "report(b);"), "report("))
	expectText(t, splits[0], record.Proved, before)
}

func TestWhatIsAllProvedNeedsNoCompiler(t *testing.T) {
	w := newWorld(t)
	_, splits := w.split(w.file("a.js", fn("f", "var b = a;", "return b;"), fn("f", "const b = a;", "return b;")))
	if splits[0].Evidence() != record.Proved || w.measured > 0 {
		t.Errorf("got %s after %d runs of the compiler", splits[0].Evidence(), w.measured)
	}
}

// divided describes each piece by its level, and by its files with the rules that it fixes in them.
func divided(w *world, d Division, files ...File) (list []string) {
	v, splits := w.split(files...)
	pieces, err := v.Divide(w.t.Context(), Pieces(splits), d)
	if err != nil {
		w.t.Fatal(err)
	}
	for _, p := range pieces {
		text := []string{string(p.Level)}
		for _, e := range p.Edits {
			text = append(text, e.Path+strings.TrimPrefix(fmt.Sprint(findings.ByRule(findings.Compare(e.Old, e.New).Fixed)), "map"))
		}
		list = append(list, strings.Join(text, " "))
	}
	return list
}

func expectPieces(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestByRulePartsAFileAfterItsLayout(t *testing.T) {
	w := newWorld(t)
	w.format = strings.NewReplacer("'", `"`).Replace
	a := w.file("a.js", fn("f", "var b = 'x';", "return b;")+fn("g", "if (a) h();"), fn("f", `const b = "x";`, "return b;")+fn("g", "if (a) { h(); }"))
	b := w.file("b.js", fn("f", "var b = a;", "return b;"), fn("f", "const b = a;", "return b;"))
	expectPieces(t, divided(w, ByRule(), a, b), "proved a.js[]", "proved a.js[no-var:1] b.js[no-var:1]", "proved a.js[curly:1]")
}

func TestAGroupWaitsForTheOneThatItNeeds(t *testing.T) {
	w := newWorld(t)
	w.compile = needs("a.js", "const", "b.js", "const")
	var files []File
	for _, path := range []string{"a.js", "b.js", "c.js"} {
		files = append(files, w.file(path, fn("f", "var b = a;", "return b;"), fn("f", "const b = a;", "return b;")))
	}
	expectPieces(t, divided(w, ByGroup(func(path string) string { return path }), files...),
		"proved b.js[no-var:1]", "proved c.js[no-var:1]", "proved a.js[no-var:1]")
}

func TestBySizePartsOnlyAFileThatIsTooLarge(t *testing.T) {
	w := newWorld(t)
	noisy := func(path string, functions int) File {
		var text strings.Builder
		for i := range functions {
			text.WriteString(fn(fmt.Sprint("f", i), "console.log(a);"))
		}
		before := text.String()
		return w.file(path, before, strings.ReplaceAll(before, "console.log", "report"), "report(")
	}
	expectPieces(t, divided(w, BySize(4), noisy("a.js", 1), noisy("b.js", 1), noisy("c.js", 3), noisy("d.js", 1)),
		"review a.js[no-console:1] b.js[no-console:1]", "review c.js[no-console:2]", "review c.js[no-console:1] d.js[no-console:1]")
}
