package mirror

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/project"
)

// Run runs a shell command in a whole mirror, and then puts the sources right. The command is to
// check the given files, so it must not get at the user's versions of them: see confine.
func (m *Mirror) Run(ctx context.Context, command string, files []string, output io.Writer) (exitCode int, err error) {
	said := sandbox.NewExcerpt(1 << 20)
	both := io.MultiWriter(output, said)
	c := sandbox.Command{Argv: []string{"sh", "-c", m.Redirect(command)}, Dir: m.Root, Stdout: both, Stderr: both,
		Unset: []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}}
	if c.Env, err = m.environment(); err == nil {
		err = m.confine(&c, files)
	}
	if err != nil {
		return 0, failed(err)
	}
	exitCode, err = sandbox.Run(ctx, c)
	// A command that has run out of time leaves the mirror to the next one all the same.
	tidying := context.WithoutCancel(ctx)
	if err := cmp.Or(m.escaped(said.String(), c), m.update(tidying, tampered), m.removeStrays(tidying)); err != nil {
		return exitCode, err
	}
	return exitCode, err
}

// Redirect puts the mirror in place of the project wherever a text names that by its absolute path.
func (m *Mirror) Redirect(text string) string {
	root := regexp.MustCompile(`(^|[^\w./~-]|://|\s-\w)` + regexp.QuoteMeta(m.project.Root) + `($|[^\w.@+-])`)
	place := "${1}" + strings.ReplaceAll(m.Root, "$", "$$") + "${2}"
	return root.ReplaceAllString(root.ReplaceAllString(text, place), place) // two paths may share the character between them
}

// steady keeps tools from what would be right for a project that has really moved.
var steady = []string{
	"pnpm_config_verify_deps_before_run=false", "UV_NO_SYNC=1", // installing again
	"NX_DAEMON=false",           // asking the daemon that watches the user's tree
	"PYTHONDONTWRITEBYTECODE=1", // taking two edits of one size in one second for the same
}

//go:embed sitecustomize.py
var siteCustomize []byte

// environment returns what a command gets beside our own variables, and makes the files that those name.
func (m *Mirror) environment() ([]string, error) {
	env := append([]string{"NO_COLOR=1"}, steady...)
	if project.Exists(m.project.Abs("pnpm-lock.yaml")) { // pnpm 10's name for it, of which npm warns
		env = append(env, "npm_config_verify_deps_before_run=false")
	}
	for _, pair := range os.Environ() {
		name, _, _ := strings.Cut(pair, "=")
		if strings.Contains(pair, m.project.Root) && name != "PWD" && !strings.HasPrefix(name, "GIT_") {
			env = append(env, m.Redirect(pair))
		}
	}
	if m.options.ProbesFor != nil {
		env = append(env, m.ownCaches()...)
	}
	helpers := m.helpersDir()
	first := func(name string) string {
		return strings.TrimSuffix(name+"="+helpers+":"+m.Redirect(os.Getenv(name)), ":")
	}
	env = append(env, first("PATH"), first("PYTHONPATH"), "LINTBURN_PROJECT="+m.project.Root, "LINTBURN_MIRROR="+m.Root)
	err := errors.Join(os.MkdirAll(helpers, 0o700), os.MkdirAll(m.tempDir(), 0o700),
		os.WriteFile(filepath.Join(helpers, "sitecustomize.py"), siteCustomize, 0o600))
	for name, verb := range remoteRunners {
		if program, missing := exec.LookPath(name); missing == nil {
			script := fmt.Sprintf(tripwire, verb, name+" "+verb, sandbox.Quote(m.tripwireFile()), sandbox.Quote(program))
			err = errors.Join(err, os.WriteFile(filepath.Join(helpers, name), []byte(script), 0o700))
		}
	}
	return append(env, m.env...), err
}

func (m *Mirror) helpersDir() string { return filepath.Join(m.Dir(), "helpers") }
func (m *Mirror) tempDir() string    { return filepath.Join(m.Dir(), "tmp") }

// remoteRunners are the programs, each with its verb, that run a command in a container or machine
// which is already up, and so has the user's tree mounted.
var remoteRunners = map[string]string{
	"docker": "exec", "docker-compose": "exec", "podman": "exec", "podman-compose": "exec", "nerdctl": "exec",
	"kubectl": "exec", "devcontainer": "exec", "ddev": "exec", "vagrant": "ssh", "lando": "ssh",
}

