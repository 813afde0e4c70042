package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// site is a throwaway git project, with an environment that holds nothing of the user's.
type site struct {
	root, side string // side is the HOME, and holds what must stay out of the project
	env        []string
	stdin      string
}

func (b *bench) newSite(modules string, files map[string]string) *site {
	side := must(os.MkdirTemp(b.scratch, ""))
	s := &site{root: filepath.Join(side, "project"), side: side}
	s.write(map[string]string{".gitignore": "node_modules\n", "package.json": "{\n  \"type\": \"module\"\n}\n"})
	s.write(files)
	check(os.Symlink(b.modules(modules), filepath.Join(s.root, "node_modules")))
	path := []string{filepath.Join(side, "bin"), filepath.Join(b.modules("agents"), ".bin"), filepath.Join(b.modules(modules), ".bin"), os.Getenv("PATH")}
	s.env = []string{"PATH=" + strings.Join(path, ":"), "HOME=" + side, "SIDE=" + side}
	return s
}

func (s *site) write(files map[string]string) {
	for name, text := range files {
		path := filepath.Join(s.root, name)
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(text), 0o755))
	}
}

// copyPackage copies the sources of a package that the benchmark has installed.
func (b *bench) copyPackage(s *site, name, to string) {
	from := filepath.Join(b.modules("bench"), name)
	if _, err := os.Stat(filepath.Join(from, "src")); err == nil {
		from = filepath.Join(from, "src")
	}
	s.run(0, "sh", "-c", `mkdir -p "$2" && cp -R "$1/." "$2" && rm -rf "$2/node_modules" "$2"/tsconfig*.json`, "sh", from, to)
}

// corpus is real packages under Ultracite's strict Oxlint preset.
func (b *bench) corpus(copies int, packages ...string) *site {
	s := b.newSite("bench", map[string]string{".oxfmtrc.json": "{}\n", "tsconfig.json": `{"include": ["src"],
		"exclude": ["**/test/**", "**/tests/**", "**/benchmarks/**"],
		"compilerOptions": {"strict": true, "noEmit": true, "skipLibCheck": true, "target": "esnext", "module": "preserve", "types": ["node"]}}`})
	preset := s.run(0, "node", "--input-type=module", "-e", `console.log(JSON.stringify((await import("ultracite/oxlint/core")).default))`)
	s.write(map[string]string{".oxlintrc.json": preset.output})
	for n := range copies {
		for _, name := range packages {
			b.copyPackage(s, name, fmt.Sprintf("src/%d/%s", n, name))
		}
	}
	return s.commit()
}

func (s *site) commit() *site {
	s.run(0, "sh", "-c", `git init -q && git config user.name Bench && git config user.email bench@example.com && git config gc.auto 0 &&
		git add -A && git commit -qm Start && git tag -f start`)
	return s
}

// reset takes the project back to its commit, and forgets every run.
func (s *site) reset() {
	s.run(0, "sh", "-c", "git reset -q --hard start && git clean -fdq && rm -rf .git/lintburn")
}

type result struct {
	time.Duration
	cpu    time.Duration // with its children
	output string
	memory int // the peak of the process itself, without its children, in MB; 0 where there is no /proc
}

func (r result) String() string {
	if r.Duration < time.Second {
		return fmt.Sprintf("%d ms", r.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", r.Seconds())
}

var peakMemory = regexp.MustCompile(`VmHWM:\s*(\d+)`)

// run times a command. One that exits above worst has not done the work, and ends the benchmark.
func (s *site) run(worst int, argv ...string) result {
	log.SetPrefix(strings.Join(argv, " ") + ": ")
	stdout := must(os.Create(filepath.Join(s.side, "stdout")))
	defer stdout.Close()
	var stderr bytes.Buffer
	c := exec.Command(argv[0], argv[1:]...)
	c.Dir, c.Env, c.Stdin, c.Stdout, c.Stderr = s.root, s.env, strings.NewReader(s.stdin), stdout, &stderr
	began := time.Now()
	check(c.Start())
	peak, done := make(chan int), make(chan struct{})
	go func() {
		for kB := 0; ; {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.Process.Pid))
			if match := peakMemory.FindSubmatch(status); match != nil {
				kB = must(strconv.Atoi(string(match[1])))
			}
			select {
			case <-done:
				peak <- kB / 1000
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	}()
	_ = c.Wait()
	took := time.Since(began)
	close(done)
	r := result{took, c.ProcessState.UserTime() + c.ProcessState.SystemTime(), string(must(os.ReadFile(stdout.Name()))), <-peak}
	if code := c.ProcessState.ExitCode(); code < 0 || code > worst {
		log.Panicf("exit %d\n%.3000s\n%.3000s", code, r.output, &stderr)
	}
	return r
}

// median runs a command several times, each from the project's commit.
func (s *site) median(times, worst int, argv ...string) result {
	results := make([]result, times)
	for i := range results {
		s.reset()
		results[i] = s.run(worst, argv...)
	}
	return middle(results)
}

func middle(results []result) result {
	slices.SortFunc(results, func(a, b result) int { return int(a.Duration - b.Duration) })
	return results[len(results)/2]
}

func ratio(a, b result) string { return fmt.Sprintf("%.1f×", a.Seconds()/b.Seconds()) }

func cpuRatio(a, b result) string { return fmt.Sprintf("%.1f×", a.cpu.Seconds()/b.cpu.Seconds()) }
