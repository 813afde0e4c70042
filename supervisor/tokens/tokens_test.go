package tokens

import (
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func texts(list []Token) []string {
	var all []string
	for _, t := range list {
		all = append(all, t.Text)
	}
	return all
}

var examples = []struct {
	name, text string
	comments   []string
}{
	{"a.css", "a { b: url(//x/*y); c: '/*' } /* one */ d { e: f//g }", []string{"/* one */"}},
	{"a.scss", "a { b: url(//x); // it's one\n c: #{$d} }", []string{"// it's one"}},
	{"a.jsonc", "{ \"a\": \"//\", // one\n \"b\": [/* two */] }", []string{"// one", "/* two */"}},
	{"a.py", "a = '#' \"\"\"\n# no\n\"\"\" r'\\'#' # one\nb = f\"{a:#x} {d[\"#\"]} {{\" # two\n", []string{"# one", "# two"}},
	{"a.go", "package a\r\nvar a = `//\r\n` + \"/*\" // one\r\nvar b = '\"' /* two\r\n*/", []string{"// one", "/* two\r\n*/"}},
	{"a.vue", "<template><p a=\"<!--\">it's // (no <!-- one -->{{ a /* two */ }}</p></template>\n" +
		"<script lang=\"ts\" generic=\"T extends A<B>\">let a = <T>b // three\n</script><style>/* four */</style>",
		[]string{"<!-- one -->", "/* two */", "// three", "/* four */"}},
	{"a.svelte", "<script>// one\n</script>{#if a}it's{:else}{b /* two */}{/if}<!-- three -->", []string{"// one", "/* two */", "<!-- three -->"}},
	{"a.astro", "<p>{list.map((x) => <b>it's {x}</b>)}{/* two */}</p>", []string{"/* two */"}},
	{"a.js", "f('//', `\n/*`, it's) // one\n} /* two */", []string{"// one", "/* two */"}},
	{"a.sh", "\ufeff# one\necho it's (# no\n", []string{"# one"}},
}

func TestComments(t *testing.T) {
	for _, e := range examples {
		if f := Scan(e.name, []byte(e.text)); !slices.Equal(texts(f.Comments), e.comments) || f.Malformed != nil {
			t.Errorf("%s: comments %q and problem %v, want %q and none", e.name, texts(f.Comments), f.Malformed, e.comments)
		}
	}
}

func TestTrouble(t *testing.T) {
	for _, e := range []struct {
		name, text string
		want       Malformed
	}{
		{"a.json", "[\n{1]", Malformed{2, `"]" matches no opening bracket`}},
		{"a.css", "\na {\n", Malformed{2, `"{" is never closed`}},
		{"a.css", "/* a", Malformed{1, "a comment is never closed"}},
		{"a.py", "a\n'''b", Malformed{2, "a string is never closed"}},
		{"a.vue", "<script>a", Malformed{1, "<script> is never closed"}},
	} {
		if got := Scan(e.name, []byte(e.text)).Malformed; got == nil || *got != e.want {
			t.Errorf("%q: got %v, want %v", e.text, got, e.want)
		}
	}
}

// checkTiling holds for any input: the tokens are in order, in place, and leave out only white space.
func checkTiling(t interface{ Fatalf(string, ...any) }, name, text string) {
	f := Scan(name, []byte(text))
	all := slices.Concat(f.Code, f.Comments)
	slices.SortFunc(all, func(a, b Token) int { return a.Offset - b.Offset })
	end, line := 0, 1
	for _, token := range append(all, Token{Offset: len(text)}) {
		if token.Offset < end || text[token.Offset:token.End()] != token.Text {
			t.Fatalf("%+v overlaps, or is out of place", token)
		}
		gap := text[end:token.Offset]
		line += strings.Count(gap, "\n")
		if strings.TrimFunc(gap, isSpace) != "" || token.Kind != None && token.Line != line {
			t.Fatalf("%+v follows the gap %q, on line %d", token, gap, line)
		}
		end, line = token.End(), line+strings.Count(token.Text, "\n")
	}
	for i, token := range f.Code {
		if f.Code[token.Pair].Pair != i {
			t.Fatalf("%+v is paired one way", token)
		}
	}
}

var extensions = append(slices.Sorted(maps.Keys(dialects)), ".txt")

func TestAnyTextIsTiled(t *testing.T) {
	pieces := append(strings.Fields("/ * // /* */ ` ${ { } {{ ( ) [ ] < > </ /> ' \" ''' \\ # ! ++ = . a f 1e if return url( <script> </script> <style> <!-- --> --- é \xff"), " ", "\n", "\r\n")
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 60).Draw(t, "pieces"), "")
		for _, extension := range extensions {
			checkTiling(t, "a"+extension, text)
		}
	})
}

func FuzzScan(f *testing.F) {
	for _, e := range examples {
		f.Add(e.name, e.text)
	}
	f.Fuzz(func(t *testing.T, name, text string) { checkTiling(t, name, text) })
}
