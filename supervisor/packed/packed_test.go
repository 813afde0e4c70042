package packed

import (
	"reflect"
	"runtime"
	"testing"

	"lintburn/supervisor/findings"
)

func TestAVersionComesBackAsItWas(t *testing.T) {
	full := findings.Finding{File: "é.ts", Line: 1, Column: 2, OtherLine: 3, EndLine: 4, Rule: "r", Message: "\xff", Severity: findings.Info,
		Help: "h", URL: "u", Fix: findings.SafeFix, Linter: "l", Hold: &findings.Hold{Reason: "why"}, Tried: findings.Rewrites,
		Suggested: true, Undone: true, Suppressed: true, Raw: []byte("{}")}
	for field, value := range reflect.ValueOf(full).Fields() {
		if value.IsZero() {
			t.Errorf("the sample has no %s", field.Name)
		}
	}
	versions := []findings.Version{{}, {Text: []byte{}}, {Text: []byte("\uFEFFa\r\n\x00"), Findings: []findings.Finding{full, {}}}, {Text: []byte("b")}}
	for i, want := range versions {
		p := Pack(want)
		for range 2 {
			if got := p.Unpack(); !reflect.DeepEqual(got, want) {
				t.Errorf("got %#v, want %#v", got, want)
			}
			runtime.GC()
		}
		for j, other := range versions {
			if p.SameText(Pack(other)) != (i == j) {
				t.Errorf("SameText(%q, %q) is wrong", want.Text, other.Text)
			}
		}
	}
}
