package script

import (
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

// wrappers start the command that follows their own flags. Each has those of them that take a value.
var wrappers = map[string][]string{
	"npx": {"-p", "--package"}, "pnpx": {"--package"}, "bunx": {"-p", "--package"}, "uvx": {"--from", "--with"},
	"cross-env": nil, "env": {"-u"}, "time": nil, "exec": nil, "command": nil, "corepack": nil,
	"dotenv": {"-e", "-v", "-c"}, "env-cmd": {"-f", "-e"},
}

var (
	// interpreters can start anything. A program such as tsc or knip starts no linter of ours.
	interpreters = []string{"node", "tsx", "ts-node", "deno", "zx", "sh", "bash", "zsh", "make", "just", "task", "gulp", "grunt",
		"nx", "moon", "rush", "wireit", "nps", "xargs", "find", "python", "python3", "eslint_d", "vp", "lint-staged"}
	assignment = regexp.MustCompile(`^\w+=`)
	// installed matches a package's program by its path, such as node_modules/eslint/bin/eslint.js.
	installed = regexp.MustCompile(`(?:^|/)(?:node_modules|\.venv)/(?:.*/)?\.?bin/([\w-]+)(?:\.[cm]?js)?$`)
)

// programName turns "./node_modules/.bin/biome" and "@biomejs/biome@2" into "biome".
func programName(text string) string {
	if match := installed.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(text, "@biomejs/"), "@")
	return name
}

// command follows a program with its arguments.
func (r *reader) command(at place, words []word) {
	for len(words) > 0 && assignment.MatchString(words[0].text) {
		words = words[1:]
	}
	r.commands++
	if r.commands > mostCommands {
		r.cannotRead("calls itself, or too many others")
		return
	}
	if len(words) == 0 || !filepath.IsLocal(at.dir) {
		return
	}
	name, args := programName(words[0].text), words[1:]
	if valued, wraps := wrappers[name]; wraps {
		_, rest := leadingFlags(args, valued...)
		r.command(at, rest)
		return
	}
	switch name {
	case "npm", "pnpm", "yarn", "bun":
		r.packageManager(at, name, args)
	case "run": // Yarn's own shorthand
		r.packageManager(at, "yarn", args)
	case "run-s", "run-p", "npm-run-all", "npm-run-all2":
		r.runAll(at, args)
	case "concurrently", "conc":
		r.concurrently(at, args)
	case "turbo", "lerna":
		r.tasks(at, name, args)
	case "cross-env-shell":
		r.line(at, strings.Join(texts(args), " "), nil)
	default:
		if !r.interpreter(at, name, args) && !r.tool(at, name, args) &&
			(words[0].unknown || slices.Contains(interpreters, name) || strings.Contains(name, "/") || slices.Contains(texts(args), "lint")) {
			r.cannotRead("runs `" + strings.Join(texts(words), " ") + "`")
		}
	}
}

// interpreter follows the few uses of one that show what it starts.
func (r *reader) interpreter(at place, name string, args []word) bool {
	flags, rest := leadingFlags(args, "--run", "-c", "-m", "-r", "--require", "--import")
	switch {
	case name == "node" && flags["--run"] != "":
		return r.script(at, flags["--run"], rest)
	case name == "node" && len(rest) > 0 && installed.MatchString(rest[0].text):
		r.command(at, rest)
	case (name == "sh" || name == "bash") && flags["-c"] != "":
		r.line(at, flags["-c"], nil)
	case (name == "uv" || name == "poetry") && len(args) > 0 && args[0].text == "run":
		_, rest = leadingFlags(args[1:], "--group", "--extra", "--with")
		r.command(at, rest)
	default:
		return false
	}
	return true
}

var (
	folderFlags = []string{"-C", "--dir", "--prefix", "--cwd"}
	memberFlags = []string{"--filter", "-F", "--workspace"}
)

func (r *reader) packageManager(at place, manager string, args []word) {
	valued := slices.Concat(folderFlags, memberFlags, []string{"--workspace-concurrency", "--loglevel", "--reporter", "--package"})
	if manager == "npm" {
		valued = append(valued, "-w")
	}
	flags, rest := leadingFlags(args, valued...)
	verb := ""
	if len(rest) > 0 && slices.Contains([]string{"run", "run-script", "exec", "dlx", "x", "workspace", "workspaces"}, rest[0].text) {
		more, after := leadingFlags(rest[1:], valued...)
		maps.Copy(flags, more)
		verb, rest = rest[0].text, after
	}
	if len(rest) == 0 {
		return
	}
	name, args := rest[0].text, rest[1:]
	if manager == "npm" { // it takes flags for itself up to "--", wherever they stand
		var more map[string]string
		more, args = leadingFlags(args, valued...)
		maps.Copy(flags, more)
	} else if len(args) > 0 && args[0].text == "--" {
		args = args[1:]
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { _, given := flags[name]; return given })
	}
	for _, flag := range folderFlags {
		at.dir = path.Join(at.dir, flags[flag])
	}
	switch {
	case verb == "workspace", verb == "workspaces":
		r.delegate(at, manager, texts(rest))
	case has(memberFlags...), has("-r", "--recursive", "--workspaces", "-ws", "--ws"), manager == "npm" && has("-w"):
		r.delegate(at, manager, []string{name})
	case verb == "exec", verb == "dlx", verb == "x":
		r.command(at, append(rest[:1:1], args...))
	case len(name) > 2 && name[0] == '/' && name[len(name)-1] == '/': // pnpm run "/^lint:/"
		pattern, err := regexp.Compile(name[1 : len(name)-1])
		if err != nil {
			r.cannotRead("runs the scripts that match " + name)
			return
		}
		r.matching(at, pattern.MatchString, args)
	case r.script(at, name, args), manager == "npm":
	default:
		if manager == "bun" && path.Ext(name) != "" {
			name = "./" + path.Clean(name)
		}
		r.command(at, append([]word{{text: name, unknown: rest[0].unknown}}, args...))
	}
}

