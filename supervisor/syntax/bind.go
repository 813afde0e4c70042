package syntax

import "slices"

// bytesPerUse is about how much text there is for each use of a name.
const bytesPerUse = 32

// fewUses is how many uses most names have at most.
const fewUses = 2

// binder works out the scopes of one file.
type binder struct {
	*File
	scopes   arena[Scope]
	bindings arena[Binding]
	names    arena[*Node]
	uses     []*Node
}

// bind declares every name, and then resolves the rest, since a name may be used above its declaration.
func (f *File) bind() {
	r := &binder{File: f, uses: make([]*Node, 0, len(f.Text)/bytesPerUse)}
	r.visit(f.Root)
	f.Scope = f.Root.scope
	for _, use := range r.uses {
		r.resolve(use)
	}
}

func (r *binder) visit(n *Node) {
	switch {
	case n.Kind == Identifier:
		if !r.declareName(n) {
			r.uses = append(r.uses, n)
		}
	case n.Kind == With:
		r.Dynamic = true
	case n.Kind == EnumMember && n.Key().Is(Word, String):
		r.declare(n.Scope(), n.Key(), "member", MeansAnything).Exported = true
	case r.opensScope(n):
		scope := &r.scopes.take(1)[0]
		scope.Node = n
		if n.Parent != nil {
			scope.Parent = n.outside().Scope()
		}
		n.scope = scope
	}
	for _, child := range n.Children {
		r.visit(child)
	}
}

func (f *File) opensScope(n *Node) bool {
	switch n.Kind {
	case Program, Block, For, ForIn, ForOf, Switch, Catch, Class, ClassDecl, Interface, TypeAlias, Enum, Namespace,
		Signature, FunctionType, ConditionalType, MappedType:
		return true
	case Script: // Astro sends a script block to the browser, as a module of its own.
		return n.Text != "---" && extension(f.Path) == ".astro"
	default:
		return n.IsFunction()
	}
}

// declareName binds an Identifier that stands as the name in a declaration, and reports whether it does.
func (r *binder) declareName(name *Node) bool {
	if name.Role != AsName || name.Has(Writes) {
		return false
	}
	owner, scope := name.Declaration(), name.Scope()
	keyword, meaning := "", MeansValue
	switch owner.Kind {
	case Declarator:
		owner = owner.Parent
		keyword = owner.Text
		if keyword == "var" {
			scope = varScope(scope, name.Text)
		}
	case Param:
		keyword = "param"
	case Catch:
		keyword = "catch"
	case FunctionDecl:
		keyword = "function"
		if scope.Node.Parent.IsFunction() {
			scope = varScope(scope, name.Text)
		}
	case Function:
		// The name of a function expression lies outside its parameters, which may hide it.
		keyword = "function"
		scope.Parent = &Scope{Node: owner, Parent: scope.Parent}
		scope = scope.Parent
	case ClassDecl, Class:
		keyword, meaning = "class", MeansValue|MeansType
	case ImportSpecifier, ImportEquals:
		keyword, meaning = "import", MeansAnything
	case Enum:
		keyword, meaning = "enum", MeansAnything
	case Namespace:
		keyword, meaning = "namespace", MeansQualifier
		if !owner.HoldsOnlyTypes() {
			meaning |= MeansValue
		}
	case Interface:
		keyword, meaning = "interface", MeansType
	case TypeAlias:
		keyword, meaning = "type", MeansType
	case TypeParam:
		keyword, meaning = "typeparam", MeansType
		if owner.Parent.Kind == InferType {
			scope = inferScope(owner.Parent)
		}
	default:
		return false
	}
	b := r.declare(scope, name, keyword, meaning)
	b.Exported = b.Exported || owner.Has(Exported)
	name.Binding = b
	name.Flags |= Declares
	return true
}

// HoldsOnlyTypes reports whether n is an interface, a type alias, or a namespace of nothing else.
func (n *Node) HoldsOnlyTypes() bool {
	switch {
	case n.Is(Namespace):
		return n.Body().HoldsOnlyTypes()
	case n.Is(Block) && n.Parent.Kind == Namespace:
		return !slices.ContainsFunc(n.Children, func(each *Node) bool { return !each.HoldsOnlyTypes() })
	}
	return n.Is(Interface, TypeAlias)
}

// varScope returns the scope to which a var rises. If a parameter has its name, the two are one variable.
func varScope(s *Scope, name string) *Scope {
	for !s.Node.Is(Program, Script) {
		if owner := s.Node.Parent; s.Node.Kind == Block && (owner.IsFunction() || owner.Is(StaticBlock, Namespace)) {
			if b := s.Parent.own(name); b != nil && b.Keyword == "param" && s.Parent.Node == owner {
				return s.Parent
			}
			break
		}
		s = s.Parent
	}
	return s
}

// inferScope returns the scope of the conditional type in whose extends clause an infer stands.
func inferScope(infer *Node) *Scope {
	for n := infer; n.Parent != nil; n = n.Parent {
		if n.Role == AsRight && n.Parent.Kind == ConditionalType {
			return n.Parent.scope
		}
	}
	return infer.Scope()
}

func (r *binder) declare(s *Scope, name *Node, keyword string, meaning Meaning) *Binding {
	b := s.own(name.Text)
	if b == nil {
		b = &r.bindings.take(1)[0]
		b.Name, b.Keyword, b.Scope, b.Decls = name.Text, keyword, s, r.names.take(1)[:0]
		s.add(b)
	}
	if meaning&^b.Meaning&MeansValue != 0 {
		b.Keyword = keyword
	}
	b.Meaning |= meaning
	b.Decls = append(b.Decls, name)
	return b
}

func (r *binder) resolve(use *Node) {
	use.set(Reads, !use.Has(Writes))
	b := use.Scope().Lookup(use.Text, meaningOf(use))
	if b == nil {
		r.Globals[use.Text] = append(r.Globals[use.Text], use)
		r.Dynamic = r.Dynamic || use.Text == "eval" && !use.Has(InType)
		return
	}
	use.Binding = b
	if b.Refs == nil {
		b.Refs = r.names.take(fewUses)[:0]
	}
	b.Refs = append(b.Refs, use)
	b.Exported = b.Exported || use.Parent.Kind == ExportSpecifier
}

func meaningOf(use *Node) Meaning {
	whole := use
	for whole.Parent.Kind == Member {
		whole = whole.Parent
	}
	switch {
	case whole.Parent.Kind == TypeReference && whole == use:
		return MeansType
	case whole.Parent.Kind == TypeReference:
		return MeansQualifier
	case whole.Parent.Kind == ImportEquals, use.Parent.Is(ExportSpecifier, ExportDefault, ExportEquals):
		return MeansAnything
	}
	return MeansValue
}
