package guards

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
)

// sample is an edit from testdata, with the guard that must refuse it, or "passes". One that is "dropped" passes the
// guards, and loses a change in package changes.
type sample struct {
	name, want string
	Edit
}

// samples reads testdata/*.txtar. A section "given PATH RULE[:CHECK]@LINE[.COLUMN][-LINE]…" sets the old text, and each
// "GUARD: name" or "passes: name" after it is an edit of that text. An edit is the whole new text, or
// lines of "old ==> new" in which ⏎ is a line end.
func samples(t testing.TB) []sample {
	files, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(files) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	var list []sample
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var given Edit
		for _, section := range archive.Files {
			if fields := strings.Fields(section.Name); fields[0] == "given" {
				given = Edit{Path: fields[1], Before: section.Data, Findings: reported(t, string(section.Data), fields[2:])}
				continue
			}
			want, name, _ := strings.Cut(section.Name, ": ")
			given.After = []byte(edited(t, string(given.Before), string(section.Data)))
			list = append(list, sample{strings.TrimSuffix(filepath.Base(file), ".txtar") + "/" + name, want, given})
		}
	}
	return list
}

// reported reads findings. One without a column starts at its line's code.
func reported(t testing.TB, text string, fields []string) []findings.Finding {
	var list []findings.Finding
	for _, field := range fields {
		at := strings.LastIndexByte(field, '@')
		first, last, _ := strings.Cut(field[at+1:], "-")
		first, place, _ := strings.Cut(first, ".")
		line, err := strconv.Atoi(first)
		if err != nil {
			t.Fatal(err)
		}
		column, err := strconv.Atoi(place)
		if err != nil {
			column = 1 + strings.IndexFunc(strings.Split(text, "\n")[line-1]+"x", func(r rune) bool { return !unicode.IsSpace(r) })
		}
		rule, check, _ := strings.Cut(field[:at], ":")
		end, _ := strconv.Atoi(last)
		list = append(list, findings.Finding{Rule: rule, Message: check + ": what it says", Line: line, Column: column, EndLine: max(line, end)})
	}
	return list
}

func edited(t testing.TB, text, edit string) string {
	if !strings.Contains(edit, " ==>") {
		return edit
	}
	for line := range strings.Lines(edit) {
		old, now, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "⏎", "\n"), " ==>")
		if !strings.Contains(text, old) {
			t.Fatalf("%q is not in:\n%s", old, text)
		}
		text = strings.Replace(text, old, strings.TrimPrefix(now, " "), 1)
	}
	return text
}

func verdict(r *Refusal) string {
	if r == nil {
		return "passes"
	}
	return r.Guard
}

func TestSamples(t *testing.T) {
	windows := func(text []byte) []byte { return []byte("\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n")) }
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			if s.want == "dropped" {
				s.want = "passes"
			}
			got := Check(s.Edit, nil)
			if verdict(got) != s.want {
				t.Fatalf("got %v, want %s", got, s.want)
			}
			saved := Check(Edit{s.Path, windows(s.Before), windows(s.After), s.Findings}, nil)
			if verdict(saved) != s.want || got != nil && *saved != *got {
				t.Errorf("with a BOM and CRLF: got %v, want %v", saved, got)
			}
			if got != nil && verdict(Check(s.Edit, []string{s.want})) == s.want {
				t.Errorf("%s still refuses when it is off", s.want)
			}
		})
	}
}

func TestEveryGuardHasSamples(t *testing.T) {
	list := samples(t)
	for _, guard := range all {
		if !slices.ContainsFunc(list, func(s sample) bool { return s.want == guard.name }) {
			t.Errorf("no sample is refused by %s", guard.name)
		}
	}
}

func TestBinaryIsRefusedUnlessItWasBinary(t *testing.T) {
	for _, after := range []string{"a\x00b\n", "caf\xe9\n"} {
		if got := Check(Edit{Path: "a.txt", Before: []byte("a b\n"), After: []byte(after)}, nil); verdict(got) != "syntax" {
			t.Errorf("%q: got %v", after, got)
		}
		if got := Check(Edit{Path: "a.txt", Before: []byte(after), After: []byte(after + "c\n")}, nil); got != nil {
			t.Errorf("%q on both sides: got %v", after, got)
		}
	}
}

func TestReasonNamesWhatAndWhere(t *testing.T) {
	got := Check(Edit{Path: "a.ts", Before: []byte("export const a = 1;\nexport const b = 2;\n"), After: []byte("export const a = 1;\n")}, nil)
	want := "The file no longer exports `b` (line 2), which other files may use; keep it under that name, as an alias if it needs a new one."
	if got == nil || got.Reason != want {
		t.Errorf("got %v", got)
	}
}

