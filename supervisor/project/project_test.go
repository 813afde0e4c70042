package project_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"lintburn/supervisor/project"
)

// Without git, .gitignore files mean what they mean with it.
func TestFilesAgreeWithGit(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		".gitignore": "\ufeff# built\r\ndist/\r\n*.log\r\n!keep.log\r\n/top.js\r\ndocs/**/*.js\r\n", "sub/.gitignore": "local.js\n",
		"a.js": "", "top.js": "", "sub/top.js": "", "sub/local.js": "", "local.js": "", "dist/x.js": "", "sub/dist/x.js": "", "other/dist": "",
		"a.log": "", "keep.log": "", "docs/a/b.js": "", "docs/a/b.md": "", "sub/node_modules/x/y.js": "", "app/[id]/a b.js": "",
	} {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	walked := files(t, root)
	if err := exec.Command("git", "init", "-q", root).Run(); err != nil {
		t.Fatal(err)
	}
	if listed := files(t, root); !slices.Equal(walked, listed) || len(listed) != 9 {
		t.Errorf("walked %q\nlisted %q", walked, listed)
	}
}

func FuzzIgnoreFile(f *testing.F) {
	f.Add("dist/\n!a/**\n[", "a/dist/b")
	f.Fuzz(func(t *testing.T, text, file string) {
		if project.IgnoreFile("sub", []byte(text)).Match(file) && !project.Within(file, "sub") {
			t.Errorf("%q reached outside its folder, to %q", text, file)
		}
	})
}
