package syntax

import ts "github.com/microsoft/typescript-go/lintburn"

func (c *converter) statement(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindBlock, ts.KindModuleBlock:
		n.Kind = Block
		c.list(AsItem, from.StatementList())
	case ts.KindExpressionStatement:
		c.wrap(n, ExprStmt, from)
	case ts.KindReturnStatement:
		c.wrap(n, Return, from)
	case ts.KindThrowStatement:
		c.wrap(n, Throw, from)
	case ts.KindIfStatement:
		n.Kind = If
		c.add(AsTest, from.Expression())
		c.add(AsThen, from.AsIfStatement().ThenStatement)
		c.add(AsElse, from.AsIfStatement().ElseStatement)
	case ts.KindSwitchStatement:
		c.wrap(n, Switch, from)
		c.list(AsItem, from.AsSwitchStatement().CaseBlock.AsCaseBlock().Clauses)
	case ts.KindCaseClause, ts.KindDefaultClause:
		n.Kind = Case
		c.add(AsTest, from.AsCaseOrDefaultClause().Expression)
		c.list(AsItem, from.AsCaseOrDefaultClause().Statements)
	case ts.KindTryStatement:
		n.Kind = Try
		c.add(AsBody, from.AsTryStatement().TryBlock)
		c.add(AsHandler, from.AsTryStatement().CatchClause)
		c.add(AsFinally, from.AsTryStatement().FinallyBlock)
	case ts.KindCatchClause:
		n.Kind = Catch
		if caught := from.AsCatchClause().VariableDeclaration; caught != nil {
			c.add(AsName, caught.Name())
			c.add(AsType, caught.Type())
		}
		c.add(AsBody, from.AsCatchClause().Block)
	case ts.KindBreakStatement:
		n.Kind, n.Text = Break, label(from)
	case ts.KindContinueStatement:
		n.Kind, n.Text = Continue, label(from)
	case ts.KindLabeledStatement:
		n.Kind, n.Text = Labeled, label(from)
		c.add(AsBody, from.AsLabeledStatement().Statement)
	case ts.KindWithStatement:
		c.wrap(n, With, from)
		c.add(AsBody, from.AsWithStatement().Statement)
	case ts.KindEmptyStatement:
		n.Kind = Empty
	case ts.KindDebuggerStatement:
		n.Kind = Debugger
	default:
		return c.loop(n, from)
	}
	return true
}

func label(from *ts.Node) string {
	if from.Label() == nil {
		return ""
	}
	return from.Label().Text()
}

func (c *converter) loop(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindForStatement:
		n.Kind = For
		c.add(AsInit, from.Initializer())
		c.add(AsTest, from.AsForStatement().Condition)
		c.add(AsStep, from.AsForStatement().Incrementor)
		c.add(AsBody, from.Statement())
	case ts.KindForInStatement, ts.KindForOfStatement:
		n.Kind = ForOf
		if from.Kind == ts.KindForInStatement {
			n.Kind = ForIn
		}
		n.set(Async, from.AsForInOrOfStatement().AwaitModifier != nil)
		if from.Initializer().Kind == ts.KindVariableDeclarationList {
			c.add(AsLeft, from.Initializer())
		} else {
			c.target(AsLeft, from.Initializer(), 0)
		}
		c.add(AsRight, from.Expression())
		c.add(AsBody, from.Statement())
	case ts.KindWhileStatement:
		n.Kind = While
		c.add(AsTest, from.Expression())
		c.add(AsBody, from.Statement())
	case ts.KindDoStatement:
		n.Kind = DoWhile
		c.add(AsBody, from.Statement())
		c.add(AsTest, from.Expression())
	default:
		return false
	}
	return true
}

func (c *converter) module(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindImportDeclaration:
		n.Kind = Import
		if clause := from.AsImportDeclaration().ImportClause; clause != nil {
			c.importClause(n, clause)
		}
		c.add(AsSource, from.ModuleSpecifier())
		c.add(AsAttributes, from.AsImportDeclaration().Attributes)
	case ts.KindImportSpecifier:
		n.Kind = ImportSpecifier
		c.key(AsKey, c.specifier(n, from))
		c.add(AsName, from.Name())
	case ts.KindImportEqualsDeclaration:
		n.Kind = ImportEquals
		n.set(TypeOnly, from.IsTypeOnly())
		c.add(AsName, from.Name())
		if target := from.AsImportEqualsDeclaration().ModuleReference; target.Kind == ts.KindExternalModuleReference {
			c.add(AsSource, target.Expression())
		} else {
			c.add(AsValue, target)
		}
	case ts.KindExportDeclaration:
		export := from.AsExportDeclaration()
		n.Kind = ExportAll
		n.set(TypeOnly, export.IsTypeOnly)
		switch {
		case export.ExportClause == nil:
		case export.ExportClause.Kind == ts.KindNamespaceExport:
			c.key(AsKey, export.ExportClause.Name())
		default:
			n.Kind = Export
			c.list(AsItem, export.ExportClause.ElementList())
		}
		c.add(AsSource, export.ModuleSpecifier)
		c.add(AsAttributes, export.Attributes)
	case ts.KindExportSpecifier:
		n.Kind = ExportSpecifier
		if local := c.specifier(n, from); from.Parent.Parent.ModuleSpecifier() != nil {
			c.key(AsValue, local)
		} else {
			c.add(AsValue, local)
		}
		c.key(AsKey, from.Name())
	case ts.KindExportAssignment:
		c.wrap(n, ExportDefault, from)
		if from.AsExportAssignment().IsExportEquals {
			n.Kind = ExportEquals
		}
	case ts.KindNamespaceExportDeclaration:
		n.Kind = ExportAsNamespace
		c.key(AsKey, from.Name())
	case ts.KindImportAttributes:
		n.Kind, n.Text = Object, ts.TokenText(from.AsImportAttributes().Token)
		c.list(AsItem, from.AsImportAttributes().Attributes)
	case ts.KindImportAttribute:
		n.Kind = Property
		c.key(AsKey, from.Name())
		c.add(AsValue, from.AsImportAttribute().Value)
	default:
		return false
	}
	return true
}

// specifier sets the flags of `type a as b`, and returns the a.
func (c *converter) specifier(n *Node, from *ts.Node) *ts.Node {
	n.set(TypeOnly, from.IsTypeOnly())
	n.set(Shorthand, from.PropertyName() == nil)
	return from.PropertyNameOrName()
}

func (c *converter) importClause(n *Node, from *ts.Node) {
	clause := from.AsImportClause()
	whole := func(text string, from, name *ts.Node) {
		c.build(AsItem, from, func(specifier *Node) {
			specifier.Kind, specifier.Text = ImportSpecifier, text
			c.add(AsName, name)
		})
	}
	n.Text = "from"
	n.set(TypeOnly, clause.PhaseModifier == ts.KindTypeKeyword)
	if from.Name() != nil {
		whole("default", from.Name(), from.Name())
	}
	switch {
	case clause.NamedBindings == nil:
	case clause.NamedBindings.Kind == ts.KindNamespaceImport:
		whole("*", clause.NamedBindings, clause.NamedBindings.Name())
	default:
		n.Text = "{}"
		c.list(AsItem, clause.NamedBindings.ElementList())
	}
	if clause.PhaseModifier == ts.KindDeferKeyword {
		n.Text = "defer"
	}
}
