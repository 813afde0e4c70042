package agents

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os/exec"
	"strconv"
	"sync"
	"syscall"

	"lintburn/sandbox"
)

// launch runs an agent's program for the task, and returns its exit code and the gist of its standard error.
func launch(ctx context.Context, agent string, task Task, c sandbox.Command) (code int, stderr string, err error) {
	if task.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, task.Timeout, ErrTimeout)
		defer cancel()
	}
	c = inFolder(c, task.Folder)
	c.Env = append(c.Env,
		"LINTBURN_FILE="+task.File,
		"LINTBURN_DIAGNOSTICS="+task.Diagnostics,
		"LINTBURN_ATTEMPT="+strconv.Itoa(task.Attempt),
		"LINTBURN_PROJECT="+task.Project,
	)
	complaints := sandbox.NewExcerpt(maxWords)
	record := &transcript{to: cmp.Or(task.Transcript, io.Discard)}
	c.Stdout, c.Stderr = io.MultiWriter(record, c.Stdout), io.MultiWriter(record, complaints)
	code, err = sandbox.Run(ctx, c)
	return code, shorten(complaints.String()), notInstalled(agent, err)
}

// transcript lets both streams share a writer, whose failure does not end the attempt.
type transcript struct {
	mu sync.Mutex
	to io.Writer
}

func (t *transcript) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	_, _ = t.to.Write(p)
	return len(p), nil
}

func notInstalled(agent string, err error) error {
	for _, cause := range []error{exec.ErrNotFound, exec.ErrDot, fs.ErrNotExist, fs.ErrPermission, syscall.ENOEXEC} {
		if errors.Is(err, cause) {
			return &Unusable{Agent: agent, Words: err.Error(), Remedy: installRemedies[agent]}
		}
	}
	return err
}

var installRemedies = map[string]string{
	claudeName: "Install it with `npm install -g @anthropic-ai/claude-code --allow-scripts=@anthropic-ai/claude-code`.",
	codexName:  "Install it with `npm install -g @openai/codex`.",
}

const maxEvent = 2 << 20 // bytes in a line; several times a model's longest answer

// lines hands each line written to it to a function, and drops those longer than maxEvent.
type lines struct {
	each    func(line []byte)
	pending []byte
	tooLong bool
}

func (l *lines) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		l.tooLong = l.tooLong || len(l.pending)+len(piece) > maxEvent
		if !l.tooLong {
			l.pending = append(l.pending, piece...)
		}
		if piece[len(piece)-1] == '\n' {
			l.flush()
		}
	}
	return len(p), nil
}

func (l *lines) flush() {
	if !l.tooLong && len(l.pending) > 0 {
		l.each(l.pending)
	}
	l.pending, l.tooLong = l.pending[:0], false
}
