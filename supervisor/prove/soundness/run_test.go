package soundness

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"
)

// outcome is what run.mjs says of a pair.
type outcome struct {
	Malformed  bool   // the first version does not parse
	Difference string // where the traces part, if they do
}

// Node keeps every module that it has loaded, so a process runs only this many pairs.
const batch = 3000

func run(t *testing.T, pairs []pair) []outcome {
	t.Helper()
	var outcomes []outcome
	for some := range slices.Chunk(pairs, batch) {
		var input, stderr bytes.Buffer
		for _, p := range some {
			if err := json.NewEncoder(&input).Encode(p); err != nil {
				t.Fatal(err)
			}
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Minute)
		node := exec.CommandContext(ctx, "node", "--experimental-vm-modules", "--no-warnings", "testdata/run.mjs")
		node.Stdin, node.Stderr = &input, &stderr
		output, err := node.Output()
		cancel()
		if err != nil {
			t.Fatalf("node: %v\n%s\nIt was running %s", err, &stderr, pairs[min(len(outcomes)+bytes.Count(output, []byte("\n")), len(pairs)-1)])
		}
		for line := range bytes.Lines(output) {
			var o outcome
			if err := json.Unmarshal(line, &o); err != nil {
				t.Fatalf("%v: %s", err, line)
			}
			outcomes = append(outcomes, o)
		}
	}
	return outcomes
}

func (p pair) String() string {
	text := fmt.Sprintf("seed %d, from %s\n", p.Seed, p.origin)
	if p.File == "a.ts" {
		text += fmt.Sprintf("%+v\n", p.Options)
	}
	return text + fmt.Sprintf("-- before/%s --\n%s-- after/%[1]s --\n%[3]s", p.File, p.Before, p.After)
}

func (p pair) mentions(text string) bool { return strings.Contains(p.Before+p.After, text) }
