package prove

import (
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// This file knows the methods of strings, numbers, functions, arrays, Maps and Sets.

// gives is what a standard method returns.
type gives int

const (
	givesAnything gives = iota
	givesString
	givesNumber
	givesBoolean
	givesPosition
	givesArray
	givesElement // or undefined
	givesIterator
)

// standardMethods has the methods of each sort of receiver.
var standardMethods = map[string]map[string]gives{
	"String": methodsBy(map[gives]string{
		givesString: "charAt concat padEnd padStart repeat replace replaceAll slice substring toLowerCase toString toUpperCase trim trimEnd trimStart",
		givesNumber: "charCodeAt localeCompare", givesBoolean: "endsWith includes startsWith", givesPosition: "indexOf lastIndexOf",
		givesArray: "split", givesAnything: "at"}),
	"Function": methodsBy(map[gives]string{givesAnything: "apply"}),
	"Number":   methodsBy(map[gives]string{givesString: "toFixed toString"}),
	"Array": methodsBy(map[gives]string{
		givesString: "join", givesNumber: "push unshift", givesBoolean: "every includes some", givesPosition: "findIndex findLastIndex indexOf lastIndexOf",
		givesArray:   "concat fill filter flat flatMap map reverse slice sort splice toReversed toSorted",
		givesElement: "at find findLast pop shift", givesIterator: "entries keys values", givesAnything: "forEach reduce"}),
	"Map": methodsBy(map[gives]string{givesBoolean: "delete has", givesElement: "get", givesIterator: "entries keys values", givesAnything: "clear forEach set"}),
	"Set": methodsBy(map[gives]string{givesBoolean: "delete has", givesIterator: "entries keys values", givesAnything: "add clear forEach"}),
}

func methodsBy(results map[gives]string) map[string]gives {
	methods := map[string]gives{}
	for result, names := range results {
		for name := range strings.FieldsSeq(names) {
			methods[name] = result
		}
	}
	return methods
}

// sortOf names the standard class of a value that is either of that class or nullish, or returns "".
func sortOf(d declared, can kinds) string {
	can &^= isNullish
	switch {
	case can == 0:
		return ""
	case can.only(isString):
		return "String"
	case can.only(isNumber):
		return "Number"
	case can.only(isArray):
		return "Array"
	case can.only(isFunction), d.members.Is(syntax.FunctionType):
		return "Function"
	}
	return d.collection
}

// changesStandard reports whether the file may change a method of that name, or the classes that have the standard ones.
func (v *version) changesStandard(method string) bool {
	return v.patched["."+method] || v.patched["Array"] || v.patched["String"] || v.patched["Number"] || v.patched["Function"] || v.patched["Map"] || v.patched["Set"]
}

// isSize reports whether a property is the length of an array or a string, or the size of a collection.
func isSize(object declared, can kinds, name string) bool {
	return name == "length" && can.only(isString|isArray|isNullish) || name == "size" && object.collection != ""
}

func (v *version) standardProperty(object declared, can kinds, name string) (_ declared, known bool) {
	if isSize(object, can, name) {
		return made(isNumber), true
	}
	result, known := standardMethods[sortOf(object, can)][name]
	if !known || v.changesStandard(name) {
		return undeclared, false
	}
	d := undeclared
	switch result {
	case givesString:
		d = made(isString)
	case givesNumber, givesPosition:
		d = declared{kinds: isNumber, present: true, position: result == givesPosition}
	case givesBoolean:
		d = made(isBoolean)
	case givesArray:
		d = made(isArray)
	case givesElement:
		d = v.declaredType(object.element).orUndefined()
	case givesIterator:
		d.iterable = true
	case givesAnything:
	}
	return declared{kinds: anything, result: &d}, true
}

func (m *machine) sortOf(t *term) string { return sortOf(t.declared, m.kindsOf(t)) }

// standardGet reads a standard method or a length, which runs no code. It returns nil for any other property.
//
//	xs.push(f())  →  const x = f(); xs.push(x)    proved only if xs is known to be an array
func (m *machine) standardGet(at *node, object *term, name string) *term {
	if _, known := m.old.standardProperty(object.declared, m.kindsOf(object), name); !known || name != "length" && m.now.changesStandard(name) {
		return nil
	}
	m.requirePresent(at, object)
	if isSize(object.declared, m.kindsOf(object), name) {
		return m.term(form{op: "property", number: m.world, left: object, right: m.text(name)}, anything)
	}
	return m.term(form{op: "method", left: object, right: m.text(name)}, anything)
}

func (m *machine) isPresent(t *term) bool {
	return t.known[m.side]&isNullish == 0 || t.declared.present || m.present[t]
}

// requirePresent throws if a value is null or undefined, as taking any property of it does.
func (m *machine) requirePresent(at *node, t *term) {
	if !m.isPresent(t) {
		m.mayThrow(m.record(at, "require object", anything, t))
		m.present[t] = true
	}
}

// standardCall gives a standard method's call the same events as the other ways of writing it, or returns nil.
func (m *machine) standardCall(n *node, callee reference, args []*term) *term {
	object := callee.this
	if callee.value.op != "method" || callee.value.left != object || len(args) == 0 || slices.ContainsFunc(args, isSpread) ||
		m.isPatched(".indexOf", ".replaceAll", ".slice") {
		return nil
	}
	first := args[0]
	switch name := m.sortOf(object) + "." + callee.value.right.text; name {
	// xs[xs.length - 1]  →  xs.at(-1)    wrong for a NodeList or arguments, which have no at
	case "Array.at", "String.at":
		if len(args) == 1 && strings.HasPrefix(first.text, "-") && isCount(m.negated(first)) {
			return m.get(n, object, m.binary(n, "-", m.get(n, object, m.text("length")), m.negated(first)))
		}
	// s.substring(1)  →  s.slice(1)    wrong for -1, and for (2, 1)
	case "String.substring":
		if isCount(first) && (len(args) == 1 || len(args) == 2 && first.text == "0" && isCount(args[1])) {
			return m.callMethod(n, object, "slice", args...)
		}
	// xs.indexOf(x) !== -1  →  xs.includes(x)    wrong for NaN, for undefined and a hole, and for a string and a pattern
	case "Array.includes", "String.includes":
		can := m.kindsOf(first)
		if len(args) == 1 && (name == "String.includes" && can.only(isPlain) || name == "Array.includes" && can&isFalsyNumber == 0 && m.isPresent(first)) {
			return m.not(m.strictEqual(m.callMethod(n, object, "indexOf", first), m.number("-1")))
		}
	case "String.replace", "String.replaceAll":
		return m.replaceAll(n, callee, args)
	}
	return nil
}

// s.replace(/a/g, t)  →  s.replaceAll("a", t)    wrong without the g
func (m *machine) replaceAll(n *node, callee reference, args []*term) *term {
	if len(args) != 2 || n.Args()[0].Kind != syntax.Regex || args[0].op == "literal" {
		return nil
	}
	switch pattern, flags := splitRegex(n.Args()[0]); {
	case (flags == "g" || flags == "gu") && plainPattern.MatchString(pattern):
		return m.callMethod(n, callee.this, "replaceAll", m.text(escape.ReplaceAllString(pattern, "$1")), args[1])
	case callee.value.right.text == "replace" && strings.Contains(flags, "g"):
		return m.callMethod(n, callee.this, "replaceAll", args...)
	}
	return nil
}

func (m *machine) callMethod(n *node, object *term, name string, args ...*term) *term {
	return m.call(n, reference{value: m.get(n, object, m.text(name)), this: object}, args)
}

var (
	// plainPattern matches the patterns of printable ASCII that stand for one text.
	plainPattern = regexp.MustCompile(`^(?:[ !"#%&',\-0-9:;<=>@A-Z_a-z~]|\\[$()*+./?\[\\\]^{|}])+$`)
	escape       = regexp.MustCompile(`\\(.)`)
)

// reflectApply runs Reflect.apply as the method, or returns nil.
//
//	f.apply(o, xs)  →  Reflect.apply(f, o, xs)    wrong if xs is undefined, or f is an object with a method of that name
func (m *machine) reflectApply(n *node, f, receiver, list *term) *term {
	if m.sortOf(f) != "Function" || m.isPatched(".apply", "Function") || list.op != "arguments" && (m.sortOf(list) != "Array" || !m.isPresent(list)) {
		return nil
	}
	return m.callMethod(n, f, "apply", receiver, list)
}

// isCount reports whether t is a whole number from 0 up that is written out.
func isCount(t *term) bool {
	return t.op == "literal" && t.sure.only(isNumber) && t.text != "" && strings.Trim(t.text, "0123456789") == ""
}

// comparePosition turns a test of what indexOf gives into one for -1, or returns nil.
//
//	i > -1  →  i !== -1    wrong for any other number
func (m *machine) comparePosition(operator string, a, b *term) *term {
	if !a.declared.position || b.op != "literal" || !b.sure.only(isNumber) {
		return nil
	}
	switch operator + b.text {
	case ">-1", ">=0":
		return m.not(m.strictEqual(a, m.number("-1")))
	case "<0", "<=-1":
		return m.strictEqual(a, m.number("-1"))
	}
	return nil
}