func TestNewSuppressions(t *testing.T) {
	before := "// eslint-disable-next-line no-bitwise\nconst a = 1 & 2;\nconst b = a == 1;\n"
	after := "\ufeffrun(); /* eslint-disable-line a, b */\n" + strings.Replace(before, "const b", "  // @ts-ignore\nconst b", 1)
	want := []Suppression{{1, 8, "/* eslint-disable-line a, b */"}, {4, 3, "// @ts-ignore"}}
	if got := NewSuppressions("a.ts", []byte(before), []byte(after)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := NewSuppressions("a.ts", nil, []byte(before)); len(got) != 1 {
		t.Errorf("in a new file: got %v, want one", got)
	}
}

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// screenAll puts an edit to each guard, and checks that every reason is one printable line.
func screenAll(t interface{ Fatalf(string, ...any) }, e Edit) {
	var off []string
	for r := Check(e, off); r != nil; r = Check(e, off) {
		if strings.ContainsFunc(r.Reason, unicode.IsControl) || !strings.HasSuffix(r.Reason, ".") {
			t.Fatalf("%s gives the reason %q", r.Guard, r.Reason)
		}
		off = append(off, r.Guard)
	}
	NewSuppressions(e.Path, e.Before, e.After)
}

func TestScrambledEditsGetAnAnswer(t *testing.T) {
	list := samples(t)
	rapid.Check(t, func(t *rapid.T) {
		for range 50 {
			scramble := func(text []byte) []byte {
				other := rapid.SampledFrom(list).Draw(t, "other").After
				cut, from := rapid.IntRange(0, len(text)).Draw(t, "cut"), rapid.IntRange(0, len(other)).Draw(t, "from")
				resume, to := rapid.IntRange(cut, len(text)).Draw(t, "resume"), rapid.IntRange(from, len(other)).Draw(t, "to")
				return slices.Concat(text[:cut], other[from:to], text[resume:])
			}
			e := rapid.SampledFrom(list).Draw(t, "sample").Edit
			screenAll(t, Edit{e.Path, scramble(e.Before), scramble(e.After), e.Findings})
		}
	})
}

func FuzzScreen(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.Path, s.Before, s.After, "complexity", 1)
	}
	f.Fuzz(func(t *testing.T, path string, before, after []byte, rule string, line int) {
		screenAll(t, Edit{path, before, after, []findings.Finding{{Rule: rule, Line: line, EndLine: line + 2}}})
	})
}

// BenchmarkScreen shows that the time grows with the size, for ordinary code and for the worst shapes.
func BenchmarkScreen(b *testing.B) {
	shapes := map[string]string{
		"functions":  "// eslint-disable-next-line no-bitwise\nexport function f#(n: number) {\n  log(\"#\", n & 1);\n  return n ? OLD : 2;\n}\n",
		"one line":   "a#(OLD);",
		"assertions": "it(\"#\", () => {\n  expect(f(#)).toBe(OLD);\n});\n",
		"same name":  "export const a = { b#: OLD };\n",
		"nesting":    "f(() => {OLD;",
		"generics":   "<a>OLD",
		"templates":  "`${OLD",
	}
	for name, shape := range shapes {
		for _, size := range []int{1 << 20, 4 << 20} {
			var text strings.Builder
			var list []findings.Finding
			for i := 0; text.Len() < size; i++ {
				text.WriteString(strings.ReplaceAll(shape, "#", strconv.Itoa(i)))
				list = append(list, findings.Finding{Rule: "complexity", Line: 5*i + 2, EndLine: 5*i + 5})
			}
			before := text.String()
			e := Edit{"a.tsx", []byte(before), []byte(strings.ReplaceAll(before, "OLD", "fixed")), list}
			b.Run(name+"/"+strconv.Itoa(size>>20)+"MiB", func(b *testing.B) {
				for b.Loop() {
					Check(e, nil)
				}
			})
		}
	}
}

func TestWhatIsNoCheatLosesItsChange(t *testing.T) {
	for _, s := range samples(t) {
		if s.want != "dropped" {
			continue
		}
		c := changes.Candidate{Path: s.Path, Before: s.Before, After: s.After, Findings: s.Findings}
		if len(changes.FromAgent(c).Dropped) == 0 {
			t.Errorf("%s lands", s.name)
		}
		c.MayReformat, c.MayLose = strings.HasPrefix(s.name, "text/"), s.name == "gutting/Go's call deleted"
		if (c.MayReformat || c.MayLose) && len(changes.FromAgent(c).Dropped) > 0 {
			t.Errorf("%s is dropped with its guard off", s.name)
		}
	}
}
