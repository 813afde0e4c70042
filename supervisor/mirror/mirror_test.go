package mirror

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lintburn/sandbox"
	"lintburn/supervisor/project"
)

// site is a git project, laid out by a script.
type site struct {
	*testing.T
	base, root string
}

func newSite(t *testing.T, script string) site {
	base, err := filepath.EvalSymlinks(t.TempDir())
	s := site{t, base, filepath.Join(base, "my project")}
	s.must(errors.Join(err, os.Mkdir(s.root, 0o755), os.Mkdir(base+"/home", 0o755), os.Mkdir(base+"/tmp", 0o755)))
	t.Setenv("TMPDIR", base+"/tmp")
	t.Setenv("GIT_CONFIG_GLOBAL", base+"/home/gitconfig")
	s.sh(`printf '[user]\nname=A\nemail=a@example.com\n' >../home/gitconfig; git init -q -b main; echo old >a.txt
		printf 'node_modules\ndist\nhuge\n.env\n.venv\n' >.gitignore` + "\n" + script + "\ngit add -A; git commit -qm Start")
	return s
}

func (s site) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// sh runs a script in the user's tree.
func (s site) sh(script string) string {
	s.Helper()
	c := exec.Command("sh", "-ec", script)
	c.Dir = s.root
	out, err := c.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func (s site) open(options Options) *Mirror {
	p, err := project.Find(s.root)
	s.must(err)
	m, err := Open(s.Context(), p, options)
	s.must(err)
	s.Cleanup(func() { s.must(m.Close()) })
	return m
}

// edited opens a whole mirror with one file staged.
func (s site) edited(file, text string) *Mirror {
	m := s.open(Options{Whole: true})
	s.must(m.Stage(s.Context(), map[string][]byte{file: []byte(text)}))
	return m
}

func (s site) run(m *Mirror, command string) (string, error) {
	var out bytes.Buffer
	var files []string
	for file := range m.staged {
		files = append(files, file)
	}
	_, err := m.Run(s.Context(), command, files, &out)
	return m.AsProject(out.String()), err
}

func (s site) want(m *Mirror, command, want string) {
	s.Helper()
	if got, err := s.run(m, command); got != want || err != nil {
		s.Errorf("%s:\ngot %q, %v\nwant %q", command, got, err, want)
	}
}

// bothWays runs a test with mounts, and with Landlock alone.
func bothWays(t *testing.T, test func(t *testing.T)) {
	defer func() { canMount = sandbox.CanMount }()
	t.Run("as the machine allows", test)
	canMount = func() bool { return false }
	t.Run("without mounts", test)
}

func TestASparseMirrorCopiesOnlyWhatItIsAskedFor(t *testing.T) {
	s := newSite(t, `mkdir -p src/deep other; touch src/a src/b src/package.json src/deep/c src/deep/d other/e config`)
	m := s.open(Options{Copies: []string{"config"}, Imports: func(string, []byte) []string { return []string{"src/deep/c"} }})
	s.must(m.Stage(t.Context(), map[string][]byte{"src/a": []byte("new"), "fresh/f": []byte("f"), "a.txt": nil}))
	var copies []string
	s.must(fs.WalkDir(os.DirFS(m.Root), ".", func(path string, entry fs.DirEntry, err error) error {
		if entry.Type().IsRegular() {
			copies = append(copies, path)
		}
		return err
	}))
	if want := []string{".gitignore", "config", "fresh/f", "src/a", "src/deep/c", "src/package.json"}; !slices.Equal(copies, want) {
		t.Errorf("the copies are %v, want %v", copies, want)
	}
	if _, err := m.Read("other/e"); err != nil {
		t.Error(err)
	}
	if _, err := m.Read("a.txt"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a file staged as absent: %v", err)
	}
}

func TestAStagedFileIsNeverBehindALink(t *testing.T) {
	s := newSite(t, `mkdir src ../elsewhere; echo mine | tee src/a >../elsewhere/a`)
	m := s.edited("src/a", "new\n")
	s.sh(`rm -r src; ln -s "$PWD/../elsewhere" src`)
	s.must(m.Sync(t.Context()))
	s.must(os.WriteFile(m.abs("src/a"), []byte("a tool's\n"), 0o644))
	if got := s.sh("cat ../elsewhere/a"); got != "mine\n" {
		t.Errorf("the user's file holds %q", got)
	}
}

func TestSyncTakesInTheUsersChanges(t *testing.T) {
	s := newSite(t, `mkdir d; echo 1 | tee b c d/e >f`)
	m := s.edited("a.txt", "new\n")
	s.sh(`echo 2 >b; rm c f; rm -r d; echo 3 >d; mkdir f; echo 4 >f/g; chmod +x b; echo saved >a.txt; git commit -qam Mine`)
	s.must(m.Sync(t.Context()))
	s.want(m, "cat a.txt b d f/g; test -x b && test ! -e c && git log -1 --format=%s", "new\n2\n3\n4\nMine\n")
	s.must(m.Stage(t.Context(), nil))
	s.want(m, "cat a.txt", "saved\n")
}

func TestWhatACommandWritesStaysInTheMirror(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		s := newSite(t, `mkdir -p src dist huge/in node_modules/dep node_modules/.cache; truncate -s 300M huge/blob
			echo kept | tee src/b src/c dist/out .env huge/in/f node_modules/dep/f >node_modules/.cache/f`)
		const snapshot = `find . -type f ! -name blob | sort | xargs cksum`
		before := s.sh(snapshot)
		m := s.edited("a.txt", "new\n")
		s.want(m, "cat a.txt .env dist/out huge/in/f node_modules/dep/f", "new\n"+strings.Repeat("kept\n", 4))
		_, err := s.run(m, `mkdir -p node_modules/.cache; git commit -qam Check; git tag t; git stash; rm src/c
			echo changed | tee a.txt src/b src/stray dist/out dist/more huge/in/f node_modules/dep/f node_modules/.cache/f`)
		s.must(err)
		if after := s.sh(snapshot); after != before && sandbox.CanConfine() == nil {
			t.Errorf("the project was\n%s\nand is\n%s", before, after)
		}
		s.want(m, "cat a.txt src/*", "new\nkept\nkept\n")
		s.want(m, "cat dist/out dist/more node_modules/.cache/f", strings.Repeat("changed\n", 3))
		s.want(m, "git log --format=%s; git tag; git status --porcelain", "Start\n M a.txt\n")
	})
}

