package agents

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"lintburn/sandbox"
	"lintburn/testdata/mockmodel"
)

func TestOneSmallFix(t *testing.T) {
	// These leave room under the goals of 41,000 and 38,500 for a real prompt, sent twice.
	budget := map[string]int{claudeName: 21_000, codexName: 31_000}
	withEach(t, func(t *testing.T, agent Agent) {
		task := newTask(t, "app/(shop)/[id]/my page.ts")
		transcript := sandbox.NewExcerpt(1 << 20)
		task.Transcript = transcript
		model := serve(t, mockmodel.Play(fix(task.File)))
		t.Setenv("CLAUDECODE", "1")
		version, err := agent.Ready(t.Context(), task)
		must(t, err)
		if !strings.Contains(read(t, pinned+"/../../package.json"), `": "`+version+`"`) || len(model.Requests()) > 0 {
			t.Errorf("Ready gave version %q after %d requests", version, len(model.Requests()))
		}

		result, err := agent.Run(t.Context(), task)
		must(t, err)
		wantFixed(t, task)
		requests := model.Requests()
		t.Logf("%d requests, %d bytes", len(requests), model.BytesSent())
		if len(requests) != 2 || model.BytesSent() > budget[agent.Name()] {
			t.Fatalf("sent %d bytes in %d requests", model.BytesSent(), len(requests))
		}
		want := Usage{int64(requests[0].InputTokens() + requests[1].InputTokens()), 2 * mockmodel.CachedTokens, 2 * mockmodel.OutputTokens, result.Usage.Cost}
		if result.Usage != want || (want.Cost > 0) != agent.ReportsCost() || result.Said != "Done." {
			t.Errorf("got %+v, want %+v", result, want)
		}
		if strays := task.Folder.Strays(); len(strays) > 0 || !strings.Contains(transcript.String(), `"Done."`) {
			t.Errorf("strays %q, transcript %s", strays, transcript)
		}
	})
}

// front returns what comes before the prompt in a request, without the ids that a provider does not cache by.
func front(t *testing.T, request mockmodel.Request) string {
	var body struct {
		System, Tools json.RawMessage
		Input         []struct{ Content, Tools json.RawMessage }
	}
	must(t, json.Unmarshal(request.Body, &body))
	return fmt.Sprintf("%s %s %s", body.Tools, body.System, body.Input[:max(0, len(body.Input)-1)])
}

func TestRequestsShareTheirFront(t *testing.T) {
	withEach(t, func(t *testing.T, agent Agent) {
		model := serve(t, mockmodel.Play())
		for _, file := range []string{"a.ts", "lib/$other.ts"} {
			task := newTask(t, file)
			task.Prompt = file + task.Prompt
			_, err := agent.Run(t.Context(), task)
			must(t, err)
		}
		first, second := front(t, model.Requests()[0]), front(t, model.Requests()[1])
		if first != second || !strings.Contains(first, "You fix lint findings.") {
			t.Errorf("the fronts differ, or lack the system prompt:\n%s\n%s", first, second)
		}
	})
}

func TestModelAndArgumentsPassThrough(t *testing.T) {
	args := map[string][]string{claudeName: {"--effort", "high"}, codexName: {"-c", "model_reasoning_effort=high"}}
	models := map[string]string{claudeName: "claude-sonnet-5-6", codexName: "gpt-5.5"}
	withEach(t, func(t *testing.T, agent Agent) {
		model, task := serve(t, mockmodel.Play()), newTask(t, "a.ts")
		task.Model, task.Args = models[agent.Name()], args[agent.Name()]
		_, err := agent.Run(t.Context(), task)
		must(t, err)
		if request := model.Requests()[0]; request.Model != task.Model || !strings.Contains(string(request.Body), `"effort":"high"`) {
			t.Errorf("model %q, or no high effort", request.Model)
		}
		task.Args = []string{"--no-such-flag"}
		_, err = realAgents[agent.Name()]().Run(t.Context(), task)
		wantError(t, err, "unusable", "--no-such-flag")
	})
}