func (r *reader) matching(at place, matches func(name string) bool, args []word) {
	for _, name := range slices.Sorted(maps.Keys(r.scriptsOf(at.dir))) {
		if matches(name) {
			r.script(at, name, args)
		}
	}
}

// runAll follows npm-run-all, whose globs take a colon as a path takes a slash.
func (r *reader) runAll(at place, args []word) {
	asPath := strings.NewReplacer(":", "/", "/", ":").Replace
	for _, arg := range args {
		if arg.text == "--" {
			break
		}
		pattern, rest, _ := strings.Cut(arg.text, " ")
		var own []word
		for text := range strings.FieldsSeq(rest) {
			if text != "--" && !strings.HasPrefix(text, "{") { // {@} and {1} stand for arguments that a plain run has not
				own = append(own, word{text: text})
			}
		}
		r.matching(at, func(name string) bool { return doublestar.MatchUnvalidated(asPath(pattern), asPath(name)) }, own)
	}
}

// shorthand matches concurrently's "npm:lint:*(!fix)".
var shorthand = regexp.MustCompile(`^(?:npm|pnpm|yarn|bun|node):([^\s(]+)(?:\(!([^)]*)\))?(.*)$`)

func (r *reader) concurrently(at place, args []word) {
	for len(args) > 0 {
		_, args = leadingFlags(args, "-n", "--names", "-c", "--prefix-colors", "-p", "--prefix", "-m", "--max-processes", "-s", "--success")
		if len(args) == 0 {
			return
		}
		switch match := shorthand.FindStringSubmatch(args[0].text); {
		case match == nil:
			r.line(at, args[0].text, nil)
		case !strings.Contains(match[1], "*"):
			r.line(at, "yarn run "+match[1]+match[3], nil)
		default:
			before, after, _ := strings.Cut(match[1], "*")
			r.matching(at, func(name string) bool {
				omitted, _ := regexp.MatchString(match[2], name) // a pattern that Go cannot read omits nothing
				return strings.HasPrefix(name, before) && strings.HasSuffix(name, after) && (match[2] == "" || !omitted)
			}, nil)
		}
		args = args[1:]
	}
}

// tasks follows Turborepo and Lerna. "//#lint:root" is a script of the root itself.
func (r *reader) tasks(at place, runner string, args []word) {
	var names []string
	for _, name := range texts(args) {
		if own, inRoot := strings.CutPrefix(name, "//#"); inRoot {
			r.script(at, own, nil)
		} else if name != "run" && !strings.HasPrefix(name, "-") {
			names = append(names, name[strings.LastIndex(name, "#")+1:])
		}
	}
	if len(names) > 0 {
		r.delegate(at, runner, names)
	}
}

// delegate notes that members start tools from a script of one of these names. Each member's scripts are read where it stands.
func (r *reader) delegate(at place, runner string, names []string) {
	for _, name := range names {
		startsTool := func(dir string) bool {
			member := &reader{root: r.root, known: r.known, commands: r.commands}
			member.script(place{dir: dir}, name, nil)
			r.commands = member.commands
			return len(member.found) > 0
		}
		switch {
		case !checkName.MatchString(name):
		case MembersOf(r.root, at.dir).any(r.root, startsTool):
			r.delegates = true
		case strings.Contains(name, "lint") || strings.Contains(name, "format"):
			r.cannotRead("has " + runner + " run " + name + ", and no member's script of that name can be read")
		}
	}
}

// leadingFlags splits off the flags before the first other word, or before "--".
func leadingFlags(args []word, valued ...string) (flags map[string]string, rest []word) {
	flags = map[string]string{}
	for len(args) > 0 && strings.HasPrefix(args[0].text, "-") {
		name, value, joined := strings.Cut(args[0].text, "=")
		args = args[1:]
		if name == "--" {
			break
		}
		if !joined && slices.Contains(valued, name) && len(args) > 0 {
			value, args = args[0].text, args[1:]
		}
		flags[name] = value
	}
	return flags, args
}

func texts(words []word) []string {
	return lists.Map(words, func(w word) string { return w.text })
}

func (r *reader) exists(file string) bool { return project.Exists(filepath.Join(r.root, file)) }
