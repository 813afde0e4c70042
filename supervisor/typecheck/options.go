package typecheck

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/source"
)

// Options are the compiler's options that bear on what a file means. A pointer is nil if no tsconfig sets it.
type Options struct {
	Target, Module                                              string // in lower case
	Strict, NoCheck, NoUncheckedIndexedAccess                   bool
	StrictNullChecks, UseDefineForClassFields                   *bool
	VerbatimModuleSyntax, PreserveValueImports, IsolatedModules bool
	EmitDecoratorMetadata                                       bool
	ErasableSyntaxOnly, AllowImportingTsExtensions              bool
	RewriteRelativeImportExtensions                             bool
	ImportsNotUsedAsValues, JSXFactory, JSXFragmentFactory      string
	ReactNamespace                                              string
}

// Governing is a tsconfig that a file may be built under.
type Governing struct {
	Options  *Options // nil if the tsconfig, or one that it extends, cannot be read
	Names    bool     // it includes the file; otherwise it is only the nearest one
	Compiles bool     // it includes the file, and a Compiler checks it
}

// Governing returns each tsconfig that includes a file, or else the nearest one above it.
func (l *Layout) Governing(file string) []Governing {
	var list []Governing
	for _, c := range l.configsOf(file) {
		list = append(list, Governing{Options: l.optionsOf(c), Names: true, Compiles: l.compiled[c]})
	}
	if c := l.nearest(file); list == nil && c != nil {
		list = append(list, Governing{Options: l.optionsOf(c)})
		for _, reference := range c.references() {
			list = append(list, Governing{Options: l.optionsOf(l.tree.config(reference))})
		}
	}
	return list
}

func (l *Layout) optionsOf(c *tsconfig) *Options {
	options, known := l.options[c]
	if !known {
		options = l.tree.options(c)
		l.options[c] = options
	}
	return options
}

func (t *tree) options(c *tsconfig) *Options {
	merged := map[string]json.RawMessage{}
	for _, file := range slices.Backward(c.chain) {
		// Decoding into the one map lets each file override those that it extends, with null too.
		own := struct {
			Extends         stringList
			CompilerOptions map[string]json.RawMessage
		}{CompilerOptions: merged}
		missing := func(name string) bool { return !slices.Contains(c.chain, t.extended(path.Dir(file), name)) }
		if source.ReadJSON(t.abs(file), &own) != nil || slices.ContainsFunc(own.Extends, missing) {
			return nil
		}
	}
	var options Options
	text, err := json.Marshal(merged)
	if err != nil || len(c.chain) == 0 || json.Unmarshal(text, &options) != nil {
		return nil
	}
	options.Target, options.Module = strings.ToLower(options.Target), strings.ToLower(options.Module)
	return &options
}
