package mirror

import (
	"errors"
	"os"
	"path"
	"path/filepath"

	"lintburn/sandbox"
	"lintburn/supervisor/project"
)

// ownCaches returns the variables that keep a probed mirror's work out of the caches that tools share
// between folders, and have task runners run their tasks.
func (m *Mirror) ownCaches() []string {
	caches := filepath.Join(m.Dir(), "caches")
	return []string{
		"TMPDIR=" + m.tempDir(), // Jest, tsx and Playwright
		"TURBO_CACHE_DIR=" + filepath.Join(caches, "turbo"), "TURBO_REMOTE_CACHE_READ_ONLY=true",
		"NX_CACHE_DIRECTORY=" + filepath.Join(caches, "nx"), "NX_SKIP_NX_CACHE=true", "NX_NO_CLOUD=true",
		"WIREIT_CACHE=none", "BABEL_DISABLE_CACHE=1", "NODE_DISABLE_COMPILE_CACHE=1", "BUN_RUNTIME_TRANSPILER_CACHE_PATH=0",
	}
}

// KeepsOutput reports whether what a check builds stays in the mirror. Where the kernel confines
// nothing, it would reach the project through the links of a very large ignored folder.
func (m *Mirror) KeepsOutput() bool {
	return canMount() || sandbox.CanConfine() == nil || !m.linksOutput(".", m.tree)
}

func (m *Mirror) linksOutput(dir string, n *node) bool {
	if n.form == shallow {
		return !project.Exists(m.project.Abs(path.Join(dir, "pyvenv.cfg")))
	}
	for name, child := range n.entries {
		if m.linksOutput(path.Join(dir, name), child) {
			return true
		}
	}
	return false
}

// Equip gives the commands that follow some programs or Python modules, by name, and some variables.
// They take the place of those of the last call.
func (m *Mirror) Equip(helpers map[string][]byte, env []string) error {
	m.env = env
	err := errors.Join(os.RemoveAll(m.helpersDir()), os.Mkdir(m.helpersDir(), 0o700))
	for name, text := range helpers {
		err = errors.Join(err, os.WriteFile(filepath.Join(m.helpersDir(), name), text, 0o700))
	}
	return err
}
