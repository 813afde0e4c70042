package suppressions

import (
	"testing"

	"lintburn/supervisor/findings"
)

func TestPruneLowersCountsAndKeepsTheLayout(t *testing.T) {
	a, warning := findings.Finding{Rule: "a", Severity: findings.Error}, findings.Finding{Rule: "b", Severity: findings.Warning}
	const two = `{ "é.js": { "a": { "count": 2 }, "b": { "count": 1 } }, "z.js": {"a": {"count": 1}} }` + "\r\n"
	for name, c := range map[string]struct {
		text string
		now  map[string][]findings.Finding
		want string
	}{
		"fewer":      {two, map[string][]findings.Finding{"p/é.js": {a, warning}}, `{ "é.js": { "a": { "count": 1 } }, "z.js": {"a": {"count": 1}} }` + "\r\n"},
		"a file":     {two, map[string][]findings.Finding{"p/é.js": nil}, `{ "z.js": {"a": {"count": 1}} }` + "\r\n"},
		"never more": {two, map[string][]findings.Finding{"p/z.js": {a, a}}, two},
		"not linted": {two, map[string][]findings.Finding{"p/z.js": {{Rule: findings.ParseError}}}, two},
		"not run":    {`{"z.js": {"off": {"count": 1}}}`, map[string][]findings.Finding{"p/z.js": nil}, `{"z.js": {"off": {"count": 1}}}`},
		"all":        {"\ufeff{\n  \"z.js\": {\n    \"a\": {\n      \"count\": 1\n    }\n  }\n}", map[string][]findings.Finding{"p/z.js": nil}, "\ufeff{}"},
	} {
		list, err := parse(Place{"p/" + Name, "p"}, []byte(c.text))
		if err != nil {
			t.Fatal(err)
		}
		if got := string(list.Prune(c.now, func(_, rule string) bool { return rule != "off" }).Text); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
