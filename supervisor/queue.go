package supervisor

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/output/progress"
)

// runAgent gives every chosen file that still has findings to the agent.
func runAgent(ctx context.Context, j *job, g *runGate, work *worklist, log *recorder) (err error) {
	scratch, err := sandbox.OpenScratch(ctx, j.Project.TempDir(), j.id)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Close()) }()
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		if err := g.measured(); err != nil {
			stop(err)
		}
	}()
	queue := g.Serve(ctx, stop)
	defer queue.Close()

	r := &retrier{attempts: j.Options.Attempts, policy: work.policy, pace: newPace(j.Options, j.started),
		tree: work, launch: launcher{newSurroundings(work), scratch.Dir, g.mirrorDir}.launch, verify: queue.Submit, log: log, stop: stop}
	var workers sync.WaitGroup
	for _, f := range longestFirst(work.chosen, work.policy.ForAgent) {
		started := make(chan struct{})
		start := sync.OnceFunc(func() { close(started) })
		workers.Go(func() {
			defer j.view.Update(func(s *progress.State) { s.Done++ })
			defer start()
			r.work(ctx, f, start)
		})
		<-started // so files get their first attempts in order, and a retry waits behind one of them at most
	}
	workers.Wait()
	log.setBudget(r.pace.spentBudget())
	return cmp.Or(context.Cause(ctx), r.pace.neverWorked())
}

// longestFirst orders files so that the run does not end waiting for a long one. Those that an
// agent has failed on before stay last.
func longestFirst(files []*file, forAgent func(findings.Finding) bool) []*file {
	count, size := map[*file]int{}, map[*file]int{}
	for _, f := range files {
		if f.failedRuns == 0 {
			count[f] = len(lists.Filter(f.landed.Findings(), forAgent))
		}
		if count[f] > 0 {
			size[f] = len(f.landed.Text())
		}
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b *file) int {
		return cmp.Or(count[b]-count[a], size[b]-size[a])
	})
}
