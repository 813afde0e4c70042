package agents

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestClassify(t *testing.T) {
	for kind, samples := range map[string][]string{
		"unusable": {
			"Not logged in · Please run /login", "Error: Incorrect API key provided", "GEMINI_API_KEY is not set", "HTTP 401",
			"Error code: 429 - insufficient_quota", "You've hit your session limit · resets 3pm", "You've hit your 5-hour limit",
			"Your seat type doesn't include extra usage", "Your usage allocation has been disabled by your admin", "Your quota has been exhausted",
			"Your access token could not be refreshed. Please log out and sign in again.", "connect ECONNREFUSED 127.0.0.1:1",
			"The 'x' model is not supported when using Codex with a ChatGPT account.",
		},
		"limited": {
			"RateLimitError: slow down", "API Error: 529", "status=429", "429", "Selected model is at capacity.",
			"Quota exceeded for metric 'requests per minute'", "Server is temporarily limiting requests (not your usage limit)",
			"Quota exceeded for aiplatform.googleapis.com/online_prediction_requests_per_base_model with base model: anthropic-claude",
		},
		"failed": {"", "SyntaxError at a.ts:429:3", "fixed 401 of 403 findings", "could not fix src/rate-limit.ts", "cannot patch rateLimiter", "cannot read pages/unauthorized.tsx"},
	} {
		for _, words := range samples {
			wantError(t, classify("agent", 1, words), kind, words)
		}
	}
	for words, want := range map[string]time.Duration{
		"Rate limit reached. Please try again in 1.5s.": 1500 * time.Millisecond,
		"rate limited, try again in 250ms":              250 * time.Millisecond,
		"rate limited, retry in 2 minutes":              2 * time.Minute,
		"HTTP 429, Retry-After: 7":                      7 * time.Second,
	} {
		if limited, ok := errors.AsType[*RateLimited](classify("agent", 1, words)); !ok || limited.Wait != want {
			t.Errorf("%q: got %+v, want a wait of %v", words, limited, want)
		}
	}
}

func TestWhichRetriesAreSatOut(t *testing.T) {
	const (
		claudeAnswer = `{"type":"assistant","message":{"id":"1"}}`
		claudeBusy   = `{"type":"system","subtype":"api_retry","attempt":1,"error_status":429,"retry_delay_ms":500}`
		codexAnswer  = `{"type":"item.completed","item":{"type":"reasoning"}}`
		codexBusy    = `{"type":"error","message":"Reconnecting... 1/5 (last status: 429 Too Many Requests)"}`
		codexOffline = `{"type":"error","message":"Reconnecting... 1/5 (Connection failed: error sending request)"}`
	)
	for name, c := range map[string]struct {
		reader eventReader
		events []string
		giveUp bool
	}{
		"claude busy at the start":     {&claudeEvents{healthy: true}, []string{claudeBusy}, true},
		"claude busy in mid-turn":      {&claudeEvents{healthy: true}, []string{claudeAnswer, claudeBusy}, false},
		"claude busy or out of quota":  {&claudeEvents{}, []string{claudeBusy}, false},
		"claude's key revoked":         {&claudeEvents{healthy: true}, []string{`{"type":"system","subtype":"api_retry","attempt":3,"error_status":401}`}, true},
		"codex busy at the start":      {&codexEvents{}, []string{codexBusy}, true},
		"codex busy in mid-turn":       {&codexEvents{}, []string{codexAnswer, codexBusy}, false},
		"codex never connected":        {&codexEvents{}, []string{codexOffline}, true},
		"codex with a passing failure": {&codexEvents{healthy: true}, []string{codexOffline}, false},
	} {
		var seen turn
		for _, event := range c.events {
			seen = c.reader.read([]byte(event))
		}
		if seen.giveUp != c.giveUp {
			t.Errorf("%s: got %+v", name, seen)
		}
	}
}

func TestEndlessLineCostsBoundedMemory(t *testing.T) {
	var got []string
	output := &lines{each: func(line []byte) { got = append(got, string(line)) }}
	for _, chunk := range slices.Concat([]string{"a\nb", "c\n"}, slices.Repeat([]string{strings.Repeat("x", 1<<16)}, 1000), []string{"\nd"}) {
		_, _ = output.Write([]byte(chunk))
	}
	output.flush()
	if !slices.Equal(got, []string{"a\n", "bc\n", "d"}) || cap(output.pending) > 2*maxEvent {
		t.Errorf("got %d lines, holding %d bytes", len(got), cap(output.pending))
	}
}

func fuzzEvents(f *testing.F, newReader func() eventReader) {
	f.Fuzz(func(t *testing.T, stream []byte) {
		reader := newReader()
		output := &lines{each: func(line []byte) {
			seen := reader.read(line)
			if len(seen.Said) > 2*maxWords || !utf8.ValidString(seen.Said) || seen.giveUp && seen.failure == nil || seen.ended && !seen.began {
				t.Errorf("got %+v", seen)
			}
			if limited, ok := errors.AsType[*RateLimited](seen.failure); ok && limited.Wait < 0 {
				t.Errorf("a wait of %v", limited.Wait)
			}
		}}
		_, _ = output.Write(stream)
		output.flush()
	})
}

func FuzzClaudeEvents(f *testing.F) {
	f.Add([]byte(`{"type":"stream_event","event":{"type":"message_start","message":{"id":"1","usage":{"input_tokens":9}}}}
{"type":"assistant","message":{"id":"1","content":[{"text":"Done."}]}}
{"type":"system","subtype":"api_retry","error_status":429,"retry_delay_ms":1e30}
{"type":"result","is_error":true,"api_error_status":429,"result":"retry in 3 s","permission_denials":[{"tool_name":"Edit"}]}`))
	fuzzEvents(f, func() eventReader { return &claudeEvents{} })
}

func FuzzCodexEvents(f *testing.F) {
	f.Add([]byte(`{"type":"error","message":"Reconnecting... 1/5 (status 401)"}
{"type":"item.completed","item":{"type":"file_change","status":"failed"}}
{"type":"turn.completed","usage":{"input_tokens":9}}
{"type":"turn.failed","error":{"message":"rate limit, try again in 3s"}}`))
	fuzzEvents(f, func() eventReader { return &codexEvents{} })
}
