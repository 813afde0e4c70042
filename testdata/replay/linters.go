package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"unicode/utf8"

	"lintburn/supervisor/findings"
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

func oxlint(project, dir string) (map[string][]findings.Finding, error) {
	program, err := filepath.Abs(filepath.Join(project, "node_modules", ".bin", "oxlint"))
	if err != nil {
		return nil, err
	}
	var output struct {
		Diagnostics []struct {
			Code, Filename, Message string
			Labels                  []struct {
				Span struct{ Offset, Length, Line int }
			}
		}
	}
	if err := lint(dir, &output, program, "-f", "json"); err != nil {
		return nil, err
	}
	found, texts := map[string][]findings.Finding{}, map[string][]byte{}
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
		head := texts[d.Filename][:span.Offset]
		lines := bytes.Count(texts[d.Filename][span.Offset:span.Offset+span.Length], []byte("\n"))
		found[d.Filename] = append(found[d.Filename], findings.Finding{
			File: d.Filename, Rule: d.Code, Message: d.Message, Line: span.Line, Column: utf8.RuneCount(head[bytes.LastIndexByte(head, '\n')+1:]) + 1, EndLine: span.Line + lines,
		})
	}
	return found, nil
}

func ruff(dir string) (map[string][]findings.Finding, error) {
	type location struct{ Row, Column int }
	var output []struct {
		Code, Filename string
		Location       location
		End            location `json:"end_location"`
	}
	err := lint(dir, &output, "ruff", "check", "--isolated", "--no-cache", "--no-fix", "--output-format", "json",
		"--select", "E,W,F,I,N,B,C4,C90,UP,SIM,RET,PIE,PL,T20,ARG,RUF")
	found := map[string][]findings.Finding{}
	for _, d := range output {
		name := filepath.Base(d.Filename)
		found[name] = append(found[name], findings.Finding{File: name, Rule: d.Code, Line: d.Location.Row, Column: d.Location.Column, EndLine: d.End.Row})
	}
	return found, err
}
