package typecheck

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"

	"lintburn/supervisor/source"
)

// compiler is an installed TypeScript. The zero value means that there is none.
type compiler struct {
	Version string `json:"version"`
	PnP     string `json:"pnp,omitempty"` // Yarn's .pnp.cjs, where that stands in for node_modules
}

var pnpVersion = regexp.MustCompile(`\["typescript", "(?:patch:typescript@)?npm(?::|%3A)(\d[^#"]*)`)

// findCompiler looks where Node would from dir, leaving out Node's global folders.
func findCompiler(dir string) compiler {
	for folder := range upward(dir) {
		var manifest struct{ Version string }
		if readJSON(filepath.Join(folder, "node_modules/typescript/package.json"), &manifest) {
			return compiler{Version: manifest.Version}
		}
		pnp := filepath.Join(folder, ".pnp.cjs")
		text, _ := os.ReadFile(pnp)
		if match := pnpVersion.FindSubmatch(text); match != nil {
			return compiler{Version: string(match[1]), PnP: pnp}
		}
	}
	return compiler{}
}

// VersionAt returns the version of the TypeScript that is installed for a folder, or "".
func VersionAt(dir string) string { return findCompiler(dir).Version }

func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for yield(dir) && dir != filepath.Dir(dir) {
			dir = filepath.Dir(dir)
		}
	}
}

// readJSON reports whether the file is there. It fills in what it can: the compiler is the one to
// say what is wrong with a file.
func readJSON(file string, into any) bool {
	_, unreadable := errors.AsType[*fs.PathError](source.ReadJSON(file, into))
	return !unreadable
}
