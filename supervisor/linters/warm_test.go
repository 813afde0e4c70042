package linters_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"lintburn/supervisor/config"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/project"
)

// warmSample is a project whose set keeps ESLint warm.
type warmSample struct {
	*sample
	options config.Options
	stop    func()
}

// notesProcess, in a configuration, adds the id of the process to the file "processes" beside the project.
const notesProcess = `require("fs").appendFileSync(process.cwd().replace(/my project.*/, "processes"), process.pid + "\n");`

func warmWith(t *testing.T, folder string, files texts, args ...string) warmSample {
	s := warmSample{sample: withInstall(t, folder, files), options: config.Options{LinterArgs: args}}
	s.Set = linters.New(s.root, s.options)
	s.stop = s.KeepWarm()
	t.Cleanup(s.stop)
	return s
}

func (s warmSample) write(file, text string) {
	s.must(os.WriteFile(filepath.Join(s.root, file), []byte(text), 0o600))
}

// processes lists those that have loaded a configuration since the last call.
func (s warmSample) processes() []string {
	file := filepath.Join(s.root, "../processes")
	text, _ := os.ReadFile(file)
	os.Remove(file)
	return slices.Compact(slices.Sorted(slices.Values(strings.Fields(string(text)))))
}

func (s warmSample) usedProcesses(want int) {
	s.Helper()
	if got := s.processes(); len(got) != want {
		s.Errorf("the processes were %v, want %d", got, want)
	}
}

// equalsCommandLine lints the files one by one in a single process, and compares all that is known of each finding.
func (s warmSample) equalsCommandLine(files ...string) linters.Result {
	s.Helper()
	warm := linters.Result{}
	for _, file := range files {
		result, err := s.Lint(s.Context(), []string{file})
		s.must(err)
		maps.Copy(warm, result)
	}
	s.usedProcesses(1)
	cold, err := linters.New(s.root, s.options).Lint(s.Context(), files)
	s.must(err)
	s.processes()
	if !reflect.DeepEqual(warm, cold) {
		s.Errorf("warm %+v\ncold %+v", warm, cold)
	}
	return warm
}

// remembering is a rule that keeps the folder, and the files that it has seen, from one lint to the next.
const remembering = `const home = require("path").basename(process.cwd());
let seen = 0;
console.log("{}");
process.stdout.write("no end of line");
module.exports = { create: (context) => ({ Program(node) {
  context.report({ node, message: [home, ++seen, globalThis.marked, process.env.MARKED].join(" ") });
} }) };`

// onlyWarns patches ESLint as eslint-plugin-only-warn does.
const onlyWarns = `const { prototype } = require("eslint").Linter, { verify } = prototype;
prototype.verify = function (...args) { return verify.apply(this, args).map((m) => ({ ...m, severity: 1 })); };
globalThis.marked = process.env.MARKED = "marked";`

func TestWarmESLintEqualsItsCommandLine(t *testing.T) {
	eachInstall(t, installs, func(t *testing.T, folder string) {
		const text = "\ufeffvar a = 'é😀'; debugger;\r\nif (a == 1) a++; // eslint-disable-line no-eval\r\n"
		const rules = `{ "no-debugger": 2, curly: 2, ...require("../shared.cjs") }`
		if folder != newest {
			files := texts{"own/node_modules/eslint-plugin-own/index.js": `exports.rules = { remember: require("./rule.js") };`,
				"own/node_modules/eslint-plugin-own/rule.js": remembering, "shared.cjs": `module.exports = { "own/remember": 2 };`}
			for name, extra := range (texts{"a": onlyWarns, "b": `require("../shared.cjs").eqeqeq = 2;`, "c": ""}) {
				files[name+"/.eslintrc.js"] = notesProcess + extra + "module.exports = { root: true, plugins: ['own'], rules: " + rules + " };"
				files[name+"/package.json"], files[name+"/a.js"], files[name+"/README.md"] = "{}", text, "# no"
			}
			s := warmWith(t, folder, files, "--resolve-plugins-relative-to=../own", "--report-unused-disable-directives")
			if result := s.equalsCommandLine("a/a.js", "b/a.js", "c/a.js", "c/README.md"); len(result.All()) != 13 {
				t.Errorf("got %+v", result)
			}
		}
		if folder == "oldest" {
			return
		}
		files := texts{"remember.cjs": remembering, "shared.cjs": `module.exports = { "own/remember": 2 };`,
			"index.cjs": `module.exports = require("./rules.cjs");`, "rules.cjs": `exports.remember = require("./remember.cjs");`,
			"preset.mjs": `import { remember } from "./index.cjs";
				export default { plugins: { own: { rules: { remember } } }, rules: { "no-var": process.cwd().endsWith("/b") ? 2 : 0 } };`,
			"c/eslint-suppressions.json": `{"a.js": {"no-debugger": {"count": 1}, "eqeqeq": {"count": 1}}}`, "d/broken.js": ")"}
		for name, extra := range (texts{"a": onlyWarns, "b": `require("../shared.cjs").eqeqeq = 2;`, "c": "", "d": ""}) {
			files[name+"/eslint.config.mjs"] = `import preset from "../preset.mjs"; import { createRequire } from "node:module";
				const require = createRequire(import.meta.url);` + notesProcess + extra +
				`export default [preset, { ignores: ["ignored.js"] }, { rules: ` + rules + " }];"
			files[name+"/a.js"], files[name+"/ignored.js"] = text, text
		}
		s := warmWith(t, folder, files, "--rule=no-plusplus: 1", "--report-unused-disable-directives")
		if result := s.equalsCommandLine("a/a.js", "b/a.js", "c/a.js", "c/ignored.js", "d/a.js", "d/broken.js"); len(result.All()) != 23 {
			t.Errorf("got %+v", result)
		}
	})
}

