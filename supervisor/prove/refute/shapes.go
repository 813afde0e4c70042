package refute

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// shapes works out which values are ordinary for each input of the old version: by its declared type
// where the file defines that, and else by what the code does with it. A shape is described only
// when a run first needs it, so recursive types cost nothing.
type shapes struct {
	file          *syntax.File
	awaitsNothing bool // a finding says that what is awaited is no promise
	origins       []origin
	ids           map[string]int
}

// origin is all that is known about a value.
type origin struct {
	holders   []*syntax.Node // the variables, patterns and expressions that it flows into
	declared  *syntax.Node   // its type, or the signature of a method
	optional  bool
	suggested kinds
}

// alternative is one sort of value that a shape allows. runtime/values.js makes the value.
type alternative struct {
	// Kind is one of kindNames, or undefined, literal, constant, tuple, or token for a value of
	// which nothing is known.
	Kind     string     `json:"kind"`
	JSON     string     `json:"json,omitempty"` // of a literal
	Path     []string   `json:"path,omitempty"` // of a constant
	Props    []property `json:"props,omitempty"`
	Slots    []int      `json:"slots,omitempty"`
	Inner    int        `json:"inner"` // the shape of an element, or of what a call or a promise gives
	Key      int        `json:"key"`   // of a map
	Keyed    bool       `json:"keyed,omitempty"`
	Used     bool       `json:"used,omitempty"` // a function is called for its result
	Signed   bool       `json:"signed,omitempty"`
	Fraction bool       `json:"fraction,omitempty"`
	Parsed   string     `json:"parsed,omitempty"`
	Guessed  bool       `json:"guessed,omitempty"` // no type vouches for it
}

type property struct {
	Key   string `json:"key"`
	Shape int    `json:"shape"`
}

func newShapes(file *syntax.File, awaitsNothing bool) *shapes {
	s := &shapes{file: file, awaitsNothing: awaitsNothing, ids: map[string]int{}}
	s.id(origin{}) // shape 0 is a token
	return s
}

func (s *shapes) id(o origin) int {
	var key strings.Builder
	fmt.Fprintf(&key, "%p %v %d", o.declared, o.optional, o.suggested)
	for _, holder := range o.holders {
		fmt.Fprintf(&key, " %p", holder)
	}
	id, known := s.ids[key.String()]
	if !known {
		id = len(s.origins)
		s.ids[key.String()], s.origins = id, append(s.origins, o)
	}
	return id
}

func (s *shapes) describe(id int) []alternative {
	o := s.origins[id]
	u := &usage{shapes: s, seen: map[*syntax.Node]bool{}, props: map[string][]*syntax.Node{}, suggested: o.suggested}
	for _, holder := range o.holders {
		u.flow(holder)
	}
	list := u.ofType(o.declared, 0)
	if o.optional {
		list = append(list, alternative{Kind: "undefined"})
	}
	return list
}

// guess lists the values that the uses suggest.
func (u *usage) guess() []alternative {
	list := slices.Clone(u.equals)
	chosen := u.chooseKinds()
	// An imported type may be a union of just the values that the code names.
	if len(list) > 0 && u.file.TypeScript && len(u.needs) == 0 && chosen != aBoolean {
		chosen = 0
	}
	for k := kinds(1); k <= aFunction; k <<= 1 {
		if chosen&k != 0 {
			list = append(list, u.ofKind(k, nil))
		}
	}
	if len(list) == 0 {
		list = append(list, alternative{Kind: "token"})
	}
	list = append(list, list...) // so that absence is the rarer case
	isPrimitive := chosen&(aNumber|aString|aBoolean) != 0
	if u.maybeUndefined || u.truthTested && !u.maybeNull && !isPrimitive {
		list = append(list, alternative{Kind: "undefined"})
	}
	if u.maybeNull {
		list = append(list, alternative{Kind: "literal", JSON: "null"})
	}
	for i := range list {
		list[i].Guessed = list[i].Kind != "function"
	}
	return list
}

// chooseKinds picks the kind that suits all uses. Where none does, or the code tests for kinds, it picks several.
func (u *usage) chooseKinds() kinds {
	common, each := ^kinds(0), u.testedFor
	for _, k := range u.needs {
		common &= k
		if k&u.testedFor == 0 {
			each |= k.preferred()
		}
	}
	switch {
	case u.testedFor != 0 && bits.OnesCount16(uint16(each)) == 1:
		return each | (u.suggested &^ each).preferred() | anObject
	case u.testedFor != 0:
		return each
	case len(u.needs) == 0 && u.suggested&aString != 0 && !u.whole && len(u.equals) == 0:
		return aString
	case len(u.needs) == 0:
		return u.suggested.preferred()
	case common&u.suggested&^aString != 0:
		return (common & u.suggested).preferred()
	case common&anObject != 0 && u.keyed && u.props["length"] == nil:
		return anObject
	case common != 0:
		return common.preferred()
	case each&aFunction != 0:
		return aFunction
	case each&anObject != 0:
		return anObject
	}
	return each
}

