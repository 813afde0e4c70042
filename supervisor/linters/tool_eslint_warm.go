package linters

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/sandbox"
)

// eslintQuestion is for node/questions.cjs.
type eslintQuestion struct {
	About          string   `json:"about"`
	Paths          []string `json:"paths"`
	Flat           bool     `json:"flat"`
	Config         string   `json:"config"`
	IgnorePatterns []string `json:"ignorePatterns"`
	IgnorePath     string   `json:"ignorePath"`
}

// lintWarm runs a command line in a warm process. If that does not work, the workspace is left to
// processes of its own from then on, so a failure is always the command line's, in its words.
func (e eslint) lintWarm(ctx context.Context, args, files []string) (_ *eslintReport, code int, ok bool) {
	// ESLint itself remembers the rules of a --rulesdir.
	if e.set.warm == nil || e.cold.Load() || hasFlag(args, "--rulesdir") {
		return nil, 0, false
	}
	request := warmRequest{Dir: e.abs(".")}
	if e.usesEslintrc() {
		request.Env = map[string]string{extensionsVariable: e.extensions(files)}
	}
	report := &eslintReport{keepRaw: e.set.KeepRaw}
	var answer warmAnswer
	err := e.set.warm.use(ctx, e.Workspace, e.install(), e.serve, func(ctx context.Context, p *warmProcess) (spent bool, err error) {
		output := filepath.Join(p.scripts.Dir, "report.json")
		defer os.Remove(output)
		request.Args = slices.Concat(args, []string{"--output-file=" + output}, asArguments(files))
		if err := p.Ask(ctx, request, &answer); err != nil {
			return true, err
		} else if eslintFailed(answer.Code, answer.Stderr) {
			return answer.Spent, errors.New(answer.Stderr)
		}
		return answer.Spent, decodeFile(output, report)
	})
	if err != nil {
		if ctx.Err() == nil {
			e.cold.Store(true)
		}
		return nil, 0, false
	}
	return report, answer.Code, true
}

// ask puts a question about some paths of the workspace.
func (e eslint) ask(ctx context.Context, about string, paths []string) ([]string, error) {
	question := eslintQuestion{About: about, Paths: append([]string{}, paths...), Flat: e.isFlat(), IgnorePatterns: []string{}}
	if about == "ignored" || e.Invocation.Config != "" {
		question.Config = filepath.Join(e.set.root, e.Config)
	}
	for _, flag := range e.Invocation.Flags {
		switch name, value, _ := strings.Cut(flag, "="); name {
		case "--ignore-pattern":
			question.IgnorePatterns = append(question.IgnorePatterns, value)
		case "--ignore-path":
			question.IgnorePath = value
		}
	}
	pool := e.set.warm
	if pool == nil {
		pool = newWarmPool()
		defer pool.close()
	}
	var answer warmAnswer
	err := pool.use(ctx, e.Workspace, e.install(), e.serve, func(ctx context.Context, p *warmProcess) (spent bool, err error) {
		err = p.Ask(ctx, warmRequest{Dir: e.abs("."), Question: &question}, &answer)
		return err != nil || answer.Spent, err
	})
	if err != nil {
		return nil, err
	} else if answer.Code != 0 {
		return nil, e.failure(sandbox.Output{Code: answer.Code, Stderr: []byte(answer.Stderr)})
	}
	return answer.Names, nil
}

// install is the same for the workspaces, of the project and of its mirrors, that one process can serve.
func (e eslint) install() string {
	place := e.abs(".") // as under Plug'n'Play, where Yarn starts the program for one package
	if e.startsPackage() {
		place = e.packageDir()
	}
	return fmt.Sprint(place, e.environment(e.Workspace), e.set.nodeOptions)
}

func (e eslint) serve(scripts *sandbox.Scratch) (sandbox.Command, error) {
	if e.usesEslintrc() {
		return e.server(scripts, serveScript, eslintrcScript)
	}
	return e.server(scripts, serveScript)
}

// isFlat reports whether ESLint takes the workspace's configuration for a flat one.
func (w *Workspace) isFlat() bool {
	name := path.Base(w.Config)
	return strings.HasPrefix(name, "eslint.config.") ||
		!strings.HasPrefix(name, ".eslintrc") && slices.Contains(scriptEndings, path.Ext(name)) && w.major() >= 9
}
