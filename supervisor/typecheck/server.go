package typecheck

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"lintburn/sandbox"
	"lintburn/supervisor/findings"
)

var (
	//go:embed script/main.cjs
	mainScript string
	//go:embed script/disk.cjs
	diskScript string
	//go:embed script/classic.cjs
	classicScript string
	//go:embed script/native.cjs
	nativeScript string
)

// Node's own limit, 2 to 4 GB, is too little for a large project. It takes only what it needs.
const heapLimit = "--max-old-space-size=8192"

// plan is the first line that the script reads. Each later line asks for one answer.
type plan struct {
	Root     string            `json:"root"`
	Top      string            `json:"top"` // what a mirror's paths have before the project's
	Projects []program         `json:"projects"`
	Outputs  []output          `json:"outputs,omitempty"`
	Modules  map[string]string `json:"modules"` // the rest of the script, which so needs no file
}

type program struct {
	compiler
	Config string `json:"config"` // absolute
}

type answer struct {
	Errors  []findings.Finding
	Checked []string // the files whose types were looked at
	Failure string
}

// server is the running script.
type server struct {
	plan    *plan // nil once it is sent
	input   *os.File
	answers *json.Decoder
	end     func()
	ended   chan struct{}
}

func startServer(p plan) (*server, error) {
	feed, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	p.Modules = map[string]string{"./disk.cjs": diskScript, "./classic.cjs": classicScript, "./native.cjs": nativeScript}
	answers, stdout := io.Pipe()
	ctx, cancel := context.WithCancel(context.Background())
	s := &server{plan: &p, input: input, answers: json.NewDecoder(answers), ended: make(chan struct{})}
	s.end = func() {
		cancel()
		answers.Close()
	}
	go func() {
		defer close(s.ended)
		defer feed.Close()
		stderr := sandbox.NewExcerpt(2000)
		code, err := sandbox.Run(ctx, sandbox.Command{
			Argv: []string{"node", heapLimit, "--input-type=commonjs", "--eval", mainScript},
			// What it preloads could print among the answers.
			Unset: []string{"NODE_OPTIONS"},
			Dir:   p.Root, Feed: feed, Stdout: stdout, Stderr: stderr,
		})
		if err == nil {
			err = fmt.Errorf("the compiler's process ended with code %d: %s", code, strings.TrimSpace(stderr.String()))
		}
		stdout.CloseWithError(err)
	}()
	return s, nil
}

func (s *server) check(ctx context.Context) (answer, error) {
	defer context.AfterFunc(ctx, s.end)()
	// A write fails only if the process is gone, and the read below then says why.
	if s.plan != nil {
		_ = json.NewEncoder(s.input).Encode(s.plan)
		s.plan = nil
	}
	_, _ = s.input.WriteString("check\n")
	var a answer
	if err := s.answers.Decode(&a); err != nil {
		return a, err
	}
	if a.Failure != "" {
		return a, errors.New(a.Failure)
	}
	return a, ctx.Err()
}

func (s *server) close() {
	s.input.Close()
	s.end()
	<-s.ended
}
