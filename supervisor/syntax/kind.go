package syntax

// Kind says what a node is.
type Kind uint8

// The kinds, each with its children by the name of their accessor. A ? marks one that may be missing.
const (
	Invalid Kind = iota
	Program      // Items: statements, or in a page its Scripts
	Script       // a block of a page. Text: the opening tag, or "---". Items

	Block     // Items
	Empty     // ;
	VarDecl   // Text: var, let, const, using or await using. Items: Declarators. Also the head of a for loop
	ExprStmt  // Value
	Directive // "use strict". Text: what stands between the quotes, as written
	If        // Test, Then, Else?
	For       // Init?, Test?, Step?, Body
	ForIn     // Left (a VarDecl or a target), Right, Body
	ForOf     // Left, Right, Body
	While     // Test, Body
	DoWhile   // Body, Test
	Continue  // Text: the label, if any
	Break     // Text: the label, if any
	Return    // Value?
	Throw     // Value
	Try       // Body, Handler? (a Catch), Finally?
	Switch    // Value, Items: Cases
	Labeled   // Text: the label. Body
	With      // Value, Body
	Debugger
	FunctionDecl      // Name?, TypeParams, Params, Type?, Body?
	ClassDecl         // Decorators, Name?, TypeParams, Extends? (an expression), Implements, Items: members
	Interface         // Name, TypeParams, Implements (what it extends), Items: members
	TypeAlias         // Name, TypeParams, Type
	Enum              // Name, Items: EnumMembers
	Namespace         // Text: namespace, module or global. Name (an Identifier, String or Word), Body? (a Block, or the Namespace B of A.B)
	Import            // Items: ImportSpecifiers, Source, Attributes?. Text: "" with no clause, "{}" with braces, "defer", or else "from"
	ImportEquals      // Name, and Source for require("m") or else Value
	Export            // Items: ExportSpecifiers, Source?, Attributes?
	ExportAll         // Key? (the name after as), Source, Attributes?
	ExportDefault     // Value. A default function or class is a declaration with the flags Exported and Default
	ExportEquals      // Value
	ExportAsNamespace // Key

	Declarator      // Name (an Identifier or a pattern), Type?, Init?
	Case            // Test? (none for default), Items
	Catch           // Name?, Type?, Body
	Param           // Decorators, Name (an Identifier, a pattern or This), Type?, Init?
	ImportSpecifier // Text: default, * or "". Key (only if Text is ""), Name
	ExportSpecifier // Value (an Identifier; with a Source, a Word or String), Key (the exported name)
	EnumMember      // Key, Init?
	Decorator       // Value
	ObjectPattern   // Items: PatternElements. Also the target of an assignment
	ArrayPattern    // Items: PatternElements and Holes
	PatternElement  // Key? (in an object, unless Rest), Name (the target), Init? (the default)

	Property    // in an object literal: Key, Value
	Field       // in a class or a type: Decorators, Key, Type?, Init?
	Method      // in a class, an object or a type: Decorators, Key, TypeParams, Params, Type?, Body?
	Getter      // as Method
	Setter      // as Method
	Constructor // Params, Body?
	StaticBlock // Body
	Computed    // the key [x]: Value
	Word        // a name that is no variable: a key, a property, #private, a JSX attribute or a tag such as div. Text

	Identifier // a variable or a type, declared or used; undefined too. Text, Binding
	This
	Super
	Null
	Boolean        // Text: true or false
	Number         // Text: the value as JavaScript prints it
	BigInt         // Text
	String         // Text: the value
	Regex          // Text: /source/flags
	Template       // Items: TemplateTexts, with an expression (or a type) between each two
	TemplateText   // Text: the value. Its span includes the delimiters
	TaggedTemplate // Callee, TypeArgs, Value (a Template)
	Array          // Items: expressions, Spreads and Holes
	Hole           // the gap in [a, , b]
	Object         // Items: Properties, Methods, Getters, Setters and Spreads
	Spread         // Value
	Function       // as FunctionDecl
	Arrow          // TypeParams, Params, Type?, Body (a Block or an expression)
	Class          // as ClassDecl
	Member         // a.b: Object, Key (a Word). Also the A.B of a type
	Index          // a[b]: Object, Key (an expression)
	Call           // Callee, TypeArgs, Args
	New            // Callee, TypeArgs, Args
	Meta           // Text: import.meta, import.defer, new.target, or import as the callee of import()
	Unary          // Text: + - ~ ! typeof void or delete. Value
	Update         // Text: ++ or --. Value
	Binary         // Text: the operator, in and instanceof included. Left, Right
	Logical        // Text: && || or ??. Left, Right
	Assign         // Text: =, += and so on. Left, Right
	Sequence       // a, b: Left, Right
	Conditional    // Test, Then, Else
	Await          // Value
	Yield          // Value?
	As             // x as T and <T>x: Value, Type
	Satisfies      // Value, Type
	NonNull        // Value
	Instantiation  // f<T>: Value, TypeArgs
	JSXElement     // Callee? (the tag; none in a fragment), TypeArgs, Args (JSXAttributes and Spreads), Items, Closing? (the tag again)
	JSXAttribute   // Key, Value? (a JSXText with its quotes in the span, a JSXExpression or a JSXElement)
	JSXExpression  // {x}: Value?
	JSXText        // Text: as written, with its white space and entities

	KeywordType      // Text: any, string, void, null, this and so on
	LiteralType      // Value
	TypeReference    // Name (an Identifier or a Member), TypeArgs
	TypeQuery        // typeof x: Value, TypeArgs
	ImportType       // Text: typeof or "". Source (a type), Attributes?, Key?, TypeArgs
	ArrayType        // Type
	TupleType        // Items
	TupleElement     // one with a label, a ? or a ...: Key?, Type
	UnionType        // Items
	IntersectionType // Items
	ObjectType       // Items: Fields, Methods, Getters, Setters and Signatures
	Signature        // a member. Text: call, new or index. TypeParams, Params, Type?
	FunctionType     // Text: new or "". TypeParams, Params, Type
	ConditionalType  // Left extends Right ? Then : Else
	InferType        // TypeParams: one
	OperatorType     // Text: keyof, readonly or unique. Type
	IndexedType      // Object, Key
	MappedType       // Text: the modifiers, as in "-readonly +?". TypeParams: one, Key? (after as), Type?
	PredicateType    // Text: asserts or "". Value, Type?
	TypeParam        // Name, Extends?, Init? (the default)
)

