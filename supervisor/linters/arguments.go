package linters

import (
	"slices"
	"strings"
)

// arguments are those of the project's own script, and then the user's. A configuration that the
// user names replaces the script's, and no flag is given twice, which some tools refuse.
func (w *Workspace) arguments() []string {
	own, given := w.Invocation, w.set.options.LinterArgs
	if hasFlag(given, "-c") || hasFlag(given, "--config") || hasFlag(given, "--config-path") {
		own.Config = ""
	}
	return append(slices.DeleteFunc(own.Arguments(), func(flag string) bool { return slices.Contains(given, flag) }), given...)
}

func hasFlag(args []string, name string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return arg == name || strings.HasPrefix(arg, name+"=") })
}
