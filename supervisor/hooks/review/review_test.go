package review

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/hooks"
)

func TestCharge(t *testing.T) {
	type firing struct {
		call, payload string
		early         bool // it started before the last one was answered
	}
	for name, c := range map[string]struct {
		firings []firing
		want    []verdict
	}{
		"one payload with no id": {slices.Repeat([]firing{{}}, 5), []verdict{block, block, block, tellUser, tellUser}},
		"one call, for ever":     {slices.Repeat([]firing{{call: "1"}}, 5), []verdict{block, block, block, tellUser, tellUser}},
		"each call twice": {[]firing{{call: "1"}, {call: "1"}, {call: "2"}, {call: "2"}, {call: "3"}, {call: "3"}, {call: "4"}, {call: "5", payload: "5"}},
			[]verdict{block, block, block, block, block, block, tellUser, letPass}},
		"many at once": {[]firing{{}, {early: true}, {early: true}, {early: true}, {}}, []verdict{block, block, block, letPass, block}},
		"two at once":  {[]firing{{}, {early: true}, {}, {}, {}}, []verdict{block, block, block, block, tellUser}},
	} {
		talk, clock := (&memory{dir: t.TempDir()}).peek(), time.Now()
		var got []verdict
		for _, f := range c.firings {
			clock = clock.Add(time.Minute)
			started := clock.Add(-time.Second)
			if f.early {
				started = started.Add(-time.Hour)
			}
			got = append(got, talk.countBlock("x", hooks.Event{Moment: hooks.After, Call: f.call, Digest: "d" + f.payload}, started, clock))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestChangingFindingsCannotKeepAnAgentFromStopping(t *testing.T) {
	talk, returns := (&memory{dir: t.TempDir()}).peek(), 0
	for i := range 20 {
		r := review{event: hooks.Event{Moment: hooks.Stop, Again: i > 0, Digest: "d"}, started: time.Now()}
		f := &file{Version: findings.Version{Text: []byte(strconv.Itoa(i))}, newFindings: []findings.Finding{{Line: 1}}}
		returns += len(r.decide(talk, []*file{f}).blocking)
	}
	if returns != maxReturns {
		t.Errorf("sent back %d times", returns)
	}
}

func TestMemoryLosesNoUpdate(t *testing.T) {
	state := t.TempDir()
	var all sync.WaitGroup
	for range 20 {
		all.Go(func() {
			if err := newMemory(state, "s").update(func(c *conversation) { c.Returns++ }); err != nil {
				t.Error(err)
			}
		})
	}
	if all.Wait(); newMemory(state, "s").peek().Returns != 20 {
		t.Error("an update was lost")
	}
}

func TestMemoryIsBounded(t *testing.T) {
	state := t.TempDir()
	stale := newMemory(state, "stale")
	_ = stale.enter()
	if err := os.Chtimes(stale.dir, time.Time{}, time.Now().Add(-maxAge-time.Hour)); err != nil {
		t.Fatal(err)
	}
	m := newMemory(state, "0")
	for i := range 3 * snapshots.most {
		if err := m.keep(snapshots, strconv.Itoa(i), i); err != nil {
			t.Fatal(err)
		}
	}
	if kept, _ := os.ReadDir(filepath.Join(m.dir, snapshots.folder)); len(kept) > snapshots.most+1 || !m.recall(snapshots, strconv.Itoa(3*snapshots.most-1), new(int)) {
		t.Errorf("%d snapshots are kept, or not the last", len(kept))
	}
	if _, err := os.Stat(stale.dir); err == nil {
		t.Error("a stale conversation is kept")
	}
	for i := range conversations.most + 10 {
		_ = newMemory(state, strconv.Itoa(i)).enter()
	}
	if kept, _ := os.ReadDir(filepath.Dir(m.dir)); len(kept) > conversations.most {
		t.Errorf("%d conversations are kept", len(kept))
	}
}

func TestUnusedSoFar(t *testing.T) {
	for rule, want := range map[string]bool{
		"no-unused-vars": true, "@typescript-eslint/no-unused-vars": true, "unused-imports/no-unused-imports": true, "sonarjs/unused-import": true,
		"correctness/noUnusedImports": true, "correctness/noUnusedFunctionParameters": true, "no-unused-private-class-members": true, "F841": true, "unused": true,
		"no-unused-expressions": false, "no-unused-labels": false, "unused-disable-directive": false, "style/noUnusedTemplateLiteral": false,
	} {
		if unusedSoFar(findings.Finding{Rule: rule}) != want {
			t.Errorf("%s: want %v", rule, want)
		}
	}
}
