package prove

import "lintburn/supervisor/syntax"

// Facts is what the proof may know about the project around a file. The zero value claims nothing, and is always safe:
// each field that is set lets more be proved.
type Facts struct {
	// Checked says that the compiler checks this file, and finds no error in it. Only then are declared types believed.
	Checked bool
	// StrictNullChecks and NoUncheckedIndexedAccess are the compiler's options. They count only with Checked.
	StrictNullChecks, NoUncheckedIndexedAccess bool

	// NoCompiler says that the file has to pass a type check which nobody will run on the change. It alone lets less be proved.
	NoCompiler bool

	// Emit is how the file's TypeScript becomes JavaScript. If it is nil, a change must hold under every setting.
	Emit *Emit

	// Format is how the file is loaded. If unknown, a file with an import or an export is taken for an ES module, and any
	// other may be a classic script, whose top-level names are globals.
	Format Format

	// Unpublished says that no other package is compiled against this file's types, so that they may change.
	Unpublished bool

	// Acyclic says that nothing that this file imports, directly or not, imports it in turn. On a cycle, another module
	// can call an exported function before this one has run.
	Acyclic bool
	// Idle reports whether no code that runs while the file's cycle loads can reach one of its top-level names. Nil means never.
	Idle func(name string) bool

	// Inert reports whether loading the module that this file imports as specifier, with all that it imports, neither
	// changes nor depends on anything outside those modules. Such an import may come, go or move. Nil means never.
	Inert func(specifier string) bool

	// Source returns the one file of the project that an import means, or nil. from is a version of this file, or a file that
	// Source has returned. Types and builders are read from it. Nil means never.
	Source func(from *syntax.File, specifier string) *syntax.File
}

// Emit holds the options of tsconfig.json that change the JavaScript that a file becomes.
type Emit struct {
	// VerbatimModuleSyntax is also set for preserveValueImports, and where Node strips the types itself.
	VerbatimModuleSyntax bool
	// PreserveImports is importsNotUsedAsValues set to preserve or error.
	PreserveImports         bool
	EmitDecoratorMetadata   bool
	UseDefineForClassFields bool
	IsolatedModules         bool
	// JSXNames are the variables that JSX compiles to uses of, beside React and h: the first word of jsxFactory and of
	// jsxFragmentFactory.
	JSXNames []string
}

// Format is a way of loading a file.
type Format uint8

// The formats.
const (
	UnknownFormat Format = iota
	ESModule             // strict, with its own top level
	CommonJS             // strict only if it says so, with its own top level
)

func (f Facts) inert(specifier string) bool {
	return isNodeModule(specifier) || f.Inert != nil && f.Inert(specifier)
}
