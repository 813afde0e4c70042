package agents

import (
	"os"
	"strconv"
	"testing"
	"time"

	"lintburn/testdata/mockmodel"
)

// subscriptionLimit is a 429 with the headers by which a subscription learns of its allowance.
func subscriptionLimit(pairs ...string) mockmodel.Fail {
	header := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		header["Anthropic-Ratelimit-Unified-"+pairs[i]] = pairs[i+1]
	}
	return mockmodel.Fail{Status: 429, Header: header}
}

func TestLimitsOfASubscription(t *testing.T) {
	later := strconv.FormatInt(time.Now().Add(2*time.Hour).Unix(), 10)
	withBothReleases(t, func(t *testing.T) {
		for name, c := range map[string]struct {
			fail        mockmodel.Fail
			kind, words string
		}{
			"five hours":   {subscriptionLimit("Status", "rejected", "Representative-Claim", "five_hour", "Reset", later), "unusable", quotaRemedy},
			"seat":         {subscriptionLimit("Status", "rejected", "Overage-Status", "rejected", "Overage-Disabled-Reason", "seat_tier_level_disabled"), "unusable", seatRemedy},
			"member":       {subscriptionLimit("Overage-Status", "rejected", "Overage-Disabled-Reason", "member_level_disabled"), "unusable", seatRemedy},
			"organisation": {mockmodel.Fail{Status: 403, Message: "OAuth authentication is currently not allowed for this organization."}, "unusable", seatRemedy},
			"busy server":  {mockmodel.Fail{Status: 429, Message: "Quota exceeded, slow down"}, "limited", "slow down"},
		} {
			t.Run(name, func(t *testing.T) {
				serve(t, mockmodel.Play(c.fail))
				os.Unsetenv("ANTHROPIC_API_KEY")
				t.Setenv("CLAUDE_CODE_OAUTH_TOKEN", "dummy")
				_, err := Claude().Run(t.Context(), newTask(t, "a.ts"))
				wantError(t, err, c.kind, c.words)
			})
		}
	})
}

func TestVertexQuotaIsARateLimit(t *testing.T) {
	model := serve(t, mockmodel.Play(mockmodel.Fail{Status: 429, Message: "Quota exceeded for aiplatform.googleapis.com/online_prediction_tokens. Please submit a quota increase request."}))
	for name, value := range map[string]string{"CLAUDE_CODE_USE_VERTEX": "1", "CLAUDE_CODE_SKIP_VERTEX_AUTH": "1", "METADATA_SERVER_DETECTION": "none",
		"ANTHROPIC_VERTEX_BASE_URL": model.URL + "/v1", "ANTHROPIC_VERTEX_PROJECT_ID": "sample", "CLOUD_ML_REGION": "us-east5"} {
		t.Setenv(name, value)
	}
	_, err := Claude().Run(t.Context(), newTask(t, "a.ts"))
	wantError(t, err, "limited", "Quota exceeded for")
}

func TestCostIsKeptWhenARateLimitComesInMidTurn(t *testing.T) {
	withBothReleases(t, func(t *testing.T) {
		model, task := serve(t, mockmodel.Play(fix("a.ts"), mockmodel.Fail{Status: 429, RetryAfter: 30})), newTask(t, "a.ts")
		result, err := Claude().Run(t.Context(), task)
		wantError(t, err, "limited", "429")
		want := Usage{int64(model.Requests()[0].InputTokens()), mockmodel.CachedTokens, mockmodel.OutputTokens, result.Usage.Cost}
		if result.Usage != want || want.Cost == 0 {
			t.Errorf("got %+v, want %+v with a cost", result.Usage, want)
		}
		wantFixed(t, task)
	})
}
