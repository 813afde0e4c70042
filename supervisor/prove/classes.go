package prove

import (
	"fmt"
	"slices"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
)

// class compares two classes member by member. One that only one of them has is a difference by itself.
func (p *prover) class(a, b *node) []Difference {
	p.matchParameterProperties(a, b)
	old, now := p.explicitParts(a), p.explicitParts(b)
	if differences, alike := p.pairwise(old, now); alike {
		return differences
	}
	keys := func(members []*node) (all []string) {
		for _, n := range members {
			key, _ := keyOf(n.Key())
			all = append(all, fmt.Sprint(n.Role, n.Kind, key))
		}
		return all
	}
	var differences []Difference
	for _, pair := range align(keys(old), keys(now)) {
		differences = append(differences, p.compare(old[pair[0]], now[pair[1]])...)
	}
	gone, come := unmatched(keys(old), keys(now))
	for _, i := range gone {
		differences = append(differences, p.removed(old[i].Span, "the class no longer has "+quote(p.old, old[i])))
	}
	for _, i := range come {
		differences = append(differences, p.added(now[i].Span, "the class now has "+quote(p.now, now[i])))
	}
	return differences
}

// matchParameterProperties looks for a class that spells out the parameter properties of the other. The fields and the
// assignments that do so are then left out of the comparison, with the modifiers.
//
//	constructor(readonly a: T) {}  →  readonly a: T; constructor(a: T) { this.a = a }
//
// It is wrong if the class has `b = this.a`, or with assigned fields any initializer: that would then run first.
func (p *prover) matchParameterProperties(a, b *node) {
	for _, pair := range [][2]*node{{a, b}, {b, a}} {
		short, long := constructorOf(pair[0]), constructorOf(pair[1])
		if short == nil || long == nil || len(short.Params()) != len(long.Params()) || slices.ContainsFunc(long.Params(), isProperty) {
			continue
		}
		if !slices.ContainsFunc(short.Params(), isProperty) || !p.initializesApart(a) || !p.initializesApart(b) {
			continue
		}
		for _, n := range spelledOut(short, long) {
			p.implied[n] = true
		}
	}
}

func constructorOf(class *node) *node {
	for _, member := range class.Items() {
		if member.Kind == syntax.Constructor && !erased(member) {
			return member
		}
	}
	return nil
}

func isProperty(param *node) bool { return param.Has(propertyModifiers) }

func instanceFields(class *node) []*node {
	return slices.DeleteFunc(slices.Clone(class.Items()), func(n *node) bool { return n.Kind != syntax.Field || n.Has(syntax.Static) || erased(n) })
}

// initializesApart reports whether it cannot matter if a class's fields are initialized before its parameter properties or after.
func (p *prover) initializesApart(class *node) bool {
	defines := p.facts.Emit != nil && p.facts.Emit.UseDefineForClassFields
	return !slices.ContainsFunc(instanceFields(class), func(field *node) bool {
		value := field.Init().Unwrap()
		if value == nil || !defines {
			return value != nil || decorated(field)
		}
		for n := range value.All() {
			if n.Is(syntax.This, syntax.Super) && !value.IsFunction() {
				return true
			}
		}
		return decorated(field)
	})
}

// spelledOut returns the parameters, fields and assignments by which one constructor does what the other's modifiers do, or nil.
func spelledOut(short, long *node) []*node {
	fields, statements := instanceFields(long.Parent), long.Body().Items()
	if long.Parent.Extends() != nil {
		if superCall(short) < 0 || superCall(long) < 0 {
			return nil
		}
		statements = statements[superCall(long)+1:]
	}
	var all []*node
	for i, param := range short.Params() {
		if !isProperty(param) {
			continue
		}
		name, source := param.Name(), long.Params()[i].Name()
		if len(fields) == 0 || len(statements) == 0 || !name.Is(syntax.Identifier) || !source.Is(syntax.Identifier) || name.Binding.Reassigned() || source.Binding.Reassigned() {
			return nil
		}
		key, fixed := keyOf(fields[0].Key())
		if !fixed || key != name.Text || fields[0].Init() != nil || fields[0].Has(syntax.Accessor) || !assignsField(statements[0], key, source.Binding) {
			return nil
		}
		all = append(all, param, long.Params()[i], fields[0], statements[0])
		fields, statements = fields[1:], statements[1:]
	}
	return all
}

// superCall returns the index of the statement that is a constructor's only super(), or -1.
func superCall(constructor *node) int {
	calls := 0
	for n := range constructor.All() {
		if n.Kind == syntax.Super && n.Role == syntax.AsCallee {
			calls++
		}
	}
	return slices.IndexFunc(constructor.Body().Items(), func(n *node) bool {
		return calls == 1 && n.Kind == syntax.ExprStmt && n.Value().Callee().Is(syntax.Super)
	})
}

func assignsField(statement *node, key string, source *syntax.Binding) bool {
	n := statement.Value()
	return statement.Kind == syntax.ExprStmt && n.Kind == syntax.Assign && n.Text == "=" && n.Right().Unwrap().Binding == source &&
		n.Left().Is(syntax.Member) && n.Left().Object().Is(syntax.This) && n.Left().Key().Text == key
}

// explicitParts is parts, without those that the other version implies.
func (p *prover) explicitParts(class *node) []*node {
	return lists.Filter(parts(class), func(n *node) bool { return !p.implied[n] })
}

// holdsField reports whether a class declares a plain field, which is no getter. The compiler lets no subclass make one of it.
func holdsField(class *node, name string) bool {
	if class == nil || decorated(class) {
		return false
	}
	return slices.ContainsFunc(slices.Concat(instanceFields(class), constructorOf(class).Params()), func(member *node) bool {
		named := member.Kind == syntax.Field && member.Key().Kind == syntax.Word && member.Key().Text == name || isProperty(member) && member.Name().Is(syntax.Identifier) && member.Name().Text == name
		return named && !decorated(member) && !member.Has(syntax.Accessor)
	})
}
