package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// patchers are the functions that change their first argument, or the global that it names.
var patchers = strings.Fields("assign defineProperties defineProperty deleteProperty method replace replaceProperty set setPrototypeOf spyOn stub stubGlobal")

// notePatch records a sign that the file changes the standard library, which is then not taken to be standard.
func (v *version) notePatch(n *node) {
	switch {
	case n.Has(syntax.Writes):
		v.patch(n)
	case n.Kind == syntax.Unary && n.Text == "delete":
		v.patch(n.Value().Unwrap())
	// const M = Math; M.pow = f
	case n.Kind == syntax.Declarator && n.Name().Is(syntax.Identifier) && n.Init() != nil && slices.ContainsFunc(n.Name().Binding.Refs, isWrittenInto):
		if value := n.Init().Unwrap(); !isConstant(value) {
			v.patch(value)
		}
	case n.Kind == syntax.Call && len(n.Args()) > 1 && slices.Contains(patchers, calleeName(n)):
		target, key := n.Args()[0].Unwrap(), n.Args()[1]
		if root := rootOf(target); root.Kind == syntax.Identifier && root.Binding == nil {
			v.patch(target)
			v.patchKey(key, target.IsGlobalObject())
		} else if calleeName(n) == "stubGlobal" {
			v.patchKey(target, true)
		}
	}
}

func isWrittenInto(ref *node) bool {
	n := ref.Wrapped()
	for n.Role == syntax.AsObject {
		n = n.Parent.Wrapped()
	}
	return n != ref.Wrapped() && n.Unwrap().Has(syntax.Writes)
}

func (v *version) patch(target *node) {
	root := rootOf(target)
	if root.Kind == syntax.Identifier && root.Binding == nil {
		v.patched[root.Text] = true
	}
	if target.Is(syntax.Member, syntax.Index) {
		v.patchKey(target.Key(), false)
	}
	if outer := root.Wrapped().Parent; root.IsGlobalObject() && outer.Is(syntax.Member, syntax.Index) {
		v.patchKey(outer.Key(), true)
	}
}

func (v *version) patchKey(key *node, global bool) {
	if key.Is(syntax.Word, syntax.String) {
		v.patched["."+key.Text] = true
		v.patched[key.Text] = v.patched[key.Text] || global
	}
}

// isPatched reports whether either version shows a sign of changing any of the globals or .properties.
func (p *prover) isPatched(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return p.old.patched[name] || p.now.patched[name] })
}
