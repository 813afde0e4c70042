package agents

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"lintburn/sandbox"
)

// ErrTimeout reports an attempt that ran for Task.Timeout.
var ErrTimeout = errors.New("the attempt ran out of time")

// Unusable reports an agent that no further attempt can succeed with.
type Unusable struct {
	Agent  string
	Words  string // the agent's own, where it said any
	Remedy string
}

func (e *Unusable) Error() string {
	return strings.TrimSpace(fmt.Sprintf("%s cannot work: %s\n%s", e.Agent, e.Words, e.Remedy))
}

// RateLimited reports a provider that is busy now and may not be later.
type RateLimited struct {
	Words string
	Wait  time.Duration // zero if the provider did not say
}

func (e *RateLimited) Error() string { return "rate limited: " + e.Words }

// Failed reports any other nonzero exit or failed turn.
type Failed struct {
	Code  int
	Words string
}

func (e *Failed) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the agent failed (exit %d): %s", e.Code, e.Words), ": ")
}

const (
	loginRemedy   = "Log in or set a valid key, then run the same command again."
	quotaRemedy   = "Add credit or wait for the quota to reset, then run the same command again."
	seatRemedy    = "Ask your organisation's administrator for access, or use another login."
	modelRemedy   = "Name another model with --model."
	networkRemedy = "Check the network and the provider's address."
	startRemedy   = "Check --agent-arg and the program's own settings, or upgrade it."
)

func cannotStart(agent, words string) error {
	return &Unusable{Agent: agent, Words: words, Remedy: startRemedy}
}

// status matches an HTTP status code, but not a line number or a count.
func status(codes string) string {
	return `\b(?:status|http(?:/[\d.]+)?|error|code)\W{0,3}(?:` + codes + `)\b|^(?:` + codes + `)(?:$|: )`
}

func anyOf(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join(patterns, "|"))
}

var (
	spentQuota = anyOf(`insufficient.(?:quota|credit|balance|funds)`, `quota (?:\w+ ){0,2}(?:exceeded|exhausted|reached)`,
		`exceeded your (?:\w+ )?quota`, `credit balance`, `out of (?:credits|quota|(?:extra )?usage)`, `(?:usage|spend(?:ing)?).(?:limit|cap)`,
		`hit your (?:[\w'-]+ ){0,3}limit`, `billing.(?:error|hard)`, `payment required`, status("402"),
		`seat type doesn.t include`, `(?:allocation|organization|account) has been disabled`, `disabled organization`, `upgrade to plus`)
	busy = anyOf(`rate.?limit(?:\b|_|s\b|ed|error|exceeded)`, `too many requests`, `overloaded`, `at capacity`, `high demand`, status("429|529"))
	// Some providers word a rate limit as a quota: by the minute, or for a metric of Vertex.
	briefQuota = anyOf(`per.(?:second|min)`, `per.base.model`, `concurrent.requests`, `not your usage limit`)
	noLogin    = anyOf(`not (?:logged|signed) in`, `not authenticated`, `(?:log|sign) ?in again`, `please (?:run \S*\s?)?(?:log|sign) ?in`,
		`(?:invalid|incorrect|missing|expired|no).(?:x-)?api.?key`, `api.?key (?:is )?(?:not (?:set|valid|found)|invalid|missing|required)`,
		`\bunauthori[sz]ed\b`, `authentication.(?:failed|error|required)`, `failed to authenticate`, `missing environment variable`,
		`token (?:has |is )?(?:expired|revoked)`, status("401|403"))
	noModel  = anyOf(`model.not.found`, `(?:unknown|invalid|unsupported) model`, `\bmodel\b.{0,80}(?:does not exist|is not supported)`, status("404"))
	noServer = anyOf(`connection (?:refused|failed)`, `unable to connect`, `error sending request`, `could not resolve host`, `\bE(?:CONNREFUSED|NOTFOUND|AI_AGAIN)\b`)

	fileName   = regexp.MustCompile(`[\w./-]*\w\.[a-z]{1,6}\b`)
	retryAfter = regexp.MustCompile(`(?i)(?:try again in|retry.after:?|retry in) ?(\d{1,6}(?:\.\d+)?) ?(ms|m|h)?`)
)

// classify tells the kind of a failure from the words that came with it.
func classify(agent string, code int, words string) error {
	unusable := func(remedy string) error { return &Unusable{Agent: agent, Words: words, Remedy: remedy} }
	prose := fileName.ReplaceAllString(words, "") // rate-limit.ts is not a rate limit
	switch {
	case spentQuota.MatchString(prose) && !briefQuota.MatchString(words):
		return unusable(quotaRemedy)
	case busy.MatchString(prose) || spentQuota.MatchString(prose):
		return &RateLimited{Words: words, Wait: askedWait(words)}
	case noLogin.MatchString(prose):
		return unusable(loginRemedy)
	case noModel.MatchString(prose):
		return unusable(modelRemedy)
	case noServer.MatchString(prose):
		return unusable(networkRemedy)
	}
	return &Failed{Code: code, Words: words}
}

func askedWait(words string) time.Duration {
	match := retryAfter.FindStringSubmatch(words)
	if match == nil {
		return 0
	}
	unit := strings.ToLower(match[2])
	if unit == "" {
		unit = "s"
	}
	wait, _ := time.ParseDuration(match[1] + unit)
	return wait
}

const maxWords = 2000 // bytes

// shorten cuts an agent's words down to what a person would read.
func shorten(words string) string {
	excerpt := sandbox.NewExcerpt(maxWords)
	_, _ = excerpt.Write([]byte(strings.TrimSpace(words)))
	return strings.ToValidUTF8(excerpt.String(), "")
}
