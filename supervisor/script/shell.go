package script

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"lintburn/supervisor/lists"
)

// reader follows one script through all that it calls.
type reader struct {
	root, origin string
	known        map[string]map[string]string // the scripts of each folder that has been read

	found     []Invocation
	delegates bool
	unread    string
	commands  int
}

// mostCommands ends the reading of scripts that call each other without end, or many times over.
const mostCommands = 500

// place is where a command runs.
type place struct {
	dir       string
	manifests []string // those that led here
}

// word is an argument as the shell would pass it, but with its globs left as they are.
type word struct {
	text    string
	bare    bool // no quote keeps the shell from expanding its globs
	unknown bool // only a shell could tell, as for $(git ls-files)
}

func (r *reader) cannotRead(what string) {
	r.unread = cmp.Or(r.unread, fmt.Sprintf("%s %s", r.origin, what))
}

func (r *reader) scriptsOf(dir string) map[string]string {
	if _, read := r.known[dir]; !read {
		r.known[dir] = readManifest(r.root, dir).Scripts
	}
	return r.known[dir]
}

// script follows a script with its pre and post scripts, and reports whether there is one of that name.
func (r *reader) script(at place, name string, args []word) bool {
	scripts := r.scriptsOf(at.dir)
	line, found := scripts[name]
	if found {
		at.manifests = union(at.manifests, []string{path.Join(at.dir, manifestName)})
		r.line(at, scripts["pre"+name], nil)
		r.line(at, line, args)
		r.line(at, scripts["post"+name], nil)
	}
	return found
}

// line follows a line of shell. A package manager puts further arguments at its end.
func (r *reader) line(at place, line string, args []word) {
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		r.cannotRead("is not valid shell: " + err.Error())
		return
	}
	r.statements(&at, file.Stmts, args)
}

func (r *reader) statements(at *place, list []*syntax.Stmt, args []word) {
	for i, statement := range list {
		var own []word
		if i == len(list)-1 {
			own = args
		}
		switch c := statement.Cmd.(type) {
		case *syntax.CallExpr:
			r.call(at, c, own)
		case *syntax.BinaryCmd:
			r.statements(at, []*syntax.Stmt{c.X, c.Y}, own)
		case *syntax.Block:
			r.statements(at, c.Stmts, nil)
		case *syntax.Subshell:
			inner := *at
			r.statements(&inner, c.Stmts, nil)
		case *syntax.TimeClause:
			if c.Stmt != nil {
				r.statements(at, []*syntax.Stmt{c.Stmt}, own)
			}
		case *syntax.DeclClause, nil: // export NAME=value, or a redirection alone
		default:
			r.cannotRead("has a condition or a loop")
		}
	}
}

func (r *reader) call(at *place, c *syntax.CallExpr, args []word) {
	words := lists.Map(c.Args, literal)
	switch {
	case len(words) == 0:
	case words[0].text != "cd":
		r.command(*at, append(words, args...))
	case len(words) == 2 && !words[1].unknown:
		at.dir = path.Join(at.dir, words[1].text)
	default:
		r.cannotRead("changes to a folder that only a shell can tell")
		at.dir = ".." // nothing started outside the project counts
	}
}

func literal(w *syntax.Word) word {
	known := true
	syntax.Walk(w, func(node syntax.Node) bool {
		switch node.(type) {
		case *syntax.ParamExp, *syntax.CmdSubst, *syntax.ArithmExp, *syntax.ProcSubst, *syntax.ExtGlob:
			known = false
		}
		return known
	})
	var written strings.Builder
	_ = syntax.NewPrinter().Print(&written, w) // a builder takes everything
	if !known {
		return word{text: written.String(), unknown: true}
	}
	bare := !slices.ContainsFunc(w.Parts, func(part syntax.WordPart) bool {
		_, plain := part.(*syntax.Lit)
		return !plain
	})
	if bare {
		return word{text: strings.ReplaceAll(written.String(), `\`, ""), bare: !strings.Contains(written.String(), `\`)}
	}
	text, err := expand.Literal(nil, w)
	return word{text: text, unknown: err != nil}
}
