package sandbox

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// answerPrefix, after a NUL, starts an answer. No file name and no JSON that the program prints can hold that.
const answerPrefix = "lintburn-answer "

// Server is a program that keeps running between requests. It reads a line of JSON for each, and
// prints a NUL, "lintburn-answer " and a line of JSON. It takes one request at a time.
type Server struct {
	input  *os.File
	output *bufio.Reader
	end    func()
	ended  chan struct{}
}

// Serve starts the command with streams of its own. If it cannot be started, Ask says why.
func Serve(c Command) (*Server, error) {
	feed, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	output, stdout := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{input: input, output: bufio.NewReaderSize(output, 64<<10), ended: make(chan struct{})}
	s.end = func() {
		cancel()
		output.Close()
	}
	go func() {
		defer close(s.ended)
		defer feed.Close()
		stderr := NewExcerpt(2000)
		c.Feed, c.Stdout, c.Stderr = feed, stdout, stderr
		code, err := Run(ctx, c)
		if err == nil {
			err = fmt.Errorf("its process ended with code %d: %s", code, strings.TrimSpace(stderr.String()))
		}
		stdout.CloseWithError(err)
	}()
	return s, nil
}

// Ask sends a request and decodes its answer. After an error the server is of no more use; the end of ctx ends it.
func (s *Server) Ask(ctx context.Context, request, answer any) error {
	return s.Relay(ctx, request, answer, io.Discard)
}

// Relay is Ask, and passes on what the program prints before its answer.
func (s *Server) Relay(ctx context.Context, request, answer any, printed io.Writer) error {
	defer context.AfterFunc(ctx, s.end)()
	line, err := json.Marshal(request)
	if err != nil {
		return err
	}
	// The program may print before it reads. A write fails only if it is gone, and the read then says why.
	go func() { _, _ = s.input.Write(append(line, '\n')) }()
	text := limitedBuffer{limit: MaxOutput}
	if err = s.skipToAnswer(printed); err == nil {
		err = s.copyUpTo('\n', &text)
	}
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return err
	}
	return json.Unmarshal(text.data[len(answerPrefix):], answer)
}

func (s *Server) skipToAnswer(printed io.Writer) error {
	for {
		if err := s.copyUpTo(0, printed); err != nil {
			return err
		}
		if next, err := s.output.Peek(len(answerPrefix)); err != nil || string(next) == answerPrefix {
			return err
		}
	}
}

// copyUpTo reads the delimiter too, and does not copy it.
func (s *Server) copyUpTo(delimiter byte, to io.Writer) error {
	for {
		part, err := s.output.ReadSlice(delimiter)
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
		if _, failure := to.Write(bytes.TrimSuffix(part, []byte{delimiter})); failure != nil || err == nil {
			return failure
		}
	}
}

// Close returns once the program and all its descendants are gone.
func (s *Server) Close() {
	s.input.Close()
	s.end()
	<-s.ended
}
