package linters

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"

	"lintburn/sandbox"
)

// environment is what every tool gets beside our own variables.
func (s *Set) environment() []string { return []string{"NO_COLOR=1", "NODE_OPTIONS=" + s.nodeOptions} }

// command starts the tool in the workspace.
func (w *Workspace) command(args, files []string) (sandbox.Command, error) {
	program, err := w.program()
	if err == nil {
		err = w.tooOld()
	}
	c := sandbox.Command{Argv: slices.Concat(program, args, asArguments(files)), Dir: w.abs("."), Env: w.set.environment(), Unset: []string{"FORCE_COLOR", "CLICOLOR_FORCE", "RUFF_OUTPUT_FILE"}}
	if w.environment != nil {
		c.Env = append(c.Env, w.environment(w)...)
	}
	return c, err
}

// capture runs the tool and collects what it prints. The caller judges the exit code.
func (w *Workspace) capture(ctx context.Context, args, files []string) (sandbox.Output, error) {
	c, err := w.command(args, files)
	if err != nil {
		return sandbox.Output{}, err
	}
	return w.start(ctx, c)
}

// start is capture for a command that the adapter has adjusted.
func (w *Workspace) start(ctx context.Context, c sandbox.Command) (sandbox.Output, error) {
	out, err := sandbox.CaptureWith(ctx, c, w.execute)
	if err != nil {
		return out, fmt.Errorf("run %s: %w", w.Name, err)
	}
	return out, w.refusedFlag(c.Argv, out)
}

// failedWrite matches what the system says of a write that stopped halfway.
var failedWrite = regexp.MustCompile(`(?i)(?:no space left on device|(?:disk|disc) quota exceeded|file too large|input/output error|i/o error)(?: \(os error|, write)` +
	`|\bwrite \S.*: (?:no space left|dis[kc] quota|file too large)|\[Errno (?:5|27|28|69|122)\]`)

// uncaught matches how Python and Node end on an exception. Their exit code is then 1, as for findings.
var uncaught = regexp.MustCompile(`(?m)^(?:Traceback \(most recent call last\):|Node\.js v\d+\.\d+\.\d+)$`)

// checkWrites fails if a tool that rewrites files could not finish one. Its exit code does not tell: most
// give the same for that as for findings that remain, and what is left of the file may well parse.
func (w *Workspace) checkWrites(out sandbox.Output, err error) (sandbox.Output, error) {
	if words := failedWrite.Find(slices.Concat(out.Stderr, out.Stdout)); err == nil && words != nil {
		err = w.couldNotWrite(string(words))
	} else if err == nil && out.Code != 0 && uncaught.Match(out.Stderr) {
		err = w.failure(out)
	}
	return out, err
}

func (w *Workspace) couldNotWrite(words string) error {
	words, _, _ = strings.Cut(strings.TrimSuffix(words, ", write"), " (os error")
	return fmt.Errorf("%s %w: %s; make room on the disk, and run again", w.Name, errUnwritten, words)
}

// errUnwritten gets no second try, which could succeed on a file that the first has cut short.
var errUnwritten = errors.New("could not write a file")

// stream runs the tool and has read consume its output as it comes. If read cannot make sense of
// it, or the exit code is not 0 or 1, the error holds the tool's own words.
func (w *Workspace) stream(ctx context.Context, args, files []string, read func(io.Reader) error) (code int, err error) {
	c, err := w.command(args, files)
	if err != nil {
		return 0, err
	}
	stdout, stderr := sandbox.NewExcerpt(64*quoteLimit), sandbox.NewExcerpt(64*quoteLimit) // failure cuts them down
	reader, writer := io.Pipe()
	c.Stdout, c.Stderr = io.MultiWriter(stdout, writer), stderr
	understood := make(chan error)
	go func() {
		limited := &io.LimitedReader{R: reader, N: sandbox.MaxOutput}
		err := read(limited)
		_, _ = io.Copy(io.Discard, limited)
		if limited.N == 0 {
			reader.CloseWithError(errTooMuch)
		}
		understood <- err
	}()
	code, err = w.execute(ctx, c)
	writer.Close()
	readErr := <-understood
	if err != nil {
		return code, fmt.Errorf("run %s: %w", w.Name, err)
	}
	out := sandbox.Output{Stdout: []byte(stdout.String()), Stderr: []byte(stderr.String()), Code: code}
	if err := w.refusedFlag(args, out); err != nil {
		return code, err
	} else if readErr != nil || code > 1 {
		return code, w.failure(out)
	}
	return code, nil
}

// printed decodes the JSON that a command prints from start on.
func (w *Workspace) printed(ctx context.Context, into any, start string, args ...string) error {
	return retryCold(func() error {
		_, err := w.stream(ctx, args, nil, func(output io.Reader) error {
			rest, err := skipTo(output, start+`  `)
			if err != nil {
				return err
			}
			return json.NewDecoder(rest).Decode(into)
		})
		return err
	})
}

// report runs a tool that writes JSON to the file that flag names, out of reach of what its
// configuration prints, and decodes that file. No report means that the tool did not work.
func (w *Workspace) report(ctx context.Context, into any, args []string, flag string, files []string, env ...string) (sandbox.Output, error) {
	file, err := os.CreateTemp("", "lintburn-report-")
	if err != nil {
		return sandbox.Output{}, fmt.Errorf("run %s: %w", w.Name, err)
	}
	file.Close()
	defer os.Remove(file.Name())
	c, err := w.command(append(slices.Clone(args), flag+"="+file.Name()), files)
	if err != nil {
		return sandbox.Output{}, err
	}
	c.Env = append(c.Env, env...)
	out, err := w.start(ctx, c)
	if err != nil {
		return out, err
	}
	if err := decodeFile(file.Name(), into); errors.Is(err, errTooMuch) {
		return out, fmt.Errorf("run %s: %w", w.Name, err)
	} else if err != nil {
		return out, w.failure(out)
	}
	return out, nil
}

func decodeFile(name string, into any) error {
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > sandbox.MaxOutput {
		return errTooMuch
	}
	return decodeFirst(bufio.NewReaderSize(file, 64<<10), into)
}

var errTooMuch = fmt.Errorf("%w (over %d MiB); give it fewer files", sandbox.ErrTooMuchOutput, sandbox.MaxOutput>>20)
