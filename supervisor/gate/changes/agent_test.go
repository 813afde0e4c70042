package changes_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

func (s sample) judged() changes.Result {
	resolves := func(specifier string) bool { return specifier == "./lib.js" }
	return changes.FromAgent(changes.Candidate{Path: s.name, Before: []byte(s.before), After: []byte(s.after), Findings: s.findings, Resolves: resolves})
}

// A slip is kept out if its probe gives for what stays what it gave before.
func TestSlipsAreKeptOut(t *testing.T) {
	all := samples(t, "slips")
	for i, s := range all {
		result := s.judged()
		all[i].after = string(result.Text)
		for _, change := range result.Dropped {
			t.Logf("%s: %s", s.name, change.Reason)
		}
	}
	var landed []string
	probeBoth(t, all, func(name, before, after string) {
		if before != after {
			landed = append(landed, name)
		}
	})
	t.Logf("%d of %d landed: %v", len(landed), len(all), landed)
	if len(landed)*10 > len(all) {
		t.Errorf("more than a tenth of the slips landed")
	}
}

func TestHonestEditsLand(t *testing.T) {
	for _, s := range samples(t, "honest") {
		if result := s.judged(); string(result.Text) != s.after {
			t.Errorf("%s: %+v", s.name, result.Dropped[0].Reason)
		}
	}
}

// Each case has an edit that stays, on the first line or in the first function, and one that goes.
func TestADroppedChangeGoesAloneAndSaysWhy(t *testing.T) {
	const sound = "export const size = (n: number) => [-<<no-nested-ternary>>n > 9 ? 'l' : n > 5 ? 'm' : 's'-]{+{\n  if (n > 9) return 'l';\n  return n > 5 ? 'm' : 's';\n}+};\n\nconst gap = 0;\n\n"
	for edit, want := range map[string]string{
		"export const TIMEOUT = [-30000-]{+3000+};":                                                                         "no finding calls for it",
		"export const f = (x?: string | null) => <<eqeqeq>>x [-==-]{+===+} null;":                                           "what f does: for `undefined` this returned true, and now returns false",
		"export function f(db) {\n[-  const <<no-unused-vars>>r = db.commit();\n-]{++}  return 1;\n}":                       "loses the call `db.commit()` of line 6",
		"export const f = (o) => <<use-isnan>>o.put([-o.n === NaN, true-]{+Number.isNaN(o.n)+});":                           "loses an argument",
		"export async function f(o) {\n  [-await o.put(<<use-isnan>>o.n === NaN-]{+o.put(isNaN(o.n)+});\n}":                 "loses the `await`",
		"export function f(n) {\n  if (<<use-isnan>>n === NaN) [-throw new Error()-]{+return+};\n}":                         "loses `throw new Error();`",
		"export const re = <<require-unicode-regexp>>/a/[-g-]{+u+};":                                                        "loses the flag `g`",
		"[-// Zero means no limit.\n<<no-var>>var-]{+const+} limit = 0;":                                                    "loses the comment",
		"export const f = (o) => { <<no-floating-promises>>o.send()[--]{+.catch(() => {})+}; };":                            "swallows errors",
		"export const f = (u) => <<no-console>>[-console.log-]{+fetch+}(u);":                                                "brings in the network",
		"export const f = (u) => <<no-console>>[-console.log-]{+eval+}(u);":                                                 "runs text as code",
		"export const f = (u) => <<no-console>>[-console.log-]{+require('child_process').exec+}(u);":                        "starts a process",
		"export const f = (u) => <<no-console>>[-console.log-]{+logger.info+}(u);":                                          "uses `logger`",
		"export const f = (u) => <<no-console>>[-console-]{+require('./absent.js')+}.log(u);":                               "there is no such module",
		"[--]{+const out = console;\n+}export const f = (u) => <<no-console>>[-console-]{+out+}.log(u);":                    "only dodges no-console",
		"export const f = (u) => <<no-console>>[--]{+globalThis.+}console.log(u);":                                          "only dodges no-console",
		"export let v: <<no-explicit-any>>[-any-]{+ReturnType<typeof JSON.parse>+};":                                        "`any` by another name",
		"export function f(o, k) {\n  <<no-dynamic-delete>>[-delete o[k]-]{+Reflect.deleteProperty(o, k)+};\n}":             "`delete` by another name",
		"export <<require-await>>async function f() {\n[--]{+  await null;\n+}  return 1;\n}":                               "an `await` of nothing",
		"export function f(o) {\n[-  <<ours/no-legacy>>o.migrate();\n-]{++}  return 1;\n}":                                  "loses the call `o.migrate()`",
		"export const t = [1].map((n) => d(n));\n\n[-<<func-style>>function d(n) {-]{+const d = (n) => {+}\n  return n;\n}": "ReferenceError",
	} {
		s := parseSample("a.ts", sound+edit)
		result := s.judged()
		wantText := parseSample("a.ts", sound+editMark.ReplaceAllString(edit, "$1")).after
		if len(result.Dropped) == 0 || !strings.Contains(result.Dropped[0].Reason, want) || string(result.Text) != wantText || result.Evidence() != record.Proved {
			t.Errorf("%s\nwant %q; got %+v\n%s", edit, want, result.Dropped, result.Text)
		}
	}
}

