package project_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/project"
)

// Each of many folders gets random ignore files, so that one start of git judges them all.
func TestRandomIgnoreFilesAgreeWithGit(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	ignoreFile := func() string {
		var lines []string
		for range 1 + random.IntN(4) {
			var parts []string
			for range 1 + random.IntN(3)*random.IntN(2) {
				parts = append(parts, pick("src", "a", "*", "**", "*.js", "*.local.js", "a*", "?", "[a-c].js", "[!a]*", "[id]", `\[id\]`,
					"{a,b}.js", `\#x`, `\!y`, "é*", "a b", " a", "[[:alpha:]]", "s**c", "SRC"))
			}
			lines = append(lines, pick("", "", "!")+pick("", "", "", "/")+strings.Join(parts, "/")+pick("", "", "/")+pick("\n", "\n", "\r\n", "  \n"))
		}
		return strings.Join(lines, "")
	}
	root, texts := t.TempDir(), map[string]string{}
	for i := range 300 {
		dir := fmt.Sprint(i, "/")
		texts[dir+".gitignore"], texts[dir+pick("src", "a", "[id]")+"/.gitignore"] = ignoreFile(), ignoreFile()
		for range 8 {
			texts[dir+pick("", "src/", "a/", "src/a/", "a/src/", "[id]/")+pick("a.js", "b.local.js", "{a,b}.js", "#x", "!y", "é.js", "a b", " a", "d")] = ""
		}
	}
	texts["known/.gitignore"], texts["known/src/a.local.js"] = "*.local.js\n!src/\n", ""
	for name, text := range texts {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil || os.WriteFile(file, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	walked := files(t, root)
	if err := exec.Command("git", "init", "-q", root).Run(); err != nil {
		t.Fatal(err)
	}
	listed := files(t, root)
	for name := range texts {
		if kept := slices.Contains(listed, name); kept != slices.Contains(walked, name) {
			top, _, _ := strings.Cut(name, "/")
			t.Errorf("git keeps %q: %t, under %q and %q", name, kept, texts[top+"/.gitignore"], texts[path.Dir(name)+"/.gitignore"])
		}
	}
	if len(listed) < len(texts)/4 || len(listed) > len(texts)*9/10 {
		t.Errorf("git keeps %d of %d files, so the patterns show little", len(listed), len(texts))
	}
}

func files(t *testing.T, root string) []string {
	t.Helper()
	p, err := project.Find(root)
	if err != nil {
		t.Fatal(err)
	}
	files, err := p.Files(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestGlobs(t *testing.T) {
	patterns, err := project.Globs(".", []string{"*.{gen,min.{a,b}}.js", "!src/", "./top.js", "#x", `app/\[id\]/`, "{lib,old}/**", "!./lib/keep.js", `\{a,b\}`, "*.{one}"})
	if err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string]bool{
		"src/a.gen.js": true, "a.min.b.js": true, "a.min.js": false, "top.js": true, "src/top.js": false, "#x": true,
		"app/[id]/a.js": true, "app/i/a.js": false, "old/a/b.js": true, "lib/keep.js": false, "{a,b}": true, "a": false, "a.one": true,
	} {
		if patterns.Match(file) != want {
			t.Errorf("%s: want %t", file, want)
		}
	}
	if _, err := project.Globs(".", []string{"{a,b"}); err == nil {
		t.Error("an open brace was accepted")
	}
}