// A file that is not linted changes, and goes back, with the same size and time.
func (s warmSample) followsEdits(dependency, harmless, harmful, file, finding string) {
	s.Helper()
	info, err := os.Stat(filepath.Join(s.root, dependency))
	s.must(err)
	for _, text := range []string{harmless, harmful, harmless, harmful} {
		s.write(dependency, fmt.Sprintf("%-100s", text))
		s.must(os.Chtimes(filepath.Join(s.root, dependency), info.ModTime(), info.ModTime()))
		s.finds([]string{file}, map[string]string{harmless: file + " clean", harmful: file + finding}[text])
	}
	s.usedProcesses(1)
}

func TestWarmESLintSeesNewTypes(t *testing.T) {
	t.Parallel()
	for name, options := range (texts{"service": "projectService: true", "project": "project: true", "watch": `project: true, extraFileExtensions: [".vue"]`}) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := warmWith(t, newest, texts{
				"tsconfig.json": `{"compilerOptions": {"strict": true, "lib": ["es5"], "types": []}}`,
				"eslint.config.cjs": notesProcess + `process.env.CI = "true"; const ts = require("typescript-eslint");
					module.exports = [ts.configs.base, { files: ["**/*.ts"], languageOptions: { parserOptions: { ` + options + ` } },
						rules: { "@typescript-eslint/no-floating-promises": 2 } }];`,
				"src/a.ts": "import { save } from './b';\nsave();\n", "src/b.ts": "",
				"src/c.ts": "import { save } from 'pkg';\nsave();\n", "src/node_modules/pkg/index.d.ts": "",
			})
			const sync, async, finding = "export declare function save(): void;", "export declare function save(): Promise<void>;", ":2:1 @typescript-eslint/no-floating-promises"
			s.followsEdits("src/b.ts", sync, async, "src/a.ts", finding)
			s.followsEdits("src/node_modules/pkg/index.d.ts", sync, async, "src/c.ts", finding)
			s.write("src/new.ts", "import { save } from './b';\nsave();\n")
			s.finds([]string{"src/new.ts"}, "src/new.ts"+finding)
			s.must(os.Remove(filepath.Join(s.root, "src/b.ts")))
			s.finds([]string{"src/a.ts"}, "src/a.ts clean")
		})
	}
}

func TestWarmESLintKeepsTypedWorkspacesApart(t *testing.T) {
	t.Parallel()
	files := texts{}
	for _, name := range []string{"plain1", "plain2"} { // The parser stays after these, and must forget their folders.
		files[name+"/eslint.config.cjs"] = notesProcess + `module.exports = require("typescript-eslint").configs.recommended;`
		files[name+"/a.ts"] = "export let a: any;\n"
	}
	// So do its presets, and what one workspace changes in them must not reach the next.
	files["plain1/eslint.config.cjs"] += `module.exports.at(-1).rules["@typescript-eslint/no-explicit-any"] = 0; module.exports.push({ rules: { semi: [2, "never"] } });`
	for name, strict := range map[string]bool{"a": true, "b": false} {
		files[name+"/tsconfig.json"] = fmt.Sprintf(`{"compilerOptions": {"strictNullChecks": %v, "lib": ["es5"], "types": []}}`, strict)
		files[name+"/eslint.config.mjs"] = `import ts from "typescript-eslint"; import { createRequire } from "node:module";
			const require = createRequire(import.meta.url);` + notesProcess +
			`export default [...ts.configs.strictTypeChecked, { languageOptions: { parserOptions: { projectService: true } } }];`
		files[name+"/a.ts"] = "export const f = (a: string | null, b: any) => (a ? [a].pop()! : b.c + `${a}`);\n"
	}
	if result := warmWith(t, newest, files).equalsCommandLine("plain1/a.ts", "plain2/a.ts", "a/a.ts", "b/a.ts"); len(result["a/a.ts"]) == 0 || len(result["a/a.ts"]) == len(result["b/a.ts"]) {
		t.Errorf("got %+v", result)
	}
}

