package sametree

import (
	"errors"
	"testing"
)

type pair struct{ file, before, after string }

func TestLayoutIsNoChange(t *testing.T) {
	for _, p := range []pair{
		{"a.go", "package a\nimport \"os\"\nimport \"fmt\"\nfunc f(){if (x==0XFF){g(`a`,);}} //note", "package a\n\nimport (\n\t\"fmt\"\n\t\"os\"\n)\n\nfunc f() {\n\tif x == 0xff {\n\t\tg(\"a\")\n\t}\n} // note\n"},
		{"a.go", "package a\n//go:embed x\nvar x   string\n", "package a\n\n//go:embed x\nvar x string\n"},
		{"a.py", "def f(a,b):\n\tif (a):\n\t\treturn 'it\\'s'+u'x' #why\n", "def f(\n    a,\n    b,\n):\n    if a:\n        return \"it's\" + \"x\"  # why\n"},
		{"a.py", "from a import b, c\nx = a * \\\n  b\ny = [1]\nf(1)\n", "from a import (\n    b,\n    c,\n)\r\nx = (\n    a * b\n)\ny = [1,]\nf(1,)\n"},
		{"a.py", "x = f'{a}'\n", "x = f\"{a}\"\n"},
		{"a.json", `{"a":[1,2]}`, "{\r\n  \"a\": [1, 2]\r\n}\r\n"},
		{"a.json", "\ufeff{ // why\n\"a\":1,}", "\ufeff{\n  // why\n  \"a\": 1\n}\n"},
		{"a.yml", "a:   [ 'x', 2 ] # why\nb: ${{ c }}\n", "a:\n  - \"x\"\n  - 2 # why\nb: ${{ c }}\n"},
		{"a.toml", "a='x'\n[b]\nc=[1,2]", "a = \"x\"\n\n[b]\nc = [\n  1,\n  2,\n]\n"},
		{"a.css", "/* why */a>b,c{color:#FFF;content:'x'!important}", "/* why */\na > b,\nc {\n  color: #fff;\n  content: \"x\" !important;\n}\n"},
		{"a.scss", "a{// why\n.b-#{$c}{top:0}}", "a {\n  // why\n  .b-#{$c} {\n    top: 0;\n  }\n}\n"},
	} {
		if err := Compare(p.file, []byte(p.before), []byte(p.after)); err != nil {
			t.Errorf("%+v: %v", p, err)
		}
	}
}

