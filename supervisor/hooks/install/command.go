package install

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

const npmPrograms = "node_modules/.bin"

// command is what the agent runs. It prefers the nearest npm install at or above the agent's folder
// to one on the PATH. It always succeeds, since agents take some exit codes for a block, and a
// teammate may not have lintburn at all. Agents start it through the user's own shell, hence sh.
func (s Site) command() string {
	return s.hideVariables(strings.NewReplacer("BIN", s.programs(), "CALL", s.call()).Replace(
		commandStart + ` until [ -z "$d" ] || [ -x "$d/BIN/lintburn" ]; do d=${d%/*}; done; PATH=${d:+$d/BIN:}$PATH CALL || true'`))
}

const commandStart = `sh -c 'd=$PWD;`

var plainVariable = regexp.MustCompile(`\$(\w+)`)

// hideVariables keeps an agent from pasting values into a command of ours, where a space or a parenthesis
// in PATH would be read as shell code. To the shell ${PATH#} is $PATH; to the agent it is no variable.
func (s Site) hideVariables(command string) string {
	if !s.Agent.ExpandsVariables || !strings.HasPrefix(command, commandStart) {
		return command
	}
	return plainVariable.ReplaceAllString(command, "$${$1#}")
}

// plainPath needs no quoting.
var plainPath = regexp.MustCompile(`^[\w./@-]+$`)

// programs returns the folder, from the project root, in which npm has put lintburn. That may be
// below the root, where the user stands.
func (s Site) programs() string {
	dir, _ := filepath.Rel(s.Project.Root, s.Project.Here)
	for ; dir != "." && !s.hasProgram(npmPrograms); dir = path.Dir(dir) {
		if programs := path.Join(dir, npmPrograms); plainPath.MatchString(dir) && s.hasProgram(programs) {
			return programs
		}
	}
	return npmPrograms
}

func (s Site) hasProgram(dir string) bool {
	_, err := os.Stat(s.Project.Abs(path.Join(dir, "lintburn")))
	return err == nil
}

// Reachable reports whether the installed command finds a lintburn on this machine.
func (s Site) Reachable() bool {
	_, err := exec.LookPath("lintburn")
	return err == nil || s.hasProgram(s.programs())
}
