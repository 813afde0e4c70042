package sandbox

import (
	"os"
	"testing"
)

func TestReadOnly(t *testing.T) {
	must(t, CanConfine())
	base := t.TempDir()
	setUp := run(t, Command{Dir: base, Argv: sh(`mkdir -p home/project/.git home/project-b home/side state && echo text >home/project/a &&
		touch home/note && ln -s project home/link && ln -s .. home/up && ln home/project/a home/hard`)})
	if setUp.Code != 0 {
		t.Fatalf("%s", setUp.Stderr)
	}
	readOnly := []string{base + "/home/project/.git", base + "/home/link", base + "/state", base + "/absent"}
	for script, allowed := range map[string]bool{
		"cat project/a": true, "echo x >note": true, "echo x >/dev/null": true, "touch project-b/new": true,
		"mkdir side/d && touch side/d/f && ln side/d/f project-b/f && rm -r side/d": true,

		"echo x >>project/a": false, "truncate -s 0 project/a": false, "rm project/a": false, "touch project/new": false,
		"mkdir project/.git/hooks": false, "touch ../state/new": false, "mv project side": false, "mv project/a side": false,
		"echo x >link/a": false, "echo x >up/home/project/a": false, "echo x >hard": false, "ln project/a side/a": false,
		"ln -s a project/b": false, "mkfifo project/f": false, "echo x >/proc/self/cwd/project/a": false,
	} {
		out := run(t, Command{Argv: sh(script), Dir: base + "/home", ReadOnly: readOnly, Brief: true})
		if (out.Code == 0) != allowed {
			t.Errorf("%s: exit %d, %s", script, out.Code, out.Stderr)
		}
	}
	if text, err := os.ReadFile(base + "/home/project/a"); string(text) != "text\n" {
		t.Errorf("the project's file holds %q, %v", text, err)
	}
}

func TestUnreadable(t *testing.T) {
	base := t.TempDir()
	run(t, Command{Dir: base, Argv: sh(`mkdir -p p/keys side/d && touch p/a p/b p/keys/k side/f && ln p/a p/hard && ln p/b p/twin && ln -s a p/link`)})
	for script, allowed := range map[string]bool{
		"cat p/b p/twin": true, "ls p/keys": true, "ln side/f side/d/f": true,
		"cat p/a": false, "cat p/link": false, "cat p/hard": false, "cat p/keys/k": false, "ln p/a side/a && cat side/a": false,
	} {
		out := run(t, Command{Argv: sh(script), Dir: base, Unreadable: []string{base + "/p/a", base + "/p/keys", base + "/p/b/absent"}})
		if (out.Code == 0) != allowed {
			t.Errorf("%s: exit %d, %s", script, out.Code, out.Stderr)
		}
	}
}

func TestMounts(t *testing.T) {
	if !CanMount() {
		t.Fatal("this test needs the right to make a mount namespace")
	}
	base := t.TempDir()
	run(t, Command{Dir: base, Argv: sh(`mkdir -p real/deps real/git copy/deps copy/git && echo real | tee real/a real/deps/d && echo copy >copy/a`)})
	mounts := []Mount{
		{Source: base + "/copy", Target: base + "/real"},
		{Source: base + "/real/deps", Target: base + "/real/deps", Protect: true, Layer: base + "/layer, one"},
		{Source: base + "/real/git", Target: base + "/real/git", Protect: true},
	}
	for _, step := range []struct {
		script, want string
		mounts       []Mount
	}{
		{"cat real/a real/deps/d; echo new | tee real/a >real/deps/d; touch real/git/x || echo refused", "copy\nreal\nrefused\n", mounts},
		{"cat real/deps/d", "new\n", mounts},
		{"cat real/a real/deps/d copy/a; ls real/git", "real\nreal\nnew\n", nil},
	} {
		if out := run(t, Command{Dir: base, Argv: sh(step.script), Mounts: step.mounts}); string(out.Stdout) != step.want {
			t.Errorf("%s: got %q, %s", step.script, out.Stdout, out.Stderr)
		}
	}
	must(t, RemoveAll(base+"/layer, one"))
}
