package prove

import (
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/syntax"
)

// nodeModules are those of Node that also answer without the prefix node:. Not punycode, for which bundlers take npm's.
var nodeModules = strings.Fields(`assert assert/strict async_hooks buffer child_process cluster console constants crypto dgram
	diagnostics_channel dns dns/promises events fs fs/promises http http2 https inspector module net os path path/posix path/win32
	perf_hooks process querystring readline readline/promises stream stream/consumers stream/promises stream/web string_decoder
	timers timers/promises tls tty url util util/types v8 vm worker_threads zlib`)

// moduleName makes "fs" and "node:fs" one name.
func moduleName(specifier string) string {
	if slices.Contains(nodeModules, specifier) {
		return "node:" + specifier
	}
	return specifier
}

func isNodeModule(name string) bool {
	return strings.HasPrefix(name, "node:") && slices.Contains(nodeModules, name[len("node:"):])
}

// moduleOf names what an import or an export loads, with its attributes.
func moduleOf(statement *node) string {
	words := []string{moduleName(statement.Source().Text)}
	for _, attribute := range statement.Attributes().Items() {
		words = append(words, "with", attribute.Key().Text, attribute.Value().Text)
	}
	if statement.Kind == syntax.Import && statement.Text == "defer" {
		words = append(words, "deferred")
	}
	return strings.Join(words, " ")
}

// importedName says what an ImportSpecifier brings in.
func importedName(specifier *node) string {
	name := specifier.Text
	if name == "" {
		name = specifier.Key().Text
	}
	return fmt.Sprintf("%s from %s", name, moduleOf(specifier.Parent))
}

func typeOnly(specifier *node) bool {
	return specifier.Has(syntax.TypeOnly) || specifier.Parent.Has(syntax.TypeOnly)
}

// modules pairs the imports, and compares what the two versions load.
func (p *prover) modules() []Difference {
	var differences []Difference
	if p.old.Module != p.now.Module && (p.facts.Format != ESModule || p.old.TypeScript) {
		differences = append(differences, Difference{Reason: "only one of the versions is a module", final: true})
	}
	imports := map[string]*variable{}
	for _, v := range []*version{p.old, p.now} {
		for _, specifier := range v.importSpecifiers() {
			key := fmt.Sprint(importedName(specifier), typeOnly(specifier))
			if imports[key] == nil {
				imports[key] = &variable{imported: true}
			}
			if b := specifier.Name().Binding; b.Keyword == "import" && len(valueDecls(b)) == 1 {
				p.variables[b] = imports[key]
			}
		}
	}
	if p.old.declarationsOnly {
		return differences
	}
	for _, style := range p.emitStyles() {
		differences = append(differences, p.loads(style)...)
	}
	return append(differences, p.unseenUses()...)
}

func (v *version) importSpecifiers() []*node {
	var all []*node
	for _, statement := range v.Statements() {
		if statement.Kind == syntax.Import {
			all = append(all, statement.Items()...)
		}
	}
	return all
}

// emitStyle is what the compiler does with an import whose names are not used as values.
type emitStyle int

const (
	dropsImport emitStyle = iota
	keepsLoad
	keepsAll
)

func (p *prover) emitStyles() []emitStyle {
	switch emit := p.facts.Emit; {
	case !p.old.TypeScript || emit != nil && emit.VerbatimModuleSyntax:
		return []emitStyle{keepsAll}
	case emit == nil || p.old.Page:
		return []emitStyle{dropsImport, keepsAll}
	case emit.PreserveImports:
		return []emitStyle{keepsLoad}
	}
	return []emitStyle{dropsImport}
}

// kept reports whether the JavaScript still asks for an imported name.
func (v *version) kept(specifier *node, style emitStyle) bool {
	b := specifier.Name().Binding
	return !typeOnly(specifier) && (style == keepsAll || slices.ContainsFunc(b.Refs, func(ref *node) bool {
		return !ref.Has(syntax.InType) && (ref.Parent.Kind != syntax.ExportSpecifier || !typeOnly(ref.Parent))
	}) || v.usedUnseen(b))
}

// usedUnseen reports whether a compiler may make a use of b that is not in the tree.
func (v *version) usedUnseen(b *syntax.Binding) bool {
	return v.MarkupMentions(b.Name) || v.Page && len(v.Globals["$"+b.Name]) > 0 || slices.Contains(v.jsxNames, b.Name) ||
		v.metadata && slices.ContainsFunc(b.Refs, inMetadata)
}

// inMetadata reports whether a name is in a type that emitDecoratorMetadata turns into a value.
func inMetadata(ref *node) bool {
	n := ref
	for n.Has(syntax.InType) {
		if n.Role == syntax.AsTypeArg {
			return false
		}
		n = n.Parent
	}
	if n.Kind == syntax.Param {
		n = n.Parent
	}
	return n != ref && n.Parent.Is(syntax.Class, syntax.ClassDecl) && (decorated(n) || n.Kind == syntax.Constructor && decorated(n.Parent) ||
		n.Is(syntax.Getter, syntax.Setter))
}