func TestTargetsThatLookLikeSettings(t *testing.T) {
	files := map[string][]string{
		claudeName: {".vscode/a.ts", "web/.husky/a.js", ".claude/hooks/a.js", ".pnp.cjs", "etc./a~1.ts"},
		codexName:  {".codex/a.ts", ".agents/a.ts"},
	}
	named := regexp.MustCompile(`is named "(.*?)"`)
	withEach(t, func(t *testing.T, agent Agent) {
		serve(t, mockmodel.Once(func(request mockmodel.Request) mockmodel.Step {
			return fix(named.FindStringSubmatch(request.Prompt)[1])
		}))
		for _, file := range files[agent.Name()] {
			task := newTask(t, file)
			_, err := agent.Run(t.Context(), task)
			must(t, err)
			wantFixed(t, task)
		}
	})
}

func TestProviderFailures(t *testing.T) {
	for _, c := range []struct {
		name, agent string
		fail        mockmodel.Fail
		kind, words string
	}{
		{"bad key", claudeName, mockmodel.Fail{Status: 401, Message: "no such key"}, "unusable", "no such key"},
		{"bad key", codexName, mockmodel.Fail{Status: 401, Message: "no such key"}, "unusable", "no such key"},
		{"quota", claudeName, mockmodel.Fail{Status: 400, Message: "Your credit balance is too low"}, "unusable", "Credit balance"},
		{"quota", codexName, mockmodel.Fail{Status: 429, Type: "insufficient_quota"}, "unusable", "Quota exceeded"},
		{"plan", codexName, mockmodel.Fail{Status: 429, Type: "usage_limit_reached"}, "unusable", "usage limit"},
		{"no plan", codexName, mockmodel.Fail{Status: 429, Type: "usage_not_included"}, "unusable", "upgrade to Plus"},
		{"spend limit", codexName, mockmodel.Fail{Status: 429, Type: "organization_spend_limit_exceeded"}, "unusable", "spend limit"},
		{"model", claudeName, mockmodel.Fail{Status: 404, Type: "not_found_error", Message: "model: x"}, "unusable", "selected model"},
		{"model", codexName, mockmodel.Fail{Status: 404, Type: "model_not_found", Message: "The model x does not exist"}, "unusable", "model x"},
		{"rate", claudeName, mockmodel.Fail{Status: 429, RetryAfter: 30}, "limited", "429"},
		{"rate", codexName, mockmodel.Fail{Status: 429, RetryAfter: 30}, "limited", "429"},
		{"rate without a wait", codexName, mockmodel.Fail{Status: 429}, "limited", "429"},
		{"overloaded", claudeName, mockmodel.Fail{Status: 529}, "limited", "529"},
		{"other", claudeName, mockmodel.Fail{Status: 400, Message: "prompt is too long"}, "failed", "too long"},
		{"other", codexName, mockmodel.Fail{Status: 400, Message: "prompt is too long"}, "failed", "too long"},
	} {
		t.Run(c.agent+" "+c.name, func(t *testing.T) {
			serve(t, mockmodel.Play(c.fail))
			_, err := realAgents[c.agent]().Run(t.Context(), newTask(t, "a.ts"))
			wantError(t, err, c.kind, c.words)
			if limited, ok := errors.AsType[*RateLimited](err); ok && c.agent == claudeName && limited.Wait.Seconds() < float64(c.fail.RetryAfter) {
				t.Errorf("wait %v, want at least %d s", limited.Wait, c.fail.RetryAfter)
			}
		})
	}
}

func TestDeadServer(t *testing.T) {
	withEach(t, func(t *testing.T, agent Agent) {
		serve(t, mockmodel.Play()).Close()
		_, err := agent.Run(t.Context(), newTask(t, "a.ts"))
		wantError(t, err, "unusable", "Connection")
	})
}

