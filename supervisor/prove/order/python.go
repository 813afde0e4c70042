package order

import (
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/prove/python"
)

// Python looks at what the imports load, and at which import of a name comes last.
func Python(before, after []python.Line, inert func(python.Import) bool) error {
	byName := map[string]python.Import{}
	loads := func(lines []python.Line) (list []string, bound map[string][]python.Import) {
		bound = map[string][]python.Import{}
		guard := -1 // the depth of an `if TYPE_CHECKING:` that is open
		for _, line := range lines {
			if line.Depth <= guard {
				guard = -1
			}
			if guard < 0 && line.GuardsTypes() {
				guard = line.Depth
			}
			// The names of one statement come from one module, so their order is left out of account.
			imports := line.Imports()
			if len(imports) > 0 && imports[0].Name != "" {
				slices.SortStableFunc(imports, func(a, b python.Import) int { return strings.Compare(a.Name, b.Name) })
			}
			for _, each := range imports {
				if !slices.Contains(bound[each.Binds()], each) {
					bound[each.Binds()] = append(bound[each.Binds()], each)
				}
				if guard < 0 {
					name := strings.TrimSuffix(each.Module, ".") + strings.TrimSuffix("."+each.Name, ".")
					list, byName[name] = append(list, name), each
				}
			}
		}
		return list, bound
	}
	old, was := loads(before)
	now, is := loads(after)
	for name, imports := range is {
		// `import a.b` and `import a.c` bind the same thing; two stars, or two names alike, may not.
		rivals := slices.ContainsFunc(imports, func(i python.Import) bool { return i.Name != "" || i.Alias != "" })
		if rivals && len(imports) > 1 && len(was[name]) > 1 && imports[len(imports)-1] != was[name][len(was[name])-1] {
			return fmt.Errorf("another import of %s now comes last", name)
		}
	}
	return acting(old, now, func(name string) bool { return inert(byName[name]) })
}
