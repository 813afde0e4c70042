package linters

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"lintburn/supervisor/script"
)

// each works on the batches side by side. A tool spends much of its start-up waiting, so one more
// than the cores keeps them busy.
func each(ctx context.Context, batches []Batch, work func(context.Context, Batch) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for _, b := range batches {
		group.Go(func() error { return work(ctx, b) })
	}
	return group.Wait()
}

// eachPooled pools the batches. If a pool's tool fails, its workspaces go one by one, which tells whose fault it was.
func eachPooled(ctx context.Context, batches []Batch, work func(context.Context, Batch) error) error {
	return each(ctx, pooled(batches), func(ctx context.Context, b Batch) error {
		err := work(ctx, b)
		if err == nil || b.pool == nil || ctx.Err() != nil || errors.Is(err, errUnwritten) {
			return err
		}
		return each(ctx, b.pool, work)
	})
}

// fewWorkspaces start side by side anyway, each in its own folder.
const fewWorkspaces = 3

// pooled joins the workspaces that one process, started in the root, treats exactly as each one's
// own would. In a monorepo that saves a start-up for each package.
func pooled(batches []Batch) []Batch {
	if len(batches) <= fewWorkspaces {
		return batches
	}
	type install struct {
		tool            *Tool
		dir, subcommand string
	}
	var rest []Batch
	pools := map[install][]Batch{}
	for _, b := range batches {
		if b.portable() && b.startsPackage() {
			key := install{b.Tool, b.packageDir(), b.Invocation.Subcommand}
			pools[key] = append(pools[key], b)
		} else {
			rest = append(rest, b)
		}
	}
	for key, pool := range pools {
		if len(pool) <= fewWorkspaces {
			rest = append(rest, pool...)
			continue
		}
		joined := Batch{Workspace: newWorkspace(pool[0].set, pool[0].Tool, ".", pool[0].Config), pool: pool}
		joined.startedBy(script.Invocation{Subcommand: key.subcommand})
		joined.program, joined.release = pool[0].program, pool[0].release
		for _, b := range pool {
			joined.Files = append(joined.Files, b.Files...)
		}
		rest = append(rest, joined)
	}
	return rest
}
