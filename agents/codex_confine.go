package agents

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"lintburn/sandbox"
)

// profileName is that of our permission profile. An administrator may have to allow it by name.
const profileName = "lintburn"

// codexSetup is how the user has set Codex up for the project.
type codexSetup struct {
	version      string
	loggedOut    bool
	access       codexAccess
	keyVariables []string
	noServers    string // the setting that turns the user's MCP servers off
}

func (c *codex) findSetup(ctx context.Context, task Task) (setup codexSetup, err error) {
	if setup.version, err = askVersion(ctx, codexName, c.program); err != nil {
		return setup, err
	}
	if len(flagValues(task.Args, "-s", "--sandbox")) > 0 || slices.Contains(task.Args, "--full-auto") || slices.Contains(task.Args, "--approve-for-me") {
		return setup, &Unusable{Agent: codexName, Words: "--sandbox, --full-auto and --approve-for-me replace the permissions that keep secrets from it",
			Remedy: "Leave that --agent-arg out; lintburn sets the sandbox."}
	}
	overrides, services, err := readProfileFile(task.Args)
	if err != nil {
		return setup, err
	}
	answers, err := c.askConfig(ctx, task, overrides)
	if err != nil {
		return setup, err
	}
	// Where "never" is not allowed, Codex takes the first policy that is.
	allowed := answers.Requirements.Approvals
	isNever := func(policy json.RawMessage) bool { return textOf(policy) == "never" }
	if len(allowed) > 0 && textOf(allowed[0]) == "untrusted" && !slices.ContainsFunc(allowed, isNever) {
		return setup, overruled(`have it ask before every edit (approval policy "untrusted"), and nobody is there to answer`)
	}
	setup.loggedOut = answers.NeedsLogin && answers.AuthMethod == ""
	setup.access = answers.Config.readAccess(realPath(task.Project))
	setup.keyVariables = append(answers.Config.keyVariables(), services.keyVariables()...)
	setup.noServers = noServers(answers.Config.codexServices, services)
	return setup, nil
}

func overruled(effect string) error {
	return &Unusable{Agent: codexName, Words: "its managed settings " + effect,
		Remedy: `Ask whoever manages Codex here (/etc/codex, or your organisation's policy) to allow the permission profile "` + profileName +
			`", the sandbox mode "workspace-write" and the approval policy "never", or use another agent.`}
}

// confinement returns the settings that stand in for the former --full-auto, and close what the user's own may have opened.
func (s codexSetup) confinement(task Task, access codexAccess) []string {
	// Codex itself may need these variables. Unlike a list of exclusions, a table is merged with the user's and the managed one.
	blanks := map[string]string{}
	for _, name := range slices.Concat(task.SecretEnv, s.keyVariables) {
		if os.Getenv(name) != "" {
			blanks[name] = `""`
		}
	}
	return []string{
		"-c", "default_permissions=" + tomlString(profileName),
		"-c", "permissions." + profileName + "={network={enabled=false},filesystem=" + access.table() + "}",
		"-c", `approval_policy="never"`,
		"-c", `approvals_reviewer="user"`, // The automatic one could let a command out of the sandbox.
		"-c", "shell_environment_policy.set=" + tomlTable(blanks),
		"-c", "shell_environment_policy.ignore_default_excludes=false",
		// A login shell exports the user's secrets again, and takes Codex's own rg off the PATH.
		"-c", "allow_login_shell=false",
		// Of a folder that it has no word on, an older release would note its trust in the user's config.toml.
		"-c", "projects={" + tomlString(task.Folder.Dir) + `={trust_level="untrusted"}}`,
		"-c", s.noServers,
	}
}

// probeScript prints a line for each thing that is not as an attempt needs it. It changes
// nothing. Its arguments come in pairs: a test and a path. A denied file may read as empty.
const probeScript = `shows() { if [ -d "$1" ]; then [ -n "$(ls -A "$1" 2>/dev/null)" ]; else [ -r "$1" ] && [ -s "$1" ]; fi; }
while [ $# -gt 0 ]; do
	case $1 in
	writable) [ -w "$2" ] ;;
	unwritable) [ ! -w "$2" ] ;;
	readable) shows "$2" ;;
	unreadable) ! shows "$2" ;;
	esac || printf 'not %s %s\n' "$1" "$2"
	shift 2
done`

