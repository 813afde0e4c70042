package project

import (
	"path/filepath"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/source"
)

// unitScripts are the names under which packages keep their unit tests, the narrowest first.
var unitScripts = []string{"test:unit", "test-unit", "unit", "test"}

// TestCommand returns the shell command, from the root, by which the project seems to run its unit
// tests, or "". It is only ever shown: tests may reach a real database.
func (p *Project) TestCommand() string {
	for dir := p.Here; Within(dir, p.Root); dir = filepath.Dir(dir) {
		command := p.testCommandIn(dir)
		switch {
		case command != "" && dir != p.Root:
			return "cd " + sandbox.Quote(strings.TrimPrefix(dir, p.Root+"/")) + " && " + command
		case command != "" || dir == p.Root:
			return command
		}
	}
	return ""
}

func (p *Project) testCommandIn(dir string) string {
	var manifest struct{ Scripts map[string]string }
	_ = source.ReadJSON(filepath.Join(dir, "package.json"), &manifest) // without one, there are no scripts
	for _, name := range unitScripts {
		switch script := manifest.Scripts[name]; {
		case script == "" || strings.Contains(script, "no test specified"):
		case name == "test" && p.packageManager(dir) != "bun": // `bun test` is its own runner
			return p.packageManager(dir) + " test"
		default:
			return p.packageManager(dir) + " run " + name
		}
	}
	switch {
	case holds(dir, "go.mod"):
		return "go test ./..."
	case holds(dir, "pyproject.toml", "setup.py", "pytest.ini", "tox.ini"):
		return "python -m pytest"
	}
	return ""
}

func (p *Project) packageManager(dir string) string {
	for _, manager := range [][]string{{"pnpm", "pnpm-lock.yaml"}, {"yarn", "yarn.lock"}, {"bun", "bun.lock", "bun.lockb"}} {
		if holds(dir, manager[1:]...) || holds(p.Root, manager[1:]...) {
			return manager[0]
		}
	}
	return "npm"
}