// ofKind describes a value of one kind. types are the type arguments, if it is declared.
func (u *usage) ofKind(k kinds, types []*syntax.Node) alternative {
	a := alternative{Kind: kindNames[bits.TrailingZeros16(uint16(k))], Signed: u.signed && !u.whole, Fraction: u.fraction && !u.whole, Parsed: u.parsed}
	inner := origin{holders: u.elements, suggested: u.elementsSuggested}
	if len(types) > 0 {
		inner.declared = types[len(types)-1]
	}
	switch k {
	case anArray:
		if len(u.slots) > 0 && len(types) == 0 {
			a.Kind = "tuple"
			for _, holders := range u.slots {
				a.Slots = append(a.Slots, u.id(origin{holders: holders}))
			}
		}
	case aPromise:
		inner.holders = u.awaited
	case aMap:
		if len(types) == 2 {
			a.Key = u.id(origin{declared: types[0]})
		}
	case aFunction, anObject:
		a.Keyed = u.keyed
		for _, key := range u.keys {
			a.Props = append(a.Props, property{key, u.id(origin{holders: u.props[key]})})
		}
	default:
	}
	if k == aFunction {
		inner.holders = u.results
		a.Used = len(u.results) > 0 && !slices.ContainsFunc(u.results, func(call *syntax.Node) bool { return call.Parent.Is(syntax.ExprStmt) })
	}
	a.Inner = u.id(inner)
	return a
}

// signature is how runtime/run.js calls a function, or constructs a class.
type signature struct {
	Params []int    `json:"params"`
	Names  []string `json:"names"`
	Rest   bool     `json:"rest"` // the last parameter is the array of the others
	This   int      `json:"this"` // 0 if it has no use for one
	New    bool     `json:"new"`
}

func (s *shapes) signature(function *syntax.Node) signature {
	sig := signature{Params: []int{}, Names: []string{}, New: function.Is(syntax.Class, syntax.ClassDecl)}
	if this := thisIn(function); len(this) > 0 {
		sig.This = s.id(origin{holders: this})
	}
	for _, member := range function.Items() {
		if member.Is(syntax.Constructor) && member.Body() != nil {
			function = member
		}
	}
	for _, p := range function.ValueParams() {
		o := origin{holders: []*syntax.Node{p}, declared: p.Type(), optional: p.Has(syntax.Optional) || p.Init() != nil}
		if p.Has(syntax.Public | syntax.Protected | syntax.Private | syntax.Readonly) {
			for _, this := range thisNodes(p) {
				if this.Parent.Is(syntax.Member) && this.Parent.Key().Text == p.Name().Text {
					o.holders = append(o.holders, this.Parent)
				}
			}
		}
		sig.Rest = p.Has(syntax.Rest)
		if sig.Rest {
			o.suggested = anArray
		}
		sig.Params = append(sig.Params, s.id(o))
		sig.Names = append(sig.Names, cmp.Or(p.Name().Text, fmt.Sprintf("arguments[%d]", len(sig.Names))))
	}
	return sig
}

// outside returns the shapes of what the file takes from elsewhere: of each global, and of each module
// by its specifier in quotes.
func (s *shapes) outside() map[string]int {
	holders := map[string][]*syntax.Node{}
	for name, refs := range s.file.Globals {
		for _, ref := range refs {
			switch call := ref.Parent; {
			case ref.Has(syntax.InType):
			case name == "require" && ref.Role == syntax.AsCallee && len(call.Args()) == 1 && call.Args()[0].Is(syntax.String):
				holders[quote(call.Args()[0].Text)] = append(holders[quote(call.Args()[0].Text)], call)
			default:
				holders[name] = append(holders[name], ref)
			}
		}
	}
	ids := map[string]int{}
	for _, b := range topBindings(s.file) {
		specifier := b.Declaration()
		switch {
		case specifier.Is(syntax.ImportEquals) && specifier.Source() != nil:
			holders[quote(specifier.Source().Text)] = append(holders[quote(specifier.Source().Text)], b.Decl())
		case specifier.Is(syntax.ImportSpecifier):
			key := quote(specifier.Parent.Source().Text)
			if name := importedName(specifier); name != "" {
				key += "." + name
			}
			holders[key] = append(holders[key], b.Decl())
		case specifier.Has(syntax.Declare) || specifier.Parent.Has(syntax.Declare):
			holders[b.Name] = append(holders[b.Name], b.Decl())
		}
	}
	for name, list := range holders {
		ids[name] = s.id(origin{holders: list})
	}
	return ids
}
