// Package tsgo lends package syntax the parser of microsoft/typescript-go. That project's packages are internal, and Go
// lets only import paths below its own use them, so this is a module with such a path, which lintburn's go.mod replaces.
package tsgo

import (
	"github.com/microsoft/typescript-go/internal/ast"
	"github.com/microsoft/typescript-go/internal/core"
	"github.com/microsoft/typescript-go/internal/parser"
	"github.com/microsoft/typescript-go/internal/scanner"
	"github.com/microsoft/typescript-go/internal/tspath"
)

// The parser's tree.
type (
	Kind     = ast.Kind
	Node     = ast.Node
	NodeList = ast.NodeList
)

// The languages. JSX is also how plain JavaScript is read.
const (
	JSX = core.ScriptKindJSX
	TS  = core.ScriptKindTS
	TSX = core.ScriptKindTSX
)

// The flags of a Node.
const (
	FlagReparsed      = ast.NodeFlagsReparsed
	FlagOptionalChain = ast.NodeFlagsOptionalChain
	FlagsBlockScoped  = ast.NodeFlagsBlockScoped
	FlagLet           = ast.NodeFlagsLet
	FlagConst         = ast.NodeFlagsConst
	FlagUsing         = ast.NodeFlagsUsing
	FlagAwaitUsing    = ast.NodeFlagsAwaitUsing
)

// Parse reads text, as a module if asked or if it looks like one. The path must be absolute, and is not opened.
func Parse(path, text string, language core.ScriptKind, module bool) *ast.SourceFile {
	options := ast.SourceFileParseOptions{FileName: path, Path: tspath.Path(path)}
	options.ExternalModuleIndicatorOptions.Force = module
	return parser.ParseSourceFile(options, text, language)
}

// SkipTrivia returns the offset of the first token at or after pos.
func SkipTrivia(text string, pos int) int { return scanner.SkipTrivia(text, pos) }

// TokenText returns how an operator or a keyword is written.
func TokenText(kind Kind) string { return scanner.TokenToString(kind) }
