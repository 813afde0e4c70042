package changes

import (
	"testing"

	"lintburn/supervisor/prove"
	"lintburn/supervisor/syntax"
)

func TestAPanicInRewritesLeavesTheFileAlone(t *testing.T) {
	const text = "let i = 0;\ni++;\n"
	r, more := FromRewrites(Candidate{Path: "a.js", Before: []byte(text), Facts: func(_, _ *syntax.File) prove.Facts { panic("odd") }})
	if string(r.Text) != text || r.Kept != nil || more {
		t.Errorf("got %+v, %v", r, more)
	}
}