func TestNotLoggedIn(t *testing.T) {
	withEach(t, func(t *testing.T, agent Agent) {
		model := serve(t, mockmodel.Play())
		os.Unsetenv("ANTHROPIC_API_KEY")
		os.Unsetenv("MOCK_API_KEY")
		_, err := agent.Run(t.Context(), newTask(t, "a.ts"))
		wantError(t, err, "unusable", loginRemedy)

		write(t, inHome(".codex/config.toml"), fmt.Sprintf("openai_base_url = '%s/v1'", model.URL))
		_, err = realAgents[agent.Name()]().Ready(t.Context(), newTask(t, "a.ts"))
		wantError(t, err, "unusable", "Not logged in")
	})
}

func TestNotInstalled(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	withEach(t, func(t *testing.T, agent Agent) {
		_, err := agent.Ready(t.Context(), newTask(t, "a.ts"))
		wantError(t, err, "unusable", "npm install")
		_, err = agent.Run(t.Context(), newTask(t, "a.ts"))
		wantError(t, err, "unusable", "npm install")
	})
}

func TestTimeoutIsNotAFailedTurn(t *testing.T) {
	claudeAttempting(t, `trap 'echo "{\"type\":\"result\",\"is_error\":true}"; exit' INT; sleep 600`)
	task := newTask(t, "a.ts")
	task.Timeout = 300 * time.Millisecond
	if _, err := Claude().Run(t.Context(), task); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestEndedAttemptKeepsTheEditAndTheUsage(t *testing.T) {
	task := newTask(t, "a.ts")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	model := serve(t, func(request mockmodel.Request) mockmodel.Step {
		if len(request.Results) > 0 {
			cancel()
		}
		return mockmodel.Play(fix(task.File), mockmodel.Hang{})(request)
	})
	result, err := Claude().Run(ctx, task)
	want := Usage{int64(model.Requests()[0].InputTokens()), mockmodel.CachedTokens, mockmodel.OutputTokens, result.Usage.Cost}
	if !errors.Is(err, context.Canceled) || result.Usage != want || want.Cost == 0 {
		t.Errorf("got %+v, %v; want %+v", result.Usage, err, want)
	}
	wantFixed(t, task)
}

func runAtOnce(t *testing.T, agent Agent, count int) []error {
	errs := make([]error, count)
	var group sync.WaitGroup
	for i := range errs {
		task := newTask(t, "a.ts")
		group.Go(func() { _, errs[i] = agent.Run(t.Context(), task) })
	}
	group.Wait()
	return errs
}

func TestFirstLaunchGoesAloneAndTheRestTogether(t *testing.T) {
	withEach(t, func(t *testing.T, agent Agent) {
		const launches = 3
		var answered, overtaken atomic.Bool
		var edited atomic.Int32
		together := make(chan struct{})
		serve(t, func(request mockmodel.Request) mockmodel.Step {
			if request.Number == 1 {
				time.Sleep(700 * time.Millisecond)
				answered.Store(true)
			} else if !answered.Load() {
				overtaken.Store(true)
			}
			if len(request.Results) == 0 {
				return fix("a.ts")
			}
			if edited.Add(1) == launches {
				close(together)
			}
			select {
			case <-together:
			case <-t.Context().Done():
			}
			return mockmodel.Say("Done.")
		})
		must(t, errors.Join(runAtOnce(t, agent, launches)...))
		if overtaken.Load() {
			t.Error("a second launch reached the model before the first had its answer")
		}
	})
}

func TestNoLaunchFollowsAHopelessOne(t *testing.T) {
	dir := claudeAttempting(t, `echo launched >>"$0.log"; echo "Not logged in" >&2; exit 1`)
	for _, err := range runAtOnce(t, Claude(), 12) {
		wantError(t, err, "unusable", "Not logged in")
	}
	if log := read(t, dir+"/claude.log"); log != "launched\n" {
		t.Errorf("log: %q", log)
	}
}

func TestProgramThatLingersAfterItsResult(t *testing.T) {
	claudeAttempting(t, `head -c 20000000 /dev/zero; echo; echo '{"type":"result","result":"Done.","total_cost_usd":0.5}'; sleep 600`)
	result, err := Claude().Run(t.Context(), newTask(t, "a.ts"))
	if err != nil || result.Said != "Done." || result.Usage.Cost != 0.5 {
		t.Errorf("got %+v, %v", result, err)
	}
}
