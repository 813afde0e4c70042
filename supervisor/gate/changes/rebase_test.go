package changes

import "testing"

func TestRebase(t *testing.T) {
	const base, edited = "f(a == 1, b);\n\nlog(1);\ng(c);\n", "f(a === 1, b);\n\ng(c);\n"
	for onto, want := range map[string]string{
		base:                                edited,
		edited:                              edited,
		"// new\n" + base:                   "// new\n" + edited,
		"f(a == 1, d);\n\nlog(1);\ng(c);\n": "f(a === 1, d);\n\ng(c);\n",
		"f(a == 1, b);\n\nlog(2);\ng(c);\n": "f(a === 1, b);\n\nlog(2);\ng(c);\n",
	} {
		if got := string(Rebase("a.js", []byte(base), []byte(edited), []byte(onto))); got != want {
			t.Errorf("onto %q: got %q, want %q", onto, got, want)
		}
	}
}
