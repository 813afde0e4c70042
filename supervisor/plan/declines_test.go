package plan

import (
	"fmt"
	"strings"
	"testing"

	"lintburn/supervisor/declines"
	"lintburn/supervisor/findings"
)

func TestShowsDeclinesAndLeavesThemOut(t *testing.T) {
	const code = "export const a = x ? 1 : y ? 2 : 3;\nexport const b = x & 1;\n"
	root := withTools(t)
	write(t, root+"/.oxlintrc.json", `{ "rules": { "no-nested-ternary": "error", "no-bitwise": "error" } }`)
	book, _ := declines.Open(t.TempDir())
	for i := range 5 {
		file := fmt.Sprint(i, ".ts")
		write(t, root+"/"+file, code)
		if i < 3 {
			book.Add(file, []byte(code), findings.Finding{Rule: "no-nested-ternary", Message: "Do not nest ternary expressions.", Line: 1, Column: 18,
				Help: "Refactor nested ternary expressions into if-else statements for better readability."}, "m", "a \x1b table")
		}
		if i < 2 {
			book.Add(file, []byte(code), findings.Finding{Rule: "no-bitwise", Message: "Unexpected use of `\"&\"`.", Line: 2, Column: 18}, "m", "a mask")
		}
	}
	write(t, root+"/0.ts", strings.Replace(code, "& 1", "& z", 1)) // so that is asked again

	made := planOf(t, root, book)
	if want := (Effort{Agent: 4, Declined: 6}); made.Effort != want {
		t.Errorf("effort: %+v", made.Effort)
	}
	var out strings.Builder
	if err := made.WriteText(&out); err != nil {
		t.Fatal(err)
	}
	want := `Decisions    no-nested-ternary, 5 in 5 files: Do not nest ternary expressions.
               | a \x1b table
Declined     no-bitwise, 1.ts:2:18
               | a mask
`
	if !strings.Contains(out.String(), want) {
		t.Errorf("got:\n%s", &out)
	}
}
