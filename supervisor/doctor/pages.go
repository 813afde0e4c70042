package doctor

import (
	"cmp"

	"lintburn/supervisor/typecheck"
)

// pageCheckers says what checks the types of .vue, .svelte and .astro files, and where nothing does.
func (e *exam) pageCheckers() (items []Item) {
	checkers := typecheck.FindPageCheckers(e.Project.Root, e.files)
	for _, c := range checkers {
		items = append(items, Item{Status: OK, Subject: cmp.Or(c.Config, c.Dir), Fact: c.Name + " checks edits that can affect its pages"})
	}
	for _, missing := range typecheck.WithoutChecker(e.files, checkers) {
		items = append(items, Item{Status: Warning, Subject: "*" + missing.Extension, Cause: NotInstalled,
			Fact:   "no checker reads these files, so their edits land without a type check",
			Remedy: "Add " + missing.Package + " to the project's devDependencies, and include them in a tsconfig.json."})
	}
	return items
}
