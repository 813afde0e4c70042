package mirror

import "golang.org/x/sys/unix"

func exchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

// lease holds nothing, since macOS cannot make a writer wait.
type lease struct{}

func takeLease(string) (lease, bool) { return lease{}, true }
func (lease) intact() bool           { return true }
func (lease) release()               {}

// mountOf is the same for two paths only if a file can be renamed from one to the other.
func mountOf(path string) int32 {
	var s unix.Stat_t
	_ = unix.Stat(path, &s) // a file that is gone is not written anyway
	return s.Dev
}