var kindNames = [...]string{
	"Invalid", "Program", "Script", "Block", "Empty", "VarDecl", "ExprStmt", "Directive", "If", "For", "ForIn",
	"ForOf", "While", "DoWhile", "Continue", "Break", "Return", "Throw", "Try", "Switch", "Labeled", "With",
	"Debugger", "FunctionDecl", "ClassDecl", "Interface", "TypeAlias", "Enum", "Namespace", "Import", "ImportEquals",
	"Export", "ExportAll", "ExportDefault", "ExportEquals", "ExportAsNamespace", "Declarator", "Case", "Catch",
	"Param", "ImportSpecifier", "ExportSpecifier", "EnumMember", "Decorator", "ObjectPattern", "ArrayPattern",
	"PatternElement", "Property", "Field", "Method", "Getter", "Setter", "Constructor", "StaticBlock", "Computed",
	"Word", "Identifier", "This", "Super", "Null", "Boolean", "Number", "BigInt", "String", "Regex", "Template",
	"TemplateText", "TaggedTemplate", "Array", "Hole", "Object", "Spread", "Function", "Arrow", "Class", "Member",
	"Index", "Call", "New", "Meta", "Unary", "Update", "Binary", "Logical", "Assign", "Sequence", "Conditional",
	"Await", "Yield", "As", "Satisfies", "NonNull", "Instantiation", "JSXElement", "JSXAttribute", "JSXExpression",
	"JSXText", "KeywordType", "LiteralType", "TypeReference", "TypeQuery", "ImportType", "ArrayType", "TupleType",
	"TupleElement", "UnionType", "IntersectionType", "ObjectType", "Signature", "FunctionType", "ConditionalType",
	"InferType", "OperatorType", "IndexedType", "MappedType", "PredicateType", "TypeParam",
}

func (k Kind) String() string { return kindNames[k] }
