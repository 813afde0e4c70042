package undone

import (
	"slices"
	"testing"

	"lintburn/supervisor/findings"
)

func TestOnlyTheSameRuleOnAnOldLineIsLeftAlone(t *testing.T) {
	dir := t.TempDir()
	list, err := Read(dir)
	if err != nil {
		t.Fatal(err)
	}
	list.Add("a.js", []byte("\uFEFFlog('a')\r\nb == 1\r\n"), []string{"no-console"})
	if err := list.Save(dir); err != nil {
		t.Fatal(err)
	}
	if list, err = Read(dir); err != nil {
		t.Fatal(err)
	}
	for file, want := range map[string][]bool{"a.js": {false, true, false}, "b.js": {false, false, false}} {
		found := []findings.Finding{{Line: 1, Rule: "no-console"}, {Line: 2, Rule: "no-console"}, {Line: 3, Rule: "eqeqeq"}}
		list.Mark(file, []byte("log(2);\n  log(\"a\");\nb == 1;\n"), found)
		if got := []bool{found[0].Undone, found[1].Undone, found[2].Undone}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", file, got, want)
		}
	}
}
