package script

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"lintburn/supervisor/project"
)

// nextFolders are those that `next lint` takes unless it is given others.
var nextFolders = []string{"app", "components", "lib", "pages", "src"}

// tool records the start of a tool, and reports whether the program is one.
func (r *reader) tool(at place, name string, args []word) bool {
	u, known := tools[name]
	if !known {
		return false
	}
	i := Invocation{Tool: name, Dir: at.dir, Origin: r.origin, Settings: at.manifests}
	if u.jobs[""] == nil {
		if len(args) == 0 || u.jobs[args[0].text] == nil {
			return true
		}
		i.Subcommand, args = args[0].text, args[1:]
	}
	for len(args) > 0 {
		var arg argument
		arg, args = u.next(args)
		switch {
		case !arg.kept && noRun.MatchString(arg.flag):
			return true
		case arg.value.unknown && (arg.kept || arg.isConfig || arg.flag == ""), arg.isConfig && path.IsAbs(arg.value.text):
			r.cannotRead("gives " + name + " the argument " + arg.value.text)
			return true
		}
		r.add(&i, arg)
		// After a flag that we do not know, a word that names no file is taken for its value.
		if arg.unlisted && len(args) > 0 && !r.mayBePath(at, args[0]) {
			args = args[1:]
		}
	}
	if name == "next" && (len(i.Paths) == 0 || slices.Equal(i.Paths, []string{at.dir})) { // its one argument is the application's folder
		i.Paths = nil
		for _, folder := range nextFolders {
			r.addPath(&i, word{text: folder})
		}
	}
	r.found = append(r.found, i)
	return true
}

// argument is a flag with its value, or else a path.
type argument struct {
	flag                     string // its long form; empty for a path
	value                    word
	hasValue                 bool
	kept, isConfig, unlisted bool
}

func (u usage) next(args []word) (arg argument, rest []word) {
	first, rest := args[0], args[1:]
	if !strings.HasPrefix(first.text, "-") {
		return argument{value: first}, rest
	}
	flag, value, joined := strings.Cut(first.text, "=")
	long, valued, kept := lookUp(u.kept, flag)
	listed := kept
	if !kept {
		long, valued, listed = lookUp(u.skipped, flag)
	}
	arg = argument{flag: long, value: word{text: value, unknown: first.unknown}, hasValue: joined, kept: kept, isConfig: slices.Contains(u.config, flag)}
	arg.unlisted = !listed && !joined && !arg.isConfig && !plainFlag.MatchString(flag)
	if (valued || arg.isConfig) && !joined && len(rest) > 0 {
		arg.value, arg.hasValue, rest = rest[0], true, rest[1:]
	}
	return arg, rest
}

func (r *reader) mayBePath(at place, w word) bool {
	return w.unknown || strings.HasPrefix(w.text, "-") || isGlob(w.text) || r.exists(path.Join(at.dir, w.text))
}

func (r *reader) add(i *Invocation, arg argument) {
	switch {
	case arg.flag == "", i.Tool == "next" && (arg.flag == "--dir" || arg.flag == "--file"):
		r.addPath(i, arg.value)
	case arg.isConfig:
		r.addConfig(i, tools[i.Tool].config[0], arg.value.text)
	case arg.kept && arg.hasValue:
		i.Flags = append(i.Flags, arg.flag+"="+arg.value.text)
		if arg.flag == "--ignore-path" {
			i.Settings = union(i.Settings, []string{path.Join(i.Dir, arg.value.text)})
		}
	case arg.kept:
		i.Flags = append(i.Flags, arg.flag)
	}
}

// plainFlag matches the usual flags that take no value.
var plainFlag = regexp.MustCompile(`^(?:--|--(?:fix|write|check|cache|quiet|list-different)|-[wlcu])$`)

func (r *reader) addConfig(i *Invocation, flag, value string) {
	file := path.Join(i.Dir, value)
	for _, name := range []string{"biome.json", "biome.jsonc"} { // Biome also takes the folder
		if i.Tool == "biome" && r.exists(path.Join(file, name)) {
			file = path.Join(file, name)
		}
	}
	if !r.exists(file) && (i.Tool == "stylelint" || i.Tool == "ruff") { // a package's name, or a setting
		i.Flags = append(i.Flags, flag+"="+value)
		return
	}
	i.Config, i.Settings = file, union(i.Settings, []string{file})
}

// alternatives matches "@(js|ts)", "+(js|ts)" and "(js|ts)", which here mean "{js,ts}", and "?(x)".
var alternatives = regexp.MustCompile(`([@+?]?)\(([^()]*)\)`)

func (r *reader) addPath(i *Invocation, arg word) {
	text, negated := strings.CutPrefix(arg.text, "!")
	if !r.exists(path.Join(i.Dir, text)) {
		text = alternatives.ReplaceAllStringFunc(text, func(group string) string {
			match := alternatives.FindStringSubmatch(group)
			return "{" + strings.ReplaceAll(match[2], "|", ",") + map[string]string{"?": ","}[match[1]] + "}"
		})
	}
	pattern := path.Join(i.Dir, text)
	if negated {
		i.Except = append(i.Except, pattern)
		return
	}
	if arg.bare && r.shellExpands(i.Dir, pattern) {
		pattern = strings.ReplaceAll(pattern, "**", "*")
	}
	i.Paths = append(i.Paths, pattern)
}

// shellExpands reports whether sh replaces an unquoted "**" before the tool sees it. It does when
// something matches, and takes it for "*". The shells of Yarn and Bun read it as the tools do.
func (r *reader) shellExpands(dir, pattern string) bool {
	abs := filepath.Join(r.root, dir)
	if !strings.Contains(pattern, "**") || strings.Contains(pattern, "{") ||
		slices.ContainsFunc([]string{".yarnrc.yml", "bun.lock", "bun.lockb"}, func(name string) bool { return project.Above(abs, name) != "" }) {
		return false
	}
	matches, _ := doublestar.Glob(os.DirFS(r.root), strings.ReplaceAll(pattern, "**", "*"), doublestar.WithNoHidden())
	return len(matches) > 0
}
