package mirror

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"lintburn/supervisor/project"
)

// pnpOutside matches the place of a package outside the project, such as in Yarn's global cache. It
// is "../../cache/a.zip/", or "./.yarn/__virtual__/NAME/3/cache/a.zip/", whose number counts steps up.
var pnpOutside = regexp.MustCompile(`("packageLocation": ")(?:((?:\.\./)+)|([^"]*)/__virtual__/([^/"]+)/([1-9]\d*)/)([^"]*)`)

// copyPnP copies Yarn's map of packages. Yarn knows a file's package by the path from the map to
// where the file really is, so each path that leaves the project must reach there without a link.
func (m *Mirror) copyPnP(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	// way returns the path from a folder of the mirror to what lies some steps above its twin in the project.
	way := func(dir string, steps int, rest string) (int, string) {
		twin := filepath.Join(filepath.Dir(from), dir)
		place := filepath.Join(twin, strings.Repeat("../", steps), rest)
		if project.Within(place, m.project.Root) {
			return steps, rest
		}
		path, _ := filepath.Rel(filepath.Join(m.Top(), twin), place) // both are absolute
		return strings.Count(path, "../"), strings.ReplaceAll(path, "../", "") + "/"
	}
	moved := pnpOutside.ReplaceAllStringFunc(string(text), func(location string) string {
		parts := pnpOutside.FindStringSubmatch(location)
		key, up, dir, name, rest := parts[1], parts[2], parts[3], parts[4], parts[6]
		if up != "" {
			steps, rest := way(".", strings.Count(up, "/"), rest)
			return key + strings.Repeat("../", steps) + rest
		}
		steps, _ := strconv.Atoi(parts[5])
		steps, rest = way(dir, steps, rest)
		return key + dir + "/__virtual__/" + name + "/" + strconv.Itoa(steps) + "/" + rest
	})
	return os.WriteFile(to, []byte(moved), 0o755)
}
