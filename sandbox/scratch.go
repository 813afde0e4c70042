package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const scratchPrefix = "lintburn-tmp-"

// Scratch is a temporary folder that only its owner can enter. It is locked while in use, so
// SweepScratch can tell one that a killed process has left.
type Scratch struct {
	Dir  string // absolute, free of symbolic links
	lock *os.File
}

var errScratchBusy = errors.New("it is in use")

// OpenScratch makes an empty folder in parent. One key gives one path every time, so that tools'
// caches stay of use; whoever else has it is waited for.
func OpenScratch(ctx context.Context, parent, key string) (*Scratch, error) {
	parent, err := realPath(parent)
	if err != nil {
		return nil, fmt.Errorf("make a temporary folder: %w", err)
	}
	name := sha256.Sum256(fmt.Append(nil, os.Geteuid(), key))
	dir := filepath.Join(parent, fmt.Sprintf("%s%x", scratchPrefix, name[:5]))
	for ctx.Err() == nil {
		if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("make a temporary folder: %w", err)
		}
		s, err := lockScratch(dir)
		switch {
		case errors.Is(err, errScratchBusy), errors.Is(err, fs.ErrNotExist):
			time.Sleep(5 * time.Millisecond)
		case err != nil:
			return nil, fmt.Errorf("make a temporary folder: %w; set TMPDIR to another place", err)
		case s.empty():
			return s, nil
		default: // A killed process's tools may still be writing there, for a second at most.
			if err := s.Close(); err != nil && !errors.Is(err, unix.ENOTEMPTY) {
				return nil, fmt.Errorf("clear a temporary folder: %w", err)
			}
		}
	}
	return nil, context.Cause(ctx)
}

func lockScratch(dir string) (*Scratch, error) {
	lock, err := os.OpenFile(dir, os.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}
	locked, err := lock.Stat()
	switch {
	case err != nil:
	case int(locked.Sys().(*syscall.Stat_t).Uid) != os.Geteuid():
		err = fmt.Errorf("%s belongs to another user", dir)
	case errors.Is(unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK):
		err = errScratchBusy
	default:
		if named, gone := os.Lstat(dir); gone == nil && os.SameFile(locked, named) {
			return &Scratch{dir, lock}, nil
		}
		err = errScratchBusy // its last user has removed it meanwhile
	}
	lock.Close()
	return nil, err
}

func (s *Scratch) empty() bool {
	names, _ := s.lock.Readdirnames(1)
	return len(names) == 0
}

// Close removes the folder and all that is in it.
func (s *Scratch) Close() error {
	defer s.lock.Close()
	return RemoveAll(s.Dir)
}

// SweepScratch removes the folders in parent that killed processes of this user have left.
func SweepScratch(parent string) {
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), scratchPrefix) {
			continue
		}
		if s, err := lockScratch(filepath.Join(parent, entry.Name())); err == nil {
			_ = s.Close() // the next sweep tries again
		}
	}
}
