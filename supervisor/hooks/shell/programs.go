package shell

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
)

// What programs do to source files. One that is not listed could write any.
var (
	readers = strings.Fields(`: [ ag awk basename bat cat cmp column comm cut date df diff dirname du echo egrep exit export
		false fd fgrep file find grep head jq less ls md5sum mkdir more nl od popd printenv printf ps pwd read readlink
		realpath rg rmdir chmod set sha256sum shasum sleep sort stat tail test touch tr tree true type uname uniq wait wc which xxd`)
	checkers     = strings.Fields("biome eslint golangci-lint jest mocha mypy oxlint playwright prettier pytest stylelint tsc tsgo vitest")
	wrappers     = strings.Fields("bunx command env exec nice nohup npx pnpx sudo time timeout uvx xargs")
	runners      = strings.Fields("bun cargo go make npm pnpm yarn")
	shells       = strings.Fields("bash dash sh zsh")
	interpreters = strings.Fields("deno node perl python python3 ruby ts-node tsx")

	gitRestorers = strings.Fields("checkout cherry-pick clone merge pull read-tree rebase reset restore revert stash submodule switch worktree")
	gitReaders   = strings.Fields("add blame branch clean commit config diff fetch grep log ls-files push remote rev-parse show status tag")

	// writingFlag makes a reader or a checker write.
	writingFlag = regexp.MustCompile(`^(?:--(?:fix|write|apply|update|suppress|output|exec).*|-exec(?:dir)?|-ok|inplace|fmt)$`)
	inPlaceFlag = regexp.MustCompile(`^(?:-[Enrszplaw0]*i|--in-place)`)
	checkScript = regexp.MustCompile(`^(?:test|t|vet|typecheck|type-check|check-types)(?::.*)?$`)
	// setting is a wrapper's own argument: a flag, a variable or a duration.
	setting = regexp.MustCompile(`^(?:-|\w+=|[\d.]+[smh]?$|\{\}$)`)

	writesFiles = regexp.MustCompile(`(?i)\bwrite|\bappendFile|\brename|\bcopy|["'][wa][bt+]?["']`)
	quotedPath  = regexp.MustCompile("[\"'`]([^\"'`\n]+\\.\\w+)[\"'`]")
	diffTarget  = regexp.MustCompile(`(?m)^\+\+\+ (?:b/)?([^\t\r\n]+)`)
)

// call takes in one program with its arguments, and the text that is fed to it.
func (c *Command) call(words []string, input string) {
	words = unwrap(words)
	if len(words) == 0 {
		return
	}
	name, args := path.Base(words[0]), words[1:]
	operands := lists.Filter(args, func(arg string) bool { return arg != "" && arg[0] != '-' })
	switch {
	case name == "cd" || name == "pushd":
		c.enter(strings.Join(operands, " "))
	case name == "git":
		c.git(args, input)
	case name == "cp" || name == "install":
		c.transfer(operands)
	case name == "mv":
		c.transfer(operands)
		c.add(Mentioned, operands[:max(len(operands)-1, 0)]...)
	case name == "rm" || name == "unlink": // what goes may be lint configuration
		c.add(Mentioned, operands...)
	case name == "tee" || name == "sponge":
		c.add(Written, operands...)
	case name == "apply_patch":
		c.add(Written, Patched(input+strings.Join(args, "\n"))...)
	case name == "patch":
		c.patch(input)
		c.add(Mentioned, operands...)
	case (name == "sed" || name == "gsed" || name == "perl") && slices.ContainsFunc(args, inPlaceFlag.MatchString):
		c.add(Written, operands[min(1, len(operands)):]...) // the first is the script
	case name == "sed" || name == "gsed":
	case slices.Contains(shells, name) && len(operands) > 0 && strings.HasSuffix(args[0], "c") && args[0][0] == '-':
		c.script(strings.ReplaceAll(operands[0], unknown, "$1"))
	default:
		c.other(name, args, operands, input)
	}
}