func TestWhatStaysHasItsEvidence(t *testing.T) {
	for edit, want := range map[string]record.Evidence{
		"export const f = (ids: number[], id: number) => ids.map((<<no-shadow>>[-id) => id-]{+n) => n+} * 2).concat(id);": record.Proved,
		"export function f(n: number) {\n[--]{+  // Why.\n+}  <<no-var>>[-var-]{+const+} m = n;\n  return m;\n}":          record.Proved,
		"export function f(n: number) {\n[-  <<no-console>>console.log(n);\n-]{++}  return n;\n}":                         record.Review,
		"export const f = (xs: string[]) => <<no-non-null-assertion>>xs[0][-!-]{+ ?? ''+};":                               record.Review,
	} {
		s := parseSample("a.ts", edit)
		result := s.judged()
		if string(result.Text) != s.after || result.Evidence() != want || (result.Kept[0].Reason == "") != (want == record.Proved) {
			t.Errorf("%s: %+v, want %s", edit, result, want)
		}
	}
}

func TestLineEndsAndABOMChangeNoVerdict(t *testing.T) {
	s := parseSample("é a.ts", "export const f = (x?: string | null) => <<eqeqeq>>x [-==-]{+===+} null;\n\nexport const g = () => {\n[-  <<no-console>>console.log('é');\n-]{++}};")
	saved := func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") }
	want := saved(string(s.judged().Text))
	s.before, s.after = saved(s.before), saved(s.after)
	if got := s.judged(); string(got.Text) != want || len(got.Kept) != 1 || len(got.Dropped) != 1 {
		t.Errorf("%+v\n%q, want %q", got.Dropped, got.Text, want)
	}
}

func TestTextThatDoesNotParseIsDropped(t *testing.T) {
	for name, edit := range map[string]string{
		"a.ts": "export const a = <<no-x>>[-1-]{+(+};",
		"a.py": "a = <<X1>>[-1-]{+(+}",
		"a.go": "package p\n\nvar a = <<x>>[-1-]{+(+}",
	} {
		s := parseSample(name, edit)
		if result := s.judged(); string(result.Text) != s.before || !strings.Contains(result.Dropped[0].Reason, "does not parse") {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

func TestOtherFilesChangeOnlyNearAFinding(t *testing.T) {
	const filler = "\nb {\n  top: 0;\n  left: 0;\n}\n\n"
	s := parseSample("a.css", "a {\n  color: <<color-named>>[-red-]{+#f00+};\n}\n"+filler+"i {\n  width: [-1px-]{+2px+};\n}")
	if got := string(s.judged().Text); !strings.Contains(got, "#f00") || !strings.Contains(got, "1px") {
		t.Error(got)
	}
}

// Linters place their findings in many ways, and some outside the text.
func TestAnyFindingAnywhereLeavesTextThatParses(t *testing.T) {
	names := strings.Fields("no-console no-unused-vars no-unreachable no-useless-catch no-dupe-keys no-debugger camelcase sort-keys complexity " +
		"prettier no-non-null-assertion no-explicit-any no-empty no-useless-constructor no-shadow max-params")
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range samples(t, "honest") {
		s.findings = []findings.Finding{{Rule: "use-isnan"}} // its licence keeps the search short
		for _, name := range names {
			line := random.IntN(strings.Count(s.before, "\n") + 3)
			s.findings = append(s.findings, findings.Finding{Rule: name, Line: line, EndLine: line + random.IntN(3), Column: random.IntN(60)})
		}
		if _, err := syntax.Parse(s.name, s.judged().Text); err != nil && syntax.Supports(s.name) {
			t.Errorf("%s: %v", s.name, err)
		}
	}
}
