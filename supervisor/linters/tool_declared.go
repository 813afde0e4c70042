package linters

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/mirror"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

// withDeclared adds the linters of lintburn.toml. One that has a built-in tool's name replaces it.
func (s *Set) withDeclared() *Set {
	for _, spec := range s.options.Linters {
		patterns, bad := project.Globs(".", spec.Files)
		tool := &Tool{
			Name:        spec.Name,
			configs:     []string{config.Name},
			companions:  spec.Config,
			handles:     func(file string) bool { return bad != nil || patterns.Match(file) },
			beside:      true,
			unversioned: true,
			opaque:      true,
			locate: func(w *Workspace) ([]string, error) {
				if bad != nil {
					return nil, fmt.Errorf("%s, files of linter %q: %w", config.Name, spec.Name, bad)
				}
				return declared{w, spec}.program(spec.Lint)
			},
			linter:    func(w *Workspace) linter { return declared{w, spec} },
			formatter: func(w *Workspace) formatter { return declared{w, spec} },
		}
		without := func(tools []*Tool) []*Tool {
			return lists.Without(tools, func(t *Tool) bool { return t.Name == spec.Name })
		}
		s.linters = append(without(s.linters), tool)
		if spec.Format != nil {
			s.formatters = append(without(s.formatters), tool)
		}
	}
	return s
}

type declared struct {
	*Workspace
	spec config.Linter
}

func (d declared) program(words config.Command) ([]string, error) {
	program, err := d.installed(words[0], "node_modules/.bin", ".venv/bin")
	return append(program, words[1:]...), err
}

// run starts one of the commands in dir, with the files as further arguments.
func (d declared) run(ctx context.Context, words config.Command, dir string, files []string) (sandbox.Output, error) {
	c, err := d.command(nil, files)
	if err != nil {
		return sandbox.Output{}, err
	}
	program, err := d.program(words)
	if err != nil {
		return sandbox.Output{}, err
	}
	c.Argv, c.Dir = append(program, c.Argv[len(c.Argv)-len(files):]...), dir
	out, err := sandbox.Capture(ctx, c)
	if err != nil {
		return out, fmt.Errorf("run %s, declared in %s: %w", d.Name, config.Name, err)
	} else if out.Code >= firstSignalCode {
		return out, d.failure(out)
	}
	return out, nil
}

func (d declared) lint(ctx context.Context, files []string) (Result, error) {
	out, err := d.run(ctx, d.spec.Lint, d.abs("."), files)
	if err != nil {
		return nil, err
	}
	result, err := d.readReport(out, d.spec.Output, files)
	if err == nil && d.spec.Output == "eslint" {
		d.dropUnlinted(result, out)
		return result, nil
	}
	for file, list := range result {
		for i, f := range list {
			if d.spec.Fix == nil {
				list[i].Fix = findings.NoFix
			} else if d.spec.Output == "sarif" && file != "" && !f.IsLintFailure() { // Few tools say what they can fix.
				list[i].Fix = findings.MaybeFix
			}
		}
	}
	return result, err
}

// dropUnlinted takes out the files that a report in ESLint's format calls ignored. One that it
// does not name stays clean, since many tools list only those with findings.
func (d declared) dropUnlinted(result Result, out sandbox.Output) {
	report, _ := decodeESLint(out.Stdout) // it was read a moment ago
	for _, file := range report.files {
		if file.ignored {
			delete(result, d.relative(filepath.Clean(file.path)))
		}
	}
}

// fix applies the edits of a report in ESLint's format, unless there is a command for it. Then it
// leaves out a file that holds a finding to be left alone, since the command fixes all it can.
func (d declared) fix(ctx context.Context, files []File) error {
	if d.spec.Output == "eslint" && d.spec.Fix == nil {
		return d.applyRangeFixes(files)
	}
	files = lists.Without(files, func(file File) bool { return slices.ContainsFunc(file.Others, fixable) })
	if d.spec.Fix == nil || len(files) == 0 {
		return nil
	}
	return d.rewriteWith(ctx, d.spec.Fix, d.abs("."), paths(files))
}

func (d declared) format(ctx context.Context, files []string) error {
	return d.rewriteWith(ctx, d.spec.Format, d.abs("."), files)
}

// rewriteWith takes exit code 1 to mean that findings remain, or that files were changed.
func (d declared) rewriteWith(ctx context.Context, words config.Command, dir string, files []string) error {
	out, err := d.checkWrites(d.run(ctx, words, dir, files))
	if err == nil && out.Code > 1 {
		// Tools also exit like this for a file that does not parse, and then they name it.
		broken, said := d.failure(out), string(out.Stdout)+string(out.Stderr)
		if len(files) == 1 && strings.Contains(said, files[0]) {
			broken.at = files[0]
		}
		return broken
	}
	return err
}

// unformatted has the command format the files in a mirror, since it cannot be asked.
func (d declared) unformatted(ctx context.Context, files []string) ([]string, error) {
	p, err := project.Find(d.set.root)
	if err != nil {
		return nil, err
	}
	m, err := mirror.Open(ctx, p, mirror.Options{Purpose: "format", Whole: true})
	if err != nil {
		return nil, err
	}
	defer m.Close()
	if err := d.rewriteWith(ctx, d.spec.Format, filepath.Join(m.Root, d.Dir), files); err != nil {
		return nil, m.Explain(err)
	}
	return lists.Without(files, func(file string) bool {
		formatted, err := m.Read(path.Join(d.Dir, file))
		return err != nil || source.Holds(d.abs(file), formatted)
	}), nil
}

// knows has no list of rules to go by, so a name is known only while a finding bears it.
func (declared) knows(context.Context, string, []string) (bool, []string, error) {
	return false, nil, nil
}

func (d declared) crossFile(context.Context) bool { return d.spec.CrossFile }
