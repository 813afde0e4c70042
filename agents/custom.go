package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"lintburn/sandbox"
)

const (
	customName   = "custom"
	customTitle  = "the agent command"
	customRemedy = "Check --agent-cmd: it must name a program that exists and is executable."
	hiddenRemedy = "It cannot write the project or read secret files. If it must read one, name that with --agent-read."
)

// Custom returns the agent that a shell command line, or the path of a program, starts.
// Relative paths in it that name existing files are taken from the current directory.
// Of the secrets it can read only those in readable, whose paths may start there too, or with "~/".
func Custom(command string, readable ...string) (Agent, error) {
	dir, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	command = strings.TrimSpace(command)
	if info, err := os.Stat(command); err == nil && !info.IsDir() && strings.ContainsAny(command, "/ ") {
		if !filepath.IsAbs(command) {
			command = dir + "/" + command
		}
		command = sandbox.Quote(command)
	}
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil, fmt.Errorf("the agent command %q is neither a program's path nor a shell command: %w", command, err)
	}
	if len(script.Stmts) == 0 {
		return nil, errors.New("the agent command is empty; name a program, such as ./agent.sh")
	}
	c := &custom{command: command, dir: dir, paths: relativePaths(script, dir)}
	for _, path := range readable {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			path = inHome(rest)
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		c.readable = append(c.readable, realPath(path))
	}
	if call, ok := script.Stmts[0].Cmd.(*syntax.CallExpr); ok && len(call.Assigns) == 0 {
		c.program = literal(call.Args[0])
	}
	return c, nil
}

type custom struct {
	command  string
	dir      string // where the user typed it
	paths    []pathWord
	program  string   // the first that the command runs, where that is plain to see
	readable []string // absolute, free of links
}

// pathWord is a relative path in a command line.
type pathWord struct {
	offset int // in bytes
	path   string
}

func (*custom) Name() string        { return customName }
func (*custom) ReportsCost() bool   { return false }
func (*custom) ReportsTokens() bool { return false }

// Ready does not start the program: we know of no argument that would keep it from working.
func (c *custom) Ready(ctx context.Context, _ Task) (string, error) {
	if c.program == "" {
		return "", nil
	}
	code, err := sandbox.Run(ctx, sandbox.Command{Argv: []string{"/bin/sh", "-c", `command -v "$0"`, c.program}, Dir: c.dir, Brief: true})
	if err == nil && code != 0 {
		err = &Unusable{Agent: customTitle, Words: c.program + ": not found", Remedy: customRemedy}
	}
	return "", err
}

func (c *custom) Run(ctx context.Context, task Task) (Result, error) {
	const notExecutable, notFound = 126, 127
	// The kernel confines the program with its tools, so the agents' logins stay readable: one may be its own.
	unreadable := except(task.secrets(), c.readable)
	if slices.ContainsFunc(unreadable, func(path string) bool { return within(path, realPath(task.original())) }) {
		return notSent(customTitle), nil
	}
	stdout := sandbox.NewExcerpt(maxAnswer)
	command := sandbox.Command{
		Argv:       append([]string{"/bin/sh", "-c", c.script(task), "sh"}, task.Args...),
		Stdin:      []byte(task.System + "\n\n" + task.Prompt),
		Stdout:     stdout,
		ReadOnly:   task.readOnly(),
		Unreadable: unreadable,
	}
	if task.Model != "" {
		command.Env = []string{"LINTBURN_MODEL=" + task.Model}
	}
	code, stderr, err := launch(ctx, customTitle, task, command)
	result := Result{Said: cmp.Or(shorten(stdout.String()), stderr), Answer: stdout.String()}
	if err != nil || code == 0 {
		return result, err
	}
	words := cmp.Or(stderr, result.Said)
	if code == notExecutable || code == notFound {
		return result, &Unusable{Agent: customTitle, Words: cmp.Or(words, fmt.Sprint("exit ", code)), Remedy: customRemedy}
	}
	for _, stream := range []string{stderr, result.Said} {
		failure := classify(customTitle, code, lastWords(stream, task.Prompt))
		if _, plain := errors.AsType[*Failed](failure); !plain {
			return result, failure
		}
	}
	if accessDenied.MatchString(words) {
		words += "\n" + hiddenRemedy
	}
	return result, &Failed{Code: code, Words: words}
}

var accessDenied = regexp.MustCompile(`(?i)permission denied|EACCES`)

// lastWords leaves out earlier lines, and echoes of the prompt: there "rate limit" may be just the code's subject.
func lastWords(output, prompt string) string {
	const count = 5
	all := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool {
		return strings.Contains("\n"+prompt+"\n", "\n"+line+"\n") || strings.HasPrefix(line, "    at ")
	})
	return strings.Join(all[max(0, len(all)-count):], "\n")
}

// script returns the command line for a task. The target's own path is left to mean the copy.
func (c *custom) script(task Task) string {
	script := c.command
	for _, word := range slices.Backward(c.paths) {
		if filepath.Clean(word.path) != task.File {
			script = script[:word.offset] + sandbox.Quote(c.dir+"/") + script[word.offset:]
		}
	}
	if len(task.Args) > 0 {
		script += ` "$@"`
	}
	return script
}

var (
	interpreter = regexp.MustCompile(`^((ba|da|z)?sh|node|python[\d.]*|ruby|perl)$`)
	longOption  = regexp.MustCompile(`^--[\w-]+=`)
)

// relativePaths finds, in order, the words that name something under dir.
func relativePaths(script *syntax.File, dir string) []pathWord {
	var found []pathWord
	for node := range syntax.Preorder(script) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		for i, word := range call.Args {
			option := ""
			if start, ok := word.Parts[0].(*syntax.Lit); ok {
				option = longOption.FindString(start.Value)
			}
			path := strings.TrimPrefix(literal(word), option)
			// A bare word is a program on PATH or a subcommand, even if a file has the same name.
			looksLikePath := strings.Contains(path, "/") || i > 0 && strings.Contains(path, ".") ||
				i == 1 && interpreter.MatchString(filepath.Base(literal(call.Args[0])))
			if looksLikePath && namesSomething(dir, path) {
				found = append(found, pathWord{offset: int(word.Pos().Offset()) + len(option), path: path})
			}
		}
	}
	slices.SortFunc(found, func(a, b pathWord) int { return a.offset - b.offset })
	return found
}

// namesSomething accepts a file, or a folder that is spelled ./name or ../name.
func namesSomething(dir, path string) bool {
	info, err := os.Stat(dir + "/" + path)
	if err != nil || filepath.IsAbs(path) || filepath.Clean(path) == "." {
		return false
	}
	return !info.IsDir() || strings.HasPrefix(path, "./") || strings.HasPrefix(path, "../")
}

// literal returns a word without its quotes, or "" if the shell would expand anything in it.
func literal(word *syntax.Word) string {
	for node := range syntax.Preorder(word) {
		switch node.(type) {
		case *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			return ""
		}
	}
	if start, ok := word.Parts[0].(*syntax.Lit); ok && strings.HasPrefix(start.Value, "~") {
		return ""
	}
	fields, err := expand.Fields(&expand.Config{}, word)
	if err != nil || len(fields) != 1 {
		return ""
	}
	return fields[0]
}
