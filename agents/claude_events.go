package agents

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

const statusOverloaded = 529

// claudeEvent is a line of `claude --output-format stream-json`.
type claudeEvent struct {
	Type, Subtype string
	Error         string // the kind of an API error

	Message claudeMessage // of an assistant event
	Event   struct {      // of a stream_event
		Type    string
		Message claudeMessage
		Usage   claudeUsage
	}

	// Of an api_retry.
	Attempt     int
	ErrorStatus int     `json:"error_status"`
	RetryDelay  float64 `json:"retry_delay_ms"`

	// Of a rate_limit_event, which only a subscription sends.
	Limit claudeLimit `json:"rate_limit_info"`

	// Of the result, whose subtype is "success" even on failure.
	Result    string
	Errors    []string
	IsError   bool    `json:"is_error"`
	APIError  string  `json:"api_error"` // not in older releases
	APIStatus int     `json:"api_error_status"`
	Cost      float64 `json:"total_cost_usd"`
	Usage     claudeUsage
	Denials   []struct {
		Tool string `json:"tool_name"`
	} `json:"permission_denials"`
}

// claudeLimit is the state of a subscription's allowance.
type claudeLimit struct {
	Status    string
	Window    string `json:"rateLimitType"` // such as "five_hour"
	Overage   string `json:"overageStatus"`
	NoOverage string `json:"overageDisabledReason"`
}

// spent tells a used-up allowance from a busy server, which is "rejected" too and names no limit.
func (l claudeLimit) spent() bool {
	return l.Status == "rejected" && (l.Window != "" && !strings.HasPrefix(l.Overage, "allowed") || l.Overage == "rejected")
}

func (l claudeLimit) remedy() string {
	if (l.Window == "" || l.Window == "overage") && (strings.Contains(l.NoOverage, "disabled") || strings.Contains(l.NoOverage, "zero")) {
		return seatRemedy
	}
	return quotaRemedy
}

type claudeMessage struct {
	ID      string
	Usage   claudeUsage
	Content []struct{ Text string }
}

type claudeUsage struct {
	Input      int64 `json:"input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	Output     int64 `json:"output_tokens"`
}

func (u claudeUsage) addedTo(sum Usage) Usage {
	sum.InputTokens += u.Input + u.CacheWrite + u.CacheRead
	sum.CachedTokens += u.CacheRead
	sum.OutputTokens += u.Output
	return sum
}

type claudeEvents struct {
	turn
	healthy bool // the provider answered lately

	message   string // the id of the latest message
	earlier   Usage  // of the messages before it
	errorKind string
	limit     claudeLimit
	wait      time.Duration
}

func (r *claudeEvents) read(line []byte) turn {
	var event claudeEvent
	if !decodeEvent(line, &event) || event.Type == "" {
		return r.turn
	}
	r.began = true
	switch {
	case event.Type == "stream_event" && event.Event.Type == "message_start":
		r.count(event.Event.Message)
	case event.Type == "stream_event" && event.Event.Type == "message_delta":
		r.Usage.OutputTokens = r.earlier.OutputTokens + event.Event.Usage.Output
	case event.Type == "assistant" && event.Error != "":
		r.errorKind = event.Error
	case event.Type == "assistant":
		r.count(event.Message)
		for _, block := range event.Message.Content {
			r.addMessage(block.Text)
		}
	case event.Subtype == "api_retry":
		r.retrying(event)
	case event.Type == "rate_limit_event":
		r.limit = event.Limit
	case event.Type == "result":
		r.finish(event)
	}
	return r.turn
}

// count keeps a running total, for an attempt that never gets to its result.
func (r *claudeEvents) count(message claudeMessage) {
	r.reached = true
	if message.ID != r.message {
		r.message, r.earlier = message.ID, r.Usage
		r.Usage = message.Usage.addedTo(r.earlier)
	}
}

// retrying decides whether to sit a retry out. Only the result has the provider's
// own words, and giving up in mid-turn throws away what was paid for.
func (r *claudeEvents) retrying(event claudeEvent) {
	const (
		longWait       = 10 * time.Second
		loginRefreshes = 2
	)
	words := shorten(fmt.Sprintf("API error %d (%s)", event.ErrorStatus, event.Error))
	switch event.ErrorStatus {
	case http.StatusTooManyRequests, statusOverloaded:
		r.wait = time.Duration(min(max(event.RetryDelay, 0), float64(time.Hour.Milliseconds()))) * time.Millisecond
		if r.wait > longWait || r.healthy && !r.reached {
			r.giveUp, r.failure = true, &RateLimited{Words: words, Wait: r.wait}
		}
	case http.StatusUnauthorized:
		if event.Attempt > loginRefreshes {
			r.giveUp, r.failure = true, &Unusable{Agent: claudeName, Words: words, Remedy: loginRemedy}
		}
	}
}

func (r *claudeEvents) finish(event claudeEvent) {
	r.ended = true
	if total := event.Usage.addedTo(Usage{}); total.InputTokens >= r.Usage.InputTokens {
		r.Usage = total
	}
	r.Usage.Cost = event.Cost
	r.Said, r.Answer = cmp.Or(shorten(event.Result), r.Said), cmp.Or(r.Answer, event.Result)
	if event.IsError {
		r.failure = r.explain(event, shorten(cmp.Or(event.Result, strings.Join(event.Errors, "\n"), event.Subtype)))
	} else if len(event.Denials) > 0 {
		r.Said = shorten(fmt.Sprintf("%s\n(A call of its %s tool was refused.)", r.Said, event.Denials[0].Tool))
	}
}

// explain goes by the events, and by the words only where those leave it open: a gateway
// or a cloud provider answers 429 both when it is busy and when a budget is spent.
func (r *claudeEvents) explain(result claudeEvent, words string) error {
	unusable := func(remedy string) error { return &Unusable{Agent: claudeName, Words: words, Remedy: remedy} }
	status := result.APIStatus
	switch {
	case result.APIError == "usage_limit_reached" || status == http.StatusTooManyRequests && r.limit.spent():
		return unusable(r.limit.remedy())
	case result.APIError == "org_disabled_credential" || r.errorKind == "oauth_org_not_allowed":
		return unusable(seatRemedy)
	case r.errorKind == "billing_error":
		return unusable(quotaRemedy)
	}
	err := classify(claudeName, 1, words)
	_, isUnusable := errors.AsType[*Unusable](err)
	switch {
	case status == statusOverloaded || status == http.StatusTooManyRequests && (!isUnusable || r.limit.Status != "" || googleBusy.MatchString(words)):
		return &RateLimited{Words: words, Wait: max(r.wait, askedWait(words))}
	case isUnusable:
		return err
	case status == http.StatusUnauthorized || status == http.StatusForbidden || r.errorKind == "authentication_failed":
		return unusable(loginRemedy)
	case status == http.StatusNotFound || r.errorKind == "model_not_found":
		return unusable(modelRemedy)
	}
	return err
}

// googleBusy matches Vertex's answer to too many requests. Its quotas are rates, and no credit lifts them.
var googleBusy = anyOf(`RESOURCE_EXHAUSTED`, `quota exceeded for`)
