package review

import (
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"lintburn/supervisor/hooks"
)

// start is where git stood when the agent began its turn.
type start struct {
	Head   string   // empty with no git or no commit
	Reflog []string // the newest entries, which mark the place in it
}

// history is what has happened to HEAD since the start.
type history struct {
	start string   // the commit, if there was one
	own   []string // the commits that were made here since
	// foreign are the newest other commits under HEAD, where a pull, a merge or a checkout has brought any.
	foreign []string
}

// commits returns those whose debt is not the agent's.
func (h *history) commits() []string {
	if h.start == "" {
		return h.foreign
	}
	return append([]string{h.start}, h.foreign...)
}

const (
	markerEntries = 4    // of the reflog, in a start
	maxEntries    = 1000 // that are searched for those
	maxForeign    = 4
)

// readHistory notes the start, if this is the turn's first firing.
func (r *review) readHistory(ctx context.Context) (*history, error) {
	if r.history != nil {
		return r.history, nil
	}
	out, _ := r.project.Git(ctx, nil, "rev-parse", "--verify", "--quiet", "HEAD") // there may be no git, or no commit
	head, c := strings.TrimSpace(string(out)), r.memory.peek()
	// Until the agent has changed something, whatever is committed is the user's.
	isFirst := func(c *conversation) bool {
		return c.Start == nil || c.Start.Head != head && len(c.Touched) == 0 && r.event.Moment == hooks.Before
	}
	began := c.Start
	if isFirst(c) {
		began = &start{Head: head, Reflog: r.reflog(ctx, markerEntries)}
		err := r.memory.update(func(c *conversation) {
			if isFirst(c) && ctx.Err() == nil {
				c.Start = began
			}
		})
		if err != nil {
			return nil, err
		}
	}
	h := &history{start: began.Head}
	if head != began.Head && head != "" {
		h.own = madeSince(r.reflog(ctx, maxEntries), began.Reflog)
		bases, err := r.bases(ctx, head, h.own)
		if err != nil {
			return nil, err
		}
		bases = slices.DeleteFunc(bases, func(commit string) bool { return commit == h.start })
		h.foreign = bases[:min(len(bases), maxForeign)]
	}
	r.history = h
	return h, nil
}

// reflog returns HEAD's newest entries, each as "COMMIT TIME ACTION". A repository may keep none.
func (r *review) reflog(ctx context.Context, count int) []string {
	out, _ := r.project.Git(ctx, nil, "log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", "-n", strconv.Itoa(count), "HEAD", "--")
	return strings.FieldsFunc(strings.ToValidUTF8(string(out), "?"), func(r rune) bool { return r == '\n' })
}

// committing matches the reflog's entry for a commit that holds work done here. A cherry-pick or a
// revert makes a commit too, but of work that exists already.
var committing = regexp.MustCompile(`^(\S+) \S+ (?:commit[^:]*:|[^:]*\((?:pick|reword|edit|squash|fixup|continue)\):|(?:merge|pull).*: Merge made by )`)

// madeSince returns the commits that were made after a marker, or none if the reflog has lost that.
func madeSince(reflog, marker []string) (commits []string) {
	for i, entry := range reflog {
		if len(marker) > 0 && slices.Equal(reflog[i:min(i+len(marker), len(reflog))], marker) {
			return commits
		}
		if match := committing.FindStringSubmatch(entry); match != nil {
			commits = append(commits, match[1])
		}
	}
	if len(marker) > 0 {
		return nil
	}
	return commits
}

// bases follows HEAD's parents through the own commits, and returns the others that it comes to.
func (r *review) bases(ctx context.Context, head string, own []string) (bases []string, err error) {
	parents := map[string][]string{}
	if len(own) > 0 {
		out, err := r.project.Git(ctx, []byte(strings.Join(own, "\n")+"\n"), "rev-list", "--no-walk", "--parents", "--stdin")
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(out)) {
			commits := strings.Fields(line)
			parents[commits[0]] = commits[1:]
		}
	}
	seen := map[string]bool{}
	for queue := []string{head}; len(queue) > 0; queue = queue[1:] {
		commit := queue[0]
		if seen[commit] {
			continue
		}
		seen[commit] = true
		if above, isOwn := parents[commit]; isOwn {
			queue = append(queue, above...)
		} else {
			bases = append(bases, commit)
		}
	}
	return bases, nil
}

// committedFiles returns the files that the own commits have changed. A merge changes none.
func (r *review) committedFiles(ctx context.Context) ([]string, error) {
	h, err := r.readHistory(ctx)
	if err != nil || len(h.own) == 0 {
		return nil, err
	}
	out, err := r.project.Git(ctx, []byte(strings.Join(h.own, "\n")+"\n"), "diff-tree", "--stdin", "-z", "-r", "--root", "--name-only", "--no-commit-id", "--no-renames")
	return splitNames(out), err
}

func splitNames(out []byte) []string {
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == 0 })
}
