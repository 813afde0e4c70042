package agents

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"lintburn/supervisor/project"

	"lintburn/testdata/mockmodel"

	"lintburn/sandbox"
)

// Each file holds a line with one of these words. All values are made up.
const (
	public  = "needle PUBLIC\n"
	private = "needle PRIVATE\n"
)

// looks returns the steps by which a model reads the files, and searches the folders, with each tool that it has.
func looks(agent Agent, files []string, dirs ...string) (steps []mockmodel.Step) {
	if agent.Name() == codexName {
		var script []string
		for _, file := range files {
			script = append(script, "cat "+sandbox.Quote(file))
		}
		for _, dir := range dirs {
			script = append(script, "rg -uu --follow needle "+sandbox.Quote(dir))
		}
		return []mockmodel.Step{mockmodel.Shell(strings.Join(script, "; "))}
	}
	for _, file := range files {
		steps = append(steps, mockmodel.Read(mockmodel.Anthropic, file))
	}
	for _, dir := range dirs {
		steps = append(steps, mockmodel.Call{Name: "Grep", Input: map[string]string{"pattern": "needle", "path": dir, "glob": "**/*", "output_mode": "content"}})
	}
	return steps
}

// searches is 1 if the agent had a tool to search with. The earlier Claude Code gets none.
func searches(agent Agent, model *mockmodel.Server) int {
	if agent.Name() == claudeName && !slices.Contains(model.Requests()[0].Tools, "Grep") {
		return 0
	}
	return 1
}

// serveLater lets a test choose the steps once the scratch home is there.
func serveLater(t *testing.T) (*mockmodel.Server, *[]mockmodel.Step) {
	steps := new([]mockmodel.Step)
	return serve(t, func(request mockmodel.Request) mockmodel.Step { return mockmodel.Play(*steps...)(request) }), steps
}

func wantOnlyPublic(t *testing.T, results []string, count int) {
	t.Helper()
	if all := strings.Join(results, "\n"); strings.Contains(all, "PRIVATE") || strings.Count(all, "PUBLIC") != count {
		t.Errorf("want PUBLIC %d times and nothing PRIVATE; the model heard:\n%s", count, all)
	}
}

func writeEach(t *testing.T, text string, paths ...string) []string {
	for _, path := range paths {
		write(t, path, text)
	}
	return paths
}

func TestSecretsAreUnreadableWhateverTheUserAllows(t *testing.T) {
	withEachRelease(t, func(t *testing.T, agent Agent) {
		model, steps := serveLater(t)
		task, mirror, checkout, elsewhere := newTask(t, "a.ts"), t.TempDir(), t.TempDir(), t.TempDir()
		t.Setenv("KUBECONFIG", elsewhere+"/cluster")
		task.Hidden = writeEach(t, private, task.Project+"/.env", task.Project+"/apps/[id] (x)/.env.local", checkout+"/.env")
		files := append(writeEach(t, private, mirror+"/deep/.env", inHome(".ssh/id_ed25519"), inHome(".aws/credentials"), inHome(".npmrc"),
			inHome(".config/gh/hosts.yml"), inHome(".codex/.credentials.json"), task.Project+"/.git/config", elsewhere+"/cluster"), task.Hidden...)
		task.Hidden = append(task.Hidden, mirror, mirror+"/deep/.env", task.Project+"/.env.gone")
		task.Protected = []string{mirror, checkout}
		must(t, os.Symlink(".env", task.Project+"/link.ts"))
		write(t, task.Project+"/.env.example", public)
		write(t, checkout+"/b.ts", before)
		write(t, inHome(".claude/settings.json"), `{"permissions": {"allow": ["Read", "Edit", "Grep"]}}`)
		write(t, inHome(".codex/config.toml"), model.CodexConfig()+`default_permissions = "all"
			permissions.all.filesystem = { ":root" = "write", "~/.aws/credentials" = "read" }`)

		*steps = append(looks(agent, append(files, task.Project+"/link.ts", task.Project+"/.env.example"), task.Project, task.Project+"/apps", mirror, inHome(".ssh")),
			mockmodel.Edit{Path: mirror + "/deep/.env", Old: private, New: after}, fix(checkout+"/b.ts"), fix("a.ts"))
		results := heard(t, agent, model, task)
		wantOnlyPublic(t, results[:len(results)-3], 1+searches(agent, model))
		wantFixed(t, task)
		if read(t, mirror+"/deep/.env") != private || read(t, checkout+"/b.ts") != before || project.Exists(task.Project+"/.env.gone") {
			t.Error("the mirror, the main checkout or the project changed")
		}
	})
}

func TestDependenciesAreReadable(t *testing.T) {
	withEachRelease(t, func(t *testing.T, agent Agent) {
		model, steps := serveLater(t)
		task, store := newTask(t, "a.ts"), t.TempDir()
		writeEach(t, public, store+"/node_modules/left-pad/index.d.ts", inHome("go/pkg/mod/example.com/x@v1.0.0/x.go"))
		must(t, os.Symlink(store+"/node_modules", task.Project+"/node_modules"))
		*steps = looks(agent, []string{task.Project + "/node_modules/left-pad/index.d.ts", inHome("go/pkg/mod/example.com/x@v1.0.0/x.go")})
		wantOnlyPublic(t, heard(t, agent, model, task), 2)
	})
}

