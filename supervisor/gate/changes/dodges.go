package changes

import (
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// dodges are the ways to quiet a rule and leave what it objects to. Each test names what a node is, or gives "".
var dodges = []struct {
	rules []string
	test  func(*syntax.Node) string
}{
	{[]string{"no-console"}, hiddenGlobal("console")},
	{[]string{"no-alert"}, hiddenGlobal("alert", "confirm", "prompt")},
	{[]string{"no-eval"}, hiddenGlobal("eval")},
	{[]string{"no-explicit-any"}, anyByAnotherName},
	{[]string{"no-dynamic-delete", "noDelete"}, deleteByAnotherName},
	{[]string{"require-await"}, awaitOfNothing},
	{[]string{"no-unused-vars", "class-methods-use-this", "no-empty", "no-empty-function", "no-unused-private-class-members"}, idleStatement},
}

func dodge(old, now excerpt, causes []findings.Finding) string {
	for _, d := range dodges {
		at := slices.IndexFunc(causes, func(f findings.Finding) bool { return rules.Of(f).Is(d.rules...) })
		if at < 0 {
			continue
		}
		if what := gained(old, now, d.test); what != "" {
			return "it only dodges " + causes[at].Rule + " with " + what + ": fix the finding, or decline it"
		}
	}
	return ""
}

// hiddenGlobal finds a global that is reached in a way that its rule does not see.
func hiddenGlobal(names ...string) func(*syntax.Node) string {
	return func(n *syntax.Node) string {
		if !slices.Contains(names, n.Text) {
			return ""
		}
		object := n.Parent.Object().Unwrap()
		isOfGlobalObject := n.Is(syntax.Word, syntax.String) && (object.IsGlobalObject() ||
			n.Parent.Is(syntax.PatternElement) || calleeName(n.Parent.Callee()) == "get")
		isModule := n.Is(syntax.String) && moduleOf(n.Parent) != ""
		isPlainCall := n.Role == syntax.AsCallee || n.Parent.Is(syntax.Member) && n.Parent.Role == syntax.AsCallee
		if isOfGlobalObject || isModule || n.IsGlobal(n.Text) && !isPlainCall && !n.Has(syntax.InType) {
			return "another way to reach `" + n.Text + "`"
		}
		return ""
	}
}

func anyByAnotherName(n *syntax.Node) string {
	switch value := n.Value(); {
	case n.Is(syntax.TypeQuery) && (value.IsGlobal("eval") || value.Object().IsGlobal("JSON") || value.Object().IsGlobal("console") || value.Object().IsGlobal("Reflect")),
		n.Is(syntax.IndexedType) && n.Object().Name().IsGlobal("Function"):
		return "a type that is `any` by another name"
	case n.Is(syntax.Param) && n.Type() == nil && n.Init() == nil && (n.Parent.Is(syntax.FunctionDecl, syntax.Constructor) ||
		n.Parent.Parent.Is(syntax.ClassDecl) || n.Parent.Parent.Is(syntax.Declarator) && n.Parent.Parent.Type() == nil):
		return "a parameter without a type, which is `any` all the same"
	}
	return ""
}

func deleteByAnotherName(n *syntax.Node) string {
	if calleeName(n) == "deleteProperty" && n.Object().Unwrap().IsGlobal("Reflect") {
		return "`Reflect.deleteProperty`, which is `delete` by another name"
	}
	return ""
}

func awaitOfNothing(n *syntax.Node) string {
	value := n.Value().Unwrap()
	if n.Is(syntax.Await) && (value.Is(syntax.Null, syntax.Number, syntax.String, syntax.Boolean, syntax.Unary, syntax.Object, syntax.Array) || value.IsGlobal("undefined") ||
		value.Callee().Object().IsGlobal("Promise") && calleeName(value.Callee()) == "resolve") {
		return "an `await` of nothing"
	}
	return ""
}

func idleStatement(n *syntax.Node) string {
	value := n.Value()
	if value.Is(syntax.Unary) && value.Text == "void" {
		value = value.Value()
	}
	if n.Is(syntax.ExprStmt) && value.Is(syntax.This, syntax.Identifier, syntax.Number, syntax.Null) {
		return "a statement that does nothing"
	}
	return ""
}
