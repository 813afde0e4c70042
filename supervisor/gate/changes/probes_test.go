package changes_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// A program is one version of a sample, with its probe.
type program struct{ Name, Text, Probe string }

// Each slip is run before and after its edit, so that no figure rests on a sample that breaks nothing.
func TestEverySlipChangesBehaviour(t *testing.T) {
	probeBoth(t, samples(t, "slips"), func(name, before, after string) {
		if before == after || strings.HasPrefix(before, "does not load") {
			t.Errorf("%s gives %s before the edit, and %s after it", name, before, after)
		}
	})
}

// probeBoth runs each sample's probe on both versions.
func probeBoth(t *testing.T, all []sample, report func(name, before, after string)) {
	t.Helper()
	byLanguage := map[string][]program{}
	for _, s := range all {
		language := filepath.Ext(s.name)
		if language != ".py" && language != ".go" {
			language = ".js"
		}
		byLanguage[language] = append(byLanguage[language], program{s.name, s.before, s.probe}, program{s.name, s.after, s.probe})
	}
	for language, programs := range byLanguage {
		cmd := exec.Command("node", "testdata/probe.cjs")
		switch language {
		case ".py":
			cmd = exec.Command("python3", "-B", "testdata/probe.py")
		case ".go":
			cmd = goProbe(t, programs)
		}
		input, _ := json.Marshal(programs)
		var problems strings.Builder
		cmd.Stdin, cmd.Stderr = strings.NewReader(string(input)), &problems
		out, err := cmd.Output()
		var seen []string
		if err != nil || json.Unmarshal(out, &seen) != nil || len(seen) != len(programs) {
			t.Fatalf("%s: %v\n%s%s", language, err, out, &problems)
		}
		for i := 0; i < len(seen); i += 2 {
			report(programs[i].Name, seen[i], seen[i+1])
		}
	}
}

// goProbe makes a module with a package for each program.
func goProbe(t *testing.T, programs []program) *exec.Cmd {
	t.Helper()
	dir := t.TempDir()
	write := func(name, text string) {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(text), 0o644) != nil {
			t.Fatalf("cannot write %s", path)
		}
	}
	var imports, probes string
	for i, p := range programs {
		write(fmt.Sprintf("p%d/sample.go", i), p.Text)
		write(fmt.Sprintf("p%d/probe.go", i), "package p\nimport (\"bufio\"; \"io\")\nvar _ = bufio.NewWriter(io.Discard)\n"+
			"func Probe() (v any) { defer func() { if r := recover(); r != nil { v = r } }(); return "+p.Probe+"}")
		imports += fmt.Sprintf("p%d \"probe/p%[1]d\"\n", i)
		probes += fmt.Sprintf("fmt.Sprint(p%d.Probe()),", i)
	}
	write("go.mod", "module probe\ngo 1.26\n")
	write("main.go", "package main\nimport (\"encoding/json\"; \"fmt\"; \"os\"\n"+imports+")\n"+
		"func main() { json.NewEncoder(os.Stdout).Encode([]string{"+probes+"}) }")
	cmd := exec.Command("go", "run", ".")
	cmd.Dir = dir
	return cmd
}
