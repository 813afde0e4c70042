package linters_test

import (
	"path/filepath"
	"strings"
	"testing"

	"lintburn/supervisor/linters"
)

// oxSample has Oxlint and Oxfmt warm. Each of their processes first runs a script, and notes its id.
func oxSample(t *testing.T, files texts, script string) warmSample {
	files["preload.cjs"] = notesProcess + script
	s := warmSample{sample: withInstall(t, newest, files)}
	t.Setenv("NODE_OPTIONS", `--require="`+filepath.Join(s.root, "preload.cjs")+`"`)
	s.Set = linters.New(s.root, s.options)
	t.Cleanup(s.KeepWarm())
	return s
}

func TestWarmOxlintEqualsItsCommandLine(t *testing.T) {
	const text = "\ufeffvar a = 'é😀'; debugger;\r\nexport { a };\r\n"
	s := oxSample(t, texts{".oxlintrc.json": `{"rules": {"no-var": "error"}, "ignorePatterns": ["ignored.js"],
		"overrides": [{"files": ["b.js"], "rules": {"no-debugger": "off"}}]}`, "a.js": text, "b.js": text, "ignored.js": text, "broken.js": ")"}, "")
	if result := s.equalsCommandLine("a.js", "b.js", "ignored.js", "broken.js"); len(result.All()) != 4 {
		t.Errorf("got %+v", result)
	}
}

func TestWarmOxlintSeesNewExports(t *testing.T) {
	s := oxSample(t, texts{".oxlintrc.json": `{"plugins": ["import"], "rules": {"import/named": "error"}}`,
		"a.js": "import { save } from './b.js';\nsave();\n", "b.js": ""}, "")
	s.followsEdits("b.js", "export const save = 1;", "export const keep = 1;", "a.js", ":1:10 import/named")
}

func TestAPluginEndsTheWarmOxlint(t *testing.T) {
	s := oxSample(t, texts{".oxlintrc.json": `{"jsPlugins": ["./plugin.cjs"], "rules": {"own/remember": "error"}}`, "a.js": "export {};\n",
		"plugin.cjs": `module.exports = { meta: { name: "own" }, rules: { remember: require("./rule.cjs") } };`, "rule.cjs": remembering}, "")
	for range 2 {
		if f := s.finds([]string{"a.js"}, "a.js:1:1 own/remember").All(); len(f) == 1 && !strings.HasPrefix(f[0].Message, "my project 1") {
			t.Errorf("got %q", f[0].Message)
		}
	}
}

func TestWarmOxfmtFormatsAgainAndAgain(t *testing.T) {
	s := oxSample(t, texts{".oxfmtrc.json": `{"semi": false}`, "a.js": "a( 1 );", "b.js": "b( 2 );", "c.md": "*  c"}, "")
	s.unformatted([]string{"a.js", "b.js"}, "a.js", "b.js")
	s.must(s.Format(s.Context(), []string{"a.js"}))
	s.unformatted([]string{"a.js", "b.js"}, "b.js")
	s.usedProcesses(1)
	s.must(s.Format(s.Context(), []string{"c.md"}))
	s.must(s.Format(s.Context(), []string{"b.js"}))
	s.changed(texts{"a.js": "a(1)\n", "b.js": "b(2)\n", "c.md": "- c\n"})
}

func TestTheCommandLineTakesOverFromAWarmProcessThatDies(t *testing.T) {
	const dies = `if (process.argv.includes("--lintburn-serve")) {
		require("fs").writeFileSync("a.js", "export");
		console.log("last words");
		process.kill(process.pid, "SIGKILL");
	}`
	s := oxSample(t, texts{".oxfmtrc.json": "{}", "a.js": "export const a=1"}, dies)
	s.must(s.Format(s.Context(), []string{"a.js"}))
	s.changed(texts{"a.js": "export const a = 1;\n"})
}

func TestWarmOxlintFailsAsItsCommandLineDoes(t *testing.T) {
	s := oxSample(t, texts{".oxlintrc.json": "{}", "a.js": "export {};\n", "deep.js": deep, "z.js": "export {};\n",
		"bad/.oxlintrc.json": `{"rules": 1}`, "bad/a.js": ""}, "")
	s.fails("bad/a.js", "Failed to parse")
	if f := s.finds([]string{"a.js", "deep.js", "z.js"}, "a.js clean", "deep.js not-linted", "z.js clean").All(); len(f) == 1 && !strings.Contains(f[0].Message, "segmentation fault") {
		t.Errorf("got %q", f[0].Message)
	}
}