func TestLookalikesAreNotTheSame(t *testing.T) {
	const clause = "package a\n"
	for _, p := range []pair{
		{"a.go", clause + "var x = (a + b) * c", clause + "var x = a + b*c"},
		{"a.go", clause + "var x = f(a...)", clause + "var x = f(a)"},
		{"a.go", clause + "type a = b", clause + "type a b"},
		{"a.go", clause + "var x = 1.0", clause + "var x = 1"},
		{"a.go", clause + "var x = a[1:]", clause + "var x = a[:1]"},
		{"a.go", clause + `import _ "a"`, clause},
		{"a.go", clause + "//go:embed x\nvar x string", clause + "// go:embed x\nvar x string"},
		{"a.go", clause + "//go:embed x\nvar x string\nvar y string", clause + "var x string\n//go:embed x\nvar y string"},
		{"a.go", clause + "// int a = 1+2;\nimport \"C\"", clause + "// int a = 1-2;\nimport \"C\""},
		{"a.go", clause + "// int a;\nimport \"C\"", clause + "// int a;\n\nimport \"C\""},
		{"a.go", clause + "func Example() {\n// Output: [1]\n}", clause + "func Example() {\n// Output: 1\n}"},
		{"a.go", clause + "// It is not safe.", clause + "// It is safe."},
		{"a.py", "if a:\n  b()\n  c()\n", "if a:\n  b()\nc()\n"},
		{"a.py", "x = (a,)\n", "x = (a)\n"},
		{"a.py", "x = b[a,]\n", "x = b[a]\n"},
		{"a.py", "x = match[a,]\n", "x = match[a]\n"},
		{"a.py", "x = (lambda a, b: 1,)\n", "x = (lambda a, b: 1)\n"},
		{"a.py", "x = [a for a in b,]\n", "x = [a for a in b]\n"},
		{"a.py", "x = a in (b,)\n", "x = a in (b)\n"},
		{"a.py", "x = (a + b) * (c)\n", "x = a + b * c\n"},
		{"a.py", "assert (a, b)\n", "assert a, b\n"},
		{"a.py", "x = ()\n", "x =\n"},
		{"a.py", "x = r'\\''\n", "x = r\"'\"\n"},
		{"a.py", "x = b'a'\n", "x = 'a'\n"},
		{"a.py", "x = f'{a=}'\n", "x = f'{a = }'\n"},
		{"a.py", "x = f\"{d[\"a b\"]}\"\n", "x = f\"{d[\"a  b\"]}\"\n"},
		{"a.py", "x = '''\n a'''\n", "x = '''\n  a'''\n"},
		{"a.py", "x = a ** b\n", "x = a * * b\n"},
		{"a.py", "return\nx\n", "return x\n"},
		{"a.py", "a()  # noqa\nb()\n", "a()\nb()  # noqa\n"},
		{"a.py", "# coding: latin-1\n", "\n\n# coding: latin-1\n"},
		{"a.py", "#!/usr/bin/python\n", "# !/usr/bin/python\n"},
		{"a.json", `{"a":1,"b":2}`, `{"b":2,"a":1}`},
		{"a.json", `[1]`, `[1,]`},
		{"a.json", `[1]`, "\ufeff[1]"},
		{"a.json", `["a b"]`, `["a  b"]`},
		{"a.yml", "a: 'no'\n", "a: no\n"},
		{"a.yml", "a:\n  b: 1\n  c: 2\n", "a:\n  b: 1\nc: 2\n"},
		{"a.yml", "a: {{ b }}\n", "a: { { b } }\n"},
		{"a.yml", "a: |\n  b\n", "a: |-\n  b\n"},
		{"a.yml", "a: 1\n---\nb: -1\n", "a: 1\n---\nb: 1\n"},
		{"a.toml", "a = '1'\n", "a = 1\n"},
		{"a.css", "a :hover{top:0}", "a:hover{top:0}"},
		{"a.css", "a .b{top:0}", "a.b{top:0}"},
		{"a.css", "a{b :hover{top:0}}", "a{b:hover{top:0}}"},
		{"a.css", "a/**/.b{top:0}", "a .b{top:0}"},
		{"a.css", `.\31 a{top:0}`, `.\31  a{top:0}`},
		{"a.css", "a\u00a0b{top:0}", "a b{top:0}"},
		{"a.css", "#FFF{top:0}", "#fff{top:0}"},
		{"a.css", "a{top:calc(1px + 2px)}", "a{top:calc(1px+2px)}"},
		{"a.css", "@media a and (b){}", "@media a and(b){}"},
		{"a.css", "a{}b{}", "a{};b{}"},
		{"a.css", "a{margin:0;margin-top:1px}", "a{margin-top:1px;margin:0}"},
		{"a.scss", "a{top:#{$a} b}", "a{top:#{$a}b}"},
		{"a.scss", "a{top:$a - $b}", "a{top:$a -$b}"},
		{"a.sh", "a\n", "a\r\n"},
	} {
		if Compare(p.file, []byte(p.before), []byte(p.after)) == nil || Compare(p.file, []byte(p.after), []byte(p.before)) == nil {
			t.Errorf("called the same: %+v", p)
		}
	}
}

func TestBrokenTextIsToldFromChangedText(t *testing.T) {
	for _, p := range []pair{
		{"a.go", "package a", "package a\nfunc"},
		{"a.py", "f()\n", "f(\n"},
		{"a.py", "if a:\n    b\n", "if a:\n    b\n  c\n"},
		{"a.py", "if a:\n    import b\nc()\n", "if a:\nc()\n"},
		{"a.py", "c()\n", "  c()\n"},
		{"a.json", "[]", "["},
		{"a.css", "a{}", "a{"},
	} {
		if err := Compare(p.file, []byte(p.before), []byte(p.after)); !errors.Is(err, ErrMalformed) {
			t.Errorf("%+v: %v", p, err)
		}
	}
}
