package supervisor

import (
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/secrets"
)

// nextSteps says what the user may want to type after a run.
func (j *job) nextSteps(run *record.Run) []record.Step {
	policy := j.Options.Policy()
	deferred, open, risky := 0, 0, 0
	for _, f := range run.Files {
		if f.Status == record.Deferred {
			deferred++
		}
		for _, left := range f.Remaining {
			if left.Held == inPatch || left.Declined != "" {
				continue
			}
			if left.Skipped == "" {
				open++
			} else if left.Skipped == policy.WhySkipped(left.Finding) && policy.Remedy(left.Finding) == rules.Risky {
				risky++
			}
		}
	}
	var steps []record.Step
	add := func(command, why string) { steps = append(steps, record.Step{Command: command, Why: why}) }
	switch {
	case run.Ended == record.Interrupted:
		add(j.command(), "carry on")
	case run.Ended == record.Failed:
	case deferred > 0 && run.Ended == record.OutOfBudget:
		add(j.command(), fmt.Sprintf("go on with the %s left", output.Count(deferred, "file")))
	case deferred > 0:
		add(j.command(), fmt.Sprintf("go on with the %s left; --max-files 0 takes all", output.Count(deferred, "file")))
	case open > 0 && j.Agent == nil:
		add(j.command("--claude"), fmt.Sprintf("hand %s to an agent; or --codex", output.Count(open, "finding")))
	case open > 0:
		add(j.command(), "try again, perhaps with a stronger --model")
	case run.Summary.Declined > 0 && j.Agent != nil && !j.Options.AskAgain:
		add(j.command("--ask-again"), "ask once more for what was declined; another --model is asked anyway")
	}
	steps = append(steps, j.withTests(run.Summary.Held, risky)...)
	steps = append(steps, j.withPatches(run)...)
	state := []string{record.Short(j.id)}
	if j.Options.StateDir != "" {
		state = append(state, "--state-dir", j.Options.StateDir)
	}
	if run.Summary.FilesChanged > 0 || run.Summary.Attempts > 0 {
		add("lintburn report "+output.Command(state...)+" --format html >report.html", "review each edit")
	}
	if run.Summary.FilesChanged > 0 {
		add("lintburn undo "+output.Command(state...), "take the run back")
	}
	return steps
}

// withTests says how to go on with the fixes that only the project's tests can vouch for.
func (j *job) withTests(held, risky int) []record.Step {
	var what []string
	if held > 0 && j.Options.Require == "" && len(j.Options.Checks) > 0 {
		return []record.Step{{Command: j.command("--require", "review"), Why: "apply " + output.Count(held, "held autofix") + " that the check does not test, for you to review"}}
	}
	if held > 0 && j.Options.Require == "" {
		what = append(what, "apply "+output.Count(held, "held autofix"))
	}
	if risky > 0 {
		what = append(what, "fix "+output.Count(risky, "finding")+" of risky rules")
	}
	if what == nil {
		return nil
	}
	unchecked := "--require review"
	if risky > 0 {
		unchecked = "--unsafe"
	}
	why := strings.Join(what, " and ")
	if tests := j.Project.TestCommand(); tests != "" {
		return []record.Step{{Command: j.command("--check", tests), Why: why + ", where your tests run the code; or " + unchecked}}
	}
	return []record.Step{{Command: j.command(strings.Fields(unchecked)...), Why: why + ", for you to review; or --check with your tests"}}
}

// command returns the user's command line, with more flags before any "--".
func (j *job) command(more ...string) string {
	at := slices.Index(j.Args, "--")
	if at < 0 {
		at = len(j.Args)
	}
	words := slices.Concat([]string{"lintburn"}, j.Args[:at], more, j.Args[at:])
	for i, word := range words {
		words[i] = secrets.Known.Redact(word) // before quoting, which the mask needs and the value may not
	}
	return output.Command(words...)
}

// scope names what the run counted, so that a chart compares like with like.
func (j *job) scope() string {
	o := j.Options
	var words []string
	for _, given := range j.Paths {
		if path, err := j.Project.Rel(given); err == nil {
			words = append(words, path)
		}
	}
	if here, _ := j.Project.Rel("."); words == nil {
		words = []string{here}
	}
	slices.Sort(words)
	for _, flag := range []struct {
		name   string
		values []string
	}{
		{"--rule", o.Rules}, {"--exclude-rule", o.ExcludeRules}, {"--severity", []string{string(o.Severity)}},
		{"--since", []string{o.Since}}, {"--shard", []string{o.Shard.String()}},
	} {
		for _, value := range slices.Sorted(slices.Values(flag.values)) {
			if value != "" {
				words = append(words, flag.name, value)
			}
		}
	}
	return output.Command(words...)
}
