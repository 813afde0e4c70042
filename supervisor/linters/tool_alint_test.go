package linters_test

import (
	"strings"
	"testing"
)

// alintStandIn is not alint. It prints alint's agent format, and like alint its fix changes, creates
// and removes files anywhere in the tree.
const alintStandIn = `#!/bin/sh
case "$*" in
"check --format=agent") cat <<'END'
{"schema_version": 1, "format": "agent", "summary": {"total_violations": 5, "by_severity": {"error": 3, "warning": 2, "info": 0},
  "fixable_violations": 4, "passing_rules": 1, "failing_rules": 4}, "violations": [
  {"rule_id": "trim", "severity": "warning", "file": "a.txt", "line": 1, "column": 2, "human_message": "m", "agent_instruction": "i", "fix_available": true COMMAND},
  {"rule_id": "trim", "severity": "warning", "file": "b.txt", "line": 1, "human_message": "m", "agent_instruction": "i", "fix_available": true COMMAND},
  {"rule_id": "header", "severity": "error", "file": "b.txt", "human_message": "m", "agent_instruction": "i", "fix_available": true COMMAND},
  {"rule_id": "readme", "severity": "error", "human_message": "m", "agent_instruction": "i", "fix_available": true COMMAND},
  {"rule_id": "no-folder", "severity": "error", "file": "py", "human_message": "m", "agent_instruction": "i", "fix_available": false}
]}
END
  exit 1 ;;
list) echo "error    quiet-rule" ;;
fix) echo a >a.txt; printf 'header\nb\n' >b.txt; echo new >README.md; rm py/x.py; exit 1 ;;
"fix --only trim") echo a >a.txt; echo b >b.txt ;;
*) exit 2 ;;
esac
`

func alintSample(t *testing.T, command string) *sample {
	return newSample(t, texts{
		".alint.yml": "version: 1\n", "package.json": "{}", "node_modules/.bin/alint": strings.ReplaceAll(alintStandIn, "COMMAND", command),
		"a.txt": "a \n", "b.txt": "b \n", "py/.alint.yml": "version: 1\n", "py/ruff.toml": "lint.select = ['F']\n", "py/x.py": "import os\n",
	})
}

var alintFindings = []string{"(project) no-folder", "(project) readme", "a.txt:1:2 trim", "b.txt header", "b.txt:1:1 trim"}

func TestAlintRunsBesideOtherLinters(t *testing.T) {
	s := alintSample(t, "")
	result := s.finds([]string{"py/x.py"}, "(project) no-folder", "(project) readme", "py/x.py:1:8 F401")
	s.knows(result, "quiet-rule", "loud-rule")
}

func TestAlintChangesOnlyTheFilesAsked(t *testing.T) {
	s := alintSample(t, "")
	result := s.finds([]string{"a.txt", "b.txt"}, alintFindings...)
	s.fix(result, "b.txt", "trim") // This version could not leave the header alone.
	s.changed(nil)
	s.fix(result, "a.txt", "trim")
	s.changed(texts{"a.txt": "a\n"})
}

func TestANewerAlintFixesOneRule(t *testing.T) {
	s := alintSample(t, `, "fix_command": ["fix", "--only", "trim"]`)
	s.fix(s.finds([]string{"a.txt", "b.txt"}, alintFindings...), "b.txt", "trim")
	s.changed(texts{"b.txt": "b\n"})
}
