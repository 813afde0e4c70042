package supervisor

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"lintburn/supervisor/output"
	"lintburn/supervisor/project"
	"lintburn/supervisor/record"
	"lintburn/supervisor/source"
)

// committer commits what a run lands. A file that also holds work of the user's is never committed.
type committer struct {
	dirty     map[string]bool   // files with the user's uncommitted work
	committed map[string][]byte // what each file held at our last commit of it
	err       error
}

func newCommitter(ctx context.Context, p *project.Project) (*committer, error) {
	if err := p.CanCommit(ctx); err != nil {
		return nil, fmt.Errorf("--commit cannot work: %w", err)
	}
	dirty, err := p.Uncommitted(ctx)
	return &committer{dirty: dirty, committed: map[string][]byte{}}, err
}

// parting is how long a commit may take once the run has been told to end.
const parting = 5 * time.Second

// commit commits what has landed since the last commit. An interrupted run commits too, or the next
// would take its work for the user's. After a failure the edits simply stay in the working tree.
func (r *run) commit(ctx context.Context) {
	c := r.committer
	if c == nil || c.err != nil {
		return
	}
	var files []*file
	for _, f := range r.chosen {
		last, again := c.committed[f.path]
		switch {
		case !f.changed(), again && bytes.Equal(last, f.landed.Text):
		case c.dirty[f.path] || f.meddled || !source.Holds(r.Project.Abs(f.path), f.landed.Text):
			if !again {
				r.note("%s was changed but not committed, since it also holds uncommitted work of yours", f.path)
			}
			c.committed[f.path] = f.landed.Text
		default:
			c.committed[f.path], files = f.landed.Text, append(files, f)
		}
	}
	if len(files) == 0 {
		return
	}
	r.view.Doing("committing")
	lingering, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer cancel()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(parting, cancel) })()
	message := r.commitMessage(files)
	name, err := r.Project.Commit(lingering, r.withBaseline(pathsOf(files)), message)
	if err != nil {
		c.err = fmt.Errorf("the fixes are in the working tree, but could not be committed: %w", err)
		return
	}
	subject, _, _ := strings.Cut(message, "\n")
	r.locked(func() { r.commits = append(r.commits, name+" "+subject) })
}

// commitMessage describes the agent's edits of these files, or their autofixes if it has made none.
func (r *run) commitMessage(files []*file) string {
	byAgent := slices.ContainsFunc(files, func(f *file) bool { return f.fixed > 0 })
	verb, how := "Autofix", "the linter's own fixes and the formatter"
	if byAgent {
		verb, how = "Fix", r.Agent.Name()
	}
	gain, counts := 0, map[string]int{}
	for _, f := range files {
		attempts, fixed := f.autofixes, f.autofixed
		if byAgent {
			attempts, fixed = f.attempts, f.fixed
		}
		gain += fixed
		for _, attempt := range attempts {
			for _, finding := range attempt.Fixed {
				counts[finding.Rule]++
			}
		}
	}
	rules := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	var message strings.Builder
	switch where := output.Count(len(files), "file"); len(rules) {
	case 0:
		fmt.Fprintf(&message, "Format %s", where)
	case 1:
		fmt.Fprintf(&message, "%s %s in %s", verb, output.Count(gain, output.Line(rules[0])+" finding"), where)
	default:
		fmt.Fprintf(&message, "%s %s in %s", verb, output.Count(gain, "lint finding"), where)
	}
	fmt.Fprintf(&message, "\n\nEdited by %s.\nVerified by %s.\n\n", how, output.Line(strings.Join(append([]string{"the linter"}, r.checkNames...), ", ")))
	for _, rule := range rules {
		fmt.Fprintf(&message, "- %s: %d\n", output.Line(rule), counts[rule])
	}
	fmt.Fprintf(&message, "\nLintburn-Run: %s\n", record.Short(r.id))
	return message.String()
}
