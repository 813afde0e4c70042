package syntax

import (
	"strings"

	ts "github.com/microsoft/typescript-go/lintburn"
)

func (c *converter) typeNode(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindAnyKeyword, ts.KindUnknownKeyword, ts.KindNeverKeyword, ts.KindVoidKeyword, ts.KindUndefinedKeyword,
		ts.KindStringKeyword, ts.KindNumberKeyword, ts.KindBigIntKeyword, ts.KindBooleanKeyword, ts.KindSymbolKeyword,
		ts.KindObjectKeyword, ts.KindIntrinsicKeyword:
		n.Kind, n.Text = KeywordType, ts.TokenText(from.Kind)
	case ts.KindThisType:
		n.Kind, n.Text = KeywordType, "this"
	case ts.KindLiteralType:
		if literal := from.AsLiteralTypeNode().Literal; literal.Kind == ts.KindNullKeyword {
			n.Kind, n.Text = KeywordType, "null"
		} else {
			n.Kind = LiteralType
			c.add(AsValue, literal)
		}
	case ts.KindTypeReference:
		n.Kind = TypeReference
		c.add(AsName, from.AsTypeReferenceNode().TypeName)
		c.list(AsTypeArg, from.TypeArgumentList())
	case ts.KindQualifiedName:
		n.Kind = Member
		c.add(AsObject, from.AsQualifiedName().Left)
		c.key(AsKey, from.AsQualifiedName().Right)
	case ts.KindTypeQuery:
		n.Kind = TypeQuery
		c.add(AsValue, from.AsTypeQueryNode().ExprName)
		c.list(AsTypeArg, from.TypeArgumentList())
	case ts.KindImportType:
		imported := from.AsImportTypeNode()
		n.Kind = ImportType
		if imported.IsTypeOf {
			n.Text = "typeof"
		}
		c.add(AsSource, imported.Argument)
		c.add(AsAttributes, imported.Attributes)
		c.key(AsKey, imported.Qualifier)
		c.list(AsTypeArg, imported.TypeArguments)
	case ts.KindTypeParameter:
		n.Kind = TypeParam
		c.add(AsName, from.Name())
		c.add(AsExtends, from.AsTypeParameterDeclaration().Constraint)
		c.add(AsInit, from.AsTypeParameterDeclaration().DefaultType)
	case ts.KindTypePredicate:
		n.Kind = PredicateType
		if from.AsTypePredicateNode().AssertsModifier != nil {
			n.Text = "asserts"
		}
		c.add(AsValue, from.AsTypePredicateNode().ParameterName)
		c.add(AsType, from.Type())
	case ts.KindFunctionType:
		c.function(n, FunctionType, from)
	case ts.KindConstructorType:
		n.Text = "new"
		c.function(n, FunctionType, from)
	default:
		return c.compoundType(n, from)
	}
	return true
}

func (c *converter) compoundType(n *Node, from *ts.Node) bool {
	switch from.Kind {
	case ts.KindArrayType:
		n.Kind = ArrayType
		c.add(AsType, from.AsArrayTypeNode().ElementType)
	case ts.KindTupleType:
		n.Kind = TupleType
		c.list(AsItem, from.AsTupleTypeNode().Elements)
	case ts.KindNamedTupleMember:
		n.Kind = TupleElement
		n.set(Rest, from.AsNamedTupleMember().DotDotDotToken != nil)
		n.set(Optional, from.AsNamedTupleMember().QuestionToken != nil)
		c.key(AsKey, from.Name())
		c.add(AsType, from.Type())
	case ts.KindOptionalType, ts.KindRestType:
		n.Kind = TupleElement
		n.set(Rest, from.Kind == ts.KindRestType)
		n.set(Optional, from.Kind == ts.KindOptionalType)
		c.add(AsType, from.Type())
	case ts.KindUnionType:
		n.Kind = UnionType
		c.list(AsItem, from.AsUnionTypeNode().Types)
	case ts.KindIntersectionType:
		n.Kind = IntersectionType
		c.list(AsItem, from.AsIntersectionTypeNode().Types)
	case ts.KindTypeLiteral:
		n.Kind = ObjectType
		c.list(AsItem, from.MemberList())
	case ts.KindConditionalType:
		conditional := from.AsConditionalTypeNode()
		n.Kind = ConditionalType
		c.add(AsLeft, conditional.CheckType)
		c.add(AsRight, conditional.ExtendsType)
		c.add(AsThen, conditional.TrueType)
		c.add(AsElse, conditional.FalseType)
	case ts.KindInferType:
		n.Kind = InferType
		c.add(AsTypeParam, from.AsInferTypeNode().TypeParameter)
	case ts.KindTypeOperator:
		n.Kind, n.Text = OperatorType, ts.TokenText(from.AsTypeOperatorNode().Operator)
		c.add(AsType, from.Type())
	case ts.KindIndexedAccessType:
		n.Kind = IndexedType
		c.add(AsObject, from.AsIndexedAccessTypeNode().ObjectType)
		c.add(AsKey, from.AsIndexedAccessTypeNode().IndexType)
	case ts.KindMappedType:
		mapped := from.AsMappedTypeNode()
		n.Kind = MappedType
		n.Text = strings.TrimSpace(mappedModifier(mapped.ReadonlyToken, "readonly") + " " + mappedModifier(mapped.QuestionToken, "?"))
		c.add(AsTypeParam, mapped.TypeParameter)
		c.add(AsKey, mapped.NameType)
		c.add(AsType, mapped.Type)
		c.list(AsItem, mapped.Members)
	case ts.KindTemplateLiteralType:
		n.Kind = Template
		c.add(AsItem, from.AsTemplateLiteralTypeNode().Head)
		for _, part := range from.AsTemplateLiteralTypeNode().TemplateSpans.Nodes {
			c.add(AsItem, part.AsTemplateLiteralTypeSpan().Type)
			c.add(AsItem, part.AsTemplateLiteralTypeSpan().Literal)
		}
	default:
		return false
	}
	return true
}

func mappedModifier(token *ts.Node, word string) string {
	switch {
	case token == nil:
		return ""
	case token.Kind == ts.KindMinusToken:
		return "-" + word
	}
	return "+" + word
}
