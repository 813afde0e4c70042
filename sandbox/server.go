package sandbox

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
)

// answerPrefix starts the line of an answer. Other lines are what the program's libraries have printed.
const answerPrefix = "lintburn-answer "

// Server is a program that keeps running between requests. It reads a line of JSON for each, and
// prints "lintburn-answer " and its JSON on a line of their own. It takes one request at a time.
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
	s := &Server{input: input, output: bufio.NewReader(output), ended: make(chan struct{})}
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
	defer context.AfterFunc(ctx, s.end)()
	line, err := json.Marshal(request)
	if err != nil {
		return err
	}
	// The program may print before it reads. A write fails only if it is gone, and the read then says why.
	go func() { _, _ = s.input.Write(append(line, '\n')) }()
	for {
		line, err := s.readLine()
		if ctx.Err() != nil {
			return context.Cause(ctx)
		} else if err != nil {
			return err
		}
		if text, isAnswer := bytes.CutPrefix(line, []byte(answerPrefix)); isAnswer {
			return json.Unmarshal(text, answer)
		}
	}
}

func (s *Server) readLine() ([]byte, error) {
	line := limitedBuffer{limit: MaxOutput}
	for {
		part, err := s.output.ReadSlice('\n')
		if _, tooLong := line.Write(part); tooLong != nil {
			return nil, tooLong
		} else if !errors.Is(err, bufio.ErrBufferFull) {
			return line.data, err
		}
	}
}

// Close returns once the program and all its descendants are gone.
func (s *Server) Close() {
	s.input.Close()
	s.end()
	<-s.ended
}