func TestGitInALinkedWorktreeWithASubmodule(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		s := newSite(t, `git init -q ../sub; git -C ../sub commit -q --allow-empty -m Inner; git -c protocol.file.allow=always submodule -q add ../sub`)
		s.sh(`git worktree add -q ../linked; git -C ../linked -c protocol.file.allow=always submodule -q update --init`)
		s.root = filepath.Join(s.base, "linked")
		m := s.edited("a.txt", "new\n")
		s.want(m, "git branch --show-current; git diff-index --name-only HEAD; git -C sub log --format=%s; git commit -qam Check", "linked\na.txt\nInner\n")
		s.want(m, `test "$(git rev-parse --show-toplevel)" = "$PWD" && pwd`, s.root+"\n")
		if got := s.sh("git log --format=%s"); got != "Start\n" {
			t.Errorf("the user's branch has %q", got)
		}
	})
}

func TestEveryWayToTheProjectLeadsToTheEdit(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		s := newSite(t, `mkdir -p lib node_modules/@s; echo old >lib/f
			ln -s ../../lib node_modules/@s/relative; ln -s "$PWD/lib" node_modules/absolute; ln -s "$PWD/lib/f" link`)
		t.Setenv("WORKSPACE", s.root)
		m := s.edited("lib/f", "new\n")
		s.want(m, `cat node_modules/@s/relative/f node_modules/absolute/f link "$WORKSPACE/lib/f" '`+s.root+`/lib/f' "../my project/lib/f"`, strings.Repeat("new\n", 6))
	})
}

