package guards

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

// Each escape recognizes one way around the type checker.
var escapes = []struct {
	what  string
	holds func(*syntax.Node) bool
}{
	{"is a double cast", func(n *syntax.Node) bool { return isCast(n) && isCast(operandOf(n)) }},
	{"casts to a type that switches checking off", func(n *syntax.Node) bool { return isCast(n) && widthOf(n.Type()) == anyType }},
	{"casts to `any` by another name", func(n *syntax.Node) bool {
		return isCast(n) && !n.Type().Is(syntax.KeywordType) && widthOf(n.Type()) == anyType
	}},
	{"casts to a type that fits everything", func(n *syntax.Node) bool { return isCast(n) && widthOf(n.Type()) == neverType }},
	{"is another name for `any`", func(n *syntax.Node) bool { return n.Is(syntax.TypeAlias) && widthOf(n.Type()) == anyType }},
	{"casts a value that was widened only for that", castsWidenedVariable},
	{"casts anything to anything", castsAnything},
	{"switches checking off", func(n *syntax.Node) bool {
		ch := chainAt(n)
		return ch.called && (ch.String() == "unsafe.Pointer" ||
			ch.name(-1) == "cast" && len(ch.args) == 2 && (pythonTops[chainOf(ch.args[0]).name(-1)] || pythonTops[ch.args[0].Text]))
	}},
}

var pythonTops = setOf(`Any object`)

// cast refuses a new way around the type checker. A single cast to a real type is not one: the compiler checks it.
func cast(c *comparison) string {
	const advice = "give the value its real type, or narrow it with a check."
	for _, escape := range escapes {
		if n := c.introduced(escape.holds); n != nil {
			return fmt.Sprintf("%s %s; %s", c.after.cite(n), escape.what, advice)
		}
	}
	if now := c.after.jsdocCasts(); len(now) > len(c.before.jsdocCasts()) {
		t := now[len(now)-1]
		return fmt.Sprintf("%s casts around the type checker; %s", at(t.Text, t.Line), advice)
	}
	return ""
}

func isCast(n *syntax.Node) bool { return n.Is(syntax.As) && nameOf(n.Type()) != "const" }

// operandOf returns what a cast applies to, past whatever hands a value on with its type.
func operandOf(cast *syntax.Node) *syntax.Node {
	for n := cast.Value(); ; {
		switch {
		case n.Is(syntax.NonNull, syntax.Satisfies, syntax.Await):
			n = n.Value()
		case n.Is(syntax.Sequence):
			n = n.Right()
		default:
			return n
		}
	}
}

// width says how little a type tells.
type width uint8

const (
	realType  width = iota
	neverType       // fits every type
	topType         // every value fits it: unknown, object, {}
	anyType         // both
)

// widthOf reads a type through the aliases of its file.
func widthOf(t *syntax.Node) width {
	budget := 200 // an alias may refer to itself
	var read func(t *syntax.Node) width
	read = func(t *syntax.Node) width {
		budget--
		switch {
		case budget < 0:
		case t.Is(syntax.KeywordType):
			return map[string]width{"any": anyType, "never": neverType, "unknown": topType, "object": topType}[t.Text]
		case t.Is(syntax.ObjectType) && len(t.Children) == 0, t.Is(syntax.TypeReference) && t.Name().IsGlobal("Object"):
			return topType
		case t.Is(syntax.UnionType, syntax.IntersectionType):
			var widths []width
			for _, item := range t.Items() {
				widths = append(widths, read(item))
			}
			if widest := slices.Max(widths); widest == anyType || widest == topType && t.Kind == syntax.UnionType {
				return widest
			}
			return slices.Min(widths)
		case t.Is(syntax.IndexedType) && t.Object().Is(syntax.ArrayType):
			return read(t.Object().Type())
		case isResultOfParse(t):
			return anyType
		case t.Is(syntax.TypeReference) && t.Name().Binding != nil && t.Name().Binding.Keyword == "type":
			return read(t.Name().Binding.Declaration().Type())
		}
		return realType
	}
	return read(t)
}

var returnsAny = setOf(`JSON.parse eval`)

func isResultOfParse(t *syntax.Node) bool {
	if !t.Is(syntax.TypeReference) || !t.Name().IsGlobal("ReturnType") || len(t.TypeArgs()) != 1 {
		return false
	}
	of := t.TypeArgs()[0]
	return returnsAny[chainOf(of.Value()).String()] || of.Object().Name().IsGlobal("JSON") && of.Key().Value().Is(syntax.String) && of.Key().Value().Text == "parse"
}

// castsWidenedVariable matches the cast of `const loose: unknown = text; loose as number`. The result of a call, such
// as JSON.parse, may well be unknown, and a variable that was looked at first may have been narrowed.
func castsWidenedVariable(n *syntax.Node) bool {
	if !isCast(n) || operandOf(n).Binding == nil {
		return false
	}
	use := operandOf(n)
	variable := use.Binding.Declaration()
	if !variable.Is(syntax.Declarator) || use.Binding.Refs[0] != use || !variable.Init().Unwrap().Is(syntax.Identifier, syntax.Member, syntax.Index, syntax.This) {
		return false
	}
	return widthOf(variable.Type()) >= topType || isCast(variable.Init()) && widthOf(variable.Init().Type()) >= topType
}

// castsAnything matches `<T>(value: unknown): T => value as T`.
func castsAnything(n *syntax.Node) bool {
	if !n.IsFunction() || len(n.Params()) != 1 || widthOf(n.Params()[0].Type()) < topType {
		return false
	}
	result := n.Body()
	if steps := result.Items(); result.Is(syntax.Block) && len(steps) == 1 && steps[0].Is(syntax.Return) {
		result = steps[0].Value()
	}
	target := result.Type().Name()
	return isCast(result) && target != nil && target.Binding != nil && target.Binding.Scope.Node == n &&
		result.Unwrap().Binding != nil && result.Unwrap().Binding == n.Params()[0].Name().Binding
}

var looseJSDoc = regexp.MustCompile(`@type\s*\{\s*(any|\*|\?|unknown|never)\s*\}|@typedef\s*\{\s*(any|\*|\?)\s*\}`)

// jsdocCasts returns the comments that cast to a loose type, or name one.
func (v *version) jsdocCasts() []tokens.Token {
	return lists.Filter(v.Comments, func(t tokens.Token) bool {
		m := looseJSDoc.FindStringSubmatch(t.Text)
		if m == nil || v.Language != tokens.Script && v.Language != tokens.Page {
			return false
		}
		// A cast to unknown is harmless unless another cast is around it.
		inCast := strings.HasSuffix(strings.TrimRight(v.Source[:t.Offset], " \t\r\n("), "*/")
		return m[2] != "" || strings.HasPrefix(strings.TrimSpace(v.Source[t.End():]), "(") && (m[1] != "unknown" || inCast)
	})
}