// loadsModule reports whether a top-level statement is an import or an export that loads its module.
func (v *version) loadsModule(n *node, style emitStyle) bool {
	switch {
	case !n.Is(syntax.Import, syntax.Export, syntax.ExportAll) || n.Source() == nil || n.Has(syntax.TypeOnly):
		return false
	case style != dropsImport || n.Kind == syntax.ExportAll || n.Kind == syntax.Import && n.Text == "":
		return true
	case n.Kind == syntax.Export:
		return slices.ContainsFunc(n.Items(), func(specifier *node) bool { return !typeOnly(specifier) })
	}
	return slices.ContainsFunc(n.Items(), func(specifier *node) bool { return v.kept(specifier, style) })
}

// loads requires the modules that act to be loaded in the same order, and no new name to be asked of any.
//
//	import { type A } from "m"  →  import type { A } from "m"    wrong under verbatimModuleSyntax, where the first loads m
func (p *prover) loads(style emitStyle) []Difference {
	list := func(v *version) (names []string, statements []*node) {
		seen := map[string]bool{}
		for _, n := range v.Statements() {
			if !v.loadsModule(n, style) || p.facts.inert(moduleName(n.Source().Text)) && n.Attributes() == nil {
				continue
			}
			name := moduleOf(n)
			if n.Parent.Kind == syntax.Script {
				name += n.Parent.Text
			}
			if !seen[name] {
				seen[name] = true
				names, statements = append(names, name), append(statements, n)
			}
		}
		return names, statements
	}
	oldNames, old := list(p.old)
	newNames, now := list(p.now)
	gone, come := unmatched(oldNames, newNames)
	var differences []Difference
	for _, i := range gone {
		differences = append(differences, p.removed(old[i].Span, fmt.Sprintf("%q may act when it is loaded, and is no longer loaded at that point", old[i].Source().Text)))
	}
	for _, i := range come {
		differences = append(differences, p.added(now[i].Span, fmt.Sprintf("%q may act when it is loaded, and was not loaded at that point", now[i].Source().Text)))
	}
	asked := map[string]bool{}
	for _, specifier := range p.old.importSpecifiers() {
		asked[importedName(specifier)] = asked[importedName(specifier)] || p.old.kept(specifier, style)
	}
	for _, each := range p.exportedImports() {
		asked[each] = true
	}
	for _, specifier := range p.now.importSpecifiers() {
		if p.now.kept(specifier, style) && !asked[importedName(specifier)] {
			differences = append(differences, p.added(specifier.Span, specifier.Name().Text+" is now imported as a value, which its module may not have"))
		}
	}
	return differences
}

// exportedImports returns the names that the old version asks for with export {a} from "m".
func (p *prover) exportedImports() (names []string) {
	for _, n := range p.old.Statements() {
		for _, specifier := range n.Items() {
			if n.Kind == syntax.Export && n.Source() != nil && !typeOnly(specifier) {
				names = append(names, specifier.Value().Text+" from "+moduleOf(n))
			}
		}
	}
	return names
}

// unseenUses requires each import that markup, JSX or a decorator's metadata may use to mean the same.
func (p *prover) unseenUses() []Difference {
	var differences []Difference
	for _, pair := range [][2]*version{{p.old, p.now}, {p.now, p.old}} {
		for _, specifier := range pair[0].importSpecifiers() {
			b := specifier.Name().Binding
			other := pair[1].topLevel(b.Name)
			if typeOnly(specifier) || !pair[0].usedUnseen(b) || other != nil && p.variables[other] != nil && p.variables[other] == p.variables[b] {
				continue
			}
			reason := b.Name + " may be used by markup, JSX or a decorator's metadata, and is not imported as it was"
			if pair[0] == p.old {
				differences = append(differences, p.removed(specifier.Span, reason))
			} else {
				differences = append(differences, p.added(specifier.Span, reason))
			}
		}
	}
	return differences
}

// topLevel returns the binding of a name at the top of the file, or of one of a page's scripts.
func (v *version) topLevel(name string) *syntax.Binding {
	b := v.Scope.Lookup(name, syntax.MeansAnything)
	for _, script := range v.Root.Children {
		if b != nil || !v.Page {
			break
		}
		b = script.Scope().Lookup(name, syntax.MeansAnything)
	}
	return b
}

// linksOnly reports whether a statement only links modules, so that its place among the others does not count. An import
// below other code is not such a one in TypeScript, which may compile it to a require at that place.
func (v *version) linksOnly(n *node) bool {
	if !n.Is(syntax.Import, syntax.Export, syntax.ExportAll) || !n.Parent.Is(syntax.Program, syntax.Script) {
		return false
	}
	if n.Source() == nil || n.Has(syntax.TypeOnly) || !v.TypeScript || v.Page || v.facts.Format == ESModule || v.facts.inert(moduleName(n.Source().Text)) {
		return true
	}
	return n.Start < v.firstCode || !v.loadsModule(n, dropsImport)
}
