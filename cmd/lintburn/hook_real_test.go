package main

import (
	"bufio"
	"context"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"lintburn/testdata/mockmodel"
)

var capture = flag.Bool("capture", false, "save the payloads of the real agents in testdata/hooks")

// realAgent is how one pinned program is started, and how the model makes it run a command.
type realAgent struct {
	name  string
	args  []string
	shell func(command string) mockmodel.Step
}

var realAgents = []realAgent{
	{"claude", []string{"-p", "--permission-mode", "acceptEdits", "--allowedTools", "Bash", "--tools", "Read,Edit,Bash", "--", "Work."}, mockmodel.Bash},
	{"codex", []string{"exec", "--sandbox", "danger-full-access", "--dangerously-bypass-hook-trust",
		"-c", "analytics.enabled=false", "-c", "features.plugins=false", "-c", "features.apps=false", "Work."},
		func(command string) mockmodel.Step { return mockmodel.Shell(command) }},
	{"opencode", []string{"run", "--title", "Work", "Work."}, mockmodel.Bash},
	{"gemini", []string{"--yolo", "--model", "gemini-2.5-flash", "--prompt", "Work."}, mockmodel.GeminiShell},
	{"copilot", []string{"--allow-all-tools", "--allow-all-paths", "--prompt", "Work."}, mockmodel.CopilotShell},
}

const (
	oldDebt    = "export function next(n: number): number {\n  n += 1;\n  return n;\n}\n"
	plainLine  = "export const tier = (n: number): string => String(n);\n"
	nestedLine = "export const tier = (n: number): number => (n > 9 ? 2 : n > 1 ? 1 : 0);\n"
	flatLine   = "export const tier = (n: number): number => Number(n > 9) + Number(n > 1);\n"
	unusedLine = "const spare = 1;\n"
)

// Each program starts in a subfolder of a project that has lintburn as an npm dependency only.
// The PATH holds what WSL adds to it.
func TestRealAgentsHearTheHook(t *testing.T) {
	for _, agent := range realAgents {
		t.Run(agent.name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t, agent)
			file := filepath.Join(b.root, "src", "tier.ts")
			steps := []mockmodel.Step{
				agent.shell("cat " + file),
				mockmodel.Edit{Path: file, Old: plainLine, New: nestedLine},
				mockmodel.Edit{Path: file, Old: nestedLine, New: unusedLine + flatLine},
				agent.shell("echo 'export const size: any = 1' >" + b.root + "/src/size.ts; echo written; false"),
				agent.shell("rm " + b.root + "/src/size.ts"),
				mockmodel.Say("Finished."),
				mockmodel.Edit{Path: file, Old: unusedLine + flatLine, New: flatLine},
				mockmodel.Say("Finished now."),
			}
			heard := b.play(steps)
			for i, want := range []string{1: "src/tier.ts:5:45 no-nested-ternary", 3: "src/size.ts:1:20 typescript/no-explicit-any", 5: "src/tier.ts:5:7 no-unused-vars", 6: ""} {
				if i >= len(heard) {
					t.Fatalf("the model got no request after step %d", i)
				}
				if strings.Contains(heard[i], "lintburn") != (want != "") || !strings.Contains(heard[i], want) {
					t.Errorf("after step %d, want %q; the model heard:\n%s", i, want, heard[i])
				}
			}
			if len(heard) != len(steps)-1 {
				t.Errorf("%d requests after the first, want %d", len(heard), len(steps)-1)
			}
			if n := strings.Count(heard[1], "no-nested-ternary"); n != 1 {
				t.Errorf("the model is told %d times:\n%s", n, heard[1])
			}
			if !strings.Contains(heard[3], "written") || !strings.Contains(heard[3], "formatted src/size.ts") {
				t.Errorf("the command's output or the rewrite is lost:\n%s", heard[3])
			}
			if all := strings.Join(heard, ""); strings.Contains(all, "no-param-reassign") || strings.Contains(all, "mine.ts") {
				t.Errorf("the model heard of debt that is not its own:\n%s", all)
			}
			b.holds("src/tier.ts", oldDebt+flatLine)
			b.holds("src/mine.ts", "var   mine: any\n")
		})
	}
}

