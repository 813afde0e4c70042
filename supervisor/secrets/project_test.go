package secrets_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"lintburn/supervisor/config"
	"lintburn/supervisor/project"
	"lintburn/supervisor/secrets"
)

func TestAProjectsSecrets(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	for name, text := range map[string]string{
		".gitignore": ".env*\n!.env.example\n*.key\n.npmrc\nlocal/\nnode_modules\n", "lintburn.toml": `check = "CI_TOKEN=in-the-options npm test"`,
		".env": "A_TOKEN=in-the-root", "apps/é b/.env.local": "A_TOKEN=in-a-workspace", "apps/é b/a.js": "", "local/deep/.env": "A_TOKEN=in-an-ignored-folder",
		"config/master.key": "a-bare-key-file\n", ".npmrc": "//registry.test/:_authToken=in-the-npmrc", "new/prod.env": "A_TOKEN=not-yet-ignored",
		"apps/.npmrc": "save-exact=true", ".env.example": "A_TOKEN=shown-to-all", "node_modules/a/.env": "A_TOKEN=shown-to-all", "secrets/vault.ts": "",
	} {
		file := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil || os.WriteFile(file, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", name)
		}
	}
	if err := syscall.Mkfifo(filepath.Join(root, ".env.pipe"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, setUp := range []string{"true", "git init -q && git add .gitignore apps"} {
		command := exec.Command("sh", "-c", setUp)
		command.Dir = root
		if err := command.Run(); err != nil {
			t.Fatal(err)
		}
		p, err := project.Find(root)
		if err != nil {
			t.Fatal(err)
		}
		files, err := secrets.Files(t.Context(), p)
		files = slices.DeleteFunc(files, func(file string) bool { return file == p.Abs(".env.pipe") }) // git lists no pipes
		want := ".env .npmrc apps/é b/.env.local config/master.key local/deep/.env new/prod.env"
		if got := strings.ReplaceAll(strings.Join(files, " "), root+"/", ""); err != nil || got != want {
			t.Errorf("%s: got %s, %v", setUp, got, err)
		}
		options, _ := config.Load(root)
		options.AgentArgs = config.List{"--api-key", "in-an-argument"}
		got := masked(knowing(secrets.InProject(p, options)),
			"in-the-root in-a-workspace in-an-ignored-folder a-bare-key-file in-the-npmrc not-yet-ignored in-the-options in-an-argument shown-to-all")
		if got != "* * * * * * * * shown-to-all" {
			t.Errorf("%s: got %s", setUp, got)
		}
	}
}
