package syntax

import (
	"strings"

	ts "github.com/microsoft/typescript-go/lintburn"
)

// Each of these methods fills in n and reports true if from is of a kind that it knows.

func (c *converter) leaf(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindIdentifier:
		n.Kind, n.Text = Identifier, from.Text()
		if n.Text == "this" { // as a parameter, and after typeof in a type
			n.Kind, n.Text = This, ""
		}
	case ts.KindPrivateIdentifier:
		n.Kind, n.Text = Word, from.Text()
	case ts.KindStringLiteral:
		n.Kind, n.Text = String, from.Text()
	case ts.KindNumericLiteral:
		n.Kind, n.Text = Number, from.Text()
	case ts.KindBigIntLiteral:
		n.Kind, n.Text = BigInt, from.Text()
	case ts.KindRegularExpressionLiteral:
		n.Kind, n.Text = Regex, from.Text()
	case ts.KindTemplateHead, ts.KindTemplateMiddle, ts.KindTemplateTail:
		n.Kind, n.Text = TemplateText, from.Text()
	case ts.KindTrueKeyword, ts.KindFalseKeyword:
		n.Kind, n.Text = Boolean, ts.TokenText(from.Kind)
	case ts.KindNullKeyword:
		n.Kind = Null
	case ts.KindThisKeyword:
		n.Kind = This
	case ts.KindSuperKeyword:
		n.Kind = Super
	case ts.KindOmittedExpression:
		n.Kind = Hole
	case ts.KindImportKeyword:
		n.Kind, n.Text = Meta, "import"
	case ts.KindMetaProperty:
		n.Kind, n.Text = Meta, ts.TokenText(from.AsMetaProperty().KeywordToken)+"."+from.Name().Text()
	default:
		return false
	}
	return true
}

func (c *converter) expression(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindPropertyAccessExpression:
		c.link(n, Member, AsObject, from)
		c.key(AsKey, from.Name())
	case ts.KindElementAccessExpression:
		c.link(n, Index, AsObject, from)
		c.add(AsKey, from.AsElementAccessExpression().ArgumentExpression)
	case ts.KindCallExpression:
		c.link(n, Call, AsCallee, from)
		c.list(AsTypeArg, from.TypeArgumentList())
		c.list(AsArg, from.ArgumentList())
	case ts.KindNewExpression:
		n.Kind = New
		c.add(AsCallee, from.Expression())
		c.list(AsTypeArg, from.TypeArgumentList())
		c.list(AsArg, from.ArgumentList())
	case ts.KindTaggedTemplateExpression:
		n.Kind = TaggedTemplate
		if from.Flags&ts.FlagOptionalChain != 0 {
			panic(c.file.errorAt(n.Start, "a tagged template cannot be part of an optional chain"))
		}
		c.add(AsCallee, from.AsTaggedTemplateExpression().Tag)
		c.list(AsTypeArg, from.TypeArgumentList())
		c.add(AsValue, from.AsTaggedTemplateExpression().Template)
	case ts.KindNoSubstitutionTemplateLiteral:
		n.Kind = Template
		c.build(AsItem, from, func(text *Node) { text.Kind, text.Text = TemplateText, from.Text() })
	case ts.KindTemplateExpression:
		n.Kind = Template
		c.add(AsItem, from.AsTemplateExpression().Head)
		for _, part := range from.AsTemplateExpression().TemplateSpans.Nodes {
			c.add(AsItem, part.Expression())
			c.add(AsItem, part.AsTemplateSpan().Literal)
		}
	case ts.KindArrayLiteralExpression:
		n.Kind = Array
		c.list(AsItem, from.ElementList())
	case ts.KindObjectLiteralExpression:
		n.Kind = Object
		c.list(AsItem, from.PropertyList())
	case ts.KindSpreadElement, ts.KindSpreadAssignment, ts.KindJsxSpreadAttribute:
		c.wrap(n, Spread, from)
	case ts.KindComputedPropertyName:
		c.wrap(n, Computed, from)
	case ts.KindDecorator:
		c.wrap(n, Decorator, from)
	case ts.KindNonNullExpression:
		c.wrap(n, NonNull, from)
		n.set(Chained, from.Flags&ts.FlagOptionalChain != 0)
	case ts.KindAsExpression:
		c.wrap(n, As, from)
		c.add(AsType, from.Type())
	case ts.KindTypeAssertionExpression:
		c.add(AsType, from.Type())
		c.wrap(n, As, from)
	case ts.KindSatisfiesExpression:
		c.wrap(n, Satisfies, from)
		c.add(AsType, from.Type())
	case ts.KindExpressionWithTypeArguments:
		if c.inType {
			n.Kind = TypeReference
			c.add(AsName, from.Expression())
		} else {
			c.wrap(n, Instantiation, from)
		}
		c.list(AsTypeArg, from.TypeArgumentList())
	default:
		return false
	}
	return true
}

