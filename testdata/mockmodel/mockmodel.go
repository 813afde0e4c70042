// Package mockmodel is a scripted stand-in for a model, on loopback. It speaks the
// Anthropic Messages, OpenAI Responses and Gemini APIs, so that tests can run the
// real agent programs.
//
// Its usage figures are made up: a quarter of a request's bytes in, OutputTokens out.
package mockmodel

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// The usage that each answer reports.
const (
	OutputTokens = 20
	CachedTokens = 100 // among the input tokens
)

// Server answers requests by a script, and records them.
type Server struct {
	URL string

	script   Script
	server   *httptest.Server
	mu       sync.Mutex
	requests []Request
}

// Start serves the script on a free port. The script may be called from several goroutines.
func Start(script Script) *Server {
	s := &Server{script: script}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/messages", s.handler(Anthropic, anthropicEvents))
	mux.HandleFunc("POST /v1/projects/", s.handler(Anthropic, anthropicEvents)) // Vertex
	mux.HandleFunc("POST /v1/responses", s.handler(OpenAI, openAIEvents))
	mux.HandleFunc("POST /v1beta/models/", s.handler(Google, geminiEvents))
	s.server = httptest.NewServer(mux)
	s.URL = s.server.URL
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.server.CloseClientConnections()
	s.server.Close()
}

// Requests returns the requests so far, oldest first.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// BytesSent returns the size of all request bodies so far.
func (s *Server) BytesSent() int {
	total := 0
	for _, request := range s.Requests() {
		total += len(request.Body)
	}
	return total
}

// Env returns the KEY=VALUE pairs that point Claude Code here and give both programs a dummy key.
// The server is their proxy too, and refuses what is meant for any other host.
func (s *Server) Env() []string {
	return []string{"ANTHROPIC_BASE_URL=" + s.URL, "ANTHROPIC_API_KEY=dummy", "MOCK_API_KEY=dummy", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
		"HTTPS_PROXY=" + s.URL, "HTTP_PROXY=" + s.URL, "NO_PROXY=127.0.0.1,localhost"}
}

// CodexConfig returns a config.toml that points Codex here. It has no table
// header, so both keys and tables can be added after it.
func (s *Server) CodexConfig() string {
	return fmt.Sprintf(`model_provider = "mock"
model_providers.mock = { name = "mock", base_url = "%s/v1", env_key = "MOCK_API_KEY", wire_api = "responses" }
`, s.URL)
}

// Home sets dir up as a scratch home for both programs, and returns Env with HOME added.
func (s *Server) Home(dir string) ([]string, error) {
	if err := os.MkdirAll(filepath.Join(dir, ".codex"), 0o700); err != nil {
		return nil, err
	}
	return append(s.Env(), "HOME="+dir), os.WriteFile(filepath.Join(dir, ".codex", "config.toml"), []byte(s.CodexConfig()), 0o600)
}

func (s *Server) handler(api API, events func(Request, Step) []event) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		request, err := parseRequest(api, body)
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		s.mu.Lock()
		request.Number, request.Header = len(s.requests)+1, r.Header
		s.requests = append(s.requests, request)
		s.mu.Unlock()

		step := s.script(request)
		if edit, ok := step.(Edit); ok {
			step = edit.call(request)
		}
		switch step := step.(type) {
		case Hang:
			<-r.Context().Done()
		case Fail:
			step.write(w)
		default:
			w.Header().Set("Content-Type", "text/event-stream")
			for _, event := range events(request, step) {
				fmt.Fprint(w, event)
			}
		}
	}
}

func encode(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(text)
}
