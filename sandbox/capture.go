package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
)

// MaxOutput is the most standard output that Capture holds, in bytes.
const MaxOutput = 512 << 20

const maxStderr = 64 << 10

// ErrTooMuchOutput reports a program that printed more than MaxOutput.
var ErrTooMuchOutput = errors.New("too much output")

// Output is what a program printed, and its exit code. Of a long Stderr only the head and tail are kept.
type Output struct {
	Stdout, Stderr []byte
	Code           int
}

// Capture is Run with both outputs collected, in place of c.Stdout and c.Stderr.
func Capture(ctx context.Context, c Command) (Output, error) {
	return CaptureWith(ctx, c, Run)
}

// CaptureWith is Capture with another way to run the command.
func CaptureWith(ctx context.Context, c Command, run func(context.Context, Command) (int, error)) (Output, error) {
	return capture(ctx, c, run, MaxOutput)
}

func capture(ctx context.Context, c Command, run func(context.Context, Command) (int, error), limit int) (Output, error) {
	stdout, stderr := &limitedBuffer{limit: limit}, NewExcerpt(maxStderr)
	c.Stdout, c.Stderr = stdout, stderr
	code, err := run(ctx, c)
	if errors.Is(err, ErrTooMuchOutput) {
		err = fmt.Errorf("%s: %w (over %d MiB); give it fewer files", c.Argv[0], err, limit>>20)
	}
	return Output{Stdout: stdout.data, Stderr: []byte(stderr.String()), Code: code}, err
}

type limitedBuffer struct {
	data  []byte
	limit int
}

func (b *limitedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > b.limit {
		return 0, ErrTooMuchOutput
	}
	b.data = append(b.data, p...)
	return len(p), nil
}

// Excerpt is a writer that keeps the head and tail of any amount of text. It is safe for concurrent use.
type Excerpt struct {
	mu                   sync.Mutex
	headLimit, tailLimit int
	head, tail           []byte
	total                int64
}

// NewExcerpt returns an Excerpt that keeps limit bytes.
func NewExcerpt(limit int) *Excerpt {
	return &Excerpt{headLimit: limit / 2, tailLimit: limit - limit/2}
}

func (e *Excerpt) Write(p []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.total += int64(len(p))
	room := min(len(p), e.headLimit-len(e.head))
	e.head = append(e.head, p[:room]...)
	e.tail = append(e.tail, last(p[room:], e.tailLimit)...)
	// Trimming only at twice the limit keeps small writes cheap.
	if len(e.tail) > 2*e.tailLimit {
		e.tail = append(e.tail[:0], last(e.tail, e.tailLimit)...)
	}
	return len(p), nil
}

// String returns all that was written, or its head and tail around a note of how much is missing.
func (e *Excerpt) String() string {
	e.mu.Lock()
	defer e.mu.Unlock()
	head, tail := string(e.head), string(last(e.tail, e.tailLimit))
	if e.total == int64(len(head)+len(tail)) {
		return head + tail
	}
	head, tail = strings.ToValidUTF8(head, ""), strings.ToValidUTF8(tail, "")
	return fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, e.total-int64(len(head)+len(tail)), tail)
}

func last(p []byte, n int) []byte { return p[max(0, len(p)-n):] }
