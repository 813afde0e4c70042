package sandbox

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestScratchIsExclusiveAndSweptOnlyWhenAbandoned(t *testing.T) {
	parent := t.TempDir()
	s, err := OpenScratch(t.Context(), parent, "key")
	must(t, err)
	secret := filepath.Join(s.Dir, ".env")
	must(t, os.WriteFile(secret, nil, 0o600))

	brief, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := OpenScratch(brief, parent, "key"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second user got %v", err)
	}
	SweepScratch(parent)
	if _, err := os.Stat(secret); err != nil {
		t.Errorf("a folder in use was swept: %v", err)
	}

	s.lock.Close() // as a kill does
	again, err := OpenScratch(t.Context(), parent, "key")
	must(t, err)
	if _, err := os.Stat(secret); err == nil || again.Dir != s.Dir {
		t.Errorf("got %s with %v, want %s empty", again.Dir, err, s.Dir)
	}
	again.lock.Close()
	SweepScratch(parent)
	if left, _ := os.ReadDir(parent); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}