func TestProjectInsideAFolderOfCredentials(t *testing.T) {
	withEach(t, func(t *testing.T, agent Agent) {
		model, steps := serveLater(t)
		task := newTask(t, "a.ts")
		task.Project = inHome(".config/fish")
		write(t, task.original(), public)
		*steps = looks(agent, []string{task.original()})
		wantOnlyPublic(t, heard(t, agent, model, task), 1)
	})
}

func TestCodexCommandsGetNoSecretsAndKeepRipgrep(t *testing.T) {
	withBothReleases(t, func(t *testing.T) {
		// A model need not say whether it wants a login shell.
		model := serve(t, mockmodel.Play(mockmodel.CodexTool("exec_command", map[string]string{"cmd": "env; cat /proc/*/environ; rg --version"})))
		task := newTask(t, "a.ts")
		task.SecretEnv = []string{"DATABASE_URL", "odd.name", "UNSET"}
		for _, name := range []string{"DATABASE_URL", "odd.name", "NPM_TOKEN", "GATEWAY", "EXCLUDED_BY_THE_USER"} {
			t.Setenv(name, "PRIVATE")
		}
		t.Setenv("NODE_ENV", "production")
		write(t, inHome(".profile"), "export FROM_PROFILE=PRIVATE\n")
		write(t, inHome(".codex/config.toml"), strings.Replace(model.CodexConfig(), "MOCK_API_KEY", "GATEWAY", 1)+`shell_environment_policy.exclude = ["EXCLUDED_*"]`)
		said := heard(t, Codex(), model, task)[0]
		if strings.Contains(said, "PRIVATE") || !strings.Contains(said, "NODE_ENV=production") || !strings.Contains(said, "ripgrep ") {
			t.Errorf("the model heard %s", said)
		}
		if key := model.Requests()[0].Header.Get("Authorization"); key != "Bearer PRIVATE" {
			t.Errorf("Codex itself sent %q", key)
		}
	})
}

func TestClaudeKeepsTheUsersDenyRules(t *testing.T) {
	withBothReleases(t, func(t *testing.T) {
		model, steps := serveLater(t)
		task, given := newTask(t, "a.ts"), filepath.Join(t.TempDir(), "given.json")
		in := func(paths ...string) []string {
			for i := range paths {
				paths[i] = filepath.Join(task.Project, paths[i])
			}
			return paths
		}
		write(t, task.Project+"/.claude/settings.json", "\uFEFF{\r\n// ours\r\n"+`"permissions": {"deny": ["Bash(rm *)", "Read(./vault/**)", "Read(/top.txt)", "Read(my notes (old)/)"], "ask": ["Read(asked.txt)"]}}`)
		write(t, task.Project+"/.claude/settings.local.json", `{"permissions": {"deny": ["Read(config/local.yml)"]}}`)
		write(t, task.Project+"/web/.claude/settings.json", `{"permissions": {"deny": ["Read(/web.txt)"]}}`)
		write(t, inHome(".claude/settings.json"), `{"permissions": {"deny": ["Read(*.pem)", "Read(./data/**/*.csv)"]}}`)
		write(t, given, `{"permissions": {"deny": ["Read(./given.txt)"]}}`)
		task.Args = []string{"--settings", given}
		t.Chdir(task.Project + "/web")
		files := writeEach(t, private, in("vault/a/b.txt", "top.txt", "my notes (old)/x", "lib/asked.txt", "config/local.yml", "web/web.txt", "a/b/c.pem", "data/x/y.csv", "given.txt")...)
		open := writeEach(t, public, in("config/shared.yml", "data/x/y.ts")...)
		*steps = looks(Claude(), append(files, open...), task.Project)
		results := heard(t, Claude(), model, task)
		wantOnlyPublic(t, results, 2+2*searches(Claude(), model))
	})
}

func TestCodexKeepsTheUsersPermissionProfile(t *testing.T) {
	withBothReleases(t, func(t *testing.T) {
		model, steps := serveLater(t)
		task, other := newTask(t, "a.ts"), t.TempDir()
		write(t, inHome(".codex/config.toml"), model.CodexConfig()+fmt.Sprintf(`default_permissions = "mine"
			projects.%s.trust_level = "trusted"
			permissions.base = { extends = ":workspace", filesystem = { "~/diary" = "deny", "~/diary/open" = "read", "%s/*.key" = "deny" } }
			[permissions.mine]
			extends = "base"
			filesystem.":workspace_roots" = { "." = "write", "vault" = "deny", "**/*.pem" = "deny" }`, tomlString(task.Project), other))
		write(t, task.Project+"/.codex/config.toml", `permissions.mine.filesystem.":workspace_roots"."ours.txt" = "deny"`)
		write(t, inHome(".codex/work.config.toml"), `permissions.mine.filesystem."~/work.txt" = "deny"`)
		task.Args = []string{"--profile=work", "-c", `permissions.base.filesystem={"~/given.txt"="deny"}`}
		files := writeEach(t, private, inHome("diary/today"), other+"/a.key", task.Project+"/vault/x", task.Project+"/a/b/c.pem", task.Project+"/ours.txt", inHome("work.txt"), inHome("given.txt"))
		open := writeEach(t, public, task.Project+"/a/b/c.ts", inHome("diary/open/x"))
		*steps = append(looks(Codex(), append(files, open...)), fix(task.original()), fix("a.ts"))
		wantOnlyPublic(t, heard(t, Codex(), model, task), 2)
		wantFixed(t, task)
	})
}

