package syntax_test

import (
	"fmt"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"lintburn/supervisor/syntax"
)

// In testdata/split.txtar an edit is marked [-old-]{+new+}, and each file's last line gives its changes: the first old
// line of each part, then > and the changes that it needs, counted from 0.
var editMark = regexp.MustCompile(`(?s)\[-(.*?)-\]\{\+(.*?)\+\}`)

func describe(e *syntax.Edit) string {
	var all []string
	for _, change := range e.Changes {
		var lines []string
		for _, part := range change.Parts {
			lines = append(lines, fmt.Sprint(part.OldLines.First))
		}
		text := strings.Join(lines, "+") + [...]string{"", "(helper)", "(leftover)"}[change.Purpose]
		entry := []string{text}
		for _, need := range change.Needs {
			entry = append(entry, fmt.Sprint(need))
		}
		all = append(all, strings.Join(entry, ">"))
	}
	return strings.Join(all, " ")
}

func TestSplitSamples(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/split.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		text, want, _ := strings.Cut(string(file.Data), "\n= ")
		for form, save := range savedForms {
			t.Run(file.Name+"/"+form, func(t *testing.T) {
				before, after := save(editMark.ReplaceAllString(text, "$1")+"\n"), save(editMark.ReplaceAllString(text, "$2")+"\n")
				e := syntax.Split(file.Name, []byte(before), []byte(after))
				if got := describe(e); got != strings.TrimSpace(want) {
					t.Errorf("got %s, want %s", got, want)
				}
				checkSubsets(t, file.Name, e, rand.New(rand.NewPCG(1, 1)), 16)
			})
		}
	}
}

var savedForms = map[string]func(string) string{
	"plain":   func(text string) string { return text },
	"windows": func(text string) string { return "\uFEFF" + strings.ReplaceAll(text, "\n", "\r\n") },
}

// checkSubsets applies all changes, none, and some choices that are closed under needs.
func checkSubsets(t *testing.T, path string, e *syntax.Edit, random *rand.Rand, tries int) {
	t.Helper()
	if all := e.Apply(e.Without()); string(all) != e.After {
		t.Fatalf("%s: all changes give\n%s\nwant\n%s", path, all, e.After)
	}
	if none := e.Apply(e.With()); string(none) != e.Before {
		t.Fatalf("%s: no change gives\n%s", path, none)
	}
	for try := 0; try < tries && len(e.Changes) > 1; try++ {
		var some []int
		for i := range e.Changes {
			if random.IntN(2+try%3) == 0 {
				some = append(some, i)
			}
		}
		keep := e.With(some...)
		if try%2 == 1 {
			keep = e.Without(some...)
		}
		if text := e.Apply(keep); flawIn(path, e, text) != "" {
			t.Fatalf("%s: %s, with %v of %s\n--- old\n%s\n--- new\n%s\n--- mixed\n%s", path, flawIn(path, e, text), keep, describe(e), e.Before, e.After, text)
		}
	}
}

func flawIn(path string, e *syntax.Edit, text []byte) string {
	if strings.HasSuffix(path, ".go") {
		if _, err := parser.ParseFile(token.NewFileSet(), "", text, 0); err != nil {
			return err.Error()
		}
	}
	if e.Old == nil {
		return ""
	}
	mixed, err := syntax.Parse(path, text)
	if err != nil {
		return err.Error()
	}
	for name := range mixed.Globals {
		if e.Old.Globals[name] == nil && e.New.Globals[name] == nil {
			return name + " dangles"
		}
	}
	for _, b := range mixed.Scope.Bindings {
		twice := func(f *syntax.File) bool {
			other := f.Scope.Lookup(b.Name, syntax.MeansAnything)
			return other != nil && len(other.Decls) > 1
		}
		if twice(mixed) && !twice(e.Old) && !twice(e.New) {
			return b.Name + " is declared twice"
		}
	}
	return ""
}

// A sketch is a list of statements in which $1, $2 and so on stand for names.
type sketch struct {
	head, tail string
	body       []*sketch
}

