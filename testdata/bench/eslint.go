package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// eslintConfig notes the id of each process that loads it. RULES stands for the entries.
// Only an agent can fix what its last rule finds.
const eslintConfig = `import { appendFileSync } from "node:fs";
import ts from "typescript-eslint";

appendFileSync(process.env.SIDE + "/processes", process.pid + "\n");
export default [RULES, { languageOptions: { parserOptions: { tsconfigRootDir: import.meta.dirname } },
  rules: { curly: "error", "no-restricted-syntax": ["error", "ConditionalExpression > ConditionalExpression"] } }];
`

var (
	plainESLint = strings.Replace(eslintConfig, "RULES", `...ts.configs.recommended`, 1)
	typedESLint = strings.Replace(eslintConfig, "RULES",
		`{ ignores: ["**/*.js"] }, ...ts.configs.recommendedTypeChecked, { languageOptions: { parserOptions: { projectService: true } } }`, 1)
)

const strictTypes = `{"compilerOptions": {"strict": true, "noEmit": true, "skipLibCheck": true, "target": "es2022", "module": "preserve", "types": []}}`

// eslintProcesses counts those that have loaded a configuration since the last call.
func (s *site) eslintProcesses() string {
	file := filepath.Join(s.side, "processes")
	ids := strings.Fields(string(must(os.ReadFile(file))))
	check(os.Remove(file))
	return fmt.Sprint(len(slices.Compact(slices.Sorted(slices.Values(ids)))))
}

// eslint measures what a warm ESLint saves. Each row has its reference from the same minute.
func (b *bench) eslint() {
	table("work", "lintburn", "bare `eslint .`", "time", "CPU time", "ESLint processes")
	measure := func(what string, s *site, worst int, args ...string) {
		bare := s.commit().median(3, 1, filepath.Join(b.modules("tools"), ".bin", "eslint"), ".")
		if strings.Contains(bare.output, "Parsing error") {
			log.Panicf("ESLint has not done the work:\n%.1000s", bare.output)
		}
		s.eslintProcesses()
		ours := s.run(worst, append([]string{b.lintburn}, args...)...)
		row(what, ours.String(), bare.String(), ratio(ours, bare), cpuRatio(ours, bare), s.eslintProcesses())
	}

	s := b.newSite("tools", map[string]string{"eslint.config.js": plainESLint})
	for n := range 30 {
		s.write(map[string]string{fmt.Sprintf("packages/p%d/eslint.config.js", n): plainESLint})
		for i := range 10 {
			s.write(map[string]string{fmt.Sprintf("packages/p%d/f%d.ts", n, i): b.sample("nested.ts")})
		}
	}
	measure("`check`, 30 workspaces", s, 1, "check")

	s = b.newSite("tools", map[string]string{"eslint.config.js": plainESLint})
	for n := range 8 {
		b.addDebt(s, fmt.Sprintf("src/f%d.ts", n), 1, "0.5 fixed\n")
	}
	measure("`fix`, 8 files one after another, an agent that takes 0.5 s", s, 0, "fix", s.sleeper(), "--jobs=1")

	s = b.newSite("tools", map[string]string{"eslint.config.js": typedESLint, "tsconfig.json": strictTypes})
	for n := range 50 {
		b.addDebt(s, fmt.Sprintf("src/f%d.ts", n), 1, "0 fixed\n")
	}
	measure("`fix`, 50 files with types, an instant agent", s, 0, "fix", s.sleeper(), "--max-files=0")
}
