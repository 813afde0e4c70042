package outline

import (
	"go/ast"
	"go/parser"
	"go/token"

	"lintburn/supervisor/tokens"
)

type golang struct {
	*tokens.File
	base token.Pos
}

func (p golang) fill(root *Block) {
	file, err := parser.ParseFile(token.NewFileSet(), "", p.Source, parser.SkipObjectResolution)
	if err != nil {
		return
	}
	p.base = file.FileStart
	for _, declaration := range file.Decls {
		p.statement(root, declaration)
	}
}

func (p golang) index(at token.Pos) int { return p.Index(int(at - p.base)) }

func (p golang) statement(b *Block, node ast.Node) {
	add := func(role Role, node ast.Node) *Statement {
		return b.add(role, p.index(node.Pos()), p.index(node.End()))
	}
	var s *Statement
	switch n := node.(type) {
	case *ast.EmptyStmt:
		return
	case *ast.DeclStmt:
		p.statement(b, n.Decl)
		return
	case *ast.LabeledStmt:
		p.statement(b, n.Stmt)
		return
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			p.statement(b, spec)
		}
		return
	case *ast.CaseClause:
		p.clause(b, n.Pos(), n.Colon, n.Body)
		return
	case *ast.CommClause:
		p.clause(b, n.Pos(), n.Colon, n.Body)
		return
	case *ast.ImportSpec:
		s = add(Inert, n)
	case *ast.ValueSpec:
		s = add(Declaration, n)
		s.Name = n.Names[0].Name
	case *ast.TypeSpec:
		s = add(Declaration, n)
		s.Name = n.Name.Name
	case *ast.FuncDecl:
		s = add(Declaration, n)
		if s.Name = n.Name.Name; n.Recv != nil {
			s.Role = Member
		}
		if n.Body != nil {
			p.block(s, Body, n.Body)
		}
		return
	case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt, *ast.SelectStmt, *ast.BlockStmt:
		s = add(Control, n)
	default:
		s = add(Action, n)
		if assign, ok := n.(*ast.AssignStmt); ok && assign.Tok == token.DEFINE && len(assign.Lhs) == 1 {
			s.Role, s.Name = Declaration, p.At(s.Start).Text
		}
	}
	ast.Inspect(node, func(inner ast.Node) bool {
		switch n := inner.(type) {
		case *ast.FuncLit:
			p.block(s, Body, n.Body)
		case *ast.BlockStmt:
			p.block(s, Steps, n)
		case *ast.StructType:
			p.fields(s, n.Fields)
		case *ast.InterfaceType:
			p.fields(s, n.Methods)
		default:
			return true
		}
		return false
	})
}

func (p golang) clause(b *Block, start, colon token.Pos, body []ast.Stmt) {
	b.add(Label, p.index(start), p.index(colon)+1)
	for _, statement := range body {
		p.statement(b, statement)
	}
}

func (p golang) block(s *Statement, kind Kind, block *ast.BlockStmt) {
	if b := s.open(kind, p.index(block.Lbrace)+1, p.index(block.Rbrace)); b.depth <= maxDepth {
		for _, statement := range block.List {
			p.statement(b, statement)
		}
	}
}

func (p golang) fields(s *Statement, list *ast.FieldList) {
	b := s.open(Members, p.index(list.Opening)+1, p.index(list.Closing))
	for _, field := range list.List {
		for _, name := range field.Names {
			b.add(Member, p.index(name.Pos()), p.index(name.Pos())+1).Name = name.Name
		}
	}
}
