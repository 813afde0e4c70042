package diff

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestAMaskedPatchAppliesUnlessItChangesAMaskedLine(t *testing.T) {
	mask := strings.NewReplacer("SECRET", "[mask]").Replace
	for name, c := range map[string]struct {
		before, after string
		applies       bool
	}{
		"no secret":               {"a\nb\n", "a\nB\n", true},
		"above":                   {"a\nSECRET\nb\nc\n", "a\nSECRET\nB\nc\n", true},
		"below":                   {"a\nb\nSECRET\nc\n", "a\nB\nSECRET\nc\n", true},
		"between two changes":     {"a\nb\nSECRET\nc\nd\n", "a\nB\nB\nSECRET\nd\n", true},
		"around an insertion":     {"x\nSECRET\nSECRET\nx\n", "x\nSECRET\nnew\nSECRET\nx\n", true},
		"around a deletion":       {"x\nSECRET\nx\nSECRET\nx\n", "x\nSECRET\nSECRET\nx\n", true},
		"a deletion, then again":  {"x\nx\nSECRET\nx\nSECRET\n", "x\nx\nSECRET\nSECRET\n", true},
		"an insertion at the top": {"SECRET\na\n", "new\nSECRET\na\n", true},
		"last, with no line end":  {"a\nSECRET", "A\nSECRET", true},
		"CRLF":                    {"a\r\nSECRET\r\nb\r\n", "A\r\nSECRET\r\nB\r\n", true},
		"in a later hunk":         {"a\n1\n2\n3\n4\n5\n6\n7\nSECRET\nSECRET\n", "1\n2\n3\n4\n5\n6\n7\nSECRET\nnew\nSECRET\n", true},
		"on a changed line":       {"var a = SECRET\n", "const a = SECRET\n", false},
		"on an added line":        {"a\n", "a\nSECRET\n", false},
	} {
		t.Run(name, func(t *testing.T) {
			patch, applies := Masked(Unified("f", []byte(c.before), []byte(c.after)), mask)
			if applies != c.applies || strings.Contains(patch, "SECRET") {
				t.Fatalf("applies = %v:\n%s", applies, patch)
			}
			if !applies {
				return
			}
			file := filepath.Join(t.TempDir(), "f")
			if err := os.WriteFile(file, []byte(c.before), 0o600); err != nil {
				t.Fatal(err)
			}
			apply := exec.Command("git", "apply", "--unidiff-zero")
			apply.Dir, apply.Stdin = filepath.Dir(file), strings.NewReader(patch)
			out, err := apply.CombinedOutput()
			if got, _ := os.ReadFile(file); err != nil || string(got) != c.after {
				t.Errorf("got %q, %v: %s\n%s", got, err, out, patch)
			}
		})
	}
}