func TestWarmESLintKeepsRuleFoldersApart(t *testing.T) {
	t.Parallel()
	const config = `{"root": true, "rules": {"remember": 2}}`
	s := warmWith(t, "eslint8", texts{"rules/remember.js": remembering, ".eslintrc": config, "a.js": ""}, "--rulesdir=rules")
	for range 2 {
		if f := s.finds([]string{"a.js"}, "a.js:1:1 remember").All(); f[0].Message != "my project 1  " {
			t.Errorf("got %q", f[0].Message)
		}
	}
}

func TestWarmESLintSeesNewExports(t *testing.T) {
	t.Parallel()
	s := warmWith(t, "eslint8", texts{"package.json": "{}", "a.js": "import { save } from './b';\n", "b.js": "",
		".eslintrc.js": notesProcess + `module.exports = { root: true, plugins: ["import"], parserOptions: { ecmaVersion: 2020, sourceType: "module" },
			rules: { "import/named": 2, "import/no-unresolved": 2 } };`})
	s.followsEdits("b.js", "export const save = 1;", "export const keep = 1;", "a.js", ":1:10 import/named")
	s.must(os.Remove(filepath.Join(s.root, "b.js")))
	s.finds([]string{"a.js"}, "a.js:1:22 import/no-unresolved")
}

func TestWhatCannotBeUnloadedEndsTheWarmProcess(t *testing.T) {
	t.Parallel()
	for name, code := range (texts{
		"required ES module": `require("./module.mjs");`,
		"child process":      `require("child_process").spawn("sleep", ["600"], { stdio: "ignore" }).unref();`,
		"memory":             `process.held = Array.from({ length: 70 }, () => new Array(1 << 20).fill(0.5));`,
	}) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := warmWith(t, newest, texts{"eslint.config.cjs": notesProcess + code + "module.exports = [{}];", "module.mjs": "export {};", "a.js": ""})
			s.finds([]string{"a.js"}, "a.js clean")
			s.finds([]string{"a.js"}, "a.js clean")
			s.usedProcesses(2)
		})
	}
}

func TestWarmESLintFailsAsItsCommandLineDoes(t *testing.T) {
	t.Parallel()
	rule := func(body string) string {
		return notesProcess + `module.exports = [{ rules: { "own/rule": 2 }, plugins: { own: { rules: { rule: { create: () => ({ DebuggerStatement() {` + body + `} }) } } } } }];`
	}
	s := warmWith(t, newest, texts{
		"throws/eslint.config.cjs": rule(`throw new Error("boom");`), "throws/a.js": "debugger;", "throws/b.js": "",
		"rejects/eslint.config.cjs": rule(`Promise.reject(new Error("late"));`), "rejects/a.js": "debugger;",
		"waits/eslint.config.cjs": "module.exports = new Promise(() => {});", "waits/a.js": "",
		"hangs/eslint.config.cjs": rule(`require("fs").writeFileSync("hanging", ""); for (;;);`), "hangs/a.js": "debugger;",
	})
	s.finds([]string{"throws/a.js", "throws/b.js"}, "throws/a.js not-linted", "throws/b.js clean")
	s.fails("rejects/a.js", "late")
	s.fails("waits/a.js", "configured by waits/eslint.config.cjs")

	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		defer cancel()
		for ctx.Err() == nil && !project.Exists(filepath.Join(s.root, "hangs/hanging")) {
			time.Sleep(10 * time.Millisecond)
		}
	}()
	if _, err := s.Lint(ctx, []string{"hangs/a.js"}); err == nil {
		t.Error("a lint that was cut short has a result")
	}
	s.stop()
	for _, id := range s.processes() {
		if pid, _ := strconv.Atoi(id); syscall.Kill(pid, 0) == nil {
			t.Errorf("process %d is still there", pid)
		}
	}
}
