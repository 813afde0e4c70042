package prove

import (
	"slices"

	"lintburn/supervisor/syntax"
)

// bind gives a value to a name or a pattern.
func (m *machine) bind(target *node, value *term) {
	target = target.Unwrap()
	switch target.Kind {
	case syntax.Identifier:
		m.write(target, value)
	case syntax.ObjectPattern:
		m.bindObject(target, value)
	case syntax.ArrayPattern:
		m.bindArray(target, value)
	default:
		m.cannotRun(target.Parent)
	}
}

// bindElement is bind for a Param or a PatternElement, which may have a default.
func (m *machine) bindElement(element *node, value *term) {
	if element.Init() != nil && m.is(value, isUndefined) {
		value = m.eval(element.Init())
	}
	m.bind(element.Name(), value)
}

// const a = o.a  →  const { a } = o
func (m *machine) bindObject(pattern *node, object *term) {
	// Reading a property throws on null as the pattern does, so the test only shows if something comes before the read.
	if elements := pattern.Children; len(elements) == 0 || elements[0].Key().Is(syntax.Computed) {
		m.effect(pattern, "require object", anything, object)
	}
	operands := []*term{object}
	for _, element := range pattern.Children {
		if element.Has(syntax.Rest) {
			m.bind(element.Name(), m.effect(element, "rest", isOtherObject, operands...))
			continue
		}
		key := m.key(element.Key())
		operands = append(operands, key)
		m.bindElement(element, m.get(element, object, key))
	}
}

// const a = xs[0]  →  const [a] = xs    wrong unless xs is an array: a Set or { 0: 1 } differ
func (m *machine) bindArray(pattern *node, list *term) {
	elements := pattern.Children
	plain := func(element *node) bool {
		return element.Kind == syntax.Hole || element.Name().Is(syntax.Identifier) && element.Init() == nil && !isRest(element)
	}
	if len(elements) == 0 || elements[len(elements)-1].Kind == syntax.Hole || !m.kindsOf(list).only(isArray|isNullish) ||
		slices.ContainsFunc(elements, func(element *node) bool { return !plain(element) }) {
		m.bindIterable(pattern, list)
		return
	}
	for i, element := range elements {
		if element.Kind != syntax.Hole {
			m.bindElement(element, m.get(element, list, m.index(i)))
		}
	}
}

func (m *machine) bindIterable(pattern *node, list *term) {
	if m.throws { // an element that throws would have to close the iterator
		m.cannotRun(pattern)
	}
	iterator := m.effect(pattern, "destructure", anything, list)
	for _, element := range pattern.Children {
		switch {
		case isRest(element):
			m.bind(element.Name(), m.effect(element, "take the rest", isArray, iterator))
		case element.Kind == syntax.Hole:
			m.effect(pattern, "take", anything, iterator, m.undefined())
		default:
			m.bindElement(element, m.effect(element, "take", anything, iterator))
		}
	}
	m.effect(pattern, "close", anything, iterator)
}
