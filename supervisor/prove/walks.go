package prove

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// A walk visits the values of a standard array, Map or Set in turn. for…of, forEach and a loop with an index are all run as
// one, where they do the same.

// walked is what one round of a walk is given.
type walked struct{ key, value *term }

// walk runs one round over a source, with the events of for…of.
func (m *machine) walk(loop *node, source *term, round func(walked) completion) completion {
	return m.iterateWith(loop, "walk", source, func(entry *event) completion {
		at := walked{key: m.outcome(entry, "key", 0, anything), value: m.outcome(entry, "value", 0, anything)}
		at.value.declared = m.old.declaredType(source.declared.element)
		switch m.sortOf(source) {
		case "Set":
			at.key = at.value
		case "Array":
			at.key = m.outcome(entry, "index", 0, isNumber)
			m.fresh[[2]*term{source, at.key}] = at.value
		}
		return round(at)
	})
}

func (m *machine) canWalk(source *term) bool {
	sort := m.sortOf(source)
	return m.walks && (sort == "Array" || sort == "Map" || sort == "Set") && !m.isPatched(".values", ".keys", ".entries", ".forEach", sort)
}

// forOfWalk runs for…of over a source, or over its keys(), values() or entries(), if that is a walk. If not, it returns the
// value to iterate over.
func (m *machine) forOfWalk(n *node) (end completion, source *term) {
	right, view := n.Right().Unwrap(), ""
	if callee := right.Callee(); m.walks && right.Kind == syntax.Call && callee.Kind == syntax.Member && !right.Has(syntax.Chained) && len(right.Args()) == 0 &&
		callee.Object().Kind != syntax.Super && slices.Contains([]string{"keys", "values", "entries"}, callee.Key().Text) {
		right, view = callee.Object(), callee.Key().Text
	}
	source = m.eval(right)
	switch {
	case m.canWalk(source) && !n.Has(syntax.Async):
	case view == "":
		return completion{}, source
	default:
		method := m.get(n.Right().Unwrap().Callee(), source, m.text(view))
		return completion{}, m.call(n.Right().Unwrap(), reference{value: method, this: source}, nil)
	}
	return m.walk(n, source, func(at walked) completion {
		target := targetOf(n)
		switch {
		case view == "keys":
			m.bind(target, at.key)
		case view == "values", view == "" && m.sortOf(source) != "Map":
			m.bind(target, at.value)
		default:
			m.bindPair(target, at)
		}
		return m.block(n.Body())
	}), nil
}

// bindPair gives a key and a value to the target of a loop over entries. Nothing else has the array that holds them.
func (m *machine) bindPair(target *node, at walked) {
	pair := []*term{at.key, at.value}
	if target.Kind != syntax.ArrayPattern || len(target.Children) > len(pair) || slices.ContainsFunc(target.Children, isRest) {
		m.bind(target, m.allocate(isArray, m.tuple("array", pair...)))
		return
	}
	for i, element := range target.Children {
		if element.Kind != syntax.Hole {
			m.bindElement(element, pair[i])
		}
	}
}

// indexedWalk runs a loop with an index as a walk, and reports false if it is none. xs[i] is the value until other code has run.
//
//	for (let i = 0; i < xs.length; i++)  →  for (const x of xs)    wrong for a string, and if the loop assigns to xs or i
func (m *machine) indexedWalk(n *node) (completion, bool) {
	index, list := indexAndList(n)
	if !m.walks || index == nil {
		return completion{}, false
	}
	v, i := m.variable(m.in, list), m.variable(m.in, index)
	assigns := func(write *node) bool { return n.Contains(write.Span) }
	if v == nil || v.imported || v.shared || v.checked || m.usageOf(v).exposed || m.usageOf(v).unusual() || slices.ContainsFunc(m.usageOf(v).writes, assigns) ||
		i.shared || i.checked || i.lasting || len(m.usageOf(i).writes) != 2 {
		return completion{}, false
	}
	source := m.read(list)
	if !m.canWalk(source) || m.sortOf(source) != "Array" {
		return completion{}, false
	}
	return m.walk(n, source, func(at walked) completion {
		m.write(index, at.key)
		return m.block(n.Body())
	}), true
}

// indexAndList returns the first i and the xs of for (let i = 0; i < xs.length; i++), or nil.
func indexAndList(n *node) (index, list *node) {
	init, test, step := n.Init(), n.Test(), n.Step()
	if !init.Is(syntax.VarDecl) || init.Text != "let" || len(init.Children) != 1 || !test.Is(syntax.Binary) || test.Text != "<" || step == nil {
		return nil, nil
	}
	index, length := init.Children[0].Name(), test.Right()
	isIndex := func(n *node) bool { return n.Is(syntax.Identifier) && n.Binding == index.Binding }
	isNumeral := func(n *node, text string) bool { return n.Is(syntax.Number) && n.Text == text }
	counts := step.Kind == syntax.Update && step.Text == "++" && isIndex(step.Value()) ||
		step.Kind == syntax.Assign && step.Text == "+=" && isIndex(step.Left()) && isNumeral(step.Right(), "1")
	if !index.Is(syntax.Identifier) || !isNumeral(init.Children[0].Init(), "0") || !isIndex(test.Left()) || !counts ||
		length.Kind != syntax.Member || length.Has(syntax.Chained) || length.Key().Text != "length" || !length.Object().Unwrap().Is(syntax.Identifier) {
		return nil, nil
	}
	return index, length.Object().Unwrap()
}

