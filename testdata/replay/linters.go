package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"lintburn/supervisor/gate/guards"
)

// lint runs a linter and reads its JSON. Findings make it exit nonzero, so only unreadable output is an error.
func lint(dir string, into any, command ...string) error {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir = dir
	out, exit := cmd.Output()
	if err := json.Unmarshal(out, into); err != nil {
		return fmt.Errorf("reading the output of %s: %w", command[0], errors.Join(exit, err))
	}
	return nil
}

func oxlint(project, dir string) (map[string][]guards.Reported, error) {
	program, err := filepath.Abs(filepath.Join(project, "node_modules", ".bin", "oxlint"))
	if err != nil {
		return nil, err
	}
	var output struct {
		Diagnostics []struct {
			Code, Filename string
			Labels         []struct {
				Span struct{ Offset, Length, Line int }
			}
		}
	}
	if err := lint(dir, &output, program, "-f", "json"); err != nil {
		return nil, err
	}
	findings, texts := map[string][]guards.Reported{}, map[string][]byte{}
	for _, d := range output.Diagnostics {
		if d.Code == "" || len(d.Labels) == 0 {
			continue
		}
		if texts[d.Filename] == nil {
			if texts[d.Filename], err = os.ReadFile(filepath.Join(dir, d.Filename)); err != nil {
				return nil, err
			}
		}
		span := d.Labels[0].Span
		lines := bytes.Count(texts[d.Filename][span.Offset:span.Offset+span.Length], []byte("\n"))
		findings[d.Filename] = append(findings[d.Filename], guards.Reported{Rule: d.Code, Line: span.Line, EndLine: span.Line + lines})
	}
	return findings, nil
}

func ruff(dir string) (map[string][]guards.Reported, error) {
	type location struct{ Row int }
	var output []struct {
		Code, Filename string
		Location       location
		End            location `json:"end_location"`
	}
	err := lint(dir, &output, "ruff", "check", "--isolated", "--no-cache", "--no-fix", "--output-format", "json",
		"--select", "E,W,F,I,N,B,C4,C90,UP,SIM,RET,PIE,PL,T20,ARG,RUF")
	findings := map[string][]guards.Reported{}
	for _, d := range output {
		name := filepath.Base(d.Filename)
		findings[name] = append(findings[name], guards.Reported{Rule: d.Code, Line: d.Location.Row, EndLine: d.End.Row})
	}
	return findings, err
}
