package agents

import (
	"cmp"
	"errors"
	"strings"
)

// codexEvent is a line of `codex exec --json`.
type codexEvent struct {
	Type    string
	Message string // of an error, which may be only a retry
	Error   struct{ Message string }
	Item    struct{ Type, Text, Status string }
	Usage   struct {
		Input  int64 `json:"input_tokens"` // including the cached ones
		Cached int64 `json:"cached_input_tokens"`
		Output int64 `json:"output_tokens"`
	}
}

type codexEvents struct {
	turn
	healthy bool // the provider answered lately

	retries    int
	editFailed bool
}

func (r *codexEvents) read(line []byte) turn {
	var event codexEvent
	if !decodeEvent(line, &event) || event.Type == "" {
		return r.turn
	}
	r.began = true
	switch event.Type {
	case "item.started", "item.completed":
		r.item(event)
	case "error":
		r.retrying(shorten(event.Message))
	case "turn.completed":
		r.ended, r.reached = true, true
		r.Usage = Usage{InputTokens: event.Usage.Input, CachedTokens: event.Usage.Cached, OutputTokens: event.Usage.Output}
		if r.editFailed {
			r.Said = shorten(r.Said + "\n(Its last edit failed.)")
		}
	case "turn.failed":
		r.ended, r.Said = true, cmp.Or(shorten(event.Error.Message), r.Said)
		r.failure = classify(codexName, 1, shorten(event.Error.Message))
	}
	return r.turn
}

func (r *codexEvents) item(event codexEvent) {
	switch event.Item.Type {
	case "error": // A warning of Codex's own.
		return
	case "agent_message":
		r.addMessage(withoutJoiners.Replace(event.Item.Text))
	case "file_change":
		r.editFailed = event.Item.Status == "failed"
	}
	r.reached, r.retries = true, 0
}

// retrying cuts short the retries that will not help. It sits the others out: they
// may end in a fall back from WebSockets to HTTP, or save a turn that is half paid for.
func (r *codexEvents) retrying(words string) {
	const loginRefreshes = 2
	if !strings.HasPrefix(words, "Reconnecting") {
		return
	}
	r.retries++
	failure := classify(codexName, 1, words)
	_, limited := errors.AsType[*RateLimited](failure)
	switch {
	case limited && !r.reached,
		strings.Contains(words, "status 401") && r.retries > loginRefreshes,
		strings.Contains(words, "error sending request") && !r.healthy && !r.reached:
		r.giveUp, r.failure = true, failure
	}
}
