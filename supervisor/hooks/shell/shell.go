// Package shell tells from a command's text which files it may have written. It runs nothing.
//
// Comparing the tree before and after a command shows what changed, and not who changed it: the
// user may have saved a file meanwhile. The command's own words settle most cases.
package shell

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"mvdan.cc/sh/v3/syntax"
)

// Claim is how strongly a command's text ties it to a file.
type Claim uint8

// The claims, from the weakest.
const (
	None      Claim = iota // it cannot have written the file
	Possible               // it runs something that could write any file
	Mentioned              // it hands the file, or a folder above it, to such a program
	Written                // it names the file as one to write
)

// Command is what a command's text says about files.
type Command struct {
	dir      string // that relative paths start from
	paths    map[string]Claim
	tails    map[string]bool // relative paths that lead nowhere from there: not every agent says where a command ran
	produced map[string]bool // the files that get the output of some program, such as a generator
	globs    []glob
	opaque   bool // it runs something that could write any file
	restores bool // it has git bring back work that exists already, which is nobody's new code
}

type glob struct {
	dir, pattern string
	claim        Claim
}

// maxText is the longest command that is parsed, in bytes. Of a longer one nothing is known.
const maxText = 256 << 10

// Read reads a command that ran in an absolute folder.
func Read(text, dir string) *Command {
	c := &Command{dir: dir, paths: map[string]Claim{}, tails: map[string]bool{}, produced: map[string]bool{}}
	c.script(text)
	return c
}

// On returns the command's claim on a file, by its absolute path.
func (c *Command) On(file string) Claim {
	claim := c.paths[file]
	for _, g := range c.globs {
		if rel, err := filepath.Rel(g.dir, file); err == nil && doublestar.MatchUnvalidated(g.pattern, rel) {
			claim = max(claim, g.claim)
		} else if doublestar.MatchUnvalidated("**/"+tail(g.pattern), file) {
			claim = max(claim, Possible)
		}
	}
	for rest, more := file, true; more; _, rest, more = strings.Cut(rest, "/") {
		if c.tails[rest] {
			claim = max(claim, Mentioned)
		}
	}
	for dir := file; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		claim = max(claim, min(c.paths[dir], Mentioned))
	}
	switch {
	case c.restores && claim < Written:
		return None
	case c.opaque:
		return max(claim, Possible)
	}
	return claim
}

// Names reports whether the file's own path stands in the command.
func (c *Command) Names(file string) bool { return c.paths[file] > None }

// Authored returns the absolute paths that the command names as files to write, other than with a program's output.
func (c *Command) Authored() (paths []string) {
	for path, claim := range c.paths {
		if claim == Written && !c.produced[path] {
			paths = append(paths, path)
		}
	}
	return paths
}

// Harmless reports whether the command can have written no file at all.
func (c *Command) Harmless() bool { return !c.opaque && len(c.paths) == 0 }

func (c *Command) script(text string) {
	if len(text) > maxText || strings.TrimSpace(text) == "" {
		c.opaque = true
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil {
		c.opaque = true
		return
	}
	for node := range syntax.Preorder(file) {
		if statement, ok := node.(*syntax.Stmt); ok {
			c.statement(statement)
		}
	}
}

func (c *Command) statement(s *syntax.Stmt) {
	var input string
	var outputs []string
	for _, r := range s.Redirs {
		switch r.Op {
		case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll:
			c.add(Written, literal(r.Word))
			outputs = append(outputs, resolve(c.dir, literal(r.Word)))
		case syntax.WordHdoc:
			input = literal(r.Word)
		default:
			if r.Hdoc != nil {
				input = literal(r.Hdoc)
			}
		}
	}
	if call, ok := s.Cmd.(*syntax.CallExpr); ok {
		words := make([]string, len(call.Args))
		for i, word := range call.Args {
			words[i] = literal(word)
		}
		wasOpaque := c.opaque
		c.opaque = false
		c.call(words, input)
		for _, path := range outputs {
			c.produced[path] = c.opaque
		}
		c.opaque = c.opaque || wasOpaque
	}
}

// unknown stands for the value of an expansion.
const unknown = "\x00"

var escaped = regexp.MustCompile(`\\([^\w\n])`)

func literal(word *syntax.Word) string { return join(word.Parts) }

func join(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(escaped.ReplaceAllString(part.Value, "$1"))
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(join(part.Parts))
		default:
			b.WriteString(unknown)
		}
	}
	return b.String()
}

// enter follows cd. Claude Code reports the folder in which a command ended, so one that is
// already the end of the path, and holds no folder of that name, has been entered.
func (c *Command) enter(dir string) {
	c.opaque = c.opaque || strings.Contains(dir, unknown)
	if c.exists(dir) || !strings.HasSuffix(c.dir, "/"+filepath.Clean(dir)) {
		c.dir = resolve(c.dir, dir)
	}
}

func (c *Command) exists(path string) bool {
	_, err := os.Stat(resolve(c.dir, path))
	return err == nil
}

// maxGlobs bounds the work for each file.
const maxGlobs = 64

func (c *Command) add(claim Claim, words ...string) {
	for _, word := range words {
		if word == "" || strings.HasPrefix(word, "/dev/") {
			continue
		}
		if strings.Contains(word, unknown) || word[0] == '~' {
			c.opaque = true
			continue
		}
		path, dir := resolve(c.dir, word), c.dir
		c.paths[path] = max(c.paths[path], claim)
		if filepath.IsAbs(word) {
			dir = "/"
		} else if !c.exists(word) {
			c.tails[tail(word)] = true
		}
		if pattern := brackets.Replace(strings.TrimPrefix(filepath.Clean(word), "/")); isGlob(pattern) && len(c.globs) < maxGlobs {
			c.globs = append(c.globs, glob{dir, pattern, claim})
		}
	}
}

// tail is a relative path without the steps up that it starts with.
func tail(path string) string { return filepath.Clean("/" + path)[1:] }

// In a project, brackets are more often part of a name than of a glob, as in app/[id].
var brackets = strings.NewReplacer("[", `\[`, "]", `\]`)

// isGlob reports whether a word is a glob that is quick to match, and not a piece of code.
func isGlob(word string) bool {
	return strings.ContainsAny(word, "*?{") && len(word) < 256 && strings.Count(word, "{") <= 3 && doublestar.ValidatePattern(word)
}

// resolve follows the links among a path's folders, as the project's own paths do.
func resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if parent, err := filepath.EvalSymlinks(filepath.Dir(filepath.Clean(path))); err == nil {
		return filepath.Join(parent, filepath.Base(path))
	}
	return filepath.Clean(path)
}
