package baseline

import (
	"bytes"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"lintburn/supervisor/findings"
)

const sample = header + "1\n\na.ts curly 2 000000 111111\na.ts no-var 1 222222 with \"--type-aware\"\n\n\"b c.ts\" curly 1 333333\n"

func parsed(t *testing.T, text string) map[string]debt {
	t.Helper()
	files, err := parse([]byte(text), false)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestReadsAsPeopleSaveIt(t *testing.T) {
	want := parsed(t, sample)
	if n := want["a.ts"].count(); n != 3 || want["a.ts"]["no-var"].flags != "--type-aware" || want["b c.ts"] == nil {
		t.Fatalf("read %v", want)
	}
	for name, text := range map[string]string{
		"BOM and CRLF":           "\ufeff" + strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":                     strings.ReplaceAll(sample, "\n", "\r"),
		"no last line end":       strings.TrimSpace(sample),
		"trailing spaces":        strings.ReplaceAll(sample, "\n", " \t\n"),
		"no empty lines":         strings.ReplaceAll(sample, "\n\n", "\n"),
		"union merge":            sample + sample,
		"union with an old line": sample + "a.ts curly 3 000000 111111 444444\n",
		"old line first":         "a.ts curly 3 000000 111111 444444\n" + sample,
	} {
		if got := parsed(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: read %v", name, got)
		}
	}
}

func TestNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "lacks the line",
		"a.ts curly 1 000000\n":             "lacks the line",
		header + "3\nanything at all\n":     "version 3, from a later lintburn",
		sample + "<<<<<<< HEAD\n":           "line 7: it has conflict markers",
		sample + "c.ts curly\n":             "line 7: it does not start with",
		sample + "c.ts curly -1\n":          `"-1" is not a count`,
		sample + "c.ts curly 9 000000\n":    "the count is 9",
		sample + "c.ts curly 1 0000\n":      "not a fingerprint",
		sample + "\"c.ts curly 1 000000\n":  "quoted name",
		"\xff\xfe#\x00 \x00l\x00i\x00n\x00": "not UTF-8",
	} {
		if _, err := parse([]byte(text), false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestAnyNameSurvives(t *testing.T) {
	pieces := []string{"a", " ", "\t", "\n", "\r", "#", `"`, `\`, "é", "\xff", "\u00a0", "\u2028", "\ufeff", "<<<<<<<", "=======", "with", "/", "1"}
	random := rand.New(rand.NewPCG(1, 2))
	name := func() (s string) {
		for range random.IntN(4) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	for range 5000 {
		want := map[string]debt{name(): {name(): {marks: findings.Marks(findings.Version{Findings: make([]findings.Finding, 1)}), flags: name()}}}
		if got := parsed(t, string(render(want))); !reflect.DeepEqual(got, want) {
			t.Fatalf("wrote %q and read %v", render(want), got)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(sample), false)
	f.Add([]byte(sample+"<<<<<<< a\n. x 1 000000\n=======\n>>>>>>> b\n"), true)
	f.Fuzz(func(t *testing.T, text []byte, resolve bool) {
		files, err := parse(text, resolve)
		if err != nil {
			return
		}
		if written := render(files); !bytes.Equal(render(parsed(t, string(written))), written) {
			t.Fatalf("%q does not survive being read", written)
		}
	})
}
