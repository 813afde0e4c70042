package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/linters"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/mirror"
	"lintburn/supervisor/project"
)

// Since is the commit that a plan compares with.
type Since struct {
	Ref    string `json:"ref"`
	Commit string `json:"commit"` // where the branch left the ref
	// Configuration lists the files of the lint configuration that differ from the commit's.
	Configuration []string `json:"changed_configuration"`
}

// past is what is known of the ref.
type past struct {
	since   *Since
	changed map[string]bool
	// found has an entry for each file whose configuration differs: what the ref's finds in its text of today.
	found map[string][]findings.Finding
	notes []string
}

// anyLinter leaves out the plugin and the message, on which linters disagree, since a change of
// configuration may be a change of linter.
func anyLinter(list []findings.Finding) findings.Version {
	v := findings.Version{Findings: make([]findings.Finding, len(list))}
	for i, f := range list {
		v.Findings[i] = findings.Finding{Rule: findings.Base(f.Rule), Line: f.Line, Column: f.Column}
	}
	return v
}

// origins says where each of a file's selected findings came from.
func (p *past) origins(file string, list []findings.Finding) []Origin {
	then, compared := p.found[file]
	usual := Origin{Existing: 1}
	if p.changed[file] {
		usual = Origin{Edited: 1}
	}
	origins := slices.Repeat([]Origin{usual}, len(list))
	if !compared {
		return origins
	}
	for i, earlier := range findings.Compare(anyLinter(then), anyLinter(list)).Origin {
		if earlier < 0 {
			origins[i] = Origin{Configuration: 1}
		}
	}
	return origins
}

// defaultRef is the project's main branch, and so takes in all the work of this branch. Without
// one it is HEAD, and without a commit "".
func defaultRef(ctx context.Context, p *project.Project) string {
	names := []string{"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/heads/main", "refs/heads/master"}
	listed, _ := p.Git(ctx, nil, append([]string{"for-each-ref", "--format=%(refname)"}, names...)...) // without git there is none
	for _, name := range names {
		if !slices.Contains(strings.Fields(string(listed)), name) {
			continue
		}
		if out, err := p.Git(ctx, nil, "rev-parse", "--verify", "--quiet", "--abbrev-ref", name); err == nil {
			return strings.TrimSpace(string(out))
		}
	}
	if _, err := p.Git(ctx, nil, "rev-parse", "--verify", "--quiet", "HEAD"); err != nil {
		return ""
	}
	return "HEAD"
}

// compareWithRef finds what has changed since the ref. Only if some lint configuration has, it lints again.
func (p *planner) compareWithRef(ctx context.Context, ref string) (*past, error) {
	if ref == "" {
		ref = defaultRef(ctx, p.Project)
		if ref == "" {
			return &past{}, nil
		}
	}
	commit, err := p.Project.Base(ctx, ref)
	if err != nil {
		return nil, err
	}
	then := &past{since: &Since{ref, commit, []string{}}, found: map[string][]findings.Finding{}}
	then.changed, err = p.Project.ChangedSince(ctx, commit)
	if err != nil || len(then.changed) == 0 {
		return then, err
	}
	d, err := p.configDiff(ctx, commit, then.changed)
	if err != nil || len(d.files) == 0 {
		return then, err
	}
	then.since.Configuration = slices.Sorted(maps.Keys(d.files))
	return then, p.lintAsAtRef(ctx, then, d)
}

func (p *planner) lintAsAtRef(ctx context.Context, then *past, d *configDiff) error {
	m, err := mirror.Open(ctx, p.Project, mirror.Options{Purpose: "plan", Copies: p.affected(d)})
	if err != nil {
		return err
	}
	defer m.Close()
	if err := m.Stage(ctx, d.files); err != nil {
		return err
	}
	// A changed configuration file stands there with its old text, so its own findings cannot be compared.
	files := lists.Without(p.survey.Files, func(file string) bool {
		_, swapped := d.files[file]
		return swapped || !d.affects(file)
	})
	var unknown []string
	tools := p.tools.In(m, d.options)
	tools.OnFailure = func(b linters.Batch, _ error) {
		unknown = append(unknown, b.Files...)
		then.notes = append(then.notes, fmt.Sprintf("%s of %s does not work with what is installed today, so no finding below it is put down to configuration", b.Config, then.since.Ref))
	}
	result, err := tools.Lint(ctx, files)
	if err != nil {
		return err
	}
	if d.affects("") {
		files = append(files, "")
	}
	selection := p.Options.Selection()
	for _, file := range files {
		then.found[file] = selection.Of(result[file])
	}
	for _, file := range unknown {
		delete(then.found, file)
		delete(then.found, "")
	}
	slices.Sort(then.notes)
	return nil
}

// affected lists the files that a lint under the earlier configuration reads.
func (p *planner) affected(d *configDiff) []string {
	files := slices.AppendSeq(slices.Collect(maps.Keys(d.kept)), maps.Keys(d.links))
	for _, file := range p.survey.All {
		if d.affects(file) && p.tools.LintersOf(file) != nil {
			files = append(files, file)
		}
	}
	return files
}
