package gate

import (
	"strings"
	"testing"

	"lintburn/supervisor/findings"
)

func TestTheNarrowestFixIsSuspectedFirst(t *testing.T) {
	version := findings.Version{Text: []byte(strings.Repeat("line\n", 9))}
	fixed := []findings.Finding{{Rule: "prefer-at", Line: 5, EndLine: 5}, {Rule: "func-style", Line: 1, EndLine: 9}}
	for ; len(fixed) > 0; fixed = fixed[1:] {
		got := suspects(Candidate{Base: version}, Verdict{Version: version}, []findings.Finding{{Line: 5}}, fixed)
		if len(got) != 1 || got[0].Rule != fixed[0].Rule {
			t.Errorf("got %v, want only %s", got, fixed[0].Rule)
		}
	}
}
