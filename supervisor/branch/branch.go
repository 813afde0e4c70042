// Package branch is `lintburn prove`: it compares the working tree with the commit at which it left a ref.
package branch

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/facts"
	"lintburn/supervisor/project"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/prove/sametree"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/typecheck"
)

// Verdict is what is known of a changed file.
type Verdict string

// The verdicts.
const (
	Proved  Verdict = "proved"
	Differs Verdict = "differs"
	Unknown Verdict = "unknown"
)

// File is the verdict on one path.
type File struct {
	Path    string  `json:"path"`
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"` // unless it is proved

	// For a file that differs, these say on what. A difference on loading has no function.
	Function string  `json:"function,omitempty"`
	Input    *string `json:"input,omitempty"`   // the arguments, as JavaScript; there may be none
	Context  string  `json:"context,omitempty"` // earlier calls, and what stand-ins answered
}

// Report is the answer of Prove.
type Report struct {
	Base  string   `json:"base"`  // the commit that was compared with
	Files []File   `json:"files"` // by path
	Notes []string `json:"notes,omitempty"`
}

// Count returns how many files have a verdict.
func (r Report) Count(verdict Verdict) int {
	n := 0
	for _, f := range r.Files {
		if f.Verdict == verdict {
			n++
		}
	}
	return n
}

// Options say what to compare.
type Options struct {
	Since     string
	Paths     []string // as the user gave them; none means the whole project
	Typecheck bool     // the compiler may be run, so that declared types can be believed
}

// Prove gives each changed file its verdict. It writes nothing, and runs the changed code only in an interpreter that has
// no files and no network.
func Prove(ctx context.Context, p *project.Project, options Options) (Report, error) {
	base, err := p.Base(ctx, options.Since)
	if err != nil {
		return Report{}, err
	}
	all, err := changesSince(ctx, p, base)
	if err != nil {
		return Report{}, err
	}
	files, err := p.Files(ctx)
	if err != nil {
		return Report{}, err
	}
	chosen, err := within(p, all, files, options.Paths)
	if err != nil {
		return Report{}, err
	}

	report := Report{Base: base, Files: make([]File, len(chosen))}
	c := comparer{facts: facts.New(p.Root, files, facts.Options{Compiles: func(string) bool { return options.Typecheck }})}
	if i := slices.IndexFunc(all, change.reconfigures); i >= 0 {
		c.reconfigured = true
		report.Notes = append(report.Notes, all[i].path+" has changed too, so no proof relies on the project's configuration")
	}
	needsTypes := make([]bool, len(chosen))
	err = forEach(ctx, len(chosen), func(i int) { report.Files[i], needsTypes[i] = c.compare(chosen[i]) })
	if err == nil {
		err = confirmTypes(ctx, p.Root, files, report.Files, needsTypes)
	}
	if err == nil {
		err = report.refute(ctx, chosen)
	}
	return report, err
}

// forEach does some work for each index below n, on all cores.
func forEach(ctx context.Context, n int, work func(i int)) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error {
			if ctx.Err() == nil {
				work(i)
			}
			return ctx.Err()
		})
	}
	return group.Wait()
}

// confirmTypes takes back each proof that believed the types of a file in which the compiler finds an error.
func confirmTypes(ctx context.Context, root string, files []string, verdicts []File, needsTypes []bool) error {
	var targets []string
	for i, f := range verdicts {
		if needsTypes[i] {
			targets = append(targets, f.Path)
		}
	}
	if targets == nil {
		return nil
	}
	compiler := typecheck.Find(root, files, targets)
	if compiler == nil {
		return errors.New("the TypeScript compiler has gone; pass --no-typecheck to go on without it")
	}
	defer compiler.Close()
	list, err := compiler.Errors(ctx)
	first := map[string]string{}
	for _, f := range slices.Backward(list) {
		first[f.File] = f.Position() + ": " + f.Message
	}
	for i, f := range verdicts {
		if message := first[f.Path]; needsTypes[i] && message != "" {
			verdicts[i] = unknown(f.Path, "the proof needs the declared types, and the compiler reports "+message)
		}
	}
	return err
}

type comparer struct {
	facts        *facts.Project
	reconfigured bool
}

func unknown(path, reason string) File { return File{Path: path, Verdict: Unknown, Reason: reason} }

// compare also reports whether the verdict holds only if the file's declared types do.
func (c comparer) compare(each change) (_ File, needsTypes bool) {
	var err error
	switch shrank := debtReader(each.path); {
	case shrank != nil && each.deleted:
	case each.obstacle != "":
		err = errors.New(each.obstacle)
	case shrank != nil:
		var only bool
		only, err = shrank(each.before, each.after)
		if err == nil && !only {
			err = errors.New("it accepts findings that it did not")
		}
	case syntax.Supports(each.path):
		return c.compareScripts(each)
	case bytes.IndexByte(each.before, 0) >= 0 || bytes.IndexByte(each.after, 0) >= 0:
		err = errors.New("it is binary")
	default:
		err = sametree.Compare(each.path, each.before, each.after)
	}
	if err != nil {
		return unknown(each.path, err.Error()), false
	}
	return File{Path: each.path, Verdict: Proved}, false
}

func (c comparer) compareScripts(each change) (_ File, needsTypes bool) {
	before, err := syntax.Parse(each.path, each.before)
	if err != nil {
		return unknown(each.path, "the old text does not parse: "+err.Error()), false
	}
	after, err := syntax.Parse(each.path, each.after)
	if err != nil {
		return unknown(each.path, "the new text does not parse: "+err.Error()), false
	}
	known := c.facts.Of(each.path, before, after)
	if c.reconfigured {
		known = prove.Facts{Format: known.Format}
	}
	// Most proofs need no types, and then no compiler has to run.
	untyped := known
	untyped.Checked = false
	result := prove.Compare(before, after, untyped)
	needsTypes = result.Verdict != prove.Proved && known.Checked
	if needsTypes {
		result = prove.Compare(before, after, known)
	}
	if result.Verdict == prove.Proved {
		return File{Path: each.path, Verdict: Proved}, needsTypes
	}
	return unknown(each.path, result.Reason), false
}
