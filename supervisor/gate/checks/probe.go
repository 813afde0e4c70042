package checks

import (
	"context"
	"os"

	"lintburn/supervisor/mirror"
	"lintburn/supervisor/probe"
)

// Probe runs the user's commands with probes in these files, and tells each which of its sites were
// reached. It works in a second mirror, so no other run meets a probe or what was built from one.
func (s *Suite) Probe(ctx context.Context, files []*probe.File) (*Failure, error) {
	if len(s.scope.Commands) == 0 || !s.mirror.KeepsOutput() {
		return nil, nil
	}
	if err := s.updateProbed(ctx); err != nil {
		return nil, err
	}
	// Stale build output has the probes of an earlier run, whose folder is gone.
	marks, err := os.MkdirTemp(s.probed.Dir(), "marks")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(marks)
	run, err := probe.NewRun(s.probed.Root, marks, files)
	if err != nil {
		return nil, err
	}
	if err := s.stageProbes(ctx, run, files); err != nil {
		return nil, err
	}
	for _, command := range s.scope.Commands {
		failure, err := s.command(ctx, s.probed, command)
		if err == nil {
			err = run.Collect()
		}
		if failure != nil || err != nil {
			return failure, err
		}
	}
	return nil, nil
}

func (s *Suite) updateProbed(ctx context.Context) (err error) {
	if s.probed != nil {
		return s.probed.Sync(ctx)
	}
	s.probed, err = s.scope.Tools.OpenMirror(ctx, s.scope.Project, s.scope.Targets, mirror.Options{Purpose: "probes", Whole: true, ProbesFor: s.mirror.Mirror})
	return err
}

// stageProbes lays the probes out as the formatter would, since a command may check that.
func (s *Suite) stageProbes(ctx context.Context, run *probe.Run, files []*probe.File) error {
	if err := s.probed.Equip(run.Helpers, run.Env); err != nil {
		return err
	}
	if err := s.probed.Stage(ctx, run.Texts); err != nil {
		return err
	}
	var untidy []string
	for _, f := range files {
		if f.Formatted && len(run.Texts[f.Path]) > len(f.Text) && s.probed.Formatter(f.Path) != "" {
			untidy = append(untidy, f.Path)
		}
	}
	if len(untidy) == 0 {
		return nil
	}
	_ = s.probed.Format(ctx, untidy) // most commands pass without it
	for _, file := range untidy {
		if text, err := s.probed.Read(file); err == nil {
			run.Texts[file] = text
		}
	}
	return s.probed.Stage(ctx, run.Texts)
}
