package linters

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/project"
)

// Survey is the first look that every command takes: the files that it is about, linted.
type Survey struct {
	project.Targets
	Scope  *Scope
	Result Result
	Notes  []string // for the user: paths that they named, configurations and excludes that come to nothing

	unnarrowed []string // Files, before since and shard
	pathsOut   bool     // a note is about a path that the user named
}

// ownFlag matches the linters' flags that would change files behind the journal's back, or hide the report.
var ownFlag = regexp.MustCompile(`^(--(fix(-dangerously|-suggestions|-only|-dry-run)?|write|unsafe(-fixes)?|suppress(-all|-rule)?|prune-suppressions|add-noqa` +
	`|silent|format|reporter|output-(file|format)|max-diagnostics|skip-parse-errors)|-[fo])(=|$)`)

// Targets resolves the user's paths, and narrows them by the options' exclude, since and shard.
// Files that no linter handles are left out.
func (s *Set) Targets(ctx context.Context, p *project.Project, paths []string) (*Survey, error) {
	if i := slices.IndexFunc(s.options.LinterArgs, ownFlag.MatchString); i >= 0 {
		return nil, fmt.Errorf("%s cannot be passed to the linter: lintburn decides when it writes and how it reports (for more fixes, use --unsafe)", s.options.LinterArgs[i])
	}
	exclude, err := project.Globs(".", s.options.Exclude)
	if err != nil {
		return nil, fmt.Errorf("exclude: %w", err)
	}
	targets, err := p.Targets(ctx, paths, exclude)
	if err != nil {
		return nil, err
	}
	survey := &Survey{Targets: targets}
	for _, path := range targets.Ignored {
		survey.Notes = append(survey.Notes, path+" is out of scope: it is empty, or git or `exclude` ignores it")
	}
	if len(paths) > 0 {
		s.named = targets.Paths
	}
	survey.Scope = s.Scope(ctx, survey.Files)
	if err := survey.Scope.StraySettings(); err != nil {
		return nil, err
	}
	for _, file := range slices.Sorted(maps.Keys(targets.Named)) {
		if why := survey.Scope.Why(file); why != "" {
			survey.Notes = append(survey.Notes, file+" is out of scope: "+why)
		}
	}
	survey.Files, survey.unnarrowed = slices.Clone(survey.Scope.Files), survey.Scope.Files
	survey.pathsOut = len(survey.Notes) > 0
	survey.Notes = slices.Concat(survey.Notes, IdleExcludes(p, s.options.Exclude, targets.Excluded), gapNotes(survey.Scope.Unused))
	if len(survey.Files) == 0 {
		return nil, survey.nothing(cmp.Or(survey.Scope.outside(), "found no configuration of "+s.names()+" that covers any file here"))
	}

	var changed map[string]bool
	if s.options.Since != "" {
		base, err := p.Base(ctx, s.options.Since)
		if err == nil {
			changed, err = p.ChangedSince(ctx, base)
		}
		if err != nil {
			return nil, err
		}
	}
	survey.Files = slices.DeleteFunc(survey.Files, func(file string) bool {
		return !s.options.Shard.Has(file) || changed != nil && !changed[file]
	})
	return survey, nil
}

// Look lints the survey's files. It fails if that would read as clean for the wrong reason.
func (s *Set) Look(ctx context.Context, survey *Survey) (err error) {
	if survey.Result, err = s.Lint(ctx, survey.Files); err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(survey.Named)) {
		_, wanted := slices.BinarySearch(survey.Files, file)
		if _, linted := survey.Result[file]; wanted && !linted {
			survey.Notes = append(survey.Notes, file+" is out of scope: the linter's configuration ignores it")
			survey.pathsOut = true
		}
	}
	if s.options.Since != "" || s.options.Shard.Count > 0 {
		// A narrowed run may rightly be empty, and then there is no linter to ask about rules.
		if len(survey.Result) == 0 {
			return nil
		}
	} else if len(survey.Result) == 0 {
		return survey.nothing("the linter's configuration ignores every file here")
	}
	if err := s.CheckRules(ctx, slices.Concat(s.options.Rules, s.options.ExcludeRules), survey.Result); err != nil {
		return err
	}
	return s.checkRulesOn(ctx, survey)
}

// Survey is Targets and then Look.
func (s *Set) Survey(ctx context.Context, p *project.Project, paths []string) (*Survey, error) {
	survey, err := s.Targets(ctx, p, paths)
	if err != nil {
		return nil, err
	}
	return survey, s.Look(ctx, survey)
}

// ErrNothing reports that every target is out of scope.
var ErrNothing = errors.New("nothing to lint")

func (survey *Survey) nothing(otherwise string) error {
	reasons := survey.Notes
	if !survey.pathsOut {
		reasons = append([]string{otherwise}, reasons...)
	}
	return fmt.Errorf("%w: %s", ErrNothing, strings.Join(reasons, "; "))
}

func (s *Set) names() string {
	names := lists.Map(s.linters, func(tool *Tool) string { return tool.Name })
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}
