package mirror

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

// stamp tells whether an entry has changed, without reading it. The zero value stands for none.
type stamp struct {
	mode              fs.FileMode
	inode             uint64
	size              int64
	modified, changed unix.Timespec
}

func stampOf(path string) stamp {
	var s unix.Stat_t
	if unix.Lstat(path, &s) != nil {
		return stamp{}
	}
	mode := fs.FileMode(s.Mode).Perm()
	switch s.Mode & unix.S_IFMT {
	case unix.S_IFDIR: // its entries speak for themselves
		return stamp{mode: mode | fs.ModeDir, inode: s.Ino}
	case unix.S_IFLNK:
		mode |= fs.ModeSymlink
	case unix.S_IFREG:
	default:
		mode |= fs.ModeIrregular
	}
	return stamp{mode, s.Ino, s.Size, s.Mtim, s.Ctim}
}

func (s stamp) exists() bool { return s != stamp{} }

// coarsestClock is how long two writes can share their times on some file systems.
const coarsestClock = 2 * time.Second

// unlessRecent returns no stamp for an entry that could change again and keep this one.
func (s stamp) unlessRecent() stamp {
	if time.Since(time.Unix(s.changed.Unix())) < coarsestClock {
		return stamp{}
	}
	return s
}

func sameFile(a, b string) bool {
	if these, those := stampOf(a), stampOf(b); these.mode != those.mode || these.size != those.size {
		return false
	}
	text, err := os.ReadFile(a)
	return err == nil && source.Holds(b, text)
}

func writable(path string) bool { return unix.Access(path, unix.W_OK) == nil }

// copyFile copies a file of the project. Yarn's map of packages is the one whose text depends on where it stands.
func (m *Mirror) copyFile(from, to string, keepTime bool) error {
	if name := filepath.Base(from); name == pnpName || name == ".pnp.data.json" {
		return m.copyPnP(from, to)
	}
	return copyFile(from, to, keepTime)
}

func copyFile(from, to string, keepTime bool) error {
	in, err := os.OpenFile(from, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL|unix.O_NONBLOCK, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	if err = cmp.Or(err, out.Chmod(info.Mode().Perm()), out.Close()); err != nil || !keepTime {
		return err
	}
	return os.Chtimes(to, time.Time{}, info.ModTime())
}

// copyLink copies a symbolic link. One that leads into the project by an absolute path leads into
// the mirror, as a relative one does by itself.
func (m *Mirror) copyLink(from, to string) error {
	target, err := os.Readlink(from)
	if err != nil {
		return err
	}
	if filepath.IsAbs(target) {
		resolved, _ := filepath.EvalSymlinks(target)
		if place := cmp.Or(resolved, filepath.Clean(target)); project.Within(place, m.project.Root) {
			target = filepath.Join(m.Top(), place)
		}
	} else if dir, err := filepath.EvalSymlinks(filepath.Dir(from)); err == nil && dir != filepath.Dir(from) {
		// It stands in a node_modules that is itself a link, and counts from where that really is.
		target = filepath.Join(dir, target)
		if project.Within(target, m.project.Root) {
			target = filepath.Join(m.Top(), target)
		}
	}
	return os.Symlink(target, to)
}
