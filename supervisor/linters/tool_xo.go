package linters

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
	"lintburn/supervisor/suppressions"
)

var xoTool = Tool{
	Name:       "xo",
	Package:    "xo",
	oldest:     "0.32.0",
	since:      since{"--print-config": "0.39.0", readsSuppressions: "2.0.0"},
	configs:    append(withEndings("xo.config", scriptEndings...), withEndings(".xo-config", "", ".json", ".js", ".cjs")...),
	sections:   runByPackage("xo"),
	companions: []string{suppressions.Name},
	handles:    byExtension(scripts, components, xoData),
	linter:     func(w *Workspace) linter { return xo{w} },
}

// xoData is what late versions lint beside scripts. Earlier ones call such a file ignored.
var xoData = []string{".json", ".jsonc", ".json5", ".css", ".html", ".md"}

type xo struct{ *Workspace }

var xoTurn sync.Mutex

// globSyntax is what xo would read as a pattern in a name such as app/[id]/(group)/page.tsx.
var globSyntax = regexp.MustCompile(`[()[\]{}*?!+@|]`)

func (x xo) lint(ctx context.Context, files []string) (Result, error) {
	var patterns []string
	for _, file := range files {
		// Old versions turn each backslash into a slash, so a class is the escape that all take.
		patterns = append(patterns, strings.ReplaceAll(globSyntax.ReplaceAllString(file, "[$0]"), "[!]", "@(!)"))
	}
	if len(patterns) == 0 {
		return Result{}, nil
	}
	c, err := x.command(slices.Concat([]string{"--reporter=json"}, x.arguments()), patterns)
	if err != nil {
		return nil, err
	}
	// It writes a tsconfig.json for the files that the project's leaves out, to one place for every start.
	xoTurn.Lock()
	defer xoTurn.Unlock()
	cache := x.abs("node_modules/.cache/xo-linter")
	if err = os.MkdirAll(cache, 0o750); err == nil {
		// Its own cache would answer for a file whose findings an edit of another has changed.
		cache, err = os.MkdirTemp(cache, "lintburn-")
	}
	if err != nil {
		return nil, fmt.Errorf("run %s: %w", x.Name, err)
	}
	defer os.RemoveAll(cache)
	c.Env = append(c.Env, "CACHE_DIR="+cache, "NO_UPDATE_NOTIFIER=1")
	out, err := x.start(ctx, c)
	if err != nil {
		return nil, err
	}
	return x.eslintPrinted(out)
}

func (x xo) fix(_ context.Context, files []File) error { return x.applyRangeFixes(files) }

func (x xo) knows(ctx context.Context, name string, files []string) (bool, []string, error) {
	if !x.has("--print-config") {
		files = nil
	}
	return x.amongConfigured(ctx, name, eslintRules(project.Above(x.packageDir(), "node_modules/eslint/lib/rules")), lists.Without(files, byExtension(xoData)))
}

// crossFile holds for TypeScript, which xo always lints with types.
func (x xo) crossFile(context.Context) bool {
	return strings.HasPrefix(x.Above("tsconfig.json"), x.set.root+string(filepath.Separator))
}
