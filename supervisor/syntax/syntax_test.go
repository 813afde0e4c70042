package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func parse(t *testing.T, path, text string) *File {
	t.Helper()
	f, err := Parse(path, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	for n := range f.Root.All() {
		if n.Kind == Invalid || n.Parent != nil && !n.Parent.Contains(n.Outer) {
			t.Errorf("%s %v lies outside its parent", n.Kind, n.Span)
		}
	}
	return f
}

func outline(n *Node) string {
	parts := []string{n.Kind.String()}
	if n.Text != "" {
		parts[0] += ":" + n.Text
	}
	if len(n.Children) == 0 {
		return parts[0]
	}
	for _, child := range n.Children {
		parts = append(parts, outline(child))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func TestTrees(t *testing.T) {
	for _, c := range [][3]string{
		{"a.js", "(a + 0x10)", "(ExprStmt (Binary:+ Identifier:a Number:16))"},
		{"a.js", "'use strict'", "Directive:use strict"},
		{"a.js", "('use strict')", "(ExprStmt String:use strict)"},
		{"a.js", "[a, , {b = 1}] = c", "(ExprStmt (Assign:= (ArrayPattern (PatternElement Identifier:a) Hole (PatternElement (ObjectPattern (PatternElement Word:b Identifier:b Number:1)))) Identifier:c))"},
		{"a.js", "let [, a] = b", "(VarDecl:let (Declarator (ArrayPattern Hole (PatternElement Identifier:a)) Identifier:b))"},
		{"a.js", "/** @param {string} [a]\n@template T\n@this {X} */ function f(a) { return /** @type {T} */ (a) }", "(FunctionDecl Identifier:f (Param Identifier:a) (Block (Return Identifier:a)))"},
		{"a.js", "/** @typedef {string} S */\n/** @type {S} */ const a = `x${b}`", "(VarDecl:const (Declarator Identifier:a (Template TemplateText:x Identifier:b TemplateText)))"},
		{"a.jsx", `<A b="&lt;"> c<i/></A>`, "(ExprStmt (JSXElement Identifier:A (JSXAttribute Word:b JSXText:&lt;) JSXText: c (JSXElement Word:i) Identifier:A))"},
		{"a.ts", "import d, { type a as b } from 'm'", "(Import:{} (ImportSpecifier:default Identifier:d) (ImportSpecifier Word:a Identifier:b) String:m)"},
		{"a.ts", "class A extends B<T> implements C { x?: (T)[] }", "(ClassDecl Identifier:A (Instantiation Identifier:B (TypeReference Identifier:T)) (TypeReference Identifier:C) (Field Word:x (ArrayType (TypeReference Identifier:T))))"},
		{"a.ts", "namespace A.B {}", "(Namespace:namespace Identifier:A (Namespace:namespace Identifier:B Block))"},
	} {
		if got := outline(parse(t, c[0], c[1]).Statements()[0]); got != c[2] {
			t.Errorf("%s\n got %s\nwant %s", c[1], got, c[2])
		}
	}
}

func TestDifferentStringsHaveDifferentValues(t *testing.T) {
	var seen []string
	for n := range parse(t, "a.js", `x = ["\ud800", "\ud801", "\ufffd", "`+"\xe9\", \"\xe8\", \"\\n\xe9\", \"\\n\xe8"+`", "\xe9"]`).Root.All() {
		if n.Kind == String {
			if slices.Contains(seen, n.Text) {
				t.Errorf("%q twice", n.Text)
			}
			seen = append(seen, n.Text)
		}
	}
}

func TestSpansCountBOMAndCR(t *testing.T) {
	f := parse(t, "é [id].ts", "\uFEFF// é\r\nlet a = (1);\r\n")
	value := f.Statements()[0].Items()[0].Init()
	if f.Source(value) != "1" || f.Text[value.Outer.Start:value.Outer.End] != "(1)" || f.Line(value.Start) != 2 || f.NodeAt(value.Span) != value {
		t.Errorf("got %+v", value)
	}
}

func TestComments(t *testing.T) {
	f := parse(t, "a.jsx", "#!/bin/x\r\n'//' /*0*/; a = '//' + /\\/*/ /* 1 */ + `//${b /*2*/}/*`; <a b='//'>// {/*3*/}</a> // 4")
	var got []string
	for _, comment := range f.Comments {
		got = append(got, comment.Text)
	}
	if want := []string{"#!/bin/x", "/*0*/", "/* 1 */", "/*2*/", "/*3*/", "// 4"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// Each x is listed with the number of the x that declares it, or - for a global.
func TestBindings(t *testing.T) {
	for text, want := range map[string]string{
		"x; { let x; x } x":                                     "- 1 1 -",
		"function f() { x; { var x } }":                         "1 1",
		"function f(x) { var x; x }":                            "0 0 0",
		"let x; function f(a = x) { let x }":                    "0 0 2",
		"(function x(x) { x }); (function x() { x }); x":        "0 1 1 3 3 -",
		"let x; class A { [x](@x x) {} }":                       "0 0 0 3",
		"let x; switch (x) { case 1: let x }":                   "0 0 2",
		"let x; function f<x>(a: x, b: typeof x) { x }":         "0 1 1 0 0",
		"type A = B extends (a: infer x) => 1 ? x : x":          "0 0 -",
		"namespace A { export let x } namespace A { x } x":      "0 0 -",
		"try {} catch ({ a: x }) { x } for (const x of x) x; x": "0 0 2 2 2 -",
		"interface x {} export { x }":                           "0 0",
	} {
		var all []*Node
		for n := range parse(t, "a.ts", text).Root.All() {
			if n.Kind == Identifier && n.Text == "x" {
				all = append(all, n)
			}
		}
		var got []string
		for _, n := range all {
			if n.Binding == nil {
				got = append(got, "-")
			} else {
				got = append(got, fmt.Sprint(slices.Index(all, n.Binding.Decls[0])))
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v, want %s", text, got, want)
		}
	}
}

func TestWrites(t *testing.T) {
	for text, want := range map[string]bool{"x++": true, "[x] = a": true, "({ x } = a)": true, "(x as T) = 1": true,
		"for (x of a);": true, "x.a = 1": false, "[a = x] = b": false} {
		if got := parse(t, "a.ts", "let x;"+text).Scope.Lookup("x", MeansValue).Reassigned(); got != want {
			t.Errorf("%s: reassigned is %t", text, got)
		}
	}
}

func TestPages(t *testing.T) {
	for path, text := range map[string]string{
		"a.vue":    "<!-- <script>(</script> --><template><my-list/><script>(</script></template>\n<script setup lang=\"ts\" generic=\"T extends A<B>\">let a: T</script>",
		"a.svelte": "<script lang='ts'>let a: T</script><script type=\"application/ld+json\">{\"a\":1}</script><MyList/>",
		"a.astro":  "---\r\nlet a: T\r\n---\r\n<MyList/>",
	} {
		f := parse(t, path, text)
		if all := f.Statements(); len(all) != 1 || f.Source(all[0]) != "let a: T" || !f.MarkupMentions("MyList") || f.MarkupMentions("other") {
			t.Errorf("%s: got %s", path, outline(f.Root))
		}
	}
}

func TestErrors(t *testing.T) {
	for _, text := range []string{"\nlet = = 1", "\nlet a: T", "\n1 = 2", "\n" + strings.Repeat("(", 1e6), "\n" + strings.Repeat("!", 1e6) + "a",
		"\n" + strings.Repeat("a=>", 1e6) + "a", "\n" + strings.Repeat("a+", 1e4) + "a"} {
		var problem *Error
		if _, err := Parse("a.js", []byte(text)); !errors.As(err, &problem) || problem.Line != 2 {
			t.Errorf("%.20q: got %v", text, err)
		}
	}
	if _, err := Parse("a.py", nil); !errors.Is(err, ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}

func TestJavaScript(t *testing.T) {
	for text, want := range map[string]string{
		"export const f = <T,>(a: T) => a! as T":         "export const f = (a) => a;",
		"enum E { A = 2, B, C = B * 2, D = 'd' }":        `E[E["B"] = 3] = "B"; E[E["C"] = 6] = "C"; E["D"] = "d";`,
		"class A { constructor(readonly a: number) {} }": "this.a = a;",
		"namespace N { export let a = 1; const b = a }":  "const b = N.a;",
		"const a = <b c={1}>d</b>":                       `React.createElement("b", { c: 1 }, "d")`,
	} {
		code, err := parse(t, "a.tsx", text).JavaScript()
		if got := strings.Join(strings.Fields(code), " "); err != nil || !strings.Contains(got, want) {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}
