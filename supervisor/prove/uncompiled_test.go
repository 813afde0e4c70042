package prove

import (
	"testing"

	"lintburn/supervisor/syntax"
)

func TestWithNoCompilerNothingIsProvedThatCouldNeedOne(t *testing.T) {
	for _, c := range []struct {
		before, after string
		needs         bool
	}{
		{"const xs: Array<string> = []; if (xs) g(xs?.a);", "const xs: string[] = []; if (xs) { g(xs?.a); }", false},
		{"let a: { [key: string]: 1 };", "let a: Record<string, 1>;", true},
		{"g(a as string);", "g(a);", true},
		{"g(a!);", "g(a);", true},
		{"g(parseInt(a));", "g(Number.parseInt(a));", true},
		{"g(/a/.test(a));", "g(/a/u.test(a));", true},
		{"// @ts-ignore\ng();", "// @ts-expect-error\ng();", true},
	} {
		parse := func(body string) *syntax.File {
			file, err := syntax.Parse("a.ts", []byte("export function f(a: any): void {\n"+body+"\n}"))
			if err != nil {
				t.Fatal(err)
			}
			return file
		}
		before, after := parse(c.before), parse(c.after)
		if with, without := Compare(before, after, Facts{}), Compare(before, after, Facts{NoCompiler: true}); with.Verdict != Proved || (without.Verdict != Proved) != c.needs {
			t.Errorf("%+v: %v, and with no compiler %v", c, with, without)
		}
	}
}
