package runreport

import (
	"fmt"
	"strings"
	"testing"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/record"
)

func TestEachChangeHasItsOwnLines(t *testing.T) {
	lines := func(text string) []byte { return []byte(strings.ReplaceAll(text, " ", "\n") + "\n") }
	f := record.File{Diff: diff.Unified("a", lines("a gone b old1 old2 c proved d e f g h i j k import"), lines("a b new1 new2 c fine d e f g h i j k"))}
	at := func(places ...record.Lines) record.Change { return record.Change{Places: places} }
	var got []string
	for _, p := range passagesOf(f, []record.Change{
		at(record.Lines{First: 4, Last: 4}), at(record.Lines{First: 2, Last: 1}, record.Lines{First: 15, Last: 14}), at(record.Lines{First: 3, Last: 3}),
	}) {
		text := fmt.Append(nil, len(p.Changes), ":")
		for _, line := range p.lines {
			text = fmt.Appendf(text, "%c%s", line.Mark, line.Text)
		}
		got = append(got, string(text))
	}
	if want := "1:@ a-gone b@ i j k-import; 2:@ b-old1-old2+new1+new2 c"; strings.Join(got, "; ") != want {
		t.Errorf("got %q", got)
	}
}
