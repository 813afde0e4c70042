package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// This file finds the types of properties and of what calls give.

// declaredProperty gives the type of a property of an object that is known to be of some kinds.
func (v *version) declaredProperty(object declared, can kinds, name string) declared {
	if d, known := v.standardProperty(object, can, name); known {
		return d
	}
	d, _ := v.memberOf(object.members, name, 0)
	return d
}

// memberOf looks for a member in a type and in those that it is made of.
func (v *version) memberOf(owner *node, name string, depth int) (_ declared, found bool) {
	v.steps--
	if owner == nil || depth > maxAliases || v.steps < 0 || !v.typed() {
		return undeclared, false
	}
	if owner.Kind == syntax.UnionType {
		var all declared
		for _, each := range owner.Children {
			if d := v.readType(each, depth+1); !d.kinds.only(isNullish) {
				member, _ := v.memberOf(d.members, name, depth+1)
				all = all.or(member)
			}
		}
		return all.orUndefined(), true
	}
	own := slices.DeleteFunc(slices.Concat(owner.Items(), constructorOf(owner).Params()), func(member *node) bool {
		if member.Kind == syntax.Param {
			return !isProperty(member) || member.Name().Text != name
		}
		return member.Kind != syntax.Spread && (!member.Key().Is(syntax.Word, syntax.String) || member.Key().Text != name || member.Has(syntax.Static))
	})
	if len(own) > 0 {
		return v.declaredOwn(own), true
	}
	for _, base := range v.basesOf(owner, depth) {
		if d, found := v.memberOf(base.members, name, depth+1); found {
			return d, true
		}
	}
	return undeclared, false
}

func (v *version) declaredOwn(members []*node) declared {
	switch member := members[0]; {
	case len(members) > 1:
	case member.Is(syntax.Field, syntax.Param, syntax.Property):
		return v.declaredSlot(member)
	case member.Kind == syntax.Getter:
		return v.declaredType(member.Type())
	case member.Kind == syntax.Method:
		return declared{kinds: anything, members: member}
	}
	return undeclared
}

// basesOf returns the types from which an interface, a class or an intersection has further members.
func (v *version) basesOf(owner *node, depth int) (bases []declared) {
	var types []*node
	switch {
	case owner.Kind == syntax.Interface:
		types = owner.Implements()
	case owner.Kind == syntax.IntersectionType:
		types = owner.Children
	case owner.Is(syntax.Class, syntax.ClassDecl) && owner.Extends() != nil:
		return []declared{v.readNamed(owner.Extends().Unwrap(), depth)}
	}
	for _, t := range types {
		bases = append(bases, v.readType(t, depth+1))
	}
	return bases
}

func (v *version) declaredResult(callee declared) declared {
	switch {
	case callee.result != nil:
		return *callee.result
	case isFunctionValue(callee.members) && callee.members.Type() == nil:
		return v.inferredResult(callee.members)
	case callee.members.Is(syntax.FunctionType, syntax.FunctionDecl, syntax.Function, syntax.Arrow, syntax.Method):
		return v.declaredType(callee.members.Type())
	}
	return undeclared
}

// declaredMember is declaredProperty for a key that a run has come to.
func (v *version) declaredMember(object declared, can kinds, key *term) declared {
	switch {
	case key.op == "private", key.op == "literal" && strings.Trim(key.text, "0123456789") != "":
		return v.declaredProperty(object, can, key.text)
	case key.op == "literal" && key.text != "" || (key.sure & key.declared.kinds).only(isNumber|isUndefined):
		return v.declaredIndexed(object)
	}
	return undeclared
}

// inferredResult gives the type of all that a function of this file returns.
func (v *version) inferredResult(fn *node) declared {
	if d, done := v.results[fn]; done {
		return d
	}
	v.results[fn] = undeclared // for a call of itself
	if fn.Body() == nil || fn.Has(syntax.Async|syntax.Generator) || v.fileOf(fn) != v.File {
		return undeclared
	}
	all := declared{present: true}
	if fn.Body().Is(syntax.Block) && !alwaysJumps(fn.Body()) {
		all = made(isUndefined)
	}
	fn.Body().Walk(func(n *node) bool {
		if value, returns := returned(n); returns && value == nil {
			all = all.orUndefined()
		} else if returns {
			all = all.or(v.declaredValue(value, typing{}, 0))
		}
		return !isFrame(n) && !erased(n)
	})
	if all.kinds != 0 {
		v.results[fn] = all
	}
	return v.results[fn]
}
