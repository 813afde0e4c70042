package syntax

import "slices"

// Scope is a region in which names are declared. A function has one for its parameters, and its body has another.
type Scope struct {
	Node     *Node
	Parent   *Scope
	Bindings []*Binding // in the order of their declarations

	byName map[string]*Binding // nil while there are few
}

// Meaning says what a name can stand for. A class is both a value and a type, and an import may be anything.
type Meaning uint8

// The meanings. A qualifier is the A of the type A.B.
const (
	MeansValue Meaning = 1 << iota
	MeansType
	MeansQualifier
	MeansAnything = MeansValue | MeansType | MeansQualifier
)

// Binding is a name in a scope. Overloads, a repeated var, and a type and a value of one name share a Binding.
type Binding struct {
	Name string
	// Keyword tells how it is declared, as a value if it is one: var, let, const, using, await using, function, class, param,
	// catch, import, enum, member (of an enum), namespace, interface, type or typeparam.
	Keyword string
	Meaning Meaning
	Scope   *Scope
	Decls   []*Node // the Identifiers that declare it; for an enum's member, its key
	Refs    []*Node // the other Identifiers that name it, in order. See the flags Reads, Writes and InType.
	// Exported is set by `export` on a declaration, and by export {name}.
	Exported bool
}

// Decl returns the first Identifier that declares b, as a value if it is one.
func (b *Binding) Decl() *Node {
	for _, name := range b.Decls {
		if !name.Has(InType) {
			return name
		}
	}
	return b.Decls[0]
}

// Declaration returns the Declarator, Param, Catch, FunctionDecl, ImportSpecifier or the like that holds b.Decl().
func (b *Binding) Declaration() *Node { return b.Decl().Declaration() }

// Declaration returns the Declarator, Param or the like that declares the name n, which may stand in a pattern.
func (n *Node) Declaration() *Node {
	holder := n.Parent
	for holder.Is(PatternElement, ObjectPattern, ArrayPattern) {
		holder = holder.Parent
	}
	return holder
}

// DeclaredNames returns the Identifiers that a declaration, an import or a pattern declares.
func (n *Node) DeclaredNames() (names []*Node) {
	switch {
	case n == nil:
		return nil
	case n.Kind == Identifier:
		return []*Node{n}
	case !n.Is(VarDecl, Import, ObjectPattern, ArrayPattern):
		return n.Name().DeclaredNames()
	}
	for _, item := range n.Items() {
		names = append(names, item.DeclaredNames()...)
	}
	return names
}

// Reassigned reports whether anything but a declaration writes to b.
func (b *Binding) Reassigned() bool {
	return slices.ContainsFunc(b.Refs, func(ref *Node) bool { return ref.Has(Writes) })
}

// UsedAsValue reports whether b is named anywhere outside types.
func (b *Binding) UsedAsValue() bool {
	return slices.ContainsFunc(b.Refs, func(ref *Node) bool { return !ref.Has(InType) })
}

// Scope returns the innermost scope that n opens or lies in.
func (n *Node) Scope() *Scope {
	for n.scope == nil {
		n = n.outside()
	}
	return n.scope
}

// outside returns the node whose scope holds n. That is its parent, but for the parts of a node that are evaluated
// before it is entered: the key of a method, a decorator, the value of a switch, the name of a declaration.
func (n *Node) outside() *Node {
	parent := n.Parent
	switch {
	case n.Role == AsDecorator && parent.Kind == Param:
		return parent.Parent.Parent
	case n.Role == AsDecorator, n.Role == AsKey && parent.IsFunction(), n.Role == AsValue && parent.Kind == Switch,
		n.Role == AsName && parent.IsStatement(), parent.Kind == ConditionalType && (n.Role == AsLeft || n.Role == AsElse):
		return parent.outside()
	}
	return parent
}

// Lookup returns the binding that a name has in s, with one of the meanings, or nil for a global.
func (s *Scope) Lookup(name string, meaning Meaning) *Binding {
	for ; s != nil; s = s.Parent {
		if b := s.own(name); b != nil && b.Meaning&meaning != 0 {
			return b
		}
		if b := s.merged(name); b != nil && b.Meaning&meaning != 0 {
			return b
		}
	}
	return nil
}

// fewBindings is the number up to which searching a list is quicker than keeping a map. Most scopes have fewer.
const fewBindings = 8

// own returns the binding that s itself has for a name, or nil.
func (s *Scope) own(name string) *Binding {
	if s.byName != nil {
		return s.byName[name]
	}
	for _, b := range s.Bindings {
		if b.Name == name {
			return b
		}
	}
	return nil
}

func (s *Scope) add(b *Binding) {
	s.Bindings = append(s.Bindings, b)
	if len(s.Bindings) <= fewBindings {
		return
	}
	if s.byName == nil {
		s.byName = map[string]*Binding{}
	}
	for _, each := range s.Bindings[len(s.byName):] {
		s.byName[each.Name] = each
	}
}

// merged finds what another declaration of the same namespace or enum exports.
func (s *Scope) merged(name string) *Binding {
	owner := s.Node
	if owner.Kind == Block {
		owner = owner.Parent
	}
	if !owner.Is(Namespace, Enum) || owner.Name().Binding == nil {
		return nil
	}
	for _, decl := range owner.Name().Binding.Decls {
		other := decl.Parent
		if other.Kind == Namespace {
			other = other.Body()
		}
		if other != nil && decl.Parent.Kind == owner.Kind && other.scope != nil {
			if b := other.scope.own(name); b != nil && b.Exported {
				return b
			}
		}
	}
	return nil
}
