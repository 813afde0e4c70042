package rewrite

import (
	"strings"

	"lintburn/supervisor/syntax"
)

// addUnicodeFlag adds the flag that the message names. The proof reads the pattern.
//
//	/^[a-z]+$/  →  /^[a-z]+$/u    wrong for /^.$/, which then matches "😀", and /\-/ no longer compiles
func addUnicodeFlag(p *pass, at site) []edit {
	flag := "u"
	if strings.Contains(at.Message, "'v'") {
		flag = "v"
	}
	// Flags are kept in the order of the alphabet.
	place := func(flags string, end int) []edit {
		if strings.ContainsAny(flags, "uv") {
			return nil
		}
		return []edit{insert(end-len(flags)+len(strings.TrimSuffix(flags, "y")), flag)}
	}
	n := at.closest(syntax.Regex, syntax.New, syntax.Call)
	if n.Is(syntax.Regex) {
		return place(n.Text[strings.LastIndexByte(n.Text, '/')+1:], n.End)
	}
	args := n.Args()
	switch {
	case !n.Callee().IsGlobal("RegExp") || len(args) == 0 || !args[0].Is(syntax.String):
	case len(args) == 1:
		quote := p.Text[args[0].Start : args[0].Start+1]
		return []edit{insert(args[0].Outer.End, ", "+quote+flag+quote)}
	case args[1].Is(syntax.String):
		return place(args[1].Text, args[1].End-1)
	}
	return nil
}
