package branch

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"lintburn/supervisor/prove/sametree"
	"lintburn/supervisor/source"
)

// These fields of a package.json often change along with lint fixes, and say nothing of how code is built or loaded.
var harmlessFields = []string{"version", "description", "scripts", "devDependencies", "eslintConfig", "prettier", "lint-staged"}

// reconfigures reports whether the facts of the working tree may not have held in the commit.
func (c change) reconfigures() bool {
	name := path.Base(c.path)
	isManifest := slices.Contains([]string{"package.json", "jsr.json", "deno.json", "deno.jsonc"}, name)
	isTSConfig := strings.HasPrefix(name[1:], "sconfig") && path.Ext(name) == ".json" ||
		strings.HasPrefix(path.Ext(name), ".json") && bytes.Contains(slices.Concat(c.before, c.after), []byte(`"compilerOptions"`))
	if !isManifest && !isTSConfig {
		return false
	}
	if c.obstacle != "" {
		return true
	}
	var old, now map[string]json.RawMessage
	if !isManifest || json.Unmarshal(source.WithoutBOM(c.before), &old) != nil || json.Unmarshal(source.WithoutBOM(c.after), &now) != nil {
		return sametree.Compare(c.path, c.before, c.after) != nil
	}
	for _, field := range harmlessFields {
		delete(old, field)
		delete(now, field)
	}
	return !maps.EqualFunc(old, now, func(a, b json.RawMessage) bool { return sametree.Compare(name, a, b) == nil })
}
