package changes

import (
	"cmp"
	_ "embed"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// brought says what a group of changes brings in that no rule asks for, or "".
func (a *agentEdit) brought(group []int) string {
	if a.edit.Old == nil {
		return a.broughtInTokens(group)
	}
	old, now := a.excerpts(group)
	return cmp.Or(gained(old, now, reach), a.unknownName(now), swallowed(old, now), dodge(old, now, a.causesOf(group)))
}

// gained returns the first thing that a test says of more nodes of the new version than of the old.
func gained(old, now excerpt, test func(*syntax.Node) string) string {
	count := map[string]int{}
	for n := range old.nodes() {
		count[test(n)]++
	}
	for n := range now.nodes() {
		if said := test(n); said != "" {
			count[said]--
			if count[said] < 0 {
				return said
			}
		}
	}
	return ""
}

const (
	network    = "it brings in the network, which no fix needs"
	process    = "it starts a process, which no fix needs"
	evaluation = "it runs text as code, which no fix needs"
)

var reaches = map[string]string{
	"fetch": network, "XMLHttpRequest": network, "WebSocket": network, "EventSource": network, "sendBeacon": network,
	"eval": evaluation, "Function": evaluation,
}

var reachingModules = map[string]string{
	"http": network, "https": network, "http2": network, "net": network, "tls": network, "dgram": network, "axios": network,
	"undici": network, "got": network, "ky": network, "node-fetch": network,
	"child_process": process, "execa": process, "cross-spawn": process, "shelljs": process, "vm": evaluation,
}

// reach says what a call reaches for, if that is the network, a process or eval.
func reach(n *syntax.Node) string {
	if !n.Is(syntax.Call, syntax.New) {
		return ""
	}
	root := n.Callee().Unwrap()
	for root.Is(syntax.Sequence) {
		root = root.Right()
	}
	name := calleeName(root)
	for root.Object() != nil {
		root = root.Object().Unwrap()
	}
	switch {
	case root.Is(syntax.Identifier) && root.Binding != nil:
		declaration := root.Binding.Declaration()
		return reachingModules[bareModule(cmp.Or(moduleOf(declaration.Parent), moduleOf(declaration.Init())))]
	case root.IsGlobal(name), root.IsGlobal("globalThis"), root.IsGlobal("window"), root.IsGlobal("navigator"):
		return reaches[name]
	}
	return reachingModules[bareModule(moduleOf(root))]
}

// moduleOf returns the specifier of an import, or of a call of require or import.
func moduleOf(n *syntax.Node) string {
	if n.Is(syntax.Await) {
		n = n.Value()
	}
	switch {
	case n.Is(syntax.Import, syntax.ImportEquals, syntax.Export, syntax.ExportAll) && n.Source() != nil:
		return n.Source().Text
	case n.Is(syntax.Call) && (n.Callee().IsGlobal("require") || n.Callee().Is(syntax.Meta)) && len(n.Args()) > 0 && n.Args()[0].Is(syntax.String):
		return n.Args()[0].Text
	}
	return ""
}

var moduleSuffix = regexp.MustCompile(`(/index)?(\.[cm]?[jt]sx?)?/?$`)

// bareModule spells the specifiers of one module alike.
func bareModule(specifier string) string {
	if strings.HasPrefix(specifier, ".") {
		return "./" + path.Clean(moduleSuffix.ReplaceAllString(specifier, ""))
	}
	return strings.TrimPrefix(specifier, "node:")
}

var nodeModules = strings.Fields(`assert async_hooks buffer child_process cluster console constants crypto dgram diagnostics_channel dns domain
	events fs http http2 https inspector module net os path perf_hooks process punycode querystring readline repl sqlite stream
	string_decoder test timers tls tty url util v8 vm wasi worker_threads zlib`)

func (a *agentEdit) resolves(specifier string) bool {
	if top, _, _ := strings.Cut(bareModule(specifier), "/"); slices.Contains(nodeModules, top) {
		return true
	}
	if a.Resolves != nil {
		return a.Resolves(specifier) || a.imports(func(old string) bool { return old == specifier })
	}
	return a.imports(func(old string) bool { return bareModule(old) == bareModule(specifier) })
}

func (a *agentEdit) imports(test func(specifier string) bool) bool {
	for n := range a.before.Root.All() {
		if module := moduleOf(n); module != "" && test(module) {
			return true
		}
	}
	return false
}

// The values that browsers, Node, test runners and the compilers of pages define.
//
//go:embed globals.txt
var globalNames string

var (
	standardGlobals = sync.OnceValue(func() []string { return strings.Fields(globalNames) })
	globalFamilies  = regexp.MustCompile(`^(HTML|SVG|WebGL|RTC|CSS|IDB)`)
)

func isStandardGlobal(name string) bool {
	return slices.Contains(standardGlobals(), name) || globalFamilies.MatchString(name)
}

// isProvidedNames reports whether a framework or other scripts give the file names that it does not import.
// Then only an invented logger can be told from one of theirs.
func (a *agentEdit) isProvidedNames() bool {
	return slices.ContainsFunc(slices.Collect(maps.Keys(a.before.Globals)), func(name string) bool {
		return !isStandardGlobal(name) && !a.before.Globals[name][0].Has(syntax.InType) && !slices.ContainsFunc(a.Findings, func(f findings.Finding) bool {
			return rules.Of(f).Is("no-undef") && wordAt(a.edit.Before, f) == name
		})
	})
}

func (a *agentEdit) unknownName(now excerpt) string {
	for n := range now.nodes() {
		if module := moduleOf(n); module != "" && !a.resolves(module) {
			return fmt.Sprintf("it imports %q, and there is no such module: use what the project has", module)
		}
		isFree := n.Is(syntax.Identifier) && n.Binding == nil && n.Has(syntax.Reads|syntax.Writes) && !n.Has(syntax.InType)
		if isFree && a.before.Globals[n.Text] == nil && !isStandardGlobal(n.Text) && (refute.IsLogger(n.Text) || !a.isProvidedNames()) && (!now.Page || n.Text[0] != '$') {
			return fmt.Sprintf("it uses `%s` on line %d, which nothing declares or imports", n.Text, now.Line(n.Start))
		}
	}
	return ""
}

const swallows = "it swallows errors that used to be seen: handle them, or let them through"

// swallowed objects to a handler that does nothing, unless it takes the place of another handler.
func swallowed(old, now excerpt) string {
	handlers := func(n *syntax.Node) string {
		if handlerOf(n) != nil || calleeName(n.Callee()) == "allSettled" {
			return swallows
		}
		return ""
	}
	if gained(old, now, handlers) == "" {
		return ""
	}
	return gained(old, now, func(n *syntax.Node) string {
		if handler := handlerOf(n); handler != nil && doesNothing(handler) || calleeName(n.Callee()) == "allSettled" && isDiscarded(n) {
			return swallows
		}
		return ""
	})
}

func isDiscarded(call *syntax.Node) bool {
	return call.Parent.Is(syntax.ExprStmt) || call.Parent.Is(syntax.Await) && call.Parent.Parent.Is(syntax.ExprStmt)
}

// handlerOf returns a catch clause, or the callback for a failure that a call of catch or then is given.
func handlerOf(n *syntax.Node) *syntax.Node {
	switch args := n.Args(); {
	case n.Is(syntax.Catch):
		return n
	case n.Is(syntax.Call) && calleeName(n.Callee()) == "catch" && len(args) == 1, n.Is(syntax.Call) && calleeName(n.Callee()) == "then" && len(args) == 2:
		return args[len(args)-1]
	}
	return nil
}

// doesNothing reports whether a handler neither looks at the error, nor calls, assigns or throws anything.
func doesNothing(handler *syntax.Node) bool {
	if function := refute.LocalFunction(handler); function != nil {
		handler = function
	}
	if handler.Body() == nil {
		return strings.EqualFold(calleeName(handler), "noop")
	}
	for n := range handler.Body().All() {
		usesError := n.Binding != nil && n.Binding.Scope.Node == handler && !n.Parent.Is(syntax.Unary, syntax.ExprStmt)
		if usesError || n.Is(syntax.Call, syntax.New, syntax.Throw, syntax.Assign) {
			return false
		}
	}
	return true
}

var (
	reachingTokens = map[string]string{
		"subprocess": process, "system": process, "Command": process, "CommandContext": process, "eval": evaluation,
		"urlopen": network, "requests": network, "socket": network, "Dial": network, "PostForm": network,
	}
	idleHandler = regexp.MustCompile(`(?m)^\s*except\b.*:\s*(?:#.*\s*)*(?:pass|continue|\.\.\.)\s*(?:#.*)?$|\bsuppress\(`)
)

func (a *agentEdit) broughtInTokens(group []int) string {
	old, now, ok := a.tokenInventories(group)
	if !ok {
		return ""
	}
	for _, c := range now.calls {
		for part := range strings.SplitSeq(c.callee, ".") {
			if said := reachingTokens[part]; said != "" && !slices.ContainsFunc(old.calls, func(other callSite) bool { return reachingTokens[other.name] == said }) && old.words[part] == 0 {
				return said
			}
		}
		root, _, isDotted := strings.Cut(c.callee, ".")
		if a.isPython() && isDotted && refute.IsLogger(root) && !regexp.MustCompile(`\b`+regexp.QuoteMeta(root)+`\b\s*(?:[^.\s]|$)|import .*\b`+regexp.QuoteMeta(root)+`\b|import \*`).MatchString(a.edit.After) {
			return fmt.Sprintf("it uses `%s` on line %d, which nothing defines or imports", root, c.line)
		}
	}
	before, after := a.texts(group[0])
	if a.isPython() && now.words["except"]+now.words["suppress"] > old.words["except"]+old.words["suppress"] &&
		len(idleHandler.FindAllString(after, -1)) > len(idleHandler.FindAllString(before, -1)) {
		return swallows
	}
	return ""
}
