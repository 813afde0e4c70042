package linters

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

var alintTool = Tool{
	Name:    "alint",
	configs: []string{".alint.yml", ".alint.yaml", "alint.yml", "alint.yaml"},
	handles: func(string) bool { return true },
	beside:  true,
	locate:  func(w *Workspace) ([]string, error) { return w.installed("alint", "node_modules/.bin") },
	linter:  func(w *Workspace) linter { return alint{w} },
}

// alint takes no list of files: it always checks, and fixes, a whole tree.
type alint struct{ *Workspace }

func (a alint) lint(ctx context.Context, files []string) (Result, error) {
	out, err := a.capture(ctx, []string{"check", "--format=agent"}, nil)
	if err != nil {
		return nil, err
	}
	return a.readReport(out, "agent", files)
}

// fix lets alint loose on a copy of the tree, where it may also create, rename and remove files,
// and takes back only the text of those that it was asked to fix.
func (a alint) fix(ctx context.Context, files []File) error {
	files = lists.Without(files, func(file File) bool {
		return !slices.ContainsFunc(file.Wanted, fixable) || !fixesByRule(file) && slices.ContainsFunc(file.Others, fixable)
	})
	if len(files) == 0 {
		return nil
	}
	calls := [][]string{{"fix"}}
	if fixesByRule(files[0]) {
		calls = nil
		for _, rule := range slices.Sorted(maps.Keys(wantedRules(files))) {
			calls = append(calls, []string{"fix", "--only", rule})
		}
	}
	scratch, err := os.MkdirTemp("", "lintburn-alint-")
	if err == nil {
		defer os.RemoveAll(scratch)
		err = a.copyTree(ctx, scratch)
	}
	if err != nil {
		return fmt.Errorf("copy the tree for alint to fix: %w", err)
	}
	for _, args := range calls {
		c, err := a.command(args, nil)
		if err != nil {
			return err
		}
		c.Dir = filepath.Join(scratch, a.Dir)
		if out, err := sandbox.Capture(ctx, c); err != nil {
			return fmt.Errorf("run alint: %w", err)
		} else if out.Code > 1 { // 1 means that something is left
			return a.failure(out)
		}
	}
	for _, file := range files {
		if fixed, err := os.ReadFile(filepath.Join(scratch, a.Dir, file.Path)); err == nil {
			if err := a.rewrite(file, [][]edit{{{0, len(file.Text), string(fixed)}}}); err != nil {
				return err
			}
		}
	}
	return nil
}

func fixable(f findings.Finding) bool { return f.Fix != findings.NoFix }

// fixesByRule reports whether this version has "fix --only", which came with fix_command.
func fixesByRule(file File) bool {
	return slices.ContainsFunc(file.Wanted, func(f findings.Finding) bool {
		var v agentViolation
		return json.Unmarshal(f.Raw, &v) == nil && v.FixCommand != nil
	})
}

// copyTree copies the project's regular files. A link could lead a fix back to the original.
func (a alint) copyTree(ctx context.Context, to string) error {
	p, err := project.Find(a.set.root)
	if err != nil {
		return err
	}
	files, err := p.Files(ctx)
	if err != nil {
		return err
	}
	for _, file := range files {
		if info, err := os.Lstat(p.Abs(file)); err == nil && info.Mode().IsRegular() {
			if err := copyFile(p.Abs(file), filepath.Join(to, file), info.Mode()); err != nil {
				return err
			}
		}
	}
	return nil
}

func copyFile(from, to string, mode os.FileMode) error {
	text, err := os.ReadFile(from)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(to), 0o700)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(to, text, mode|0o600)
}

// knows takes each word of the list for a rule, since its columns differ between versions.
func (a alint) knows(ctx context.Context, name string, _ []string) (bool, []string, error) {
	out, err := a.capture(ctx, []string{"list"}, nil)
	if err == nil && out.Code != 0 {
		err = a.failure(out)
	}
	if err != nil {
		return false, nil, err
	}
	return among(name, strings.Fields(string(out.Stdout)))
}

func (alint) crossFile(context.Context) bool { return true }