func TestAPathInAScriptSeesTheEditOrStops(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		s := newSite(t, `echo "cat '$PWD/a.txt'; true" >test.sh`)
		switch got, err := s.run(s.edited("a.txt", "new\n"), "sh test.sh"); {
		case canMount() && got != "new\n", !canMount() && sandbox.CanConfine() == nil && !errors.Is(err, ErrEscaped):
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestAContainerThatIsAlreadyUpStops(t *testing.T) {
	s := newSite(t, `printf '#!/bin/sh\necho "$@"\n' >../home/docker; chmod +x ../home/docker; echo 'docker compose exec app true || true' >test.sh`)
	t.Setenv("PATH", s.base+"/home:"+os.Getenv("PATH"))
	m := s.edited("a.txt", "new\n")
	s.want(m, "docker run image npm exec jest", "run image npm exec jest\n")
	if _, err := s.run(m, "sh test.sh"); !errors.Is(err, ErrEscaped) || !strings.Contains(err.Error(), "docker exec") {
		t.Errorf("got %v", err)
	}
}

func TestGoReplace(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		s := newSite(t, `mkdir inner ../outer
			printf 'module app\nrequire (\ninner v0.0.0\nouter v0.0.0\n)\nreplace inner => ./inner\nreplace outer => ../outer\n' >go.mod
			printf 'package main\nimport ("inner"; "outer")\nfunc main() { println(inner.Word, outer.Word) }\n' >main.go
			for m in inner ../outer; do echo "module ${m#../}" >$m/go.mod; printf 'package %s\nconst Word = "old"\n' ${m#../} >$m/a.go; done`)
		s.want(s.edited("inner/a.go", "package inner\nconst Word = \"new\"\n"), "go run .", "new old\n")
	})
}

// Installers write an editable install as a folder in a .pth file, or as an import hook.
func TestPythonEditableInstalls(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		s := newSite(t, `mkdir -p src/plain hooked; echo 'word = "old"' | tee src/plain/__init__.py >hooked/__init__.py
			python3 -m venv --without-pip ../venv; site=$(echo ../venv/lib/*/site-packages)
			printf '%s\nimport hook\n' "$PWD/src" >$site/editable.pth
			cat >$site/hook.py <<END
import importlib.util, sys
class Finder:
    def find_spec(name, path=None, target=None):
        return importlib.util.spec_from_file_location(name, "$PWD/hooked/__init__.py") if name == "renamed" else None
sys.meta_path.append(Finder)
END`)
		m, edit := s.open(Options{Whole: true}), []byte(`word = "new"`)
		s.must(m.Stage(t.Context(), map[string][]byte{"src/plain/__init__.py": edit, "hooked/__init__.py": edit}))
		got, err := s.run(m, `../venv/bin/python -c 'import plain, renamed; print(plain.word, renamed.word)'`)
		if !strings.HasSuffix(got, "new new\n") || err != nil {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func TestCopyPackages(t *testing.T) {
	s := newSite(t, `mkdir -p node_modules/dep; echo kept >node_modules/dep/f`)
	m := s.open(Options{Whole: true})
	s.must(m.CopyPackages(t.Context()))
	s.want(m, "test ! -L node_modules/dep && echo changed >node_modules/dep/f && cat node_modules/dep/f", "changed\n")
	if got := s.sh("cat node_modules/dep/f"); got != "kept\n" {
		t.Errorf("the user's package holds %q", got)
	}
}

func TestAPipeIsTheUsersOwn(t *testing.T) {
	s := newSite(t, `mkfifo .env`)
	s.want(s.open(Options{Whole: true}), "test -p .env && echo pipe", "pipe\n")
}

func TestProbesLeaveNothingWhereOtherChecksLook(t *testing.T) {
	bothWays(t, func(t *testing.T) {
		s := newSite(t, "mkdir -p dist node_modules/.cache")
		m := s.edited("a.txt", "new\n")
		probed := s.open(Options{Purpose: "probes", Whole: true, ProbesFor: m})
		s.want(probed, `mkdir -p node_modules/.cache; for dir in dist node_modules/.cache "$TMPDIR"; do echo probe >"$dir/built"; done`, "")
		const look = `cat dist/built node_modules/.cache/built "$TMPDIR/built" 2>/dev/null || true`
		s.want(probed, look, "probe\nprobe\nprobe\n")
		if s.want(m, look, ""); s.sh(look) != "" {
			t.Error("it has reached the project")
		}
	})
}
