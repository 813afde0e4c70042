package linters

import (
	"bytes"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
)

var oxlintTool = Tool{
	Name:       "oxlint",
	Package:    "oxlint",
	configs:    append([]string{".oxlintrc.json", ".oxlintrc.jsonc"}, spellings("oxlint.config", scriptEndings...)...),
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
	return append(append(own, "--no-error-on-unmatched-pattern"), o.arguments()...)
}

// manyFiles is from how many on some are likely to be ignored. The list of the others is then asked
// for at once, while Oxlint's own start-up leaves a core idle.
const manyFiles = 300

func (o *oxlint) lint(ctx context.Context, files []string) (Result, error) {
	if o.set.RateFixes {
		go o.catalog(ctx) //nolint:errcheck // only a head start: rate asks again, and gets the error
	}
	list := sync.OnceValues(func() (sandbox.Output, error) { return o.capture(ctx, o.args("--debug=files"), files) })
	if len(files) > manyFiles && o.mayUse("ignorePatterns") {
		var listing sync.WaitGroup
		defer listing.Wait()
		listing.Go(func() { _, _ = list() })
	}
	r := &oxlintReport{oxlint: o, result: Result{}, given: map[string]string{}, crashes: map[string]string{}, linted: -1}
	for _, file := range files {
		r.given[strings.ReplaceAll(file, `\`, "/")] = file
	}
	code, err := o.stream(ctx, o.args("--format=json"), files, r.read)
	if err != nil {
		return nil, err
	}
	if len(r.crashes) > controls+1 && len(r.crashes) == r.linted { // the fault is the plugin's
		r.unplaced = append(r.unplaced, slices.Min(slices.Collect(maps.Values(r.crashes))))
	}
	if len(r.unplaced) > 0 || code != 0 && len(r.result) == 0 {
		return nil, o.failure(sandbox.Output{Code: code, Stdout: []byte(strings.Join(r.unplaced, "\n"))})
	}
	return r.result, o.addClean(ctx, r.result, files, r.linted, list)
}

// mayUse reports whether the configuration can hold a key. Only one that is plain data shows that it does not.
func (o *oxlint) mayUse(key string) bool {
	return !o.portable() || bytes.Contains(o.configText(), []byte(`"`+key+`"`))
}

// minified matches the names that Oxlint passes over without a word, whatever the configuration says.
var minified = regexp.MustCompile(`[._-]min\.[^/]*$`)

// addClean gives an entry to each file that Oxlint looked at and had nothing to say about, and a
// finding to each that it passed over unasked.
func (o *oxlint) addClean(ctx context.Context, result Result, files []string, linted int, list func() (sandbox.Output, error)) error {
	looked := func(string) bool { return true }
	if linted != len(files) {
		out, err := list()
		if err != nil {
			return err
		} else if out.Code != 0 {
			return o.failure(out)
		}
		listed := lineSet(string(out.Stdout))
		looked = func(file string) bool { return listed(strings.ReplaceAll(file, `\`, "/")) }
	}
	for _, file := range files {
		switch _, reported := result[file]; {
		case reported:
		case looked(file):
			result[file] = nil
		case minified.MatchString(file):
			owner, there := o.owner(file)
			if settings, err := owner.readSettings(ctx); err != nil {
				return err
			} else if !settings.ignored.Match(there) {
				result[file] = []findings.Finding{notLinted("oxlint takes a file with this name for minified, and skips it; rename it, or ignore it in the configuration")}
			}
		}
	}
	return nil
}

func (o *oxlint) knows(ctx context.Context, name string, _ []string) (bool, []string, error) {
	catalog, err := o.catalog(ctx)
	if err != nil {
		return false, nil, err
	}
	settings, err := o.readSettings(ctx) // for the rules of JavaScript plugins
	if err != nil {
		return false, nil, err
	}
	return among(name, slices.Concat(slices.Sorted(maps.Keys(catalog)), settings.configured))
}

var oxlintTypeAware = regexp.MustCompile(`type(?:Aware|Check)["']?\s*:\s*true`)

func (o *oxlint) crossFile(context.Context) bool {
	return slices.Contains(o.args(), "--type-aware") || oxlintTypeAware.Match(o.configText())
}

// oxlintAnchored matches what ties an Oxlint configuration to the folder where Oxlint starts.
var oxlintAnchored = regexp.MustCompile(`"(?:options|jsPlugins|rootDir)"`)

// oxlintPortable holds for configurations that are plain data, here and in every folder above.
func oxlintPortable(w *Workspace) bool {
	if o := w.set.options; o.TypeAware || o.TypeCheck || len(o.LinterArgs) > 0 || path.Dir(w.Config) != w.Dir || w.Above(".eslintignore") != "" {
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
