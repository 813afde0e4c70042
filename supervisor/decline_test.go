package supervisor

import (
	"fmt"
	"testing"

	"lintburn/prompt"
	"lintburn/supervisor/answer"
	"lintburn/supervisor/config"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate"
	"lintburn/supervisor/packed"
	"lintburn/supervisor/record"
)

// answering is an agent that writes this, and leaves the copy alone.
func answering(t *testing.T, output string) func(brief) attempt {
	return func(b brief) (a attempt) {
		text := a.takeIn(answer.Parse(output, "", ""), prompt.Task{File: "f.js"}, b.Text, b.Text)
		if a.verdict = (gate.Verdict{Version: findings.Version{Text: text}}); string(text) == string(b.Text) {
			a.verdict.Outcome, _ = a.withoutEdit(t.Context(), b.todo)
		}
		return a
	}
}

func TestWhatIsAskedAfterADecline(t *testing.T) {
	const text = "function f() {\n  bad(1);\n  bad(2, x);\n}\n"
	for name, c := range map[string]struct {
		output        string
		models        []string
		first, second int // attempts in two runs
	}{
		"nothing":                            {"decline no-bad: no", []string{"a"}, 1, 0},
		"nothing, though it edits around it": {"sub 2 bad ~> good\nsub 3 x ~> y\ndecline no-bad: no", []string{"a"}, 1, 0},
		"the finding that it left out":       {"decline no-bad 2: no", []string{"a"}, 3, 3},
		"all, if it names another rule":      {"decline no-good: no", []string{"a"}, 3, 3},
		"the next model, once":               {"decline no-bad: no", []string{"a", "b"}, 2, 0},
	} {
		t.Run(name, func(t *testing.T) {
			team, book := &crew{agent: answering(t, c.output)}, bookOf(t, c.models...)
			first := &file{path: "f.js", landed: packed.Pack(linted(text))}
			team.run(t, book, 1, first)
			second := &file{path: "f.js", landed: packed.Pack(linted("// moved\n" + string(first.landed.Text())))}
			team.agent = answering(t, "")
			team.run(t, book, 1, second)
			if len(first.attempts) != c.first || len(second.attempts) != c.second {
				t.Errorf("%d attempts, and then %d", len(first.attempts), len(second.attempts))
			}
		})
	}
}

func TestADecisionEndsTheAttemptsThatWait(t *testing.T) {
	team, book := &crew{agent: answering(t, "decline no-bad: ours")}, bookOf(t, "m")
	var files []*file
	for i := range 20 {
		files = append(files, &file{path: fmt.Sprint(i, ".js"), landed: packed.Pack(linted("bad(bad);\n"))})
	}
	team.run(t, book, 1, files...)
	var entries []record.File
	for _, f := range files {
		entries = append(entries, f.entry(config.Options{}.Policy()))
	}
	got := book.decisions(entries)
	if len(team.briefs) != 3 || len(got) != 1 || got[0] != (record.Decision{Rule: "no-bad", Reason: "ours", Findings: 40, Files: 20}) {
		t.Errorf("%d attempts, and %+v", len(team.briefs), got)
	}
}

func TestAnAnswerAndAnEditedCopy(t *testing.T) {
	const shown = "a();\nb();\n"
	for output, want := range map[string]string{
		"sub 2 b ~> y":               "x();\ny();\n",
		"sub 1 a ~> x":               "x();\nb();\n",
		"sub 1 a ~> z\nsub 2 b ~> y": "x();\nb();\n",
	} {
		var a attempt
		if got := a.takeIn(answer.Parse(output, "", shown), prompt.Task{File: "f.js"}, []byte(shown), []byte("x();\nb();\n")); string(got) != want {
			t.Errorf("%q gives %q, without %v", output, got, a.Dropped)
		}
	}
}

func TestWhatNamesAModel(t *testing.T) {
	name := func(agent string, o config.Options) string { return modelName(agent, o, 1) }
	names := map[string]bool{}
	for _, n := range []string{name("claude", config.Options{}), name("codex", config.Options{}), name("codex", config.Options{Models: config.List{"a"}}),
		name("codex", config.Options{AgentArgs: config.List{"-m", "a"}}), name("codex", config.Options{AgentArgs: config.List{"-m", "b"}}),
		name("custom", config.Options{AgentCmd: "a"}), name("custom", config.Options{AgentCmd: "b"})} {
		if names[n] {
			t.Errorf("%s stands for two models", n)
		}
		names[n] = true
	}
	if n := name("claude", config.Options{AgentCmd: "unused", AgentArgs: config.List{"--settings=/tmp/1"}}); n != "claude" {
		t.Errorf("got %s", n)
	}
}
