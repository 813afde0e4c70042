package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"lintburn/supervisor/output"
)

// culprits counts the runs of a check that fails, without naming a file, once any of five is edited.
func (b *bench) culprits() {
	s := b.newSite("tools", map[string]string{"eslint.config.js": plainESLint})
	for n := range 50 {
		b.addDebt(s, fmt.Sprintf("src/f%d.ts", n), 1, "0 fixed\n")
	}
	const test = `--check=echo run >>"$SIDE/checks"; ! grep -q 'if (' src/f3.ts src/f14.ts src/f22.ts src/f37.ts src/f45.ts`
	r := s.commit().run(1, b.lintburn, "fix", s.sleeper(), "--attempts=1", "--format=json", test)
	runs := strings.Count(string(must(os.ReadFile(filepath.Join(s.side, "checks")))), "\n")
	table("work", "runs of `--check`", "findings left")
	row("5 culprits in 50 files, one attempt", fmt.Sprint(runs), fmt.Sprint(summaryOf(r).Remaining))
}

// lineFixer stands in for an agent that fixes the findings that it is given, and no others.
const lineFixer = `#!/usr/bin/env node
const fs = require("node:fs");
const file = process.env.LINTBURN_FILE, lines = fs.readFileSync(file, "utf8").split("\n");
for (const { line } of JSON.parse(fs.readFileSync(process.env.LINTBURN_DIAGNOSTICS, "utf8")).diagnostics) {
  lines[line - 1] = lines[line - 1].replace(/return (.*?) \? (.*?) : /, "if ($1) {\n    return $2;\n  }\n  return ");
}
fs.writeFileSync(file, lines.join("\n"));
`

// state shows whether what a run keeps grows faster than the findings of one file.
func (b *bench) state() {
	table("findings in one file", "fixed", "the state folder", "bytes a finding")
	for _, findings := range []int{200, 2000} {
		s := b.newSite("tools", map[string]string{"eslint.config.js": plainESLint, "../bin/fixer": lineFixer})
		b.addDebt(s, "src/a.ts", findings, "")
		dir := filepath.Join(s.side, "state")
		r := s.commit().run(1, b.lintburn, "fix", "--agent-cmd=fixer", "--state-dir="+dir, "--format=json")
		var size int
		check(filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				size += int(must(entry.Info()).Size())
			}
			return err
		}))
		row(output.Number(findings), output.Number(findings-summaryOf(r).Remaining), output.Number(size/1000)+" kB", output.Number(size/findings))
	}
}
