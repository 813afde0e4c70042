//go:build linux

package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

var crashes = flag.Int("crashes", 16, "how many runs TestCrash kills; `make crash` takes 500")

const (
	untidy = "export function tier(points: number): string {\n  if (points < 0)   return \"none\";\n" +
		"  return points >= 500 ? \"gold\" : points >= 100 ? \"silver\" : \"bronze\";\n}\n"
	tidied = "export function tier(points: number): string {\n  if (points < 0) {\n    return \"none\";\n  }\n" +
		"  return points >= 500 ? \"gold\" : points >= 100 ? \"silver\" : \"bronze\";\n}\n"
	mended = "export function tier(points: number): string {\n  if (points < 0) {\n    return \"none\";\n  }\n" +
		"  if (points >= 500) {\n    return \"gold\";\n  }\n  return points >= 100 ? \"silver\" : \"bronze\";\n}\n"

	// The agent's edits need the formatter, so that every stage rewrites files.
	crashAgent = `sleep 30 & case $LINTBURN_FILE in
breaks.ts) more='// rejected\n' ;;
cheats.ts) more='/* oxlint-disable */\n' ;;
esac
sed -i "s#return points >= 500 ? .gold. :#${more}if (points>=500) return 'gold'; return#" "$LINTBURN_FILE"`
	crashCheck = `! grep -q rejected breaks.ts && grep -q '0)   return' fragile.ts`
)

// verified is all that each file may ever hold, beside the user's own lines.
var verified = map[string][]string{
	"a.ts":       {untidy, tidied, mended},
	"b.ts":       {untidy, tidied, mended},
	"breaks.ts":  {untidy, tidied},
	"cheats.ts":  {untidy, tidied},
	"fragile.ts": {untidy},
}

// usersLine matches what the user saves, and the line by which a.ts differs between the branches.
var usersLine = regexp.MustCompile(`(?m)^export const (?:save\d+|branch) = .*\n`)

type crashSite struct {
	*testing.T
	side, root string
}

func newCrashSite(t *testing.T) crashSite {
	s := crashSite{T: t, side: t.TempDir()}
	s.root = filepath.Join(s.side, "project")
	config, err := os.ReadFile(testdata("samples", "oxlintrc.json"))
	s.must(errors.Join(err, os.Mkdir(s.root, 0o755), os.Mkdir(filepath.Join(s.side, "tmp"), 0o755)))
	s.must(os.Symlink(testdata("tools", "node_modules"), filepath.Join(s.root, "node_modules")))
	files := map[string]string{".oxlintrc.json": string(config), ".oxfmtrc.json": "{}\n", ".gitignore": "node_modules\n",
		"../.gitconfig": "[user]\nname = Sample\nemail = sample@example.com\n"}
	for name := range verified {
		files[name] = untidy
	}
	for name, text := range files {
		s.must(os.WriteFile(filepath.Join(s.root, name), []byte(text), 0o644))
	}
	s.sh(`git init -q -b root && git add -A && git commit -qm Start
		for b in other main; do git checkout -qb $b root; echo "export const branch = \"$b\";" >>a.ts; git commit -qam $b; git tag $b-start; done`)
	return s
}

func (s crashSite) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s crashSite) command(argv ...string) *exec.Cmd {
	c := exec.Command(argv[0], argv[1:]...)
	c.Dir, c.SysProcAttr = s.root, &syscall.SysProcAttr{Setpgid: true}
	c.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.side, "SIDE=" + s.side, "TMPDIR=" + filepath.Join(s.side, "tmp"), "GORACE=atexit_sleep_ms=0"}
	return c
}

