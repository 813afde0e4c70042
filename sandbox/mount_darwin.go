package sandbox

import (
	"errors"
	"syscall"
)

func ownMounts(*syscall.SysProcAttr) {}

func mountAll(mounts []Mount) error {
	if len(mounts) > 0 {
		return errors.ErrUnsupported
	}
	return nil
}
