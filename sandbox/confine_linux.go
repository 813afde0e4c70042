package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	landlock "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// The Landlock versions that first governed each right.
const (
	referSince    = 2
	truncateSince = 3
)

const (
	fileWrites = landlock.AccessFSWriteFile | landlock.AccessFSTruncate
	fileRights = fileWrites | landlock.AccessFSReadFile
	allWrites  = fileWrites | landlock.AccessFSRefer | landlock.AccessFSRemoveDir | landlock.AccessFSRemoveFile |
		landlock.AccessFSMakeChar | landlock.AccessFSMakeDir | landlock.AccessFSMakeReg | landlock.AccessFSMakeSock |
		landlock.AccessFSMakeFifo | landlock.AccessFSMakeBlock | landlock.AccessFSMakeSym
)

func canConfine() error {
	version, err := landlock.LandlockGetABIVersion()
	if err != nil {
		return fmt.Errorf("this kernel offers no Landlock (%w); use Linux 6.2 or later with Landlock enabled", err)
	}
	if version < truncateSince {
		return fmt.Errorf("this kernel's Landlock (version %d) does not stop a file from being truncated; use Linux 6.2 or later", version)
	}
	return nil
}

// governedRights returns the rights to write that this kernel can withhold.
func governedRights() uint64 {
	version, err := landlock.LandlockGetABIVersion()
	switch {
	case err != nil:
		return 0
	case version < referSince:
		return allWrites &^ (landlock.AccessFSTruncate | landlock.AccessFSRefer)
	case version < truncateSince:
		return allWrites &^ landlock.AccessFSTruncate
	}
	return allWrites
}

// confine denies the calling thread, and what it starts, every write below readOnly and every read below unreadable.
func confine(readOnly, unreadable []string) error {
	writes := governedRights()
	if writes == 0 {
		return nil
	}
	if err := withhold(writes, readOnly); err != nil {
		return err
	}
	// Any ruleset forbids moving a file to another folder, unless it grants that.
	return withhold(landlock.AccessFSReadFile|writes&landlock.AccessFSRefer, unreadable)
}

// withhold takes rights away below some paths. Landlock can only allow, so it allows whatever
// stands beside the way to them.
func withhold(rights uint64, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	ruleset, err := landlock.LandlockCreateRuleset(&landlock.RulesetAttr{HandledAccessFS: rights}, 0)
	if err != nil {
		return os.NewSyscallError("landlock_create_ruleset", err)
	}
	defer unix.Close(ruleset)

	closed := map[inode]bool{}
	var ancestors []string
	for _, folder := range paths {
		for path := folder; ; path = filepath.Dir(path) {
			var stat unix.Stat_t
			if err := unix.Stat(path, &stat); errors.Is(err, unix.ENOENT) {
				continue // deleted a moment ago
			} else if err != nil {
				return fmt.Errorf("protect %s: %w", path, err)
			}
			if path != folder && !closed[inodeOf(&stat)] {
				ancestors = append(ancestors, path)
			}
			closed[inodeOf(&stat)] = true
			if path == "/" {
				break
			}
		}
	}
	for _, path := range beside(ancestors, paths) {
		allow(ruleset, rights, path, closed)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return os.NewSyscallError("prctl", err)
	}
	return os.NewSyscallError("landlock_restrict_self", landlock.LandlockRestrictSelf(ruleset, 0))
}

// beside lists the entries of the ancestors. As an ancestor may refuse to be
// listed, it also names the folders that a program cannot do without.
func beside(ancestors, closed []string) []string {
	var paths []string
	for _, ancestor := range ancestors {
		entries, _ := os.ReadDir(ancestor)
		for _, entry := range entries {
			paths = append(paths, filepath.Join(ancestor, entry.Name()))
		}
	}
	for _, folder := range []string{".", os.TempDir(), os.Getenv("HOME")} {
		if found, _ := resolve([]string{folder}); len(found) == 1 && !insideAny(found[0], closed) {
			paths = append(paths, found[0])
		}
	}
	return paths
}

type inode struct{ device, number uint64 }

func inodeOf(stat *unix.Stat_t) inode { return inode{stat.Dev, stat.Ino} }

// allow grants the rights on a path, unless it is another name for something closed: a
// rule holds for the inode, by whichever link or mount it is reached. What cannot
// be given a rule stays closed.
func allow(ruleset int, rights uint64, path string, closed map[inode]bool) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || closed[inodeOf(&stat)] {
		return
	}
	if kind := stat.Mode & unix.S_IFMT; kind != unix.S_IFDIR {
		if kind == unix.S_IFLNK || stat.Nlink > 1 && rights&fileWrites != 0 {
			return
		}
		rights &= fileRights
	}
	_ = landlock.LandlockAddPathBeneathRule(ruleset, &landlock.PathBeneathAttr{AllowedAccess: rights, ParentFd: fd}, 0)
}
