package rewrite

import (
	"regexp"
	"strings"
)

var describedIgnore = regexp.MustCompile(`^/[/*]+\s*@ts-ignore\W+\w{2}.`)

// expectError makes a suppression fail once it is not needed. It takes the compiler to tell that it is needed now, and one
// with no reason would only be reported for that.
//
//	// @ts-ignore: no types  →  // @ts-expect-error: no types    wrong if the next line has no error
func expectError(p *pass, at site) []edit {
	c, ok := p.commentBefore(at.offset + 1)
	if !ok || c.End <= at.offset || !p.facts.Checked || !describedIgnore.MatchString(c.Text) {
		return nil
	}
	start := c.Start + strings.Index(c.Text, "@ts-ignore")
	return []edit{replace(start, start+len("@ts-ignore"), "@ts-expect-error")}
}