func TestRealAgentsGoOnWithoutLintburn(t *testing.T) {
	for _, agent := range realAgents {
		if agent.name == "opencode" { // its plugin is ours, and is tested in its script
			continue
		}
		t.Run(agent.name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t, agent)
			b.must(os.Remove(filepath.Join(b.root, "node_modules", ".bin", "lintburn")))
			file := filepath.Join(b.root, "src", "tier.ts")
			heard := b.play([]mockmodel.Step{agent.shell("cat " + file), mockmodel.Edit{Path: file, Old: plainLine, New: nestedLine}, mockmodel.Say("Finished.")})
			if len(heard) != 2 || strings.Contains(strings.Join(heard, ""), "lintburn") {
				t.Errorf("the model heard %q", heard)
			}
			b.holds("src/tier.ts", oldDebt+nestedLine)
		})
	}
}

const copilotTrust = "../home/.copilot/config.json"

// An agent that never fixes the finding must get to stop, though Gemini CLI does not say that it was sent back before.
func TestGeminiIsNotSentBackForEver(t *testing.T) {
	t.Parallel()
	b := newBench(t, realAgents[len(realAgents)-2])
	steps := []mockmodel.Step{mockmodel.Edit{Path: filepath.Join(b.root, "src", "tier.ts"), Old: plainLine, New: nestedLine}}
	for range 10 {
		steps = append(steps, mockmodel.Say("Finished."), b.agent.shell("cat src/tier.ts"))
	}
	if heard := b.play(append(steps, mockmodel.Say("Finished."))); len(heard) < 2 || len(heard) > 7 {
		t.Errorf("%d requests after the first", len(heard))
	}
}

// What `hook install copilot` says that Copilot needs is what it needs.
func TestCopilotInAFolderThatIsNotTrusted(t *testing.T) {
	const variable = "GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true"
	for name, env := range map[string][]string{"silent": nil, "heard": {variable}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b := newBench(t, realAgents[len(realAgents)-1])
			b.write(copilotTrust, "{}")
			b.env = append(b.env, env...)
			heard := b.play([]mockmodel.Step{mockmodel.Edit{Path: filepath.Join(b.root, "src", "tier.ts"), Old: plainLine, New: nestedLine}, mockmodel.Say("Finished.")})
			if strings.Contains(heard[0], "no-nested-ternary") != (env != nil) {
				t.Errorf("the model heard %q", heard)
			}
			for _, args := range [][]string{{"hook", "install", "copilot"}, {"doctor"}} {
				if out, _ := b.command(".", "lintburn", args...).CombinedOutput(); !strings.Contains(string(out), variable) {
					t.Errorf("%s said:\n%s", args[0], out)
				}
			}
		})
	}
}

// bench is a project with the hook installed, and an environment with nothing of this machine's user in it.
type bench struct {
	*testing.T
	agent      realAgent
	base, root string
	env        []string
}

