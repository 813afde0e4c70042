package mirror

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"lintburn/supervisor/source"
)

// way is how a file gets its new bytes.
type way uint8

const (
	fromOutside way = iota // a new file, made outside the tree, takes its place
	fromBeside             // the same, made beside it, since the state folder is on another file system
	inPlace                // a new file could not have its owner or its other names
)

func wayFor(path, tempDir string) way {
	var file unix.Stat_t
	groups, _ := os.Getgroups()
	_ = unix.Lstat(path, &file) // a file that is gone is not written either way
	ours := os.Geteuid() == 0 || int(file.Uid) == os.Geteuid() && slices.Contains(append(groups, os.Getegid()), int(file.Gid))
	switch {
	case file.Nlink > 1, !ours, !writable(filepath.Dir(path)), mountOf(path) != mountOf(filepath.Dir(path)):
		return inPlace
	case mountOf(tempDir) != mountOf(path):
		return fromBeside
	}
	return fromOutside
}

// replace swaps a file for a new one at temp. No system call compares and swaps, so it holds other
// writers off, looks again at the file that it has swapped out, and swaps back if that is being saved.
func replace(path, temp string, e source.Edit) (done bool, err error) {
	defer os.Remove(temp)
	if err := writeLike(temp, path, e.New); err != nil {
		return false, unlessGone(err)
	}
	old, ok := awaitLease(path)
	defer old.release()
	if !ok || !source.Holds(path, e.Old) {
		return false, nil
	}
	switch err := exchange(temp, path); {
	case errors.Is(err, unix.EINVAL), errors.Is(err, errors.ErrUnsupported): // a file system that cannot swap
		err = os.Rename(temp, path)
		return err == nil, err
	case err != nil:
		return false, unlessGone(err)
	}
	untouched := func() bool { return old.intact() && source.Holds(temp, e.Old) }
	if untouched() {
		// The sync also gives a program that had just found the old file the time to open it.
		if err := source.Sync(filepath.Dir(path)); untouched() {
			return true, err
		}
	}
	if !source.Holds(path, e.New) {
		return false, nil // it has been saved once more since
	}
	return false, unlessGone(exchange(temp, path))
}

// unlessGone drops the error for a file that the user has just removed.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// awaitLease waits a moment for any program that has the file open for writing, and reports whether none is left.
func awaitLease(path string) (lease, bool) {
	for deadline := time.Now().Add(time.Second); ; time.Sleep(5 * time.Millisecond) {
		if l, ok := takeLease(path); ok || time.Now().After(deadline) {
			return l, ok
		}
	}
}

// writeLike makes a file on disk with the mode, owner and extended attributes of another.
func writeLike(path, model string, text []byte) error {
	info, err := os.Lstat(model)
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	// Some file systems have one owner and one mode for all, and refuse to be told.
	owner := info.Sys().(*syscall.Stat_t)
	_ = file.Chown(int(owner.Uid), int(owner.Gid))
	_ = file.Chmod(info.Mode())
	copyAttributes(model, path)
	return cmp.Or(err, file.Sync(), file.Close())
}

// copyAttributes copies what it may, such as access lists and security labels.
func copyAttributes(from, to string) {
	const limit = 64 << 10 // bytes, for the list and for a value
	if size, err := unix.Llistxattr(from, nil); err != nil || size == 0 {
		return
	}
	buffer := make([]byte, limit)
	size, _ := unix.Llistxattr(from, buffer)
	for name := range strings.SplitSeq(string(buffer[:max(size, 0)]), "\x00") {
		if size, err := unix.Lgetxattr(from, name, buffer); err == nil {
			_ = unix.Lsetxattr(to, name, buffer[:size], 0)
		}
	}
}

// overwrite writes a file in place. Publisher.Repair mends one that this leaves half written.
func overwrite(path string, e source.Edit) (done bool, err error) {
	old, ok := awaitLease(path)
	old.release() // or it would hold off our own write
	if !ok || !source.Holds(path, e.Old) {
		return false, nil
	}
	if err := source.Overwrite(path, e.New); err != nil {
		return false, err
	}
	return true, source.Sync(path)
}
