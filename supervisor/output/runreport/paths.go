package runreport

import (
	"os"
	"path"
	"regexp"
	"strings"
)

// pathHider takes a machine's absolute paths out of a report that is made to be shared.
type pathHider struct{ known *strings.Replacer }

func newPathHider(page Page) pathHider {
	var pairs []string
	home, _ := os.UserHomeDir() // with no home, there is none to hide
	for _, dir := range [][2]string{{page.Root, ""}, {page.Store.Dir, "…/"}, {home, "~/"}} {
		if strings.Count(dir[0], "/") > 1 { // a name as short as /app may be part of any path
			pairs = append(pairs, dir[0]+"/", dir[1], dir[0], path.Clean(dir[1]))
		}
	}
	return pathHider{strings.NewReplacer(pairs...)}
}

// absolutePath captures what stands before a path, its first folder and its last name.
var absolutePath = regexp.MustCompile(`(^|[\s"'` + "`" + `=(\[,]|\w:|file://)(/[\pL\pN_.@+~%-]+)(?:/[\pL\pN_.@+~%-]+)*(/[\pL\pN_.@+~%-]+)`)

// prose is for commands, errors and tools' output. Paths in the project become relative, and any
// other keeps only its last name, since the record may come from another machine.
func (h pathHider) prose(text string) string {
	return absolutePath.ReplaceAllString(h.known.Replace(text), "$1…$3")
}

// message is for a linter's words, which quote source text: /api/users and /a+/u are no paths.
func (h pathHider) message(text string) string {
	return absolutePath.ReplaceAllStringFunc(h.known.Replace(text), func(match string) string {
		top := absolutePath.FindStringSubmatch(match)[2]
		if _, err := os.Stat(top); err != nil && top != "/home" && top != "/Users" && top != "/builds" {
			return match
		}
		return h.prose(match)
	})
}