func newBench(t *testing.T, agent realAgent) *bench {
	base, err := filepath.EvalSymlinks(t.TempDir())
	b := &bench{T: t, agent: agent, base: base, root: filepath.Join(base, "project")}
	b.must(err)
	b.env = []string{"PATH=" + filepath.Join(base, "bin") + ":/mnt/c/Program Files (x86)/O'Brien", "HOME=" + filepath.Join(base, "home"), "TMPDIR=" + t.TempDir(), "SHELL=/bin/sh", "GORACE=atexit_sleep_ms=0"}
	for name := range strings.FieldsSeq("node git sh bash cat rm tee env mktemp uname") {
		path, err := exec.LookPath(name)
		b.must(err)
		b.link(path, "bin/"+name)
	}
	for _, name := range []string{"oxlint", "oxfmt"} {
		b.link(testdata("tools", "node_modules", ".bin", name), "project/node_modules/.bin/"+name)
	}
	program, err := exec.LookPath("lintburn")
	b.must(err)
	b.write("node_modules/.bin/lintburn", fmt.Sprintf("#!/bin/sh\ntee -a '%s/payloads' | '%s' \"$@\"\necho >>'%[1]s/payloads'\n", base, program))
	b.write(".gitignore", "node_modules\n")
	b.write(".oxfmtrc.json", "{}\n")
	b.write(".oxlintrc.json", `{"rules": {"no-nested-ternary": "error", "no-param-reassign": "error", "no-unused-vars": "error", "typescript/no-explicit-any": "error"}}`)
	b.write("src/tier.ts", oldDebt+plainLine)
	b.run(".", "sh", "-c", "git init -q && git add -A && git -c user.name=Sample -c user.email=sample@example.com commit -qm Start")
	b.run(".", program, "hook", "install", agent.name)
	b.write("src/mine.ts", "var   mine: any\n")
	b.write("../home/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, b.root))
	b.write(copilotTrust, fmt.Sprintf(`{"trustedFolders": [%q]}`, b.root))
	return b
}

// play has the model take the steps, and returns what each later request added to the one before.
func (b *bench) play(steps []mockmodel.Step) (heard []string) {
	server := mockmodel.Start(mockmodel.InOrder(steps...))
	defer server.Close()
	env, err := server.Home(filepath.Join(b.base, "home"))
	b.must(err)
	opencode, err := server.OpenCode(filepath.Join(b.base, "home"), b.root)
	b.must(err)
	gemini, err := server.Gemini(filepath.Join(b.base, "home"))
	b.must(err)
	b.env = slices.Concat(b.env, env, opencode, gemini, server.Copilot())
	trust := fmt.Sprintf("projects.%q.trust_level = \"trusted\"\n", b.root)
	b.must(os.WriteFile(filepath.Join(b.base, "home", ".codex", "config.toml"), []byte(server.CodexConfig()+trust), 0o600))

	dir := "src"
	if b.agent.name == "claude" || b.agent.name == "gemini" { // they read the settings of the folder that they start in
		dir = "."
	}
	program := testdata("agents", "node_modules", ".bin", b.agent.name)
	if b.agent.name == "opencode" {
		b.serve(dir, program, func() bool { return strings.HasSuffix(b.payloads(), `"stop_hook_active":true}`+"\n") })
	} else {
		b.run(dir, program, b.agent.args...)
	}
	for _, request := range server.Requests()[1:] {
		heard = append(heard, request.News)
	}
	if payloads := b.payloads(); *capture && payloads != "" {
		payloads = strings.NewReplacer(b.base, "/sample", strings.ReplaceAll(b.base, "/", "-"), "-sample", "\n\n", "\n").Replace(payloads)
		b.must(os.WriteFile(testdata("hooks", b.agent.name+".jsonl"), []byte(payloads), 0o644))
	}
	return heard
}

// payloads returns what the hook has been sent. A line ends once its hook has.
func (b *bench) payloads() string {
	text, _ := os.ReadFile(filepath.Join(b.base, "payloads"))
	return string(text)
}

// serve keeps OpenCode alive after its turn, as its terminal interface does. `opencode run` alone
// exits before a plugin can send the agent back.
func (b *bench) serve(dir, program string, played func() bool) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	b.must(err)
	b.must(free.Close())
	server := b.command(dir, program, "serve", "--hostname", "127.0.0.1", "--port", strconv.Itoa(free.Addr().(*net.TCPAddr).Port))
	out, err := server.StdoutPipe()
	b.must(err)
	b.must(server.Start())
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	var url string
	for lines := bufio.NewScanner(out); url == "" && lines.Scan(); {
		_, url, _ = strings.Cut(lines.Text(), "listening on ")
	}
	b.run(dir, program, append(b.agent.args, "--attach", url)...)
	for deadline := time.Now().Add(time.Minute); !played() && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
}

func (b *bench) command(dir, program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(b.Context(), 3*time.Minute)
	b.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = filepath.Join(b.root, dir), time.Second
	cmd.Env = append(slices.Clone(b.env), "PWD="+cmd.Dir)
	return cmd
}

func (b *bench) run(dir, program string, args ...string) {
	b.Helper()
	if out, err := b.command(dir, program, args...).CombinedOutput(); err != nil {
		b.Fatalf("%s: %v\n%s", program, err, out)
	}
}

func (b *bench) write(file, text string) {
	path := filepath.Join(b.root, file)
	b.must(os.MkdirAll(filepath.Dir(path), 0o755))
	b.must(os.WriteFile(path, []byte(text), 0o755))
}

func (b *bench) link(target, name string) {
	path := filepath.Join(b.base, name)
	b.must(os.MkdirAll(filepath.Dir(path), 0o755))
	b.must(os.Symlink(target, path))
}

func (b *bench) holds(file, want string) {
	b.Helper()
	if text, _ := os.ReadFile(filepath.Join(b.root, file)); string(text) != want {
		b.Errorf("%s holds %q, want %q", file, text, want)
	}
}

func (b *bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}
