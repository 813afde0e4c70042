// Package linters finds each file's linter and formatter, and runs them on many files at once.
//
// A file belongs to the workspace of its nearest lint configuration. The linter is that workspace's
// own install, started in that folder and left to find its configuration itself, because
// type-aware settings work only from there.
//
// The files named tool_* hold all that is particular to a tool, and those named report_* a format
// that many print. The rest is for them all. Adding a tool takes one file and one line in a list below.
package linters

import (
	"context"
	"path"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// builtinLinters and builtinFormatters are in order of preference.
var (
	builtinLinters = []*Tool{
		&oxlintTool,
		&biomeTool,
		&eslintTool,
		&xoTool,
		&standardTool,
		&stylelintTool,
		&ruffTool,
		&golangciTool,
		&alintTool,
	}
	builtinFormatters = []*Tool{
		&oxfmtTool,
		&prettierTool,
		&biomeTool,
		&ruffFormatTool,
		&golangciFormatTool,
	}
)

// Tool describes a linter or a formatter: how to tell that a folder uses it, and how to drive it.
type Tool struct {
	Name    string
	Package string // on npm; empty for a tool from elsewhere

	oldest string // the first version that lintburn works with; only for a tool on npm
	since  since  // what later versions have added

	configs    []string                           // any of these names in a folder makes it a workspace
	sections   map[string]func([]byte) bool       // so does a shared file, such as package.json, if it has the tool's section
	companions []string                           // other files that change what the tool does, such as its ignore file
	handles    func(file string) bool             // by its path in the project
	locate     func(*Workspace) ([]string, error) // the words that start the tool; nil: its npm install

	// environment gives the variables that each start of the tool needs; nil: none.
	environment func(*Workspace) []string

	beside      bool // it covers all below its outermost configuration, whatever other tools do
	unversioned bool // it may not understand --version
	opaque      bool // a crash on one file looks like a configuration that does not load

	// portable says whether the tool treats the workspace the same when it starts in the project root; nil: never.
	portable func(*Workspace) bool

	linter    func(*Workspace) linter
	formatter func(*Workspace) formatter
}

// linter drives one workspace's install. All its paths are relative to the workspace.
type linter interface {
	// lint returns an entry for each file that the linter judged or failed to judge, and none for a
	// file that its configuration ignores. A run that did not work is an error, never an empty result.
	lint(ctx context.Context, files []string) (Result, error)
	// fix rewrites these files and no others, with the fixes of their Wanted findings and no other rule's.
	fix(ctx context.Context, files []File) error
	// knows reports whether the linter has a rule of this name. If not, it returns names to suggest.
	knows(ctx context.Context, name string, files []string) (known bool, others []string, err error)
	// crossFile reports whether an edit of one file can change the findings of another.
	crossFile(ctx context.Context) bool
}

// formatter drives one workspace's install. A file that it cannot parse is left as it is.
type formatter interface {
	unformatted(ctx context.Context, files []string) ([]string, error)
	format(ctx context.Context, files []string) error
}

// File is a file to fix, as it was when it was last linted.
type File struct {
	Path   string
	Text   []byte
	Wanted []findings.Finding // fix these
	Others []findings.Finding // and leave these alone
	// Suggestions asks for the fixes that the linter does not apply by default. It is the same for all files of a call.
	Suggestions bool
}

var (
	scripts    = []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts"}
	components = []string{".vue", ".svelte", ".astro"}
	styles     = []string{".css", ".scss", ".less"}
	data       = []string{".json", ".jsonc", ".json5", ".yaml", ".yml", ".graphql", ".gql"}
	documents  = []string{".html", ".md", ".mdx"}
)

func byExtension(groups ...[]string) func(string) bool {
	all := slices.Concat(groups...)
	return func(file string) bool { return slices.Contains(all, path.Ext(file)) }
}

// withEndings returns the stem with each ending.
func withEndings(stem string, endings ...string) []string {
	return lists.Map(endings, func(ending string) string { return stem + ending })
}

var scriptEndings = []string{".js", ".mjs", ".cjs", ".ts", ".mts", ".cts"}
