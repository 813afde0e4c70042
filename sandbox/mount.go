package sandbox

import (
	"context"
	"os"
	"sync"
)

// Mount shows a program another folder in place of one. No other process sees it.
type Mount struct {
	Source string // as it is before any of the command's mounts
	Target string
	// Protect keeps the program from changing Source. What it writes there goes to Layer, a folder
	// of ours. With no Layer, or where the file systems allow none, the write fails.
	Protect bool
	Layer   string
}

// CanMount reports whether this machine lets a command have Mounts. That takes Linux, and the right
// to make a mount namespace, which containers and some distributions withhold.
var CanMount = sync.OnceValue(func() bool {
	probe := Command{Argv: []string{"/bin/sh", "-c", ""}, Mounts: []Mount{{Source: os.TempDir(), Target: os.TempDir(), Protect: true}}}
	code, err := Run(context.Background(), probe)
	return code == 0 && err == nil
})
