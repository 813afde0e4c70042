package linters

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"lintburn/sandbox"
	"lintburn/supervisor/project"
)

var oxlintTool = Tool{
	Name:    "oxlint",
	Package: "oxlint",
	oldest:  "1.0.0",
	since: since{"--no-error-on-unmatched-pattern": "1.60.0", "--debug": "1.70.0", repeatable: "1.100.0",
		"oxlint.config.ts": "1.43.0", ".oxlintrc.jsonc": "1.52.0", "oxlint.config.mts": "1.100.0"},
	configs:    append([]string{".oxlintrc.json", ".oxlintrc.jsonc"}, withEndings("oxlint.config", scriptEndings...)...),
	companions: []string{".eslintignore"},
	handles:    byExtension(scripts, components),
	portable:   oxlintPortable,
	linter:     func(w *Workspace) linter { return &oxlint{Workspace: w} },
}

type oxlint struct {
	*Workspace
	settings lazy[oxlintSettings]
	options  lazy[map[string]jsontext.Value] // of its configuration
}

func (o *oxlint) args(own ...string) []string {
	options := o.set.options
	if (options.TypeAware || options.TypeCheck) && !slices.Contains(o.Invocation.Flags, "--type-aware") {
		own = append(own, "--type-aware")
	}
	if options.TypeCheck && !slices.Contains(o.Invocation.Flags, "--type-check") {
		own = append(own, "--type-check")
	}
	args := slices.Concat(own, o.supported("--no-error-on-unmatched-pattern"), o.arguments())
	if name := path.Base(o.Config); name != ".oxlintrc.json" && (o.since[name] == "" || !o.has(name)) {
		return o.withConfigFlag(args) // or it would go by its defaults
	}
	return args
}

// withConfigFlag names the configuration, unless the arguments already do. The first versions pass over a broken one that is not named.
func (o *oxlint) withConfigFlag(args []string) []string {
	if hasFlag(args, "-c") || hasFlag(args, "--config") || !slices.Contains(o.configs, path.Base(o.Config)) || path.Dir(o.Config) != o.Dir {
		return args
	}
	return append(args, "--config="+path.Base(o.Config))
}

// manyFiles is from how many on some are likely to be ignored. The list of the others is then asked
// for at once, while Oxlint's own start-up leaves a core idle.
const manyFiles = 300

func (o *oxlint) lint(ctx context.Context, files []string) (_ Result, err error) {
	if !o.has("--debug") {
		files, err = o.unignored(ctx, files)
		if err != nil || len(files) == 0 {
			return Result{}, err
		}
	}
	if o.set.RateFixes {
		go o.catalog(ctx) //nolint:errcheck // only a head start: rate asks again, and gets the error
	}
	list := sync.OnceValues(func() (isLinted, error) { return o.lintedFiles(ctx, files) })
	if len(files) > manyFiles && !o.staysWarm() && o.has("--debug") && o.mayUse("ignorePatterns") {
		var listing sync.WaitGroup
		defer listing.Wait()
		listing.Go(func() { _, _ = list() })
	}
	r, code, err := o.run(ctx, files)
	if err != nil {
		return nil, err
	}
	if len(r.crashes) > controlFiles+1 && len(r.crashes) == r.linted { // the fault is the plugin's
		r.unplaced = append(r.unplaced, slices.Min(slices.Collect(maps.Values(r.crashes))))
	}
	if len(r.unplaced) > 0 || code != 0 && len(r.result) == 0 && r.linted != 0 {
		return nil, o.failure(sandbox.Output{Code: code, Stdout: []byte(strings.Join(r.unplaced, "\n"))})
	}
	return r.result, o.addClean(ctx, r.result, files, r.linted, list)
}

// mayUse reports whether the configuration can hold a key. Only one that is plain data shows that it does not.
func (o *oxlint) mayUse(key string) bool {
	return !o.portable() || bytes.Contains(o.configText(), []byte(`"`+key+`"`))
}

var oxlintTypeAware = regexp.MustCompile(`type(?:Aware|Check)["']?\s*:\s*true`)

func (o *oxlint) crossFile(context.Context) bool {
	return slices.Contains(o.args(), "--type-aware") || oxlintTypeAware.Match(o.configText())
}

// oxlintAnchored matches what ties an Oxlint configuration to the folder where Oxlint starts.
var oxlintAnchored = regexp.MustCompile(`"(?:options|jsPlugins|rootDir)"`)

// oxlintPortable holds for configurations that are plain data, here and in every folder above.
func oxlintPortable(w *Workspace) bool {
	if o := w.set.options; !w.has("--debug") || o.TypeAware || o.TypeCheck || len(o.LinterArgs) > 0 || path.Dir(w.Config) != w.Dir || w.Above(".eslintignore") != "" {
		return false
	}
	for ; w != nil; w = w.Outer() {
		if !strings.HasPrefix(path.Base(w.Config), ".oxlintrc") || oxlintAnchored.Match(w.configText()) {
			return false
		}
	}
	return true
}

// owner returns the workspace whose configuration applies to one of this one's files, and the
// file's path there. That is this one, unless it is a pool.
func (o *oxlint) owner(file string) (*oxlint, string) {
	file = path.Join(o.Dir, file)
	w := o.set.configuring(file, o.Tool)
	return w.linter.(*oxlint), w.local(file)
}

// oxlintSettings is what matters to us in a workspace's resolved configuration.
type oxlintSettings struct {
	configured []string // every rule that it names
	overridden []string // those that an override turns on
	ignored    project.Patterns
}

func (o *oxlint) readSettings(ctx context.Context) (oxlintSettings, error) {
	return o.settings.get(func() (s oxlintSettings, err error) {
		type rules map[string]json.RawMessage
		var printed struct {
			Rules          rules
			Overrides      []struct{ Rules rules }
			IgnorePatterns []string
		}
		if err := o.printed(ctx, &printed, "{\n", o.withConfigFlag(o.args("--print-config"))...); err != nil {
			return s, err
		}
		s.configured = slices.Collect(maps.Keys(printed.Rules))
		for _, override := range printed.Overrides {
			for rule, setting := range override.Rules {
				s.configured = append(s.configured, rule)
				if string(setting) != `"allow"` {
					s.overridden = append(s.overridden, rule)
				}
			}
		}
		ignoreFile, _ := os.ReadFile(o.abs(".eslintignore"))
		s.ignored = project.IgnoreFile(".", append([]byte(strings.Join(printed.IgnorePatterns, "\n")+"\n"), ignoreFile...))
		return s, nil
	})
}
