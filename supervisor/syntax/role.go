package syntax

// Role says what a node is to its parent.
type Role uint8

// The roles. Each has an accessor below.
const (
	NoRole Role = iota
	AsName
	AsKey
	AsValue
	AsInit
	AsType
	AsBody
	AsTest
	AsThen
	AsElse
	AsStep
	AsLeft
	AsRight
	AsObject
	AsCallee
	AsHandler
	AsFinally
	AsExtends
	AsSource
	AsAttributes
	AsClosing
	AsItem
	AsParam
	AsArg
	AsTypeParam
	AsTypeArg
	AsDecorator
	AsImplement
)

// Name returns what a declaration declares, a pattern element assigns to, or a type reference names.
func (n *Node) Name() *Node { return n.Child(AsName) }

// Key returns the name of a property or member, or the index.
func (n *Node) Key() *Node { return n.Child(AsKey) }

// Value returns the one operand of a node.
func (n *Node) Value() *Node { return n.Child(AsValue) }

// Init returns an initializer or a default.
func (n *Node) Init() *Node { return n.Child(AsInit) }

// Type returns an annotation, or the one operand of a type.
func (n *Node) Type() *Node { return n.Child(AsType) }

// Body returns the body.
func (n *Node) Body() *Node { return n.Child(AsBody) }

// Test returns the condition.
func (n *Node) Test() *Node { return n.Child(AsTest) }

// Then returns the branch for true.
func (n *Node) Then() *Node { return n.Child(AsThen) }

// Else returns the branch for false.
func (n *Node) Else() *Node { return n.Child(AsElse) }

// Step returns the third part of a for loop.
func (n *Node) Step() *Node { return n.Child(AsStep) }

// Left returns the left operand.
func (n *Node) Left() *Node { return n.Child(AsLeft) }

// Right returns the right operand.
func (n *Node) Right() *Node { return n.Child(AsRight) }

// Object returns the a of a.b or a[b].
func (n *Node) Object() *Node { return n.Child(AsObject) }

// Callee returns what is called, or the tag.
func (n *Node) Callee() *Node { return n.Child(AsCallee) }

// Handler returns the catch clause.
func (n *Node) Handler() *Node { return n.Child(AsHandler) }

// Finally returns the finally block.
func (n *Node) Finally() *Node { return n.Child(AsFinally) }

// Extends returns the base class or the constraint.
func (n *Node) Extends() *Node { return n.Child(AsExtends) }

// Source returns the module's name.
func (n *Node) Source() *Node { return n.Child(AsSource) }

// Attributes returns the object after `with`.
func (n *Node) Attributes() *Node { return n.Child(AsAttributes) }

// Closing returns the name in a closing tag.
func (n *Node) Closing() *Node { return n.Child(AsClosing) }

// Items returns the statements, members or elements.
func (n *Node) Items() []*Node { return n.List(AsItem) }

// Params returns the parameters.
func (n *Node) Params() []*Node { return n.List(AsParam) }

// Args returns the arguments, or the attributes of a tag.
func (n *Node) Args() []*Node { return n.List(AsArg) }

// TypeParams returns the type parameters.
func (n *Node) TypeParams() []*Node { return n.List(AsTypeParam) }

// TypeArgs returns the type arguments.
func (n *Node) TypeArgs() []*Node { return n.List(AsTypeArg) }

// Decorators returns the decorators.
func (n *Node) Decorators() []*Node { return n.List(AsDecorator) }

// Implements returns the types after implements, or those that an interface extends.
func (n *Node) Implements() []*Node { return n.List(AsImplement) }
