package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"

	"golang.org/x/sys/unix"
)

// ownMounts starts a keeper in a mount namespace of its own. Anyone but root needs a user namespace
// for that, in which they keep their ids.
func ownMounts(attr *syscall.SysProcAttr) {
	attr.Cloneflags = unix.CLONE_NEWNS
	if uid, gid := os.Geteuid(), os.Getegid(); uid != 0 {
		attr.Cloneflags |= unix.CLONE_NEWUSER
		attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: uid, HostID: uid, Size: 1}}
		attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: gid, HostID: gid, Size: 1}}
		attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER}
	}
}

// mountAll makes the mounts in a keeper that ownMounts has started, and keeps its program from inheriting the right to.
func mountAll(mounts []Mount) error {
	if len(mounts) == 0 {
		return nil
	}
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return os.NewSyscallError("mount", err)
	}
	sources := make([]string, len(mounts))
	for i, m := range mounts {
		source, err := pin(m.Source)
		if err != nil {
			return err
		}
		sources[i] = source
	}
	for i, m := range mounts {
		if m.Protect && m.Layer != "" && mountOverlay(sources[i], m.Target, m.Layer) == nil {
			continue
		}
		err := unix.Mount(sources[i], m.Target, "", unix.MS_BIND|unix.MS_REC, "")
		if err == nil && m.Protect {
			err = unix.MountSetattr(unix.AT_FDCWD, m.Target, unix.AT_RECURSIVE, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
		}
		if err != nil {
			return fmt.Errorf("mount %s: %w", m.Target, err)
		}
	}
	return os.NewSyscallError("prctl", unix.Prctl(unix.PR_CAP_AMBIENT, unix.PR_CAP_AMBIENT_CLEAR_ALL, 0, 0, 0))
}

// pin returns a name for a folder that no mount can hide, and that holds no comma or colon.
func pin(dir string) (string, error) {
	fd, err := unix.Open(dir, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", &os.PathError{Op: "open", Path: dir, Err: err}
	}
	return fmt.Sprintf("/proc/self/fd/%d", fd), nil
}

// mountOverlay is volatile, or else each unmount would sync the whole file system. The kernel then
// takes a work folder only once.
func mountOverlay(source, target, layer string) error {
	upper, work := filepath.Join(layer, "upper"), filepath.Join(layer, "work")
	if err := errors.Join(RemoveAll(work), os.MkdirAll(upper, 0o755), os.Mkdir(work, 0o700)); err != nil {
		return err
	}
	layer, err := pin(layer)
	if err != nil {
		return err
	}
	return unix.Mount("overlay", target, "overlay", 0, fmt.Sprintf("lowerdir=%s,upperdir=%s/upper,workdir=%[2]s/work,userxattr,volatile", source, layer))
}