func (c *converter) wrap(n *Node, kind Kind, from *ts.Node) {
	n.Kind = kind
	c.add(AsValue, from.Expression())
}

func (c *converter) link(n *Node, kind Kind, role Role, from *ts.Node) {
	n.Kind = kind
	n.set(Optional, from.QuestionDotToken() != nil)
	n.set(Chained, from.Flags&ts.FlagOptionalChain != 0)
	c.add(role, from.Expression())
}

func (c *converter) operator(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindBinaryExpression:
		c.binary(n, from)
	case ts.KindConditionalExpression:
		n.Kind = Conditional
		c.add(AsTest, from.AsConditionalExpression().Condition)
		c.add(AsThen, from.AsConditionalExpression().WhenTrue)
		c.add(AsElse, from.AsConditionalExpression().WhenFalse)
	case ts.KindPrefixUnaryExpression:
		unary := from.AsPrefixUnaryExpression()
		n.Kind, n.Text = Unary, ts.TokenText(unary.Operator)
		if n.Text == "++" || n.Text == "--" {
			n.Kind = Update
			n.Flags |= Prefix
			c.target(AsValue, unary.Operand, Reads)
		} else {
			c.add(AsValue, unary.Operand)
		}
	case ts.KindPostfixUnaryExpression:
		n.Kind, n.Text = Update, ts.TokenText(from.AsPostfixUnaryExpression().Operator)
		c.target(AsValue, from.AsPostfixUnaryExpression().Operand, Reads)
	case ts.KindTypeOfExpression:
		n.Text = "typeof"
		c.wrap(n, Unary, from)
	case ts.KindVoidExpression:
		n.Text = "void"
		c.wrap(n, Unary, from)
	case ts.KindDeleteExpression:
		n.Text = "delete"
		c.wrap(n, Unary, from)
	case ts.KindAwaitExpression:
		c.wrap(n, Await, from)
	case ts.KindYieldExpression:
		n.set(Generator, from.AsYieldExpression().AsteriskToken != nil)
		c.wrap(n, Yield, from)
	default:
		return false
	}
	return true
}

func (c *converter) binary(n *Node, from *ts.Node) {
	binary := from.AsBinaryExpression()
	n.Text = ts.TokenText(binary.OperatorToken.Kind)
	switch {
	case n.Text == "=":
		n.Kind = Assign
		c.target(AsLeft, binary.Left, 0)
	case binary.OperatorToken.Kind >= ts.KindFirstAssignment && binary.OperatorToken.Kind <= ts.KindLastAssignment:
		n.Kind = Assign
		c.target(AsLeft, binary.Left, Reads)
	case n.Text == ",":
		n.Kind = Sequence
	case n.Text == "&&" || n.Text == "||" || n.Text == "??":
		n.Kind = Logical
	default:
		n.Kind = Binary
	}
	if n.Kind != Assign {
		c.add(AsLeft, binary.Left)
	}
	c.add(AsRight, binary.Right)
}

