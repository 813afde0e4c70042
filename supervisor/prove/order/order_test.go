package order

import (
	"strings"
	"testing"

	"lintburn/supervisor/prove"
	"lintburn/supervisor/prove/python"
	"lintburn/supervisor/syntax"
)

func check(t *testing.T, file, before, after string) error {
	t.Helper()
	switch {
	case syntax.Supports(file):
		parse := func(text string) *syntax.File {
			parsed, err := syntax.Parse(file, []byte(text))
			if err != nil {
				t.Fatal(err)
			}
			return parsed
		}
		return Script(parse(before), parse(after), prove.Facts{Inert: func(name string) bool { return name == "calm" }})
	case strings.HasSuffix(file, ".py"):
		old, _ := python.Lines([]byte(before))
		now, _ := python.Lines([]byte(after))
		return Python(old, now, func(i python.Import) bool { return strings.HasPrefix(i.Module, "calm") })
	}
	return Data(file, []byte(before), []byte(after))
}

func TestOnlyAReorderingThatCanMatterIsFound(t *testing.T) {
	for _, c := range []struct{ file, before, after, want string }{
		{"a.ts", `import "b"; import a from "calm"; import type { C } from "c";`, `import type { C } from "c"; import a from "calm"; import "b";`, ""},
		{"a.ts", `import "b"; import { a } from "a";`, `import { a } from "a"; import "b";`, `"a" moves above "b"`},
		{"a.ts", `export * from "b"; export * from "a";`, `export * from "a"; export * from "b";`, "moves above"},
		{"a.ts", `import a from "a"; f();`, `f();`, "no longer imported"},
		{"a.ts", `setUp(); import a from "a";`, `import a from "a"; setUp();`, "over a statement"},
		{"a.js", `const b = require("b"); const a = require("a").a;`, `const a = require("a").a; const b = require("b");`, "moves above"},
		{"a.js", `"use strict"; f();`, `f();`, "directive"},
		{"a.js", `'use client'; f({ 'b': 1, a: 2 }, { a: 1, b: 2 })`, `"use client"; f({ b: 1, a: 2 }, { a: 1, b: 2 });`, ""},
		{"a.js", `f({ b: 1, a: 2 }, { a: 1, b: 2 });`, `f({ a: 2, b: 1 }, { a: 1, b: 2 });`, "keys"},
		{"a.js", `class A { b = 1; a = this.b; }`, `class A { a = this.b; b = 1; }`, "members"},
		{"a.jsx", `<a id="x" className="b a" />`, `<a className="a b" id="x" />`, ""},
		{"a.jsx", `<a {...b} id="x" />`, `<a id="x" {...b} />`, "keys"},
		{"a.py", "import b\nimport calm\nfrom c import z, y\n", "import calm\nimport b\nfrom c import y, z\n", ""},
		{"a.py", "import b\nimport a\n", "import a\nimport b\n", "a moves above b"},
		{"a.py", "from app import plugin, x\n", "from app import x\n", "app.plugin may act"},
		{"a.py", "if TYPE_CHECKING:\n  import b, a\nimport c\n", "if TYPE_CHECKING:\n  import a\nimport c\n", ""},
		{"a.py", "from calm2 import x\nfrom calm1 import x\n", "from calm1 import x\nfrom calm2 import x\n", "comes last"},
		{"a.css", "a{top:.50px;color:#FFF}", "a { top: 0.5px; color: #fff }", ""},
		{"a.css", "a{margin-top:1px;margin:0}", "a{margin:0;margin-top:1px}", "change places"},
		{"a.json", `{"b":1,"a":1}`, `{"a":1,"b":1}`, "change places"},
		{"package.json", `{"type":"module","name":"a","dependencies":{"c":"1","b":"1"}}`, `{"name":"a","type":"module","dependencies":{"b":"1","c":"1"}}`, ""},
		{"package.json", `{"exports":{"node":"./a","browser":"./b"}}`, `{"exports":{"browser":"./b","node":"./a"}}`, `"exports"`},
	} {
		if err := check(t, c.file, c.before, c.after); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
