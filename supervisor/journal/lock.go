package journal

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy reports that the project is locked.
var ErrBusy = errors.New("another lintburn run is working")

// Lock makes the caller the only run in the project. It locks the root folder itself, so it leaves
// no file behind and holds whatever state folder each run uses.
func Lock(root string) (unlock func(), err error) {
	lock := flock.New(root, flock.SetFlag(os.O_RDONLY))
	// A run that was just killed, or a hook that is publishing, takes a moment to let go.
	ctx, cancel := context.WithTimeout(context.Background(), 300*time.Millisecond)
	defer cancel()
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%w in %s; wait for it to end", ErrBusy, root)
	} else if err != nil {
		return nil, fmt.Errorf("lock %s: %w", root, err)
	}
	return func() { _ = lock.Close() }, nil
}

// Share keeps runs out of the project for a moment. It does not wait: ok is false if one is at work.
func Share(root string) (unlock func(), ok bool) {
	lock := flock.New(root, flock.SetFlag(os.O_RDONLY))
	ok, _ = lock.TryRLock()
	return func() { _ = lock.Close() }, ok
}
