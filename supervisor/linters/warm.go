package linters

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"lintburn/sandbox"
	"lintburn/supervisor/lists"
)

const (
	// mostIdle bounds the processes of one tool that wait for work, and so their memory.
	mostIdle = 4
	// queueTime is how long work waits for a busy process before it starts another, which takes about as long.
	queueTime = 2 * time.Second
	// abandonedTime is how long a process may go on with work that is no longer wanted, before it is ended.
	abandonedTime = 5 * time.Second
)

// KeepWarm has the set, and those of its mirrors, keep ESLint, Oxlint and Oxfmt running between calls, until stop.
// It comes before any other use of the set.
func (s *Set) KeepWarm() (stop func()) {
	s.warm = newWarmPool()
	return s.warm.close
}

// Fork returns another set of the same project that shares the warm processes.
func (s *Set) Fork() *Set {
	tools := New(s.root, s.options)
	tools.warm = s.warm
	return tools
}

// warmRequest has either a command line or a question.
type warmRequest struct {
	Dir      string            `json:"dir"`
	Env      map[string]string `json:"env,omitempty"`
	Args     []string          `json:"args,omitempty"`
	Question *eslintQuestion   `json:"question,omitempty"`
}

type warmAnswer struct {
	Code   int
	Stderr string
	Names  []string // for a question
	Spent  bool     // the process can serve no further request
}

// server is the project's own way to start the tool, with what its package manager sets up, and with scripts that make it take requests.
func (w *Workspace) server(scripts *sandbox.Scratch, preloads ...string) (sandbox.Command, error) {
	c, err := w.command([]string{"--lintburn-serve"}, nil)
	c.Env = append(c.Env, w.preloading(scripts, preloads...))
	return c, err
}

// warmPool holds the processes that serve many calls, by the install that they run.
type warmPool struct {
	open    context.Context
	end     context.CancelFunc
	working sync.WaitGroup

	mu      sync.Mutex
	idle    []*warmProcess // the longest idle first
	running map[string]int // by install, idle or not
	changed chan struct{}  // closed and replaced when a process comes free or ends
}

type warmProcess struct {
	*sandbox.Server // nil until it is started
	tool            *Tool
	install         string
	scripts         *sandbox.Scratch
}

func newWarmPool() *warmPool {
	pool := &warmPool{running: map[string]int{}, changed: make(chan struct{})}
	pool.open, pool.end = context.WithCancel(context.Background())
	return pool
}

// use calls work with a process of the install. It returns at once when ctx ends, but work may go
// on for a while, since a process is worth more than that; so its results count only with no error.
// A workspace has one call at a time, and so never starts a second process.
func (pool *warmPool) use(ctx context.Context, w *Workspace, install string,
	command func(*sandbox.Scratch) (sandbox.Command, error), work func(context.Context, *warmProcess) (spent bool, err error),
) error {
	select {
	case w.warmTurn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	p, err := pool.take(ctx, install)
	if err != nil {
		<-w.warmTurn
		return err
	}
	p.tool = w.Tool
	limit, cancel := context.WithCancel(pool.open)
	done := make(chan error, 1)
	go func() {
		defer pool.working.Done()
		defer cancel()
		spent, err := true, p.start(limit, command)
		if err == nil {
			spent, err = work(limit, p)
		}
		pool.release(p, spent)
		<-w.warmTurn
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		time.AfterFunc(abandonedTime, cancel)
		return context.Cause(ctx)
	}
}

// take returns an idle process, or one that is yet to be started.
func (pool *warmPool) take(ctx context.Context, install string) (*warmProcess, error) {
	waited, limit := time.After(queueTime), 1
	for {
		p, changed, err := pool.tryTake(ctx, install, limit)
		if p != nil || err != nil {
			return p, err
		}
		select {
		case <-changed:
		case <-waited:
			limit = runtime.GOMAXPROCS(0)
		case <-ctx.Done():
		}
	}
}

func (pool *warmPool) tryTake(ctx context.Context, install string, limit int) (p *warmProcess, changed <-chan struct{}, err error) {
	pool.mu.Lock()
	defer pool.mu.Unlock()
	if err := cmp.Or(context.Cause(ctx), pool.open.Err()); err != nil {
		return nil, nil, err
	}
	switch at := slices.IndexFunc(pool.idle, func(p *warmProcess) bool { return p.install == install }); {
	case at >= 0:
		p = pool.idle[at]
		pool.idle = slices.Delete(pool.idle, at, at+1)
	case pool.running[install] < limit:
		p = &warmProcess{install: install}
		pool.running[install]++
	default:
		return nil, pool.changed, nil
	}
	pool.working.Add(1)
	return p, nil, nil
}

func (pool *warmPool) release(p *warmProcess, spent bool) {
	pool.mu.Lock()
	surplus := p
	if !spent {
		pool.idle, surplus = append(pool.idle, p), nil
		if alike := lists.Filter(pool.idle, func(other *warmProcess) bool { return other.tool == p.tool }); len(alike) > mostIdle {
			surplus = alike[0]
			pool.idle = slices.DeleteFunc(pool.idle, func(other *warmProcess) bool { return other == surplus })
		}
	}
	if surplus != nil {
		pool.running[surplus.install]--
		defer surplus.stop()
	}
	close(pool.changed)
	pool.changed = make(chan struct{})
	pool.mu.Unlock()
}

// close returns once every process is gone.
func (pool *warmPool) close() {
	pool.mu.Lock()
	pool.end()
	pool.mu.Unlock()
	pool.working.Wait()
	lists.EachParallel(pool.idle, (*warmProcess).stop)
	pool.idle = nil
}

func (p *warmProcess) start(ctx context.Context, command func(*sandbox.Scratch) (sandbox.Command, error)) (err error) {
	if p.Server != nil {
		return nil
	}
	if p.scripts, err = writeScripts(ctx); err != nil {
		return err
	}
	c, err := command(p.scripts)
	if err == nil {
		p.Server, err = sandbox.Serve(c)
	}
	return err
}

func (p *warmProcess) stop() {
	if p.Server != nil {
		p.Close()
	}
	if p.scripts != nil {
		_ = p.scripts.Close() // a later run sweeps what is left
	}
}
