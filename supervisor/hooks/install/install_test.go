package install

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tailscale/hujson"

	"lintburn/supervisor/hooks"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSite(t testing.TB, agent, settings string) (site Site, file string) {
	root := t.TempDir()
	a, err := hooks.Named(agent)
	must(t, err)
	site = Site{Project: &project.Project{Root: root, Here: root}, Agent: a, State: t.TempDir()}
	must(t, write(site.Project.Abs(a.File), []byte(settings), 0o600))
	return site, site.Project.Abs(a.File)
}

func holds(t testing.TB, file string) string {
	text, err := os.ReadFile(file)
	must(t, err)
	return string(text)
}

func change(t testing.TB, step func() (bool, error), want bool) {
	t.Helper()
	if changed, err := step(); err != nil || changed != want {
		t.Fatalf("changed: %v, %v; want %v", changed, err, want)
	}
}

// Taking the hook out of these gives their bytes back, with no memory of the install.
var reversible = []string{
	"{\n  \"model\": \"x\"\n}\n",
	"\ufeff{\r\n\t\"model\": \"x\", // why\r\n\t/* more */\r\n}",
	"// top\n{\n    \"hooks\": {\n        \"Stop\": [\n            {\"hooks\": [{\"command\": \"a\"}]} // mine \n\n        ]\n    },\n    \"z\": 1 /* end */ }\n// bottom",
	`{"hooks":{"Stop":[{"hooks":[{"command":"lintburn hook claude-x"}]}]},"a":"<&>\u00e9"}`,
	"{\n  \"hooks\": {\n    // none yet\n  }\n}\n",
	"{ \"hooks\": { \"Stop\": [1 /* a */ , ] }, }",
}

// These hold something empty, which only that memory tells from ours.
var hollowed = []string{"", " \n", "// nothing\n", "{}", "{\n}\n", `{"hooks": {}}`, "{\n  \"hooks\": {\n    \"Stop\": [ ]\n  }\n}\n"}

func TestUninstallGivesTheBytesBack(t *testing.T) {
	for i, original := range append(reversible, hollowed...) {
		site, file := newSite(t, "claude", original)
		change(t, site.Install, true)
		once := holds(t, file)
		change(t, site.Install, false)
		if status, err := site.Status(); status != Installed || holds(t, file) != once {
			t.Errorf("%q: status %d, %v", original, status, err)
		}
		if strings.Contains(original, "\r\n") && strings.Count(once, "\n") != strings.Count(once, "\r\n") {
			t.Errorf("mixed line ends: %q", once)
		}
		if i < len(reversible) {
			must(t, os.RemoveAll(site.State))
		}
		change(t, site.Uninstall, true)
		change(t, site.Uninstall, false)
		if info, _ := os.Stat(file); holds(t, file) != original || info.Mode() != 0o600 {
			t.Errorf("got %q (%s), want %q", holds(t, file), info.Mode(), original)
		}
	}
}

func TestNewEntriesAreLaidOutLikeTheRest(t *testing.T) {
	for _, agent := range []string{"claude", "codex", "cursor", "gemini", "copilot"} {
		site, file := newSite(t, agent, "{\n\t\"hooks\": {\n\t\t\"Stop\": [\n\t\t\t1\n\t\t]\n\t},\n\t\"z\": 1\n}\n")
		change(t, site.Install, true)
		var want bytes.Buffer
		must(t, json.Indent(&want, []byte(holds(t, file)), "", "\t"))
		if holds(t, file) != want.String() {
			t.Errorf("%s:\n%s", agent, holds(t, file))
		}
	}
}

func TestUninstallKeepsWhatTheUserAddedLater(t *testing.T) {
	site, file := newSite(t, "claude", "{}\n")
	change(t, site.Install, true)
	const mine = `{"command": "lintburn hook claude && say done"}`
	must(t, os.WriteFile(file, []byte(strings.Replace(holds(t, file), `"hooks": [`, `"hooks": [`+mine+", // mine", 1)), 0o600))
	change(t, site.Uninstall, true)
	if got, want := strings.Join(strings.Fields(holds(t, file)), " "), `{ "hooks": { "PreToolUse": [ { "matcher": "Bash", "hooks": [`+mine+` // mine ] } ] } }`; got != want {
		t.Errorf("got %s", got)
	}
}

func TestAPartialHookIsCompleted(t *testing.T) {
	site, file := newSite(t, "codex", `{"hooks": {"Stop": [{"hooks": [{"command": "npx lintburn hook codex"}]}]}}`)
	if status, _ := site.Status(); status != Partial {
		t.Errorf("status %d", status)
	}
	change(t, site.Install, true)
	if n := strings.Count(holds(t, file), "lintburn hook codex"); n != 3 {
		t.Errorf("%d commands: %s", n, holds(t, file))
	}
}

