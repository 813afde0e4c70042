package progress

import (
	"io"
	"testing"
)

func TestAnAttemptThatEndsLeavesTheOthersOfItsFile(t *testing.T) {
	v := New(io.Discard)
	defer v.Close()
	first := v.StartAttempt("a.ts", 1)
	v.StartAttempt("a.ts", 1)
	first()
	if len(v.state.Attempts) != 1 {
		t.Errorf("%d attempts are shown, want 1", len(v.state.Attempts))
	}
}
