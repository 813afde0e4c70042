package linters

import (
	"context"
	"crypto/rand"
	"embed"
	"os"
	"path/filepath"
	"strings"

	"lintburn/sandbox"
)

//go:embed node/*.cjs node/*.mjs
var nodeScripts embed.FS

// The scripts that Node loads before a tool.
const (
	addonScript    = "node/addon.cjs"
	eslintrcScript = "node/eslintrc.cjs"
	serveScript    = "node/serve.cjs"
)

// writeScripts puts nodeScripts in a temporary folder.
func writeScripts(ctx context.Context) (*sandbox.Scratch, error) {
	sandbox.SweepScratch(os.TempDir())
	scripts, err := sandbox.OpenScratch(ctx, os.TempDir(), rand.Text())
	if err != nil {
		return nil, err
	}
	if err := os.CopyFS(scripts.Dir, nodeScripts); err != nil {
		_ = scripts.Close() // the first error says more
		return nil, err
	}
	return scripts, nil
}

// preloading returns the variable that has Node load some of the scripts.
func (w *Workspace) preloading(scripts *sandbox.Scratch, names ...string) string {
	words := []string{"NODE_OPTIONS=" + w.set.nodeOptions}
	for _, name := range names {
		words = append(words, `--require "`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(scripts.Dir, name))+`"`)
	}
	return strings.Join(words, " ")
}