var (
	simpleForms = []string{"const $d = $u + 1", "let $d = [$u]", "var $d = f($u, $u)", "f($u)", "[$u].map(f)", "(f)($u)", "`a`.at($u)",
		"f($u) // why", "/* note */ g($u)", "// alone\n\nf(0)", "f($u); g($u)", "type T$d = typeof $u"}
	blockForms = [][2]string{{"function $d(p) {", "}"}, {"if ($u) {", "}"}, {"f(() => {", "})"}, {"for (const x of $u) {", "}"},
		{"class $d { m() {", "} }"}, {"switch ($u) { case 1:", "}"}, {"try {", "} finally { g($u) }"}}
	placeholder = regexp.MustCompile(`\$[du]`)
)

type sketcher struct {
	*rand.Rand
	names []string
}

func (s *sketcher) statement(depth int) *sketch {
	fill := func(form string) string {
		return placeholder.ReplaceAllStringFunc(form, func(mark string) string {
			if mark == "$d" {
				s.names = append(s.names, fmt.Sprintf("n%dx", len(s.names)))
				return s.names[len(s.names)-1]
			}
			return s.names[s.IntN(len(s.names))]
		})
	}
	if depth == 0 || s.IntN(3) > 0 {
		return &sketch{head: fill(simpleForms[s.IntN(len(simpleForms))]) + []string{"", ";"}[min(s.IntN(3), 1)]}
	}
	form := blockForms[s.IntN(len(blockForms))]
	block := &sketch{head: fill(form[0]), tail: fill(form[1])}
	for range s.IntN(5) {
		block.body = append(block.body, s.statement(depth-1))
	}
	return block
}

func (s *sketcher) mutate(list []*sketch) (edited []*sketch) {
	for _, each := range list {
		switch s.IntN(12) {
		case 0:
		case 1:
			edited = append(edited, s.statement(1))
		case 2:
			edited = append(edited, s.statement(1), each)
		case 3:
			edited = slices.Insert(edited, s.IntN(len(edited)+1), each)
		case 4:
			edited = append(edited, each.body...)
		default:
			edited = append(edited, &sketch{each.head, each.tail, s.mutate(each.body)})
		}
	}
	return edited
}

func render(list []*sketch, indent string) (text string) {
	for _, each := range list {
		text += indent + each.head + "\n"
		if each.tail != "" {
			text += render(each.body, indent+"  ") + indent + each.tail + "\n"
		}
	}
	return text
}

func TestSplitAnySubsetStands(t *testing.T) {
	several := 0
	for seed := range uint64(1500) {
		s := &sketcher{rand.New(rand.NewPCG(seed, 7)), []string{"outside"}}
		var list []*sketch
		for range 3 + s.IntN(8) {
			list = append(list, s.statement(2))
		}
		before, after := render(list, ""), render(s.mutate(list), "")
		if seed%3 == 0 {
			after = strings.ReplaceAll(after, s.names[s.IntN(len(s.names))], "renamed")
		}
		path, save := "a.ts", savedForms[[]string{"plain", "windows"}[seed%2]]
		switch seed % 5 {
		case 0:
			before = strings.TrimSuffix(before, "\n")
		case 1:
			const page = "<script lang=\"ts\">\n%s</script>\n<p>%s</p>\n"
			path, before, after = "a.vue", fmt.Sprintf(page, before, "a"), fmt.Sprintf(page, after, "b")
		}
		e := syntax.Split(path, []byte(save(before)), []byte(save(after)))
		checkSubsets(t, path, e, s.Rand, 6)
		if len(e.Changes) > 2 {
			several++
		}
	}
	if several < 500 {
		t.Errorf("only %d edits had several changes", several)
	}
}

func TestSplitThousandsOfChanges(t *testing.T) {
	var before, after strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&before, "var a%d = f(%d);\nif (a%d == 1) g();\n", i, i, i)
		fmt.Fprintf(&after, "const a%d = f(%d);\nif (a%d === 1) g();\n", i, i, i)
	}
	if e := syntax.Split("a.js", []byte(before.String()), []byte(after.String())); len(e.Changes) != 10000 {
		t.Errorf("got %d changes", len(e.Changes))
	}
}
