package facts

import (
	"strings"
	"testing"
)

func TestAProofKeepsItsTreesWhileTheProjectDropsThem(t *testing.T) {
	large := "export const n = 1; // " + strings.Repeat("x", maxTreeBytes*2/3)
	p := tree{"a.ts": `import "./b"; import "./c";`, "b.ts": large, "c.ts": large}.open(t, compiled)
	a := parsed(t, "a.ts", `import "./b"; import "./c";`)
	source := p.Of("a.ts", a).Source
	b, c := source(a, "./b"), source(a, "./c")
	if b == nil || source(a, "./b") != b {
		t.Error("one proof got two trees of a file")
	}
	if len(p.trees.files) != 1 || p.Of("a.ts", a).Source(a, "./c") != c {
		t.Errorf("the project keeps %d trees, and should keep the last", len(p.trees.files))
	}
}
