package output_test

import (
	"encoding/json"
	"flag"
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lintburn/supervisor/output"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

var command = regexp.MustCompile(`(?i)(^|[\r\n])[\s\x{a0}\x{200b}]*::|##(vso|teamcity)?\[`)

var awkward = rapid.Custom(func(t *rapid.T) string {
	parts := []string{"#", "##", "[", "vso", "VSO", "teamcity", ":", "::", "error", "\n", "\r", " ", "\u00a0", "\u200b", `\`, `"`, `},{`, `},{"a`}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 0, 12).Draw(t, "parts"), "")
})

// inPieces prints text with writes of random lengths.
func inPieces(t *rapid.T, syntax output.Syntax, text string) string {
	var out strings.Builder
	stream := output.NewStream(&out)
	output.Declare(stream, syntax)
	for text != "" {
		n := rapid.IntRange(1, len(text)).Draw(t, "length")
		if _, err := stream.Write([]byte(text[:n])); err != nil {
			t.Fatal(err)
		}
		text = text[n:]
	}
	if err := stream.Flush(); err != nil {
		t.Fatal(err)
	}
	if command.MatchString(out.String()) {
		t.Fatalf("a runner would act on %q", out.String())
	}
	return out.String()
}

func TestNoTextIsACommand(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkward.Draw(t, "text")
		got := inPieces(t, output.SyntaxText, text)
		if strings.ReplaceAll(got, `\`, "") != strings.ReplaceAll(text, `\`, "") {
			t.Fatalf("more than backslashes were added: %q", got)
		}
		if got := inPieces(t, output.SyntaxHTML, html.EscapeString(text)); html.UnescapeString(got) != text {
			t.Fatalf("HTML reads differently: %q", got)
		}
	})
}

func TestJSONDecodesTheSame(t *testing.T) {
	type item struct {
		Text string `json:"text"`
	}
	rapid.Check(t, func(t *rapid.T) {
		var want, got []item
		for _, text := range rapid.SliceOfN(awkward, 1, 4).Draw(t, "texts") {
			want = append(want, item{text})
		}
		encoded, _ := json.Marshal(want)
		printed := inPieces(t, output.SyntaxJSON, string(encoded))
		if err := json.Unmarshal([]byte(printed), &got); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%v: %s", err, printed)
		}
	})
}
