package linters

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/sandbox"
)

//go:embed eslint_api.js
var eslintAPI string

// askESLint puts a question of eslint_api.js about some paths of the workspace.
func (w *Workspace) askESLint(ctx context.Context, question string, paths []string) (answer []string, err error) {
	request := struct {
		Question       string   `json:"question"`
		Paths          []string `json:"paths"`
		Flat           bool     `json:"flat"`
		Config         string   `json:"config"`
		IgnorePatterns []string `json:"ignorePatterns"`
		IgnorePath     string   `json:"ignorePath"`
	}{Question: question, Paths: paths, Flat: w.isFlat(), IgnorePatterns: []string{}}
	if question == "ignored" || w.Invocation.Config != "" {
		request.Config = filepath.Join(w.set.root, w.Config)
	}
	for _, flag := range w.Invocation.Flags {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "--ignore-pattern":
			request.IgnorePatterns = append(request.IgnorePatterns, value)
		case "--ignore-path":
			request.IgnorePath = value
		}
	}
	input, _ := json.Marshal(request) // it holds only strings
	c := sandbox.Command{Argv: []string{"node", "-e", eslintAPI}, Dir: w.abs("."), Env: w.set.environment(), Stdin: input}
	if w.Above(pnpName) != "" {
		c.Argv = append([]string{"yarn"}, c.Argv...)
	}
	out, err := sandbox.Capture(ctx, c)
	if err == nil && json.Unmarshal(out.Stdout[bytes.LastIndexByte(out.Stdout, '\n')+1:], &answer) != nil {
		err = w.failure(out)
	}
	return answer, err
}

// isFlat reports whether ESLint takes the workspace's configuration for a flat one.
func (w *Workspace) isFlat() bool {
	name := path.Base(w.Config)
	return strings.HasPrefix(name, "eslint.config.") ||
		!strings.HasPrefix(name, ".eslintrc") && slices.Contains(scriptEndings, path.Ext(name)) && w.major() >= 9
}
