package python

import (
	"slices"
	"strings"
)

// Import is one name that an import statement binds.
type Import struct {
	Module string // as written, with its leading dots
	Name   string // what "from" takes out of the module; empty for a plain import
	Alias  string // what follows "as", if anything does
}

// Binds returns the name that the import defines.
func (i Import) Binds() string {
	switch {
	case i.Alias != "":
		return i.Alias
	case i.Name != "":
		return i.Name
	}
	top, _, _ := strings.Cut(i.Module, ".")
	return top
}

// Imports returns what the line imports, or nil unless it is one import statement and nothing else.
func (l Line) Imports() []Import {
	keyword := slices.Index(l.Tokens, "import")
	if keyword < 0 || keyword > 0 && l.Tokens[0] != "from" || slices.Contains(l.Tokens, ";") {
		return nil
	}
	var list []Import
	for item := range strings.SplitSeq(strings.Trim(strings.Join(l.Tokens[keyword+1:], " "), "(), "), " , ") {
		name, alias, _ := strings.Cut(item, " as ")
		if keyword == 0 {
			list = append(list, Import{Module: strings.ReplaceAll(name, " ", ""), Alias: alias})
		} else {
			list = append(list, Import{strings.Join(l.Tokens[1:keyword], ""), name, alias})
		}
	}
	return list
}
