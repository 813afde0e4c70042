package diff_test

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"lintburn/supervisor/diff"
)

func TestMerge(t *testing.T) {
	for name, c := range map[string]struct {
		base, ours, theirs, want string
		conflicts                int
	}{
		"lines side by side":      {"a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n", 0},
		"the same change":         {"a\nb\n", "A\nb\n", "A\nb\nc\n", "A\nb\nc\n", 0},
		"words of one line":       {"f(a, b);\r\n", "f(x, b);\r\n", "f(a, y);\r\n", "f(x, y);\r\n", 0},
		"helpers at one place":    {"a\n", "import i;\nx\n}\na\n", "import i;\ny\n}\na\n", "import i;\nx\n}\ny\n}\na\n", 0},
		"names added to a list":   {"import { a };\n", "import { a, b };\n", "import { a, c };\n", "import { a, b, c };\n", 0},
		"one word in two ways":    {"a\n\nb\n", "x\n\nb\n", "y\n\nB\n", "x\n\nB\n", 1},
		"two signs at one place":  {"f(a);\n", "f(!a);\n", "f(-a);\n", "f(!a);\n", 1},
		"an edit of what is gone": {"a\nb c\nd\n", "a\nd\n", "a\nb x\nd\n", "a\nd\n", 1},
	} {
		t.Run(name, func(t *testing.T) {
			got, conflicts := diff.Merge([]byte(c.base), []byte(c.ours), []byte(c.theirs))
			if string(got) != c.want || len(conflicts) != c.conflicts {
				t.Errorf("got %q, with conflicts %v", got, conflicts)
			}
		})
	}
}

func TestEditsOfDifferentLinesAlwaysMerge(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var base, want strings.Builder
		var sides [2]strings.Builder
		for i, editor := range rapid.SliceOf(rapid.IntRange(0, 2)).Draw(t, "editors") {
			old := fmt.Sprintf("line%d\n", i)
			now := old
			if editor < len(sides) {
				now = rapid.SampledFrom([]string{"", "new" + old, "new" + old + "more" + old}).Draw(t, "text")
			}
			for side := range sides {
				sides[side].WriteString(map[bool]string{true: now, false: old}[side == editor])
			}
			base.WriteString(old)
			want.WriteString(now)
		}
		got, conflicts := diff.Merge([]byte(base.String()), []byte(sides[0].String()), []byte(sides[1].String()))
		if string(got) != want.String() || conflicts != nil {
			t.Errorf("got %q, with conflicts %v", got, conflicts)
		}
	})
}