// forEachCallback returns the function of xs.forEach((x, i) => …) if it can be run in place, or nil.
func (v *version) forEachCallback(call *node) *node {
	callee := call.Callee()
	if call.Kind != syntax.Call || call.Has(syntax.Optional) || !callee.Is(syntax.Member) || callee.Key().Text != "forEach" ||
		callee.Object().Kind == syntax.Super || len(call.Args()) != 1 {
		return nil
	}
	if fn := call.Args()[0]; takesOnlyElements(fn) && v.inlinable(fn) && (fn.Kind == syntax.Arrow || !v.usesOwn(fn).this) && !v.keepsLocals(fn) {
		return fn
	}
	return nil
}

// takesOnlyElements reports whether a callback cannot see its third argument, the array.
func takesOnlyElements(fn *node) bool {
	return fn.Is(syntax.Arrow, syntax.Function) && len(fn.ValueParams()) <= 2 && !slices.ContainsFunc(fn.Params(), isRest)
}

// forEachWalk runs a call of forEach as a walk, and reports false if it is none.
//
//	xs.forEach((x) => f(x))  →  for (const x of xs) f(x)    wrong if xs has a hole, or f makes it longer
func (m *machine) forEachWalk(call *node, source *term) bool {
	fn := m.in.forEachCallback(call)
	if !m.canWalk(source) || m.sortOf(source) == "Array" && !m.in.staysFull(call.Callee().Object()) || slices.Contains(m.inlined, fn) {
		return false
	}
	m.inlined = append(m.inlined, fn)
	defer func() { m.inlined = m.inlined[:len(m.inlined)-1] }()
	m.walk(call, source, func(at walked) completion {
		m.invoke(fn, []*term{at.value, at.key})
		return completion{}
	})
	return true
}

// staysFull reports whether an expression gives an array with no holes that nothing can change.
func (v *version) staysFull(n *node) bool {
	n = n.Unwrap()
	if n.Kind != syntax.Identifier {
		return v.makesFull(n)
	}
	value := constantValue(n.Binding)
	if value == nil || !v.makesFull(value) {
		return false
	}
	u := v.usage(n.Binding)
	return !u.exposed && !u.exported && !slices.ContainsFunc(u.reads, func(read *node) bool { return !v.onlyLooks(read) })
}

var fullMakers = strings.Fields("Array.from Object.entries Object.getOwnPropertyNames Object.getOwnPropertySymbols Object.keys Object.values Reflect.ownKeys")

// makesFull reports whether an expression makes a new array with no holes.
func (v *version) makesFull(n *node) bool {
	callee := n.Callee()
	switch {
	case n.Kind == syntax.Array:
		return !slices.ContainsFunc(n.Children, func(element *node) bool { return element.Kind == syntax.Hole })
	case n.Kind != syntax.Call || !callee.Is(syntax.Member):
		return false
	case slices.Contains(fullMakers, v.builtinName(callee)):
		return true
	case v.changesStandard(callee.Key().Text):
		return false
	}
	receiver := v.declaredValue(callee.Object(), typing{}, 0)
	switch sortOf(receiver, receiver.kinds) + "." + callee.Key().Text {
	case "String.split", "Array.filter", "Array.flatMap", "Array.toSorted", "Array.toReversed":
		return true
	case "Array.map", "Array.slice":
		return v.staysFull(callee.Object()) && (callee.Key().Text == "slice" || len(n.Args()) == 1 && v.ignoresArray(n.Args()[0]))
	case "Array.sort", "Array.reverse":
		return v.makesFull(callee.Object().Unwrap())
	}
	return false
}

func (v *version) ignoresArray(callback *node) bool {
	return takesOnlyElements(callback) && !v.usesOwn(callback).arguments
}

// onlyLooks reports whether a use of an array neither changes it nor lets other code have it.
func (v *version) onlyLooks(read *node) bool {
	n := read.Wrapped()
	use := n.Parent.Wrapped()
	switch {
	case n.Role == syntax.AsRight && n.Parent.Kind == syntax.ForOf, n.Parent.Kind == syntax.Spread:
		return true
	case n.Role != syntax.AsObject || n.Parent.Has(syntax.Writes) || use.Parent.Text == "delete":
		return false
	case n.Parent.Kind == syntax.Index || n.Parent.Key().Text == "length":
		return use.Role != syntax.AsCallee
	case !isCallee(use) || v.changesStandard(n.Parent.Key().Text):
		return false
	case slices.Contains(elementMethods, n.Parent.Key().Text):
		return len(use.Parent.Args()) == 1 && v.ignoresArray(use.Parent.Args()[0])
	}
	return slices.Contains([]string{"at", "includes", "indexOf", "join", "slice"}, n.Parent.Key().Text)
}

// changesLoops reports whether the two sides have other numbers of for…of loops. Only then are loops run as walks.
func (f *fragment) changesLoops() bool {
	var counts [2]int
	for side, piece := range f.pieces {
		for _, code := range piece.code {
			code.Walk(func(n *node) bool {
				f.steps--
				if n.Kind == syntax.ForOf {
					counts[side]++
				}
				return !erased(n)
			})
		}
	}
	return counts[oldSide] != counts[newSide]
}
