package linters_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// deep overflows the stack of a parser.
var deep = "x = " + strings.Repeat("[", 200_000) + strings.Repeat("]", 200_000) + "\n"

const throwingPlugin = `export default {meta: {name: "p"}, rules: {r: {create(context) {
	if (context.filename.endsWith("early.js")) throw new Error("boom");
	return {Program() { if (context.filename.endsWith("late.js")) throw new Error("boom"); }};
}}}};`

func TestOneFileCrashesALinter(t *testing.T) {
	const eslint = `import p from "./plugin.mjs"; export default [{plugins: {p}, rules: {"p/r": 2}}]`
	for _, c := range []struct{ name, config, file, text, says string }{
		{".oxlintrc.json", "{}", "deep.js", deep, "oxlint crashed on it: segmentation fault"},
		{".oxlintrc.json", `{"jsPlugins": ["./plugin.mjs"], "rules": {"p/r": 2}}`, "late.js", "export {};\n", "Error: boom"},
		{"biome.json", "{}", "deep.js", deep, "stack overflow"},
		{"eslint.config.mjs", eslint, "late.js", "", `Error: boom, in the rule "p/r"`},
		{"eslint.config.mjs", eslint, "early.js", "", "boom"},
	} {
		t.Run(c.name+" "+c.file, func(t *testing.T) {
			t.Parallel()
			s := withTools(t, texts{c.name: c.config, "plugin.mjs": throwingPlugin, c.file: c.text, "a.js": "export {};\n", "z.js": "export {};\n"})
			result := s.finds([]string{"a.js", c.file, "z.js"}, "a.js clean", c.file+" not-linted", "z.js clean")
			if list := result[c.file]; len(list) != 1 || !strings.Contains(list[0].Message, c.says) {
				t.Errorf("got %v", list)
			}
			s.finds([]string{c.file}, c.file+" not-linted")
		})
	}
}

func TestOneFileCrashesAFormatter(t *testing.T) {
	for _, config := range []string{".oxfmtrc.json", ".prettierrc", "biome.json"} {
		t.Run(config, func(t *testing.T) {
			t.Parallel()
			s, files := withTools(t, texts{config: "{}", "a.js": "a( )", "deep.js": deep, "z.js": "z();\n"}), []string{"a.js", "deep.js", "z.js"}
			s.unformatted(files, "a.js", "deep.js")
			s.formatsAllBut(files, "deep.js")
			s.must(os.Remove(filepath.Join(s.root, "node_modules")))
			s.changed(texts{"a.js": "a();\n"})
			if notes := s.Crashes(); len(notes) != 1 || !strings.Contains(notes[0], "failed on deep.js") {
				t.Errorf("got %q", notes)
			}
		})
	}
}

// scripted is a project of 200 files, whose linter and formatter is one script that counts its starts.
func scripted(t *testing.T, script string) (s *sample, files []string, starts func() int) {
	log := filepath.Join(t.TempDir(), "starts")
	all := texts{"tool": "#!/bin/sh\necho >>'" + log + "'\n" + script + `
echo '{"version": "2.1.0", "runs": [{"results": []}]}'`,
		"lintburn.toml": "[[linter]]\nname = 'own'\nfiles = ['*.txt']\nlint = ['./tool']\nformat = ['./tool']\noutput = 'sarif'\n"}
	for i := range 200 {
		files = append(files, fmt.Sprintf("%03d.txt", i))
		all[files[i]] = "whole\n"
	}
	return newSample(t, all), files, func() int {
		text, _ := os.ReadFile(log)
		return len(text)
	}
}

func TestABrokenToolCostsFewStarts(t *testing.T) {
	for _, script := range []string{"echo 'bad option' >&2; exit 2", "kill -SEGV $$"} {
		s, files, starts := scripted(t, script)
		if result, err := s.Lint(t.Context(), files); err == nil || starts() > 4 {
			t.Errorf("%s: %d starts gave %v, %v", script, starts(), len(result), err)
		}
	}
}

func TestCrashesAreFoundByHalves(t *testing.T) {
	s, files, starts := scripted(t, `case "$*" in *000.txt* | *137.txt*) kill -SEGV $$; esac`)
	result, err := s.Lint(t.Context(), files)
	s.must(err)
	if all := result.All(); len(result) != 200 || len(all) != 2 || all[0].File != "000.txt" || all[1].File != "137.txt" || starts() > 30 {
		t.Errorf("%d starts gave %d files and %v", starts(), len(result), all)
	}
	s, files, _ = scripted(t, `case "$*" in */1[0-4]?.txt*) kill -SEGV $$; esac`)
	if _, err := s.Lint(t.Context(), files); err == nil || !strings.Contains(err.Error(), "more than 20 files") {
		t.Errorf("got %v", err)
	}
}

func TestAFailedToolLeavesNoCutFile(t *testing.T) {
	for _, end := range []string{"kill -KILL $$", `echo "cannot format $f"; exit 123`, "echo 'Traceback (most recent call last):' >&2; exit 1"} {
		s, files, _ := scripted(t, `for f; do printf wh >$f; case $f in *001.txt) `+end+`; esac; echo ole! >>$f; done`)
		s.formatsAllBut(files[:3], "001.txt")
		s.changed(texts{"000.txt": "whole!\n", "002.txt": "whole!\n"})
		if !slices.ContainsFunc(s.Crashes(), func(note string) bool { return strings.Contains(note, "failed on 001.txt") }) {
			t.Errorf("%s: the notes are %q", end, s.Crashes())
		}
	}
}
