package probe

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"sort"
	"strings"

	"lintburn/supervisor/project"
	"lintburn/supervisor/syntax"
)

// goStatements has a statement for each node that starts one. Its tokens are those up to the next such node.
func goStatements(text []byte) []statement {
	files := token.NewFileSet()
	tree, err := parser.ParseFile(files, "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil
	}
	file := files.File(tree.Pos())
	all := []statement{{opaque: true}} // the package clause
	ast.PreorderStack(tree, nil, func(n ast.Node, stack []ast.Node) bool {
		if kind, starts := goKind(n, stack); starts {
			s := statement{Span: syntax.Span{Start: file.Offset(n.Pos())}, kind: kind, opaque: len(stack) == 1 && kind == simple}
			for _, above := range stack {
				switch above.(type) {
				case *ast.BlockStmt, *ast.CaseClause, *ast.CommClause:
					s.depth++
				}
			}
			if at := file.PositionFor(n.Pos(), false); s.depth > 0 {
				s.site = site{from: at.Line, to: at.Column}
			}
			all = append(all, s)
		}
		return true
	})

	var tokens scanner.Scanner
	scanned := token.NewFileSet().AddFile("", -1, len(text))
	tokens.Init(scanned, text, nil, 0)
	words := make([][]string, len(all))
	for pos, kind, literal := tokens.Scan(); kind != token.EOF; pos, kind, literal = tokens.Scan() {
		at := scanned.Offset(pos)
		i := sort.Search(len(all), func(i int) bool { return all[i].Start > at }) - 1
		// Which closing braces follow a statement depends on its neighbours. The depth tells as much.
		if kind != token.SEMICOLON && kind != token.RBRACE && kind != token.ELSE && kind != token.COMMA {
			words[i], all[i].End = append(words[i], kind.String()+literal), at+max(len(literal), 1)
			all[i].opaque = all[i].opaque || kind == token.LAND || kind == token.LOR
		}
	}
	for i := range all {
		all[i].tokens, all[i].End = strings.Join(words[i], " "), max(all[i].End, all[i].Start+1)
	}
	return all
}

// goKind tells whether a node starts a statement, and of which kind.
func goKind(n ast.Node, stack []ast.Node) (kind statementKind, starts bool) {
	if len(stack) == 0 {
		return 0, false
	}
	switch parent := stack[len(stack)-1].(type) {
	case *ast.File:
		if declaration, is := n.(*ast.GenDecl); is && declaration.Tok == token.IMPORT {
			return importing, true
		} else if _, isFunction := n.(*ast.FuncDecl); isFunction {
			return defining, true
		}
		_, starts = n.(ast.Decl)
		return simple, starts
	case *ast.IfStmt:
		return continuing, n == parent.Else
	case *ast.CommClause:
		starts = n != parent.Comm
	case *ast.BlockStmt, *ast.CaseClause:
		starts = true
	}
	switch n.(type) {
	case *ast.ReturnStmt, *ast.BranchStmt:
		return jump, starts
	case *ast.CaseClause, *ast.CommClause:
		return continuing, starts
	case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt:
		return branching, starts
	case ast.Stmt:
		return simple, starts
	}
	return simple, false
}

var goModule = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)

// goName returns what a profile calls a file: its package's import path, and its name.
func goName(root, file string) string {
	manifest := project.Above(filepath.Join(root, path.Dir(file)), "go.mod")
	text, _ := os.ReadFile(manifest) // without one, no profile names the file
	module := goModule.FindSubmatch(text)
	if module == nil {
		return ""
	}
	return string(module[1]) + strings.TrimPrefix(filepath.Join(root, file), filepath.Dir(manifest))
}

// goWrapper stands in for go, however deep in a script it is called, and has each `go test` leave a
// profile. Flags of the user's own win, so a profile that they ask for is copied.
const goWrapper = `#!/bin/sh
go=%s profile=%s/go-$$ packages=%s
[ "$1" = test ] || exec "$go" "$@"
shift
own= last=
for word; do
	case $word in -coverprofile=* | --coverprofile=*) own=${word#*=} ;; esac
	case $last in -coverprofile | --coverprofile) own=$word ;; esac
	last=$word
done
"$go" test -coverprofile="$profile" -coverpkg="$packages" "$@"
status=$?
[ -z "$own" ] || cp "$own" "$profile"
exit $status
`

// readGoProfile marks the sites that lie in a block which has run. A line reads "m/a.go:3.14,5.2 1 1".
func readGoProfile(profile []byte, name string, sites []site, reached map[site]bool) {
	for line := range strings.Lines(string(profile)) {
		block, isOwn := strings.CutPrefix(line, name+":")
		if !isOwn {
			continue
		}
		var first, last [2]int
		var statements, count int
		if _, err := fmt.Sscanf(block, "%d.%d,%d.%d %d %d", &first[0], &first[1], &last[0], &last[1], &statements, &count); err != nil || count == 0 {
			continue
		}
		for _, s := range sites {
			if at := []int{s.from, s.to}; slices.Compare(first[:], at) <= 0 && slices.Compare(at, last[:]) < 0 {
				reached[s] = true
			}
		}
	}
}
