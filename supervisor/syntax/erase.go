package syntax

import (
	"fmt"
	"strings"

	ts "github.com/microsoft/typescript-go/lintburn"
)

// JavaScript returns the file's scripts without types or comments. Enums, namespaces and parameter properties are
// written out as the compiler does it, and JSX becomes calls of React.createElement. Imports and exports stay, unless
// they are marked `type`. Lines do not keep their numbers.
func (f *File) JavaScript() (code string, err error) {
	defer func() {
		if problem := recover(); problem != nil {
			err = f.errorAt(0, fmt.Sprint("the types could not be erased: ", problem))
		}
	}()
	scripts := []*Node{f.Root}
	if f.Page {
		scripts = f.Root.Children
	}
	var out strings.Builder
	for _, script := range scripts {
		name, language := "/script.ts", ts.TS
		for n := range script.All() {
			if n.Kind == JSXElement {
				name, language = "/script.tsx", ts.TSX
			}
		}
		if !f.TypeScript {
			name, language = "/script.jsx", ts.JSX
		}
		out.WriteString(ts.Erase(ts.Parse(name, f.Text[script.Start:script.End], language, f.Module)))
	}
	return out.String(), nil
}