// tripwire stands in for such a program, however deep in a script it is called. What follows "run"
// is another program's words.
const tripwire = `#!/bin/sh
for word; do
	case $word in
	%s) echo '%s' >%s; exit 1 ;;
	run) break ;;
	esac
done
exec %s "$@"
`

func (m *Mirror) tripwireFile() string { return filepath.Join(m.Dir(), "tripped") }

// ErrEscaped reports a command that goes to the user's tree, where it would pass without having seen an edit.
var ErrEscaped = errors.New("it would check the project itself, and not lintburn's copy, which alone holds the edit")

var denied = regexp.MustCompile(`(?im)^.*(?:permission denied|\bEACCES\b).*$`)

// escaped fails if a command, whatever its exit code, has shown that it went to the user's tree.
func (m *Mirror) escaped(output string, c sandbox.Command) error {
	if call, err := os.ReadFile(m.tripwireFile()); err == nil {
		return fmt.Errorf("%w: `%s` runs in a container or machine that is already up; run the tests here, or start a container on $PWD with `run`",
			ErrEscaped, strings.TrimSpace(string(call)))
	}
	for _, line := range denied.FindAllString(output, -1) {
		for _, file := range c.Unreadable {
			if strings.Contains(strings.ReplaceAll(line, m.Root, ""), file) {
				rel := strings.TrimPrefix(file, m.project.Root+"/")
				return fmt.Errorf("%w: it reads %s by the project's absolute path; make that path relative\n%s", ErrEscaped, rel, line)
			}
		}
	}
	return nil
}

// canMount is a variable so that tests can take both ways.
var canMount = sandbox.CanMount

// confine keeps a command from the user's tree, as well as the kernel allows. With mounts, the
// project's own path shows the mirror, and a write through a link goes to a layer of ours. With
// Landlock alone, that write fails, and so does reading the user's version of the files.
func (m *Mirror) confine(c *sandbox.Command, files []string) error {
	linked := m.linkedFolders(".", m.tree)
	if m.project.GitDir != "" {
		linked = append(linked, project.CommonDir(m.project.GitDir))
	}
	if canMount() {
		return m.mount(c, linked)
	}
	c.ReadOnly = append([]string{m.project.Root}, linked...)
	for _, file := range files {
		c.Unreadable = append(c.Unreadable, m.project.Abs(file))
	}
	// The command can add nothing to the folders above the project, which may be these.
	c.Env = append(c.Env, "TMPDIR="+m.tempDir())
	if cache, err := os.UserCacheDir(); err == nil {
		_ = os.MkdirAll(cache, 0o700) // nor could it at home
	}
	return nil
}

func (m *Mirror) mount(c *sandbox.Command, linked []string) error {
	c.Mounts = []sandbox.Mount{{Source: m.Root, Target: m.project.Root}}
	for _, dir := range linked {
		mount := sandbox.Mount{Source: dir, Target: dir, Protect: true, Layer: filepath.Join(m.Dir(), "layers", dir, ".layer")}
		if project.Within(m.project.Root, dir) { // the git directory of a worktree that lies inside it
			continue
		}
		if project.Within(dir, m.project.Root) {
			if err := os.MkdirAll(filepath.Join(m.Top(), dir), 0o700); err != nil {
				return err
			}
		}
		c.Mounts = append(c.Mounts, mount)
	}
	return nil
}

// linkedFolders lists the real places of the user's folders that the mirror only links into.
func (m *Mirror) linkedFolders(dir string, n *node) (linked []string) {
	switch n.form {
	case packages, shallow:
		if place, err := filepath.EvalSymlinks(m.project.Abs(dir)); err == nil {
			return []string{place}
		}
	case gitDir:
		if own := project.GitDirOf(m.project.Abs(filepath.Dir(dir))); own != "" && !project.Within(own, m.project.GitDir) {
			return []string{project.CommonDir(own)}
		}
	case sources, ignored:
		for name, child := range n.entries {
			linked = append(linked, m.linkedFolders(filepath.Join(dir, name), child)...)
		}
	default:
	}
	return linked
}
