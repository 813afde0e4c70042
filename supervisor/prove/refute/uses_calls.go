package refute

import (
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// accessed notes a read or a write of one of the value's properties.
func (u *usage) accessed(access *syntax.Node) {
	u.maybeUndefined = u.maybeUndefined || access.Has(syntax.Optional)
	key, call := access.Key(), access.Parent
	isCalled := access.Role == syntax.AsCallee && call.Is(syntax.Call)
	switch {
	case access.Is(syntax.Index) && !key.Is(syntax.String):
		u.elements = append(u.elements, access)
		if kindOf(key) == aNumber || key.Is(syntax.Binary) {
			u.need(anArray | aString)
		} else {
			u.need(anObject | anArray | aString)
			u.keyed = true
		}
	case key.Text == "length" && !isCalled:
		u.need(anArray | aString | anObject)
		u.prop(key.Text, access)
	case isCalled && slices.Contains([]string{"toString", "valueOf", "hasOwnProperty"}, key.Text):
		u.keyed = u.keyed || key.Text == "hasOwnProperty"
		u.suggested |= map[string]kinds{"toString": aNumber, "hasOwnProperty": anObject}[key.Text]
	case isCalled && receivers()[key.Text] != 0 && fitsBuiltIn(key.Text, call.Args()):
		u.need(receivers()[key.Text])
		u.builtInMethod(key.Text, call)
	default:
		u.need(anObject | aFunction)
		u.prop(key.Text, access)
		if isCalled && key.Text == "get" {
			u.elements = append(u.elements, call) // if its type says that it is a Map
		}
	}
}

// fitsBuiltIn tells path.join(a, b) and users.find({ id }) from an array's methods.
func fitsBuiltIn(method string, args []*syntax.Node) bool {
	switch method {
	case "join":
		return len(args) < 2
	case "find", "filter", "map", "every", "some", "forEach":
		return len(args) > 0 && kindOf(args[0])&^aFunction == 0 && (len(args) == 1 || !args[1].IsFunction())
	case "keys", "values", "entries":
		return len(args) == 0
	}
	return true
}

func (u *usage) builtInMethod(method string, call *syntax.Node) {
	var params []*syntax.Node
	if len(call.Args()) > 0 {
		params = LocalFunction(call.Args()[0]).ValueParams()
	}
	if receivers()[method]&anArray != 0 {
		u.prop(method, call.Callee()) // in case other uses show that it is no array
	}
	switch method {
	case "then":
		u.awaited = append(u.awaited, params[:min(1, len(params))]...)
	case "catch", "finally", "slice", "concat", "reverse", "toReversed":
		u.flow(call)
	case "apply", "call":
		u.results = append(u.results, call)
	case "reduce", "reduceRight":
		u.elements = append(u.elements, params[min(1, len(params)):min(2, len(params))]...)
	case "sort", "toSorted":
		u.elements = append(u.elements, params...)
		u.flow(call)
	case "includes", "indexOf", "lastIndexOf", "join":
		u.elementsSuggested = aString
	default:
		u.elements = append(u.elements, params[:min(1, len(params))]...)
		if method == "filter" {
			u.flow(call)
		} else if slices.Contains([]string{"at", "find", "findLast", "pop", "shift"}, method) {
			u.elements = append(u.elements, call)
		}
	}
}

// LocalFunction returns the function that an expression is or names, if the file defines it.
func LocalFunction(n *syntax.Node) *syntax.Node {
	n = n.Unwrap()
	switch {
	case n.IsFunction():
		return n
	case n.Is(syntax.Member) && n.Object().Is(syntax.This):
		for _, member := range thisOwner(n).Items() {
			if member.Is(syntax.Method) && member.Key().Text == n.Key().Text && member.Body() != nil {
				return member
			}
		}
	case n.Is(syntax.Identifier) && n.Binding != nil:
		for _, name := range n.Binding.Decls {
			if declared := name.Parent; declared.Is(syntax.FunctionDecl) && declared.Body() != nil {
				return declared
			} else if init := declared.Init().Unwrap(); declared.Is(syntax.Declarator) && init.IsFunction() {
				return init
			}
		}
	}
	return nil
}

// thisOwner returns the class, or else the function, that says what `this` is at n.
func thisOwner(n *syntax.Node) *syntax.Node {
	owner := n.Enclosing(func(above *syntax.Node) bool {
		return above.IsFunction() && !above.Is(syntax.Arrow) || above.Is(syntax.Field)
	})
	if owner != nil && owner.Parent.Is(syntax.Class, syntax.ClassDecl) {
		return owner.Parent
	}
	return owner
}

// thisNodes lists each `this` that means what it means at n.
func thisNodes(n *syntax.Node) []*syntax.Node { return thisIn(thisOwner(n)) }

func thisIn(owner *syntax.Node) (list []*syntax.Node) {
	for n := range owner.All() {
		if n.Is(syntax.This, syntax.Super) && n.Role != syntax.AsName && n.Role != syntax.AsCallee && thisOwner(n) == owner {
			list = append(list, n)
		}
	}
	return list
}

// globalName spells a callee as "parseInt" or "Math.abs", and a method of anything else as ".slice".
func globalName(callee *syntax.Node) string {
	switch object := callee.Object(); {
	case callee.Is(syntax.Identifier) && callee.Binding == nil:
		return callee.Text
	case !callee.Is(syntax.Member):
		return ""
	case object.Is(syntax.Identifier) && object.Binding == nil && slices.Contains(builtIn, object.Text):
		return object.Text + "." + callee.Key().Text
	}
	return "." + callee.Key().Text
}

// passed notes that the value is an argument.
func (u *usage) passed(arg, call *syntax.Node) {
	at := slices.Index(call.Args(), arg)
	if params := LocalFunction(call.Callee()).ValueParams(); at < len(params) && !params[at].Has(syntax.Rest) {
		u.flow(params[at])
		return
	}
	switch name := globalName(call.Callee()); {
	case name == "Array.isArray":
		u.testedFor |= anArray
	case strings.HasPrefix(name, "Math."):
		u.need(aNumber)
		u.signed = u.signed || name == "Math.abs" || name == "Math.sign"
		u.fraction = u.fraction || slices.Contains([]string{"Math.floor", "Math.ceil", "Math.round", "Math.trunc"}, name)
	case name == "Number":
		u.suggested |= aString
		u.parsed = "whole"
	case name == "Boolean":
		u.truthTested = true
	case name == ".concat":
		u.suggested |= anArray
	case slices.Contains([]string{"String", ".includes", ".indexOf", ".has", ".get", ".set", ".delete", ".add"}, name) && at == 0:
		u.suggested |= aString
	case arguments()[name] == 0 || at > 0 && arguments()[name] != aNumber && name != "Object.assign":
	case name[0] == '.':
		u.suggested |= arguments()[name]
		u.whole = true
	default:
		u.need(arguments()[name])
		u.keyed = u.keyed || arguments()[name] == anObject
		if strings.Contains(name, "parse") {
			u.parsed = pick(name == "JSON.parse", "json", "prefix")
		}
		if loop := call.Parent; name == "Object.values" && loop.Is(syntax.ForOf) {
			u.elements = append(u.elements, loop.Left())
		}
	}
}

// returned follows the value out of a function.
func (u *usage) returned(function *syntax.Node) {
	if function == nil {
		return
	}
	name := function.Name()
	if function.Parent.Is(syntax.Declarator) {
		name = function.Parent.Name()
	}
	switch method := globalName(function.Parent.Callee()); {
	case slices.Contains([]string{".filter", ".some", ".every", ".find", ".findIndex"}, method):
		u.truthTested = true
	case method == ".map" && strings.HasPrefix(globalName(function.Parent.Parent.Callee()), "Promise."):
		u.need(aPromise)
	case method == ".then":
		u.need(aPromise)
		u.flow(function.Parent)
	case name.Is(syntax.Identifier) && name.Binding != nil && !function.Has(syntax.Async):
		for _, ref := range name.Binding.Refs {
			if ref.Role == syntax.AsCallee {
				u.flow(ref.Parent)
			}
		}
	}
}