// target converts what is assigned to. The parser reads a pattern there as an array or an object.
func (c *converter) target(role Role, from *ts.Node, also Flags) {
	switch from.Kind {
	case ts.KindArrayLiteralExpression:
		c.build(role, from, func(n *Node) {
			n.Kind = ArrayPattern
			for _, element := range from.Elements() {
				c.targetElement(element)
			}
		})
	case ts.KindObjectLiteralExpression:
		c.build(role, from, func(n *Node) {
			n.Kind = ObjectPattern
			for _, property := range from.Properties() {
				c.targetElement(property)
			}
		})
	default:
		n := c.add(role, from).Unwrap()
		if !n.Is(Identifier, Member, Index) || n.Has(Chained) {
			panic(c.file.errorAt(c.span(from).Start, "this cannot be assigned to"))
		}
		n.Flags |= Writes | also
	}
}

func (c *converter) targetElement(from *ts.Node) {
	if from.Kind == ts.KindOmittedExpression {
		c.add(AsItem, from)
		return
	}
	c.build(AsItem, from, func(n *Node) {
		n.Kind = PatternElement
		switch from.Kind {
		case ts.KindSpreadElement, ts.KindSpreadAssignment:
			n.Flags |= Rest
			from = from.Expression()
		case ts.KindShorthandPropertyAssignment:
			n.Flags |= Shorthand
			c.key(AsKey, from.Name())
			c.target(AsName, from.Name(), 0)
			c.add(AsInit, from.AsShorthandPropertyAssignment().ObjectAssignmentInitializer)
			return
		case ts.KindPropertyAssignment:
			c.key(AsKey, from.Name())
			from = from.Initializer()
		default:
		}
		if from.Kind == ts.KindBinaryExpression && from.AsBinaryExpression().OperatorToken.Kind == ts.KindEqualsToken {
			c.target(AsName, from.AsBinaryExpression().Left, 0)
			c.add(AsInit, from.AsBinaryExpression().Right)
		} else {
			c.target(AsName, from, 0)
		}
	})
}

func (c *converter) jsx(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindJsxElement:
		c.openingTag(n, from.AsJsxElement().OpeningElement)
		c.list(AsItem, from.Children())
		c.tagName(AsClosing, from.AsJsxElement().ClosingElement.TagName())
	case ts.KindJsxSelfClosingElement:
		c.openingTag(n, from)
	case ts.KindJsxFragment:
		n.Kind = JSXElement
		c.list(AsItem, from.Children())
	case ts.KindJsxAttribute:
		n.Kind = JSXAttribute
		c.key(AsKey, from.Name())
		if value := c.add(AsValue, from.Initializer()); value.Is(String) {
			value.Kind, value.Text = JSXText, c.file.Text[value.Start+1:value.End-1]
		}
	case ts.KindJsxExpression:
		n.set(Rest, from.AsJsxExpression().DotDotDotToken != nil)
		c.wrap(n, JSXExpression, from)
	case ts.KindJsxText:
		n.Kind, n.Start, n.Text = JSXText, c.base+from.Pos(), c.text[from.Pos():from.End()]
	default:
		return false
	}
	return true
}

func (c *converter) openingTag(n *Node, tag *ts.Node) {
	n.Kind = JSXElement
	c.tagName(AsCallee, tag.TagName())
	c.list(AsTypeArg, tag.TypeArgumentList())
	c.list(AsArg, tag.Attributes().PropertyList())
}

// tagName tells <div> and <my-list>, which are strings, from <List> and <ui.list>, which use variables.
func (c *converter) tagName(role Role, from *ts.Node) {
	name := c.source(from)
	if from.Kind == ts.KindJsxNamespacedName || from.Kind == ts.KindIdentifier && ('a' <= name[0] && name[0] <= 'z' || strings.Contains(name, "-")) {
		c.key(role, from)
	} else {
		c.add(role, from)
	}
}
