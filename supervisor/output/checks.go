package output

import (
	"fmt"
	"strings"

	"lintburn/supervisor/record"
)

// Checks names what has checked some files, given the checks of each: "the type check (2 of 3 files), `npm test`".
func Checks(files [][]string) string {
	return QuotedChecks(files, func(name string) string { return name })
}

// QuotedChecks is Checks with each name made safe by quote.
func QuotedChecks(files [][]string, quote func(string) string) string {
	const listed = 10
	var names []string
	all := record.CoverageOf(files)
	for _, c := range all[:min(len(all), listed)] {
		c.Check = quote(c.Check)
		if c.Files < len(files) {
			c.Check += fmt.Sprintf(" (%s of %s)", Number(c.Files), Count(len(files), "file"))
		}
		names = append(names, c.Check)
	}
	if len(all) > listed {
		names = append(names, More(len(all)-listed))
	}
	return strings.Join(names, ", ")
}
