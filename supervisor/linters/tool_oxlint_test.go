package linters

import (
	"bytes"
	"testing"

	"lintburn/supervisor/config"
)

func FuzzOxlintReport(f *testing.F) {
	f.Add([]byte(`noise { "diagnostics": [{"message": "m","code": "eslint(curly)","filename": "a.js","labels": [{"span": {"offset": -1,"length": 9}}]}], "number_of_files": 1}`))
	w := newWorkspace(New(f.TempDir(), config.Defaults()), &oxlintTool, ".", "")
	f.Fuzz(func(t *testing.T, output []byte) {
		_, err := w.linter.(*oxlint).decodeReport(bytes.NewReader(output), []string{"a.js"})
		if err == nil && !bytes.Contains(output, []byte("number_of_files")) && !bytes.Contains(output, []byte(`\u`)) {
			t.Errorf("a cut-off report was taken for a whole one: %q", output)
		}
	})
}

func TestBuildsOn(t *testing.T) {
	got := map[string]bool{}
	for _, path := range buildsOn("a/eslint.config.js", []byte(`import x from "../shared.js"; export default [{files: ["./src/b.js"], extends: ["base.json"]}]`)) {
		got[path] = true
	}
	if !got["shared.js"] || !got["a/base.json"] || got["a/src/b.js"] {
		t.Errorf("got %v", got)
	}
}
