// Package script reads how a project starts its linters and formatters from the scripts of its
// package.json. It runs nothing.
package script

// Invocation is one start of a tool by a script. The zero value means that no script starts it.
type Invocation struct {
	Tool       string   // the program: "eslint", "biome", "xo", or "next" for `next lint`
	Subcommand string   // such as "check", "ci", "lint" or "format"; empty for a tool that has none
	Dir        string   // where it starts, relative to the project root
	Config     string   // the configuration that it names, relative to the project root; or empty
	Paths      []string // files, folders and globs, relative to the project root; none means all of Dir
	Flags      []string // those that choose files or rules, each one word, such as "--rule=no-var: 2"
	Origin     string   // for the user, such as `the "lint" script of package.json`
}