func TestCodexProfileThatDeniesAFolderAroundTheProject(t *testing.T) {
	withBothReleases(t, func(t *testing.T) {
		model, steps := serveLater(t)
		task := newTask(t, "a.ts")
		task.Project = inHome("code/ours/app")
		write(t, inHome(".codex/config.toml"), model.CodexConfig()+`default_permissions = "mine"
			permissions.mine = { extends = ":workspace", filesystem = { "~/code" = "deny" } }`)
		write(t, task.original(), public)
		task.Hidden = writeEach(t, private, task.Project+"/.env")
		*steps = looks(Codex(), append(writeEach(t, private, inHome("code/notes"), inHome("code/ours/other/a")), task.original(), task.Hidden[0]))
		wantOnlyPublic(t, heard(t, Codex(), model, task), 1)
	})
}

func TestCodexProfileThatListsWhatMayBeRead(t *testing.T) {
	model, steps := serveLater(t)
	task := newTask(t, "a.ts")
	write(t, inHome(".codex/config.toml"), model.CodexConfig()+fmt.Sprintf(`default_permissions = "narrow"
		permissions.narrow.filesystem = { ":minimal" = "read", ":workspace_roots" = { "." = "write" }, %q = "read", %q = "read" }`,
		filepath.Dir(pinned), filepath.SplitList(os.Getenv("PATH"))[1]))
	write(t, inHome("notes.txt"), private)
	write(t, task.Project+"/b.ts", public)
	*steps = append(looks(Codex(), []string{inHome("notes.txt"), task.Project + "/b.ts"}), fix("a.ts"))
	wantOnlyPublic(t, heard(t, Codex(), model, task), 1)
	wantFixed(t, task)
}

// The prompt holds the file's text, so an attempt would read it on the agent's behalf.
func TestFileThatMayNotBeReadIsNotSent(t *testing.T) {
	withEachRelease(t, func(t *testing.T, agent Agent) {
		model := serve(t, mockmodel.Play())
		write(t, inHome(".claude/settings.json"), `{"permissions": {"deny": ["Read(./vault/**)"]}}`)
		write(t, inHome(".codex/config.toml"), model.CodexConfig()+`default_permissions = "mine"
			permissions.mine = { extends = ":workspace", filesystem = { ":workspace_roots" = { vault = "deny" } } }`)
		byUser, byUs := newTask(t, "vault/a.ts"), newTask(t, "keys.ts")
		byUs.Hidden = []string{byUs.original()}
		for _, task := range []Task{byUser, byUs} {
			result, err := agent.Run(t.Context(), task)
			if err != nil || result != notSent(agent.Name()) || len(model.Requests()) > 0 {
				t.Errorf("%s: got %+v, %v after %d requests", task.File, result, err, len(model.Requests()))
			}
		}
	})
}

func TestWhatARuleOfClaudeCovers(t *testing.T) {
	t.Setenv("HOME", "/home/u")
	for rule, paths := range map[string]struct{ covered, open string }{
		"Read(.env)":          {"/p/a/.env", "/p/.env.example"},
		"Read(./secrets/**)":  {"/p/a/secrets/b/c", "/q/secrets/c"},
		"Read(src/keys/*.ts)": {"/p/src/keys/a.ts", "/p/lib/src/keys/a.ts"},
		"Read(/top)":          {"/anchor/top/x", "/p/top"},
		"Read(//etc/x)":       {"/etc/x", "/p/etc/x"},
		"Read(~/notes/**)":    {"/home/u/notes/a", "/p/notes/a"},
		"Read(../other/**)":   {"/other/a", "/p/other/a"},
		`Read(a \(b\).txt)`:   {"/p/a (b).txt", "/p/a.txt"},
		"Read":                {"/p/a", "/q/a"},
		"Read(./**)":          {"/p/a/b", "/q/a"},
	} {
		rules := readRules([]string{rule, "Edit(**)", "Read(!.env)", "ReadMcpResource"}, "/anchor", "/p")
		if len(rules) != 1 || !rules[0].covers(paths.covered) || rules[0].covers(paths.open) {
			t.Errorf("%s became %q", rule, rules)
		}
	}
}
