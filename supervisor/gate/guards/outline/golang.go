package outline

import (
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"lintburn/supervisor/syntax"
)

// Go reads a Go file. The root's Text is the package's name, and a Method's is its receiver's type.
func Go(text string) (*syntax.Node, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err //nolint:wrapcheck // The caller reads its positions.
	}
	root := &syntax.Node{Kind: syntax.Program, Text: file.Name.Name, Span: syntax.Span{End: len(text)}}
	for _, decl := range file.Decls {
		add(root, syntax.AsItem, golang{file.FileStart}.node(decl))
	}
	return root, nil
}

type golang struct{ base token.Pos }

func (g golang) node(from ast.Node) *syntax.Node {
	if from == nil {
		return nil
	}
	n := &syntax.Node{Span: syntax.Span{Start: int(from.Pos() - g.base), End: int(from.End() - g.base)}}
	switch from := from.(type) {
	case *ast.Ident:
		return name(from.Name, n.Span)
	case *ast.ParenExpr:
		return g.node(from.X)
	case *ast.DeclStmt:
		return g.node(from.Decl)
	case *ast.BasicLit:
		n.Kind, n.Text = syntax.Number, from.Value
		if from.Kind == token.STRING || from.Kind == token.CHAR {
			n.Kind, n.Text = syntax.String, strings.Trim(from.Value, "\"'`")
		}
	case *ast.SelectorExpr:
		g.fill(n, syntax.Member, syntax.AsObject, from.X).put(n, syntax.AsKey, from.Sel)
		n.Key().Kind = syntax.Word
	case *ast.CallExpr:
		all(g.fill(n, syntax.Call, syntax.AsCallee, from.Fun), n, syntax.AsArg, from.Args)
	case *ast.BinaryExpr:
		g.fill(n, syntax.Binary, syntax.AsLeft, from.X).put(n, syntax.AsRight, from.Y)
		n.Text = from.Op.String()
		if from.Op == token.LAND || from.Op == token.LOR {
			n.Kind = syntax.Logical
		}
	case *ast.CompositeLit:
		n.Kind = syntax.Array
		all(g, n, syntax.AsItem, from.Elts)
	case *ast.FuncLit:
		g.fill(n, syntax.Function, syntax.AsBody, from.Body)
	default:
		if !g.statement(n, from) && !g.declaration(n, from) {
			g.rest(n, from)
		}
	}
	return n
}

func (g golang) statement(n *syntax.Node, from ast.Node) bool {
	switch from := from.(type) {
	case *ast.BlockStmt:
		n.Kind = syntax.Block
		all(g, n, syntax.AsItem, from.List)
	case *ast.ExprStmt:
		g.fill(n, syntax.ExprStmt, syntax.AsValue, from.X)
		if n.Value().Callee().IsGlobal("panic") {
			n.Kind = syntax.Throw
		}
	case *ast.ReturnStmt:
		n.Kind = syntax.Return
		all(g, n, syntax.AsValue, from.Results)
	case *ast.BranchStmt:
		n.Kind = syntax.Break
	case *ast.AssignStmt:
		all(g, n, syntax.AsLeft, from.Lhs)
		all(g, n, syntax.AsRight, from.Rhs)
		n.Kind = syntax.Assign
		if len(n.Children) == 2 && n.Left().IsGlobal("_") && n.Right().Is(syntax.Identifier) {
			n.Kind = syntax.Empty
		}
	case *ast.IfStmt:
		g.fill(n, syntax.If, syntax.AsInit, from.Init).put(n, syntax.AsTest, from.Cond).put(n, syntax.AsThen, from.Body).put(n, syntax.AsElse, from.Else)
	case *ast.CaseClause:
		n.Kind = syntax.Case
		all(g, n, syntax.AsTest, from.List)
		all(g, n, syntax.AsItem, from.Body)
	case *ast.LabeledStmt:
		g.fill(n, syntax.Labeled, syntax.AsBody, from.Stmt)
	default:
		return false
	}
	return true
}

func (g golang) declaration(n *syntax.Node, from ast.Node) bool {
	switch from := from.(type) {
	case *ast.FuncDecl:
		g.fill(n, syntax.FunctionDecl, syntax.AsName, from.Name)
		if from.Recv != nil && len(from.Recv.List) > 0 {
			for part := range g.node(from.Recv.List[0].Type).All() {
				if part.Is(syntax.Identifier) && n.Text == "" {
					n.Kind, n.Text = syntax.Method, part.Text
				}
			}
		}
		if from.Body != nil {
			g.put(n, syntax.AsBody, from.Body)
		}
	case *ast.GenDecl:
		n.Kind = syntax.VarDecl
		if from.Tok == token.IMPORT {
			n.Kind = syntax.Import
		}
		all(g, n, syntax.AsItem, from.Specs)
	case *ast.ValueSpec:
		n.Kind = syntax.Declarator
		all(g, n, syntax.AsName, from.Names)
		all(g, n, syntax.AsInit, from.Values)
	case *ast.TypeSpec:
		g.fill(n, syntax.ClassDecl, syntax.AsName, from.Name)
		fields := &ast.FieldList{}
		switch body := from.Type.(type) {
		case *ast.StructType:
			fields = body.Fields
		case *ast.InterfaceType:
			fields = body.Methods
		}
		for _, field := range fields.List {
			for _, each := range field.Names {
				key := g.node(each)
				add(n, syntax.AsItem, add(&syntax.Node{Kind: syntax.Field, Span: key.Span}, syntax.AsKey, key))
			}
		}
	default:
		return false
	}
	return true
}

func (g golang) rest(n *syntax.Node, from ast.Node) {
	n.Kind = syntax.Sequence
	ast.Inspect(from, func(child ast.Node) bool {
		if child != from {
			g.put(n, syntax.AsValue, child)
		}
		return child == from
	})
}

func (g golang) fill(n *syntax.Node, kind syntax.Kind, role syntax.Role, child ast.Node) golang {
	n.Kind = kind
	return g.put(n, role, child)
}

func (g golang) put(n *syntax.Node, role syntax.Role, child ast.Node) golang {
	add(n, role, g.node(child))
	return g
}

func all[T ast.Node](g golang, n *syntax.Node, role syntax.Role, children []T) {
	for _, child := range children {
		g.put(n, role, child)
	}
}
