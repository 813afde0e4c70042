package output

import (
	"fmt"
	"strings"

	"lintburn/supervisor/record"
)

// Checks names what has checked some files, given the checks of each: "the type check (2 of 3 files), `npm test`".
func Checks(files [][]string) string {
	var names []string
	for _, c := range record.CoverageOf(files) {
		if c.Files < len(files) {
			c.Check += fmt.Sprintf(" (%s of %s)", Number(c.Files), Count(len(files), "file"))
		}
		names = append(names, c.Check)
	}
	return strings.Join(names, ", ")
}
