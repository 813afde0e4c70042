package sametree

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/parser"
	"go/token"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

var (
	goDirective   = regexp.MustCompile(`^//(?:[a-z0-9]+:[a-z0-9]|line |export |extern |\s*\+\w)|^/\*line `)
	exampleOutput = regexp.MustCompile(`(?i)^\s*(?:unordered )?output:`)
)

func readGo(text []byte) (tree, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return tree{}, err
	}
	// The order of imports means nothing to the compiler, and gofmt sorts them.
	var t tree
	for _, spec := range file.Imports {
		t.code = append(t.code, spec.Name.String()+" "+spec.Path.Value)
	}
	slices.Sort(t.code)
	cgo := slices.Contains(t.code, `<nil> "C"`)
	w := goWriter{tree: &t}
	w.write(reflect.ValueOf(file.Name))
	for _, decl := range file.Decls {
		if general, ok := decl.(*ast.GenDecl); !ok || general.Tok != token.IMPORT {
			w.write(reflect.ValueOf(decl))
		}
	}
	slices.Sort(w.names)
	for _, group := range file.Comments {
		t.words = append(t.words, Words(group.Text())...)
		if exampleOutput.MatchString(group.Text()) {
			t.directives = append(t.directives, group.Text())
		}
		for _, comment := range group.List {
			if cgo || goDirective.MatchString(comment.Text) {
				place, _ := slices.BinarySearch(w.names, comment.Pos())
				// A build constraint counts only if a blank line sets it off from the package clause.
				t.directives = append(t.directives, fmt.Sprint(place, group == file.Doc, strings.TrimSpace(comment.Text)))
			}
		}
	}
	if cgo { // The comment that touches the import is C.
		t.directives = append(t.directives, string(text[:file.Imports[len(file.Imports)-1].End()-1]))
	}
	return t, nil
}

type goWriter struct {
	*tree
	names []token.Pos // of the identifiers, by which a directive's place is told
}

// write lists every field of a node but its positions and comments.
func (w *goWriter) write(v reflect.Value) {
	switch node := v.Interface().(type) {
	case token.Pos, *ast.CommentGroup:
		return
	case *ast.ParenExpr:
		w.write(reflect.ValueOf(node.X))
		return
	case ast.BasicLit:
		w.code = append(w.code, node.Kind.String(), constant.MakeFromLiteral(node.Value, node.Kind, 0).ExactString())
		return
	case ast.Ident:
		w.names = append(w.names, node.Pos())
	case ast.CallExpr:
		w.code = append(w.code, fmt.Sprint(node.Ellipsis.IsValid()))
	case ast.TypeSpec:
		w.code = append(w.code, fmt.Sprint(node.Assign.IsValid()))
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			w.code = append(w.code, "nil")
		} else {
			w.write(v.Elem())
		}
	case reflect.Slice:
		w.code = append(w.code, fmt.Sprint(v.Len()))
		for i := range v.Len() {
			w.write(v.Index(i))
		}
	case reflect.Struct:
		w.code = append(w.code, v.Type().Name())
		for _, field := range v.Fields() {
			w.write(field)
		}
	default:
		w.code = append(w.code, fmt.Sprint(v.Interface()))
	}
}