func (s crashSite) sh(script string) string {
	s.Helper()
	out, err := s.command("sh", "-ec", script).CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

// start sets the branches back and starts a run with autofix, agents, a check and commits. The
// channel is closed once the run has said something, and so knows its branch.
func (s crashSite) start() (*exec.Cmd, <-chan struct{}) {
	s.sh(`git checkout -qfB main main-start; git branch -qf other other-start; git stash clear`)
	c := s.command("lintburn", "fix", "--agent-cmd", crashAgent, "--check", crashCheck, "--attempts", "1", "--commit")
	stderr, err := c.StderrPipe()
	s.must(errors.Join(err, c.Start()))
	begun := make(chan struct{})
	go func() {
		_, _ = stderr.Read(make([]byte, 1))
		close(begun)
		_, _ = io.Copy(io.Discard, stderr)
	}()
	return c, begun
}

// beUser saves, commits, stashes and checks out at random until the time is up, and returns the lines
// that it saved. Git may refuse any step, as it would a person's.
func (s crashSite) beUser(random *rand.Rand, until time.Time, begun <-chan struct{}) (saves []string) {
	names := slices.Sorted(maps.Keys(verified))
	for {
		time.Sleep(min(time.Duration(random.ExpFloat64()*float64(200*time.Millisecond)), time.Until(until)))
		if time.Now().After(until) {
			return saves
		}
		file, line := names[random.IntN(len(names))], fmt.Sprintf("export const save%d = 1;", len(saves))
		switch step := random.IntN(6); step {
		case 0:
			saves = append(saves, line)
			s.sh(fmt.Sprintf("echo '%s' >>%s", line, file))
		case 1: // as editors do that rename a new file into place
			saves = append(saves, line)
			s.sh(fmt.Sprintf("{ cat %s; echo '%s'; } >../saved; mv ../saved %[1]s", file, line))
		case 2:
			s.sh("git commit -qam Mine || true")
		case 3:
			s.sh("git stash -q || true")
		default:
			<-begun
			s.sh("git checkout -q " + []string{"main", "other"}[step%2] + " || true")
		}
	}
}

// survivors lists the processes that still bear this site's environment.
func (s crashSite) survivors() []string {
	all, _ := filepath.Glob("/proc/[0-9]*/environ")
	return slices.DeleteFunc(all, func(path string) bool {
		environ, _ := os.ReadFile(path)
		return !bytes.Contains(environ, []byte("SIDE="+s.side+"\x00"))
	})
}

// audit fails unless the tree, the index, both branches and the stashes hold only the user's work
// and verified fixes, and all of the user's work.
func (s crashSite) audit(when string, saves []string) {
	s.Helper()
	var everything strings.Builder
	check := func(place, name, text string) {
		everything.WriteString(text)
		if !slices.Contains(verified[name], usersLine.ReplaceAllString(text, "")) {
			s.Fatalf("%s: %s%s holds bytes that were never verified:\n%s", when, place, name, text)
		}
	}
	for name := range verified {
		text, err := os.ReadFile(filepath.Join(s.root, name))
		s.must(err)
		check("", name, string(text))
	}
	stored := s.sh(`{ git ls-files --stage '*.ts' | awk '{print $2, $4}'
		git rev-list --objects main other $(git stash list --format=%H) | grep '\.ts$'; } |
		while read blob name; do printf '\0%s\n' $name; git cat-file blob $blob; done`)
	for _, blob := range strings.Split(stored, "\x00")[1:] {
		name, text, _ := strings.Cut(blob, "\n")
		check("git's ", name, text)
	}
	for _, line := range saves {
		if !strings.Contains(everything.String(), line) {
			s.Fatalf("%s: the user's %q is lost", when, line)
		}
	}
	faults := s.sh(`grep -q "\"$(git branch --show-current)\"" a.ts || echo "a.ts has the other branch's text"
		git show other:a.ts | grep -q '"other"' && git show main:a.ts | grep -q '"main"' || echo "a branch has the other's text"
		git log --format='%s is on the other branch' --grep Lintburn-Run other
		git log --format= --patch --grep Lintburn-Run main | sed -n "s/^[-+]export const save/a commit of the run's changes save/p"
		git ls-files --others --exclude-standard
		find .git -name '*.lock'`)
	if faults != "" {
		s.Fatalf("%s:\n%s", when, faults)
	}
}

// TestCrash kills runs at seeded random points, while a user works in the project. Nothing is
// repaired before the audit.
func TestCrash(t *testing.T) {
	t.Parallel()
	s := newCrashSite(t)
	var span time.Duration
	undisturbed := func() {
		whole, _ := s.start()
		began := time.Now()
		_ = whole.Wait()
		span = time.Since(began)
		if text := s.sh("git show main:b.ts"); whole.ProcessState.ExitCode() != 1 || text != mended {
			t.Fatalf("an undisturbed run gave %v and\n%s", whole.ProcessState, text)
		}
		s.audit("undisturbed", nil)
		if left, _ := filepath.Glob(filepath.Join(s.side, "tmp", "lintburn-*")); len(left) > 0 {
			t.Fatalf("left behind %v", left)
		}
	}

	cutShort, saved := 0, 0
	for i := range *crashes {
		if i%50 == 0 {
			undisturbed()
		}
		random := rand.New(rand.NewPCG(1, uint64(i)))
		signal := []syscall.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT}[random.IntN(4)]
		group := 1 - 2*random.IntN(2) // the process, or its whole group
		life := time.Duration(random.Float64() * float64(span))
		run, begun := s.start()
		time.AfterFunc(life, func() { _ = syscall.Kill(group*run.Process.Pid, signal) })
		saves := s.beUser(random, time.Now().Add(life+50*time.Millisecond), begun)
		_ = run.Wait()
		when := fmt.Sprintf("crash %d (%v)", i, signal)
		for deadline := time.Now().Add(20 * time.Second); len(s.survivors()) > 0; time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%s: still alive: %v", when, s.survivors())
			}
		}
		s.audit(when, saves)
		if code := run.ProcessState.ExitCode(); code < 0 || code > 128 {
			cutShort++
		}
		saved += len(saves)
	}
	undisturbed()
	t.Logf("%d runs, of which the signal cut %d short; %d saves", *crashes, cutShort, saved)
}
