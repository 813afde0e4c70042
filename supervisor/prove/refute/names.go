package refute

import (
	"slices"
	"strings"
	"unicode"

	"lintburn/supervisor/syntax"
)

// Of a function in another file only the name is known. These lists decide which of its calls are
// held to matter: a query may be asked more or less often, and an action may not.
var (
	queryVerbs = strings.Fields(`is has can should get to as find format parse make build create new compute calculate select with of from
		use lookup count contains includes matches equals exists normalize encode decode escape inspect stringify join basename dirname
		extname relative cwd now len length size string error errorf sprintf sprint t clone pick omit keys values entries query`)
	actionVerbs = strings.Fields(`add append apply assert bind call cancel check clear close commit connect consume delete destroy dispatch
		drain emit end ensure exec execute exit flush init insert install invoke kill listen load lock migrate mkdir next notify on open
		pop post publish pull push put read register release remove render reset rollback run save send set shift spawn splice start
		stop store submit subscribe sync take unlink unlock unshift update upload validate verify wait write`)
	loggerWords = strings.Fields("console log logger logging debug trace warn warning print println printf stdout stderr slog")
)

// words splits a name at its dots, underscores and capitals, and lowers it.
func words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) || !unicode.IsLetter(r) {
			spaced.WriteByte(' ')
		}
		previous = r
		if unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

func startsWithAny(callee string, verbs []string) bool {
	all := words(callee[strings.LastIndexByte(callee, '.')+1:])
	return len(all) > 0 && slices.Contains(verbs, all[0])
}

// IsQuery reports whether a callee such as "user.getName" is named like one that only gives a value.
func IsQuery(callee string) bool { return startsWithAny(callee, queryVerbs) }

// IsAction reports whether a callee such as "db.commit" is named like one that changes something.
func IsAction(callee string) bool { return startsWithAny(callee, actionVerbs) }

// IsLogger reports whether a callee such as "this.logger.info" is named like one that prints.
func IsLogger(callee string) bool {
	return slices.ContainsFunc(words(callee), func(word string) bool { return slices.Contains(loggerWords, word) })
}

// IsBuiltIn reports whether a call looks like one of the language's own, such as Object.keys(o) or text.slice(1).
func IsBuiltIn(call *syntax.Node) bool {
	name := globalName(call.Callee().Unwrap())
	root, method, _ := strings.Cut(name, ".")
	return slices.Contains(builtIn, root) || root == "" && (receivers()[method] != 0 && fitsBuiltIn(method, call.Args()) ||
		slices.Contains([]string{"hasOwnProperty", "toString", "valueOf", "isPrototypeOf", "has", "search"}, method))
}

// CallsBack reports whether a call is of a built-in that runs the function that it is given, such as map or then.
func CallsBack(call *syntax.Node) bool {
	return arguments()[globalName(call.Callee())] == aFunction || IsBuiltIn(call)
}
