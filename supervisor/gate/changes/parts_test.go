package changes_test

import (
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

func TestAProvedPartOfAnUnprovedChangeCounts(t *testing.T) {
	const typed = "export function f(a: <<no-explicit-any>>[-any-]{+unknown+}, o) {\n  <<prefer-optional-chain>>[-o.a && o.a.b-]{+o.a?.b+}();\n}\n"
	const restyled = "export [-<<func-style>>function f(o) {-]{+const f = (o) => {+}\n" +
		"  <<curly>>if (o.x) [-o.y();-]{+{ o.y(); }+}\n  o.z();\n  <<prefer-optional-chain>>[-o.a && o.a.b-]{+o.a?.b+}();\n}\n"
	const looped = "export function f(xs) {\n  [-<<unicorn/no-array-for-each>>xs.forEach((x) => {-]{+for (const x of xs) {+}\n" +
		"    <<no-non-null-assertion>>x[-!-]{++}.a();\n    x.c();\n    <<prefer-optional-chain>>[-x.d && x.d.b-]{+x.d?.b+}();\n  [-});-]{+}+}\n}\n"
	const moved = "[--]{+const g = (a: unknown, o) => {\n  o.a?.b();\n};\n+}export const f = (someValue, anotherValue) => {\n" +
		"  someValue.prepare(anotherValue);\n  return <<no-use-before-define>>g(someValue, anotherValue);\n};\n" +
		"[-function g(a: <<no-explicit-any>>any, o) {\n  <<prefer-optional-chain>>o.a && o.a.b();\n}\n-]{++}"
	const generic = "export function f<T extends <<no-empty-object-type>>[-{}-]{+object+}>(o: T[--]{+, ..._rest: unknown[]+}) {\n" +
		"  // <<ban-ts-comment>>[-@ts-ignore-]{+@ts-expect-error+}\n  <<prefer-optional-chain>>[-o.a && o.a.b-]{+o.a?.b+}();\n}\n"
	// The braces are proved, and stand in the function of the finding, but do not answer it.
	const spaced = "export function f(o) {\n  if (o.x) [-o.y();-]{+{ o.y(); }+}\n  o.z();\n  <<prefer-optional-chain>>[-o.a && o.a.b-]{+o.a?.b+}();\n}\n"
	for _, c := range []struct {
		edit  string
		facts prove.Facts
		want  string
	}{
		{typed, prove.Facts{Unpublished: true}, "no-explicit-any"},
		{typed, prove.Facts{}, ""},
		{looped, prove.Facts{Unpublished: true}, "no-non-null-assertion"},
		{moved, prove.Facts{Unpublished: true}, "no-explicit-any no-use-before-define"},
		{generic, prove.Facts{Unpublished: true}, "ban-ts-comment no-empty-object-type"},
		{spaced, prove.Facts{Unpublished: true}, ""},
		{restyled, prove.Facts{Unpublished: true}, "curly func-style"},
		{"import './lib.js';\n" + restyled, prove.Facts{Unpublished: true}, "curly"}, // It may be on a cycle.
	} {
		s := parseSample("a.ts", c.edit)
		result := changes.FromAgent(changes.Candidate{Path: s.name, Before: []byte(s.before), After: []byte(s.after), Findings: s.findings,
			Facts: func(_, _ *syntax.File) prove.Facts { return c.facts }})
		var got []string
		for _, change := range result.Kept {
			for _, f := range change.ProvedFixes {
				got = append(got, f.Rule)
			}
		}
		slices.Sort(got)
		if strings.Join(got, " ") != c.want || result.Evidence() != record.Review || string(result.Text) != s.after {
			t.Errorf("got %q, want %q, for\n%s%+v", got, c.want, c.edit, result)
		}
	}
}
