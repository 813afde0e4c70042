package linters

import (
	"iter"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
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

// argumentLimit keeps a command line well within macOS's limit of 1 MiB, in bytes.
const argumentLimit = 512 << 10

// chunks splits files into as few command lines as the system allows.
func chunks(files []string) iter.Seq[[]string] {
	const perArgument = len("./\x00") + 8 // and its pointer
	return func(yield func([]string) bool) {
		for len(files) > 0 {
			n, size := 0, 0
			for ; n < len(files) && size < argumentLimit; n++ {
				size += len(files[n]) + perArgument
			}
			if !yield(files[:n]) {
				return
			}
			files = files[n:]
		}
	}
}

// asArguments keeps a name like "-d.js" from reading as a flag.
func asArguments(files []string) []string {
	return lists.Map(files, func(file string) string { return "./" + file })
}

func flagName(word string) string {
	name, _, _ := strings.Cut(word, "=")
	return name
}
