package suppressions

import "testing"

func TestRestoreUndoesPruning(t *testing.T) {
	entry := func(file string) string {
		return "\n  \"" + file + "\": {\n    \"r\": {\n      \"count\": 2\n    }\n  }"
	}
	earlier := "{" + entry("a.js") + "," + entry("b.js") + "," + entry("c.js") + "\n}\n"
	list, err := parse(Place{"web/" + Name, "web"}, []byte("{}\n"))
	for _, step := range []struct{ file, want string }{
		{"web/c.js", "{" + entry("c.js") + "\n}\n"},
		{"web/a.js", "{" + entry("a.js") + "," + entry("c.js") + "\n}\n"},
		{"web/b.js", earlier},
	} {
		if err != nil {
			t.Fatal(err)
		}
		if list, err = list.Restore([]byte(earlier), []string{step.file}); err != nil || string(list.Text) != step.want {
			t.Fatalf("after %s: got %v, %v", step.file, list, err)
		}
	}
}
