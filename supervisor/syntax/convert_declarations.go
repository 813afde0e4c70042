package syntax

import ts "github.com/microsoft/typescript-go/lintburn"

func (c *converter) declaration(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindVariableStatement:
		c.variables(n, from.AsVariableStatement().DeclarationList)
	case ts.KindVariableDeclarationList:
		c.variables(n, from)
	case ts.KindVariableDeclaration:
		n.Kind = Declarator
		n.set(Definite, from.AsVariableDeclaration().ExclamationToken != nil)
		c.variable(from)
	case ts.KindParameter:
		n.Kind = Param
		n.set(Rest, written(from.AsParameterDeclaration().DotDotDotToken))
		n.set(Optional, written(from.AsParameterDeclaration().QuestionToken))
		c.variable(from)
	case ts.KindObjectBindingPattern:
		n.Kind = ObjectPattern
		c.list(AsItem, from.ElementList())
	case ts.KindArrayBindingPattern:
		n.Kind = ArrayPattern
		c.list(AsItem, from.ElementList())
	case ts.KindBindingElement:
		c.bindingElement(n, from)
	case ts.KindFunctionDeclaration:
		c.add(AsName, from.Name())
		c.function(n, FunctionDecl, from)
	case ts.KindFunctionExpression:
		c.add(AsName, from.Name())
		c.function(n, Function, from)
	case ts.KindArrowFunction:
		c.function(n, Arrow, from)
	case ts.KindClassDeclaration:
		c.class(n, ClassDecl, from, from.ClassLikeData().HeritageClauses)
	case ts.KindClassExpression:
		c.class(n, Class, from, from.ClassLikeData().HeritageClauses)
	case ts.KindInterfaceDeclaration:
		c.inType = true
		c.class(n, Interface, from, from.AsInterfaceDeclaration().HeritageClauses)
	case ts.KindTypeAliasDeclaration:
		n.Kind, c.inType = TypeAlias, true
		c.add(AsName, from.Name())
		c.list(AsTypeParam, from.TypeParameterList())
		c.add(AsType, from.Type())
	case ts.KindEnumDeclaration:
		n.Kind = Enum
		c.add(AsName, from.Name())
		c.list(AsItem, from.MemberList())
	case ts.KindModuleDeclaration:
		n.Kind, n.Text = Namespace, ts.TokenText(from.AsModuleDeclaration().Keyword)
		n.set(Exported, n.Role == AsBody)
		if n.Text == "global" {
			c.key(AsName, from.Name())
		} else {
			c.add(AsName, from.Name())
		}
		c.add(AsBody, from.Body())
	default:
		return false
	}
	return true
}

func (c *converter) variables(n *Node, list *ts.Node) {
	n.Kind = VarDecl
	switch list.Flags & ts.FlagsBlockScoped {
	case ts.FlagLet:
		n.Text = "let"
	case ts.FlagConst:
		n.Text = "const"
	case ts.FlagUsing:
		n.Text = "using"
	case ts.FlagAwaitUsing:
		n.Text = "await using"
	default:
		n.Text = "var"
	}
	c.list(AsItem, list.AsVariableDeclarationList().Declarations)
}

func (c *converter) variable(from *ts.Node) {
	c.add(AsName, from.Name())
	c.add(AsType, from.Type())
	c.add(AsInit, from.Initializer())
}

func (c *converter) bindingElement(n *Node, from *ts.Node) {
	if from.Name() == nil {
		n.Kind = Hole
		return
	}
	n.Kind = PatternElement
	n.set(Rest, from.AsBindingElement().DotDotDotToken != nil)
	if from.Parent.Kind == ts.KindObjectBindingPattern && !n.Has(Rest) {
		n.set(Shorthand, from.PropertyName() == nil)
		c.key(AsKey, from.PropertyNameOrName())
	}
	c.add(AsName, from.Name())
	c.add(AsInit, from.Initializer())
}

func (c *converter) function(n *Node, kind Kind, from *ts.Node) {
	n.Kind = kind
	signature := from.FunctionLikeData()
	c.list(AsTypeParam, signature.TypeParameters)
	c.list(AsParam, signature.Parameters)
	c.add(AsType, signature.Type)
	if rest := from.BodyData(); rest != nil {
		n.set(Generator, rest.AsteriskToken != nil)
		if body := c.add(AsBody, rest.Body); body.Is(Block) {
			c.markDirectives(body)
		}
	}
}

func (c *converter) class(n *Node, kind Kind, from *ts.Node, heritage *ts.NodeList) {
	n.Kind = kind
	c.add(AsName, from.Name())
	c.list(AsTypeParam, from.TypeParameterList())
	if heritage != nil {
		for _, each := range heritage.Nodes {
			clause := each.AsHeritageClause()
			if kind == Interface || clause.Token != ts.KindExtendsKeyword {
				c.list(AsImplement, clause.Types)
				continue
			}
			for _, base := range clause.Types.Nodes {
				if arguments := base.TypeArguments(); len(arguments) == 0 || !written(arguments[0]) {
					base = base.Expression()
				}
				c.add(AsExtends, base)
			}
		}
	}
	c.list(AsItem, from.MemberList())
}

func (c *converter) member(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindPropertyAssignment:
		n.Kind = Property
		c.memberKey(n, from)
		c.add(AsValue, from.Initializer())
	case ts.KindShorthandPropertyAssignment:
		if from.AsShorthandPropertyAssignment().ObjectAssignmentInitializer != nil {
			panic(c.file.errorAt(n.Start, "a default value can only stand in a pattern"))
		}
		n.Kind = Property
		n.Flags |= Shorthand
		c.memberKey(n, from)
		c.add(AsValue, from.Name())
	case ts.KindPropertyDeclaration, ts.KindPropertySignature:
		n.Kind = Field
		c.memberKey(n, from)
		c.add(AsType, from.Type())
		c.add(AsInit, from.Initializer())
	case ts.KindEnumMember:
		n.Kind = EnumMember
		c.memberKey(n, from)
		c.add(AsInit, from.Initializer())
	case ts.KindMethodDeclaration, ts.KindMethodSignature:
		c.memberKey(n, from)
		c.function(n, Method, from)
	case ts.KindGetAccessor:
		c.memberKey(n, from)
		c.function(n, Getter, from)
	case ts.KindSetAccessor:
		c.memberKey(n, from)
		c.function(n, Setter, from)
	case ts.KindConstructor:
		c.function(n, Constructor, from)
	case ts.KindClassStaticBlockDeclaration:
		n.Kind = StaticBlock
		c.add(AsBody, from.AsClassStaticBlockDeclaration().Body)
	case ts.KindCallSignature:
		n.Text = "call"
		c.function(n, Signature, from)
	case ts.KindConstructSignature:
		n.Text = "new"
		c.function(n, Signature, from)
	case ts.KindIndexSignature:
		n.Text, c.inType = "index", true
		c.function(n, Signature, from)
	default:
		return false
	}
	return true
}

func (c *converter) memberKey(n *Node, from *ts.Node) {
	c.key(AsKey, from.Name())
	if mark := from.PostfixToken(); written(mark) {
		n.set(Optional, mark.Kind == ts.KindQuestionToken)
		n.set(Definite, mark.Kind != ts.KindQuestionToken)
	}
}
