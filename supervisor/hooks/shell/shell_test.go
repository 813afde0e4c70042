package shell

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestClaims(t *testing.T) {
	root, _ := filepath.EvalSymlinks(t.TempDir())
	file := filepath.Join(root, "src", "[id]", "a b.ts")
	for _, err := range []error{os.MkdirAll(filepath.Dir(file), 0o700), os.WriteFile(file, nil, 0o600), os.Symlink("src", filepath.Join(root, "link"))} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for want, commands := range map[Claim][]string{
		Written: {
			"echo x > F", "echo x >>F 2>/dev/null", "cat <<'E' >F\nrm x\nE", "make | tee -a F", `printf x > src/\[id\]/a\ b.ts`,
			"sed -i s/a/b/ F", "sed -i '' -e \"s/$a/b/\" F", "sed -Ei.bak s/a/b/ src/*/*.{js,ts}", "perl -pi -e s/a/b/ F",
			"cp x F", "mv 'x/a b.ts' 'src/[id]'", "git mv x F", "cd src && echo >'[id]/a b.ts'", "echo >'link/[id]/a b.ts'",
			"echo >'" + file + "'", "npx prettier --write F", "bash -lc \"echo >F\"", "if true; then X=1 env Y=2 tee F; fi",
			"git stash && echo >F", "apply_patch <<'E'\n*** Update File: src/[id]/a b.ts\nE", "git apply <<E\n+++ b/src/[id]/a b.ts\nE",
		},
		Mentioned: {
			"./codemod F", "rm -f F", "git rm F", "mv F x", "node codemod.js F", "eslint --fix src", "cp -r old src", "find src -exec sed -i s/a/b/ {} +",
			"python3 - <<E\nopen(F, 'w')\nE", `node -e "fs.writeFileSync(F, '')"`,
			"sed -i s/a/b/ 'a b.ts'", // run in a folder that the payload does not name
		},
		Possible: {
			"", "npm run build", "./generate", "node F", "sed -i s/a/b/ $files", "ls | xargs sed -i s/a/b/", "git apply x.patch",
			"vitest -u", "lintburn baseline --accept", "eslint --suppress-all", "echo 'unclosed", `python3 -c "print(open(F).read())"`, "sed -i s/a/b/ *.ts",
		},
		None: {
			"cat F", "sed -n 1,5p F", "grep -r x src | head >/tmp/out", "cp F /tmp/copy", "git diff F && git add F", "sed -i s/a/b/ other.ts",
			"npm test", "pnpm run test:unit F", "timeout 60 npx vitest run F", "yarn eslint F", "node --test F", "ls | xargs wc -l", "echo 'x > y' F",
			"git stash pop", "git checkout main -- F", "git -C src pull && npm run build", "cd other && echo >x.ts", "lintburn check F",
		},
	} {
		for _, command := range commands {
			command = regexp.MustCompile(`\bF\b`).ReplaceAllString(command, "'src/[id]/a b.ts'")
			if got := Read(command, root).On(file); got != want {
				t.Errorf("%q: claim %d, want %d", command, got, want)
			}
		}
	}
	if got := Read("cd src && echo >'[id]/a b.ts'", filepath.Join(root, "src")).On(file); got != Written {
		t.Errorf("read from the folder in which it ended: claim %d", got)
	}
}

const patch = "*** Begin Patch\r\n*** Add File: a b.ts\r\n+*** Add File: no\r\n  *** Update File: old.ts\n*** Move to: new.ts\n@@\n *** Update File: no\n" +
	"*** End of File\n*** Delete File: gone.ts\n*** Move to: no\n*** Update File: /abs/c.ts\n*** Update File: /abs/c.ts\n*** End Patch"

func TestPatched(t *testing.T) {
	if got, want := Patched(patch), []string{"/abs/c.ts", "a b.ts", "new.ts"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzPatched(f *testing.F) {
	f.Add(patch)
	f.Fuzz(func(t *testing.T, text string) {
		for _, path := range Patched(text) {
			if path == "" || strings.Contains(path, "\n") || !strings.Contains(text, path) {
				t.Errorf("path %q", path)
			}
		}
	})
}

func FuzzRead(f *testing.F) {
	f.Add("cd a && git -C b mv c d; sh -c 'sed -i x {a,b}*.ts' | xargs -n 1 tee <<E\n$(cp a b)\nE")
	f.Fuzz(func(t *testing.T, text string) {
		if c := Read(text, "/absent"); c.Harmless() && c.On("/absent/a.ts") != None {
			t.Error("a harmless command has a claim on a file")
		}
	})
}