func TestALinkStaysOne(t *testing.T) {
	site, file := newSite(t, "cursor", reversible[0])
	shared := site.Project.Abs("shared.json")
	must(t, os.Rename(file, shared))
	must(t, os.Symlink("../shared.json", file))
	change(t, site.Install, true)
	if !strings.Contains(holds(t, shared), "postToolUse") {
		t.Error("the link's target has no hook")
	}
	change(t, site.Uninstall, true)
	if _, err := os.Readlink(file); err != nil || holds(t, shared) != reversible[0] {
		t.Errorf("%v, %q", err, holds(t, shared))
	}
}

func TestWhatIsNotOursIsLeftAlone(t *testing.T) {
	for original, agent := range map[string]string{"{": "claude", "[]": "claude", `{"hooks": []}`: "codex", `{"hooks": {"stop": {}}}`: "cursor",
		"\xff\xfe{\x00}\x00": "gemini", "export default {};\n": "opencode"} {
		site, file := newSite(t, agent, original)
		if _, err := site.Install(); err == nil || !strings.Contains(err.Error(), site.Agent.File) {
			t.Errorf("%q: %v", original, err)
		}
		if change(t, site.Uninstall, false); holds(t, file) != original {
			t.Errorf("%q became %q", original, holds(t, file))
		}
	}
}

func TestTheCommandFindsAnInstallBelowTheRoot(t *testing.T) {
	site, _ := newSite(t, "claude", "")
	site.Project.Here = site.Project.Abs("web/src")
	must(t, write(filepath.Join(site.Project.Abs("web"), npmPrograms, "lintburn"), nil, 0o700))
	if !strings.Contains(site.command(), `"$d/web/node_modules/.bin/lintburn"`) || !site.Reachable() {
		t.Error(site.command())
	}
}

var comment = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)`)

func FuzzSettings(f *testing.F) {
	for _, text := range append(reversible, hollowed...) {
		f.Add([]byte(text))
	}
	site, _ := newSite(f, "claude", "")
	f.Fuzz(func(t *testing.T, text []byte) {
		with, err := site.with(text)
		if err != nil || site.hasHook(text) || bytes.Contains(text, []byte("\r\r")) {
			return
		}
		standard, err := hujson.Standardize(append(source.Plain(with), '\n'))
		if err != nil || bytes.Count(standard, []byte(site.call()+" ||")) < 4 {
			t.Fatalf("%v: %q", err, with)
		}
		without, err := site.without(with)
		if err != nil || site.hasHook(without) {
			t.Fatalf("%v: %q", err, without)
		}
		if _, err := parse(without); err != nil || len(comment.FindAll(without, -1)) < len(comment.FindAll(text, -1)) && !bytes.Contains(text, []byte(`"`)) {
			t.Fatalf("%v: %q", err, without)
		}
	})
}

// Gemini CLI pastes the value of $PATH into this command, which 0.1.0 installed.
const pastedInto = `sh -c 'd=$PWD; until [ -z \"$d\" ] || [ -x \"$d/web/node_modules/.bin/lintburn\" ]; do d=${d%/*}; done; ` +
	`PATH=${d:+$d/web/node_modules/.bin:}$PATH lintburn hook gemini || true'`

func TestGeminiEntryOfTheFirstRelease(t *testing.T) {
	const mine = `{"hooks": [{"type": "command", "command": "echo $PATH"}]}`
	entry := `{"hooks": [{"type": "command", "command": "` + pastedInto + `", "timeout": 5}]}`
	released := `{"hooks": {"BeforeTool": [` + entry + `], "AfterTool": [` + mine + `, ` + entry + `], "AfterAgent": [` + entry + `]}}`
	for _, upgrade := range []bool{false, true} {
		site, file := newSite(t, "gemini", released)
		if status, _ := site.Status(); status != Partial {
			t.Errorf("status %d", status)
		}
		if upgrade {
			change(t, site.Install, true)
			change(t, site.Install, false)
			mended := strings.NewReplacer("$PWD", "${PWD#}", "$d", "${d#}", "}$PATH", "}${PATH#}").Replace(released)
			if holds(t, file) != mended {
				t.Errorf("got %s", holds(t, file))
			}
		}
		change(t, site.Uninstall, true)
		if text := holds(t, file); strings.Contains(text, "lintburn") || !strings.Contains(text, mine) {
			t.Errorf("left %s", text)
		}
	}
}
