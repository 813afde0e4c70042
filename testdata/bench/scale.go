package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

func summaryOf(r result) record.Summary {
	var run record.Run
	check(json.Unmarshal([]byte(r.output), &run))
	return run.Summary
}

func (b *bench) scale() {
	table("findings", "command", "time", "against bare Oxlint", "our peak memory")
	for _, copies := range []int{1, 10} {
		s := b.corpus(copies, "effect", "fastify", "zod")
		found := s.run(1, "sh", "-c", `oxlint -f json | grep -c '"severity"'`).output
		var count int
		must(fmt.Sscan(found, &count))
		// They take turns, since a shared machine's speed drifts.
		times := map[string][]result{}
		for range max(9/copies, 3) {
			times["bare"] = append(times["bare"], s.run(1, filepath.Join(b.modules("bench"), ".bin", "oxlint"), "-f", "json"))
			for _, command := range []string{"plan", "check"} {
				times[command] = append(times[command], s.run(1, b.lintburn, command))
			}
		}
		bare := middle(times["bare"])
		row(output.Number(count), "`oxlint -f json`", bare.String(), "", "")
		for _, command := range []string{"plan", "check"} {
			r := middle(times[command])
			row("", "`"+command+"`", r.String(), ratio(r, bare), fmt.Sprintf("%d MB", r.memory))
		}
		r := s.median(1, 1, b.lintburn, "fix", "--no-typecheck")
		row("", "`fix --no-typecheck`", r.String(), ratio(r, bare), fmt.Sprintf("%d MB", r.memory))
	}
}

func (b *bench) typecheck() {
	table("with the default type check", "time", "one cold `tsc`", "against it", "findings", "autofixed", "our peak memory")
	for _, packages := range [][]string{{"zod"}, {"effect", "fastify", "zod"}} {
		s := b.corpus(1, packages...)
		cold := func() result { return s.median(1, 2, filepath.Join(b.modules("bench"), ".bin", "tsc")) }
		before, r := []result{cold(), cold()}, s.run(1, b.lintburn, "fix", "--format=json")
		tsc := middle(append(before, cold()))
		row(fmt.Sprint("`fix` on ", packages), r.String(), tsc.String(), ratio(r, tsc), output.Number(summaryOf(r).Found), output.Number(summaryOf(r).Autofixed), fmt.Sprintf("%d MB", r.memory))
	}
}

// setups configure each linter and its formatter with about the same rules.
var setups = []struct {
	name  string
	bare  []string
	files map[string]string
}{
	{"Oxlint", []string{"oxlint", "-f", "json"}, map[string]string{".oxfmtrc.json": "{}\n",
		".oxlintrc.json": `{"rules": {"curly": "error", "no-nested-ternary": "error", "typescript/no-explicit-any": "error"}}`}},
	{"Biome", []string{"biome", "lint", "--reporter=json", "--max-diagnostics=none"}, map[string]string{
		"biome.json": `{"root": ROOT, "formatter": {"indentStyle": "space"}, "linter": {"rules": {"style": {"noNestedTernary": "error"}}}}`}},
	{"ESLint", []string{"eslint", "-f", "json"}, map[string]string{".prettierrc": "{}\n",
		"eslint.config.js": `import ts from "typescript-eslint";
export default [...ts.configs.recommended, { languageOptions: { parserOptions: { tsconfigRootDir: import.meta.dirname } },
  rules: { curly: "error", "no-nested-ternary": "error" } }];
`}},
}

// wide times every command with each linter, on inputs of three shapes.
func (b *bench) wide() {
	table("linter", "input", "bare linter", "`check`", "`plan`", "`baseline`", "`doctor`", "`hook`", "`fix`", "`prove`", "`report`", "`undo`", "`fix --commit`", "with `--split rule`")
	for _, setup := range setups {
		configure := func(s *site, dir string) {
			for name, text := range setup.files {
				s.write(map[string]string{filepath.Join(dir, name): strings.Replace(text, "ROOT", fmt.Sprint(dir == "."), 1)})
			}
		}
		for _, input := range []string{"one file", "rxjs", "30 workspaces"} {
			s, edited := b.newSite("tools", nil), "src/tier.ts"
			configure(s, ".")
			s.write(map[string]string{edited: strings.Replace(b.sample("nested.ts"), "  return", "     return", 1)})
			switch input {
			case "rxjs":
				b.copyPackage(s, "rxjs", "src/rxjs")
			case "30 workspaces":
				for n := range 30 {
					dir := fmt.Sprintf("packages/p%d", n)
					configure(s, dir)
					for i := range 10 {
						s.write(map[string]string{fmt.Sprintf("%s/f%d.ts", dir, i): string(must(os.ReadFile(filepath.Join(s.root, edited))))})
					}
				}
			}
			s.commit()
			bare := append([]string{filepath.Join(b.modules("tools"), ".bin", setup.bare[0])}, setup.bare[1:]...)
			cells := []string{setup.name, input, s.median(3, 1, bare...).String()}
			for _, command := range []string{"check", "plan", "baseline", "doctor"} {
				cells = append(cells, s.median(1, 1, b.lintburn, command).String())
			}
			s.edited(edited, b.sample("flat.ts"), 0)
			cells = append(cells, s.run(0, b.lintburn, "hook", "claude").String(), s.median(1, 1, b.lintburn, "fix").String(),
				s.run(1, b.lintburn, "prove", "--since=start").String(),
				s.run(0, b.lintburn, "report", "last", "--format=html").String(), s.run(0, b.lintburn, "undo").String(),
				s.median(1, 1, b.lintburn, "fix", "--commit").String(), s.median(1, 1, b.lintburn, "fix", "--commit", "--split=rule").String())
			row(cells...)
		}
	}
}