func (c *Command) other(name string, args, operands []string, input string) {
	writes := slices.ContainsFunc(args, writingFlag.MatchString)
	switch {
	case slices.Contains(readers, name) && !writes:
	case slices.Contains(checkers, name) && writes:
		c.opaque = true
		c.add(Written, operands...)
	case checks(name, args, operands) && !writes && !slices.Contains(args, "-u") && !slices.Contains(args, "-w"):
	case slices.Contains(interpreters, name) || slices.Contains(shells, name):
		c.opaque = true
		if code := strings.Join(args, " ") + "\n" + input; writesFiles.MatchString(code) {
			for _, match := range quotedPath.FindAllStringSubmatch(code, -1) {
				c.add(Mentioned, match[1])
			}
		}
		c.add(Mentioned, operands[min(1, len(operands)):]...) // the first is the program
	default:
		c.opaque = true
		c.add(Mentioned, operands...)
	}
}

// checks reports whether a call runs tests or a checker. These take long, so the user is the more
// likely to save a file meanwhile.
func checks(name string, args, operands []string) bool {
	if len(operands) > 1 && operands[0] == "run" {
		operands = operands[1:]
	}
	return slices.Contains(checkers, name) || name == "node" && slices.Contains(args, "--test") ||
		name == "lintburn" && len(operands) > 0 && operands[0] != "hook" && operands[0] != "baseline" || // what it writes, it has verified
		slices.Contains(runners, name) && len(operands) > 0 && checkScript.MatchString(operands[0])
}

// unwrap drops the programs that only start another.
func unwrap(words []string) []string {
	fed := false
	for len(words) > 0 {
		switch name := path.Base(words[0]); {
		case slices.Contains(wrappers, name):
			fed, words = fed || name == "xargs", words[1:]
		case slices.Contains(runners, name) && len(words) > 1 && (words[1] == "exec" || words[1] == "dlx"):
			words = words[2:]
		case slices.Contains(runners, name) && len(words) > 1 && slices.Contains(checkers, words[1]):
			words = words[1:]
		case fed:
			return append(slices.Clone(words), unknown)
		default:
			return words
		}
		for len(words) > 0 && setting.MatchString(words[0]) {
			words = words[1:]
		}
	}
	return nil
}

func (c *Command) git(args []string, input string) {
	defer func(dir string) { c.dir = dir }(c.dir)
	for len(args) > 1 && strings.HasPrefix(args[0], "-") {
		if args[0] == "-C" {
			c.enter(args[1])
		}
		if args[0] == "-C" || args[0] == "-c" {
			args = args[1:]
		}
		args = args[1:]
	}
	switch {
	case len(args) == 0 || slices.Contains(gitReaders, args[0]):
	case slices.Contains(gitRestorers, args[0]):
		c.restores = true
	case args[0] == "mv" || args[0] == "rm":
		c.call(args, "")
	default:
		c.patch(input)
	}
}

// transfer takes the operands of cp or mv, of which the last is a file or a folder.
func (c *Command) transfer(operands []string) {
	if len(operands) < 2 {
		return
	}
	sources, target := operands[:len(operands)-1], operands[len(operands)-1]
	if info, err := os.Stat(resolve(c.dir, target)); err != nil || !info.IsDir() {
		c.add(Written, target)
		return
	}
	for _, source := range sources {
		inside := path.Join(target, path.Base(source))
		if !c.exists(inside) && !strings.ContainsAny(inside, "*?{"+unknown) {
			inside = target // the folder itself is the copy
		}
		c.add(Written, inside)
	}
}

func (c *Command) patch(diff string) {
	targets := diffTarget.FindAllStringSubmatch(diff, -1)
	c.opaque = c.opaque || len(targets) == 0
	for _, match := range targets {
		c.add(Written, match[1])
	}
}
