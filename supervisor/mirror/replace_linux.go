package mirror

import (
	"errors"

	"golang.org/x/sys/unix"
)

func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

// lease makes any program that opens a file for writing wait. Where the kernel gives none, it holds nothing.
type lease struct{ fd int }

var noLease = lease{-1}

// takeLease reports false while a program has the file open for writing.
func takeLease(path string) (lease, bool) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return noLease, true
	}
	if _, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK); err == nil {
		return lease{fd}, true
	}
	defer unix.Close(fd)
	var system unix.Statfs_t
	return noLease, !errors.Is(err, unix.EAGAIN) || unix.Fstatfs(fd, &system) != nil || refusesLeases[uint32(system.Type)]
}

// intact reports whether no writer is waiting.
func (l lease) intact() bool {
	held, err := unix.FcntlInt(uintptr(l.fd), unix.F_GETLEASE, 0)
	return err != nil || held == unix.F_RDLCK
}

func (l lease) release() {
	if l != noLease {
		_, _ = unix.FcntlInt(uintptr(l.fd), unix.F_SETLEASE, unix.F_UNLCK) // a child that is being started shares fd
		unix.Close(l.fd)
	}
}

// refusesLeases has the network file systems, which refuse a lease for reasons of their own.
var refusesLeases = map[uint32]bool{unix.NFS_SUPER_MAGIC: true, unix.CIFS_SUPER_MAGIC: true, unix.SMB2_SUPER_MAGIC: true}

// mountOf is the same for two paths only if a file can be renamed from one to the other.
func mountOf(path string) uint64 {
	var s unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, 0, unix.STATX_MNT_ID, &s) == nil && s.Mask&unix.STATX_MNT_ID != 0 {
		return s.Mnt_id
	}
	return unix.Mkdev(s.Dev_major, s.Dev_minor)
}