// deniedTwice matches bubblewrap's complaint about a denied path inside a denied folder. One of the two
// rules is not ours, such as a managed deny_read, which Codex tells in no other way. That path is left to it.
var deniedTwice = regexp.MustCompile(`(?m)^bwrap: Can't (?:create file at|mkdir parents for|mkdir) (/.*): [\w -]+$`)

const (
	maxDeniedTwice = 100
	maxArgument    = 128<<10 - 1 // bytes, on Linux
)

// confine returns the settings for an attempt, once a script in Codex's own sandbox has shown that they
// hold. Managed settings outrank ours, and an attempt that cannot edit spends tokens and exits 0.
// readable says whether the user's rules let Codex read the file of the task.
func (c *codex) confine(ctx context.Context, task Task, setup codexSetup) (settings []string, readable bool, err error) {
	decoy, err := task.Folder.Attach("decoy", []byte("Only a sandbox that hides nothing shows this.\n"))
	if err != nil {
		return nil, false, err
	}
	access := setup.access.hiding(append(task.hidden(), decoy))
	if task.Diagnostics != "" {
		access.paths[task.Diagnostics] = mayRead
	}
	access.reopen()
	tests := []string{"writable", task.Folder.File, "unreadable", decoy}
	for _, dir := range task.readOnly() {
		if access.paths[realPath(dir)] != denied { // An empty stand-in takes its place.
			tests = append(tests, "unwritable", dir)
		}
	}
	if info, err := os.Stat(task.original()); err == nil && task.File != "" && info.Size() > 0 {
		tests = append(tests, "readable", realPath(task.original()), "unwritable", realPath(task.original()))
	}

	var out sandbox.Output
	leftAlone := c.deniedByOthers()
	for range maxDeniedTwice {
		for _, path := range leftAlone {
			access.around(path)
			tests = append(tests, "unreadable", path)
		}
		settings = setup.confinement(task, access)
		if slices.ContainsFunc(settings, func(arg string) bool { return len(arg) > maxArgument }) {
			return nil, false, &Unusable{Agent: codexName, Words: fmt.Sprintf("%d paths are to be hidden from it, more than one argument can name", len(access.paths)),
				Remedy: "In its permission profile, deny whole folders in place of globs that match many files."}
		}
		argv := slices.Concat([]string{c.program, "sandbox"}, profileArgs(task.Args), configArgs(task.Args), settings, []string{"--", "/bin/sh", "-c", probeScript, "sh"}, tests)
		if out, err = ask(ctx, codexName, inFolder(sandbox.Command{Argv: argv}, task.Folder)); err != nil {
			return nil, false, err
		}
		match := deniedTwice.FindSubmatch(out.Stderr)
		if out.Code == 0 || match == nil || slices.Contains(leftAlone, string(match[1])) {
			break
		}
		leftAlone = []string{string(match[1])}
		c.deniedElsewhere.Store(leftAlone[0], true)
	}
	readable, err = readProbe(out, decoy)
	return settings, readable, err
}

func (c *codex) deniedByOthers() (paths []string) {
	for path := range c.deniedElsewhere.Range {
		paths = append(paths, fmt.Sprint(path))
	}
	return paths
}

func readProbe(out sandbox.Output, decoy string) (readable bool, err error) {
	if out.Code != 0 {
		return false, &Unusable{Agent: codexName, Words: gistOf(out),
			Remedy: "Make `codex sandbox -- true` pass: it needs a config.toml that loads and, on Linux, unprivileged user namespaces."}
	}
	failed := map[string]string{}
	for line := range strings.Lines(string(out.Stdout)) {
		test, path, _ := strings.Cut(strings.TrimPrefix(strings.TrimSuffix(line, "\n"), "not "), " ")
		if failed[test] == "" {
			failed[test] = path
		}
	}
	switch {
	case failed["writable"] != "":
		return false, overruled("make its sandbox read-only, so it could edit nothing")
	case failed["readable"] != "" && failed["unreadable"] == "":
		return false, nil
	case failed["unwritable"] != "":
		return false, overruled("let it write to " + failed["unwritable"])
	case failed["unreadable"] == decoy:
		return false, overruled("replace lintburn's permission profile, so it could read secret files")
	case failed["unreadable"] != "":
		return false, overruled("keep lintburn from hiding " + failed["unreadable"])
	}
	return true, nil
}
