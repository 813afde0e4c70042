package changes

import (
	"slices"
	"testing"

	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

func TestAChangedPublishedTypeIsMarkedWhateverElseIsUnproved(t *testing.T) {
	const before = "export function a(x: any): void {\n  f(x == 1);\n}\n\nexport function b(x: any): void {\n  f(x == 1);\n}\n"
	const after = "export function a(x: any): void {\n  f(x === 1);\n}\n\nexport function b(x: number): void {\n  f(x === 2);\n}\n"
	for unpublished, want := range map[bool][]bool{false: {false, true}, true: {false, false}} {
		r := FromAutofix(Candidate{Path: "a.ts", Before: []byte(before), After: []byte(after), Unproved: Release,
			Facts: func(_, _ *syntax.File) prove.Facts { return prove.Facts{Unpublished: unpublished} }})
		var got []bool
		for _, change := range r.Kept {
			got = append(got, change.PublishedType)
		}
		if !slices.Equal(got, want) {
			t.Errorf("with Unpublished %v got %v, want %v", unpublished, got, want)
		}
	}
}
