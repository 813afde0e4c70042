package checks

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"lintburn/supervisor/project"
)

func TestAGoModuleDependsOnThoseThatItRequires(t *testing.T) {
	s := &Suite{scope: Scope{Project: &project.Project{Root: t.TempDir()}, All: []string{"app/a.go", "lib/deep/b.go", "lib/notes.md", "lib2/c.go"}}}
	for dir, text := range map[string]string{
		"app":  "module example.com/app\n\nrequire (\n\texample.com/lib v0.0.0\n)\n",
		"lib":  "module example.com/lib\n",
		"lib2": "module example.com/lib2\n",
	} {
		if err := os.Mkdir(filepath.Join(s.scope.Project.Root, dir), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(s.scope.Project.Root, dir, "go.mod"), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if got := s.goDependencies([]string{"app/a.go"}); !slices.Equal(got, []string{"app/a.go", "lib/deep/b.go"}) {
		t.Errorf("got %q", got)
	}
}
