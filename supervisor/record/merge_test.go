package record

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"lintburn/supervisor/findings"
)

// shardRun has fixed one finding and left one in each of its files.
func shardRun(shard string, paths ...string) Named {
	run := &Run{SchemaVersion: SchemaVersion, ID: uuid.NewString(), Started: time.Date(2026, 1, 1, 3, 0, 0, 0, time.UTC), Seconds: 10,
		Command: "lintburn fix --commit", Scope: ".", Shard: shard, Ended: Finished, Files: []File{}}
	if shard != "" {
		run.Command, run.Scope = "lintburn fix --shard "+shard+" --commit", ". --shard "+shard
	}
	for _, path := range paths {
		left := Left{Finding: findings.Finding{File: path, Rule: "no-var", Message: "No."}}
		run.Files = append(run.Files, File{Path: path, Found: 2, Fixed: 1, Remaining: []Left{left}})
		run.Summary.Add(Summary{Found: 2, Fixed: 1, Remaining: 1, Spend: Spend{InputTokens: 10, Cost: 0.25}})
	}
	run.Rules = []Rule{{Rule: "no-var", Found: 2 * len(paths), Remaining: len(paths)}}
	return Named{"shard " + shard, run}
}

func mustMerge(t *testing.T, runs ...Named) *Run {
	t.Helper()
	all, err := Merge(runs)
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestMergeAddsUpDecisions(t *testing.T) {
	a, b, c := shardRun("1/3", "a", "b", "c"), shardRun("2/3", "d", "e", "f"), shardRun("3/3", "g", "h")
	for _, f := range slices.Concat(a.Files, b.Files, c.Files[:1]) {
		f.Remaining[0].Declined = "ours"
	}
	a.Decisions = []Decision{{"no-var", "No.", "ours", 3, 3}}
	b.Decisions = a.Decisions
	if got := mustMerge(t, a, b, c).Decisions; !slices.Equal(got, []Decision{{"no-var", "No.", "ours", 7, 7}}) {
		t.Errorf("got %+v", got)
	}
}

func TestMergeAddsUpInAnyOrderAndInSteps(t *testing.T) {
	a, b, c := shardRun("1/3", "z.ts"), shardRun("2/3", "a.ts", "m.ts"), shardRun("3/3")
	c.Started = c.Started.Add(time.Minute)
	all := mustMerge(t, a, b, c)
	got := fmt.Sprintln(all.Summary, all.Rules, all.Files[0].Path, all.Command, all.Scope, all.Ended, all.Seconds)
	if want := "{6 0 3 3 0 0 0 {0 0 0} {0 0 0} 0 0 0 0 0 0 {30 0 0 0.75}} [{no-var 6 0 0 0 0 3}] a.ts lintburn fix --commit . finished 70\n"; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	part := mustMerge(t, c, a)
	if part.Ended != Unfinished || part.Why != "shard 2/3 is missing" {
		t.Errorf("two of three shards ended %s: %s", part.Ended, part.Why)
	}
	if steps := mustMerge(t, b, Named{"part", part}); !reflect.DeepEqual(steps, all) {
		t.Errorf("in steps: %+v\nat once: %+v", steps, all)
	}
}

func TestMergeKeepsTheWorstEnding(t *testing.T) {
	a, b := shardRun("1/2"), shardRun("2/2")
	a.Ended, a.Why, b.Ended, b.Why = Failed, "no login\nmore", OutOfBudget, "--max-cost is spent"
	if all := mustMerge(t, a, b); all.Ended != Failed || all.Why != "shard 1/2: no login; shard 2/2: --max-cost is spent" {
		t.Errorf("ended %s: %s", all.Ended, all.Why)
	}
	if all := mustMerge(t, shardRun("2/1000000000")); !strings.HasSuffix(all.Why, ", and more are missing") {
		t.Errorf("why: %s", all.Why)
	}
}

func TestMergeRefusesToCountTwice(t *testing.T) {
	first, elsewhere := shardRun("1/2", "a.ts"), shardRun("", "a.ts")
	elsewhere.Scope = "a.ts"
	for want, second := range map[string]Named{
		"the same run":     first,
		"hold shard 1/2":   shardRun("1/2", "b.ts"),
		"different splits": shardRun("2/3", "b.ts"),
		"without --shard":  shardRun("", "b.ts"),
		"both cover a.ts":  elsewhere,
	} {
		if _, err := Merge([]Named{first, second}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestMergeCountsAFindingAboutTheProjectOnce(t *testing.T) {
	runs := []Named{shardRun("1/3", ""), shardRun("2/3", ""), shardRun("3/3", "")}
	runs[2].Files[0].Remaining[0].Message = "Another."
	all := mustMerge(t, runs...)
	if len(all.Files) != 1 || len(all.Files[0].Remaining) != 2 || all.Summary.Remaining != 2 || all.Rules[0].Remaining != 2 {
		t.Errorf("got %+v", all)
	}
}

func TestParseNamesTheCause(t *testing.T) {
	good, _ := json.MarshalIndent(shardRun("1/2", "é.ts").Run, "", " ")
	if run, err := Parse("a.json", []byte("\ufeff"+strings.ReplaceAll(string(good), "\n", "\r\n"))); err != nil || run.Files[0].Path != "é.ts" {
		t.Errorf("with a BOM and CRLF: %v", err)
	}
	for text, want := range map[string]string{
		"\n": "is empty", "\xff\xfe{\x00": "not UTF-8", string(good[:90]): "damaged", `{"schema_version":2}`: "later lintburn",
		`{"schema_version":1,"runs":[]}`: "not the report of a run", `{"name":"x"}`: "no schema_version",
	} {
		if _, err := Parse("a.json", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestReadFileRefusesAHugeReport(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.json")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, maxSaved+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadFile(path); err == nil || !strings.Contains(err.Error(), "over 512 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestTranscriptsComeFromTheStoreAlone(t *testing.T) {
	store := Store{Dir: t.TempDir()}
	if err := store.Begin("id"); err != nil {
		t.Fatal(err)
	}
	outside := filepath.Join(store.Dir, "outside")
	if _, err := store.Attach("id", "a.log", "said"); err != nil || os.WriteFile(outside, []byte("private"), 0o600) != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{"/old/place/runs/id/a.log": "said", outside: "", "../outside": ""} {
		if got := store.Transcript(Attempt{Transcript: path}); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
}

func FuzzParseAndMerge(f *testing.F) {
	other := shardRun("2/2", "", "b.ts")
	seed, _ := json.Marshal(shardRun("1/2", "", "a.ts").Run)
	f.Add(seed)
	f.Fuzz(func(t *testing.T, text []byte) {
		run, err := Parse("a.json", text)
		if err != nil {
			return
		}
		if all, err := Merge([]Named{{"a.json", run}, other}); err == nil && all.Summary.Fixed != run.Summary.Fixed+2 {
			t.Errorf("fixed %d and 2 gave %d", run.Summary.Fixed, all.Summary.Fixed)
		}
	})
}
