package gate

import (
	"context"
	"slices"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/lists"
)

// compilerSearch finds the autofixes that bring in type errors. Where files import each other, to check
// the project costs as much after one edit as after a thousand. So the search asks only whether the
// errors that it knows of are still there, and publishes nothing.
type compilerSearch struct {
	*Gate
	group   []*trial        // those that it has not turned down
	failure *checks.Failure // the errors that are still there with them, or nil
	watched []string        // the files that are likeliest to fail in the next round: the last to have or cause errors
}

// widespread is the number of files from which the same error more likely has one cause than one in each.
const widespread = 3

// rejectCulprits turns down the trials to which it can put down a new type error. What it cannot explain
// is left to the bisection.
func (s *compilerSearch) rejectCulprits(ctx context.Context, group []*trial) (err error) {
	if len(group) <= 1 || s.outOfTime() {
		return nil
	}
	s.group = group
	if err := s.recheck(ctx, s.watched); err != nil {
		return err
	}
	s.watched = nil
	if s.failure == nil {
		if s.failure, err = s.compile(ctx, group, nil); err != nil {
			return err
		}
	}
	if err := s.acceptSaved(ctx); err != nil {
		return err
	}
	if err := s.rejectCauses(ctx, widespread); err != nil {
		return err
	}
	if err := s.rejectOwn(ctx); err != nil {
		return err
	}
	return s.rejectCauses(ctx, 1)
}

// acceptSaved takes out of the failure what the user has brought in since the last check. If they have
// saved nothing, the compiler remembers the answer.
func (s *compilerSearch) acceptSaved(ctx context.Context) error {
	if s.failure == nil {
		return nil
	}
	saved, err := s.compile(ctx, nil, s.failure.Files())
	if saved == nil {
		return err
	}
	if _, err := s.Checks.Reset(ctx); err != nil {
		return err
	}
	return s.recheck(ctx, s.failure.Files())
}

// mostRuns keeps the time of rejectOwn linear, since every run reads the whole project.
const mostRuns = 16

// rejectOwn turns down the trials whose files have errors without the other edits too.
func (s *compilerSearch) rejectOwn(ctx context.Context) error {
	if s.failure == nil {
		return nil
	}
	files := s.failure.Files()
	s.watched = append(s.watched, files...)
	named := lists.Filter(s.group, func(t *trial) bool { return s.failure.Names(t.path) })
	for few := range slices.Chunk(named, len(named)/mostRuns+1) {
		if s.outOfTime() {
			break
		}
		own, err := s.compile(ctx, few, paths(few))
		if err != nil {
			return err
		}
		for _, t := range few {
			if own != nil && own.Names(t.path) {
				s.reject(t, own.In(t.path))
				files = slices.DeleteFunc(files, func(file string) bool { return file == t.path })
			}
		}
	}
	return s.recheck(ctx, files)
}

// rejectCauses takes the errors that at least so many files have, the commonest first, and turns down the trials
// that cause them from another file. It ends at an error that no such trial causes.
func (s *compilerSearch) rejectCauses(ctx context.Context, least int) error {
	for s.failure != nil && !s.outOfTime() {
		e, files := commonest(s.failure.Errors)
		if files < least {
			return nil
		}
		culprit, err := s.causeOf(ctx, e)
		if culprit == nil {
			return err
		}
		s.watched = append(s.watched, e.File)
		s.reject(culprit, s.failure.In(e.File))
		if err := s.recheck(ctx, s.failure.Files()); err != nil {
			return err
		}
	}
	return nil
}

// causeOf returns the trial without which an error goes, or nil if it stays with no edit but that of its own file.
func (s *compilerSearch) causeOf(ctx context.Context, e findings.Finding) (*trial, error) {
	own, suspects := lists.Partition(s.group, func(t *trial) bool { return t.path == e.File })
	text, _ := s.Mirror.Read(e.File) // only a clue is lost
	suspects = byMentions(suspects, e.Message+" "+string(linesAt(text, []findings.Finding{e})[0]), s.failure.Imported)
	goesWithout := func(count int) (bool, error) {
		left, err := s.compile(ctx, slices.Concat(own, suspects[count:]), []string{e.File})
		return left == nil || !findings.Sites(left.Errors)[e.Site()], err
	}
	if goes, err := goesWithout(len(suspects)); !goes || err != nil {
		return nil, err
	}
	// The first suspects are the likeliest, so the count is doubled before the range is halved.
	tooFew, enough := -1, len(suspects)
	for tooFew+1 < enough {
		count := min(max(2*tooFew, tooFew+1), (tooFew+enough)/2)
		switch goes, err := goesWithout(count); {
		case err != nil:
			return nil, err
		case goes:
			enough = count
		default:
			tooFew = count
		}
	}
	switch {
	case enough > 0:
		return suspects[enough-1], nil
	case own != nil: // The compiler's limits, such as on depth, depend on what it has checked before.
		return own[0], nil
	}
	return nil, nil
}

func (s *compilerSearch) reject(t *trial, failure *checks.Failure) {
	t.reject(failure)
	s.group, s.watched = lists.Filter(s.group, (*trial).isUndecided), append(s.watched, t.path)
}

// recheck finds out which errors some files have now.
func (s *compilerSearch) recheck(ctx context.Context, files []string) (err error) {
	s.failure = nil
	if len(files) > 0 {
		s.failure, err = s.compile(ctx, s.group, files)
	}
	return err
}

// compile returns the new errors with a group in the mirror: those in some files, or all.
func (s *compilerSearch) compile(ctx context.Context, group []*trial, only []string) (*checks.Failure, error) {
	s.status("checking", len(s.group))
	if err := s.stage(ctx, group); err != nil {
		return nil, err
	}
	return s.Checks.Compile(ctx, only)
}

// commonest returns the first of the errors whose message the most files have, and how many do.
func commonest(errors []findings.Finding) (first findings.Finding, files int) {
	having := map[string][]string{}
	for _, e := range errors {
		if list := having[e.Message]; list == nil || list[len(list)-1] != e.File {
			having[e.Message] = append(list, e.File)
		}
	}
	first = slices.MaxFunc(errors, func(a, b findings.Finding) int { return len(having[a.Message]) - len(having[b.Message]) })
	return first, len(having[first.Message])
}
