package mirror

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"lintburn/sandbox"
	"lintburn/supervisor/project"
	"lintburn/supervisor/source"
)

// node is what the mirror knows of one entry.
type node struct {
	form    form
	entries map[string]*node
	wanted  bool // it must be a copy
	leads   bool // to something wanted, so it must be a real folder
	due     bool // either has been asked for since the last update

	// The user's entry and ours, when ours was last made. Without a user's stamp, ours is made again.
	users, own stamp
}

func (n *node) entry(name string) *node {
	if n.entries == nil {
		n.entries = map[string]*node{}
	}
	if n.entries[name] == nil {
		n.entries[name] = &node{}
	}
	return n.entries[name]
}

// want has the next update look at a file, and make it a copy. An installed package stays where it
// is, since it finds its own dependencies from there.
func (n *node) want(file string) {
	for name := range strings.SplitSeq(file, "/") {
		n.leads = true
		if name == modulesName {
			return
		}
		n = n.entry(name)
		n.due = true
	}
	n.wanted = true
}

// reach is how much an update looks at. Each takes in those before it.
type reach uint8

const (
	wanted     reach = iota // what was asked for since the last update
	tampered                // what a tool has changed in the mirror
	everything              // and what the user has changed in the project
)

// updater is one pass over the mirror, with folders side by side.
type updater struct {
	*Mirror
	ctx     context.Context
	reach   reach
	folders errgroup.Group
	files   []string // those of the project that git does not ignore; listed for a whole mirror
	places  sync.Map // by folder, where it really is
}

func (m *Mirror) update(ctx context.Context, r reach) (err error) {
	u := &updater{Mirror: m, ctx: ctx, reach: r}
	u.folders.SetLimit(2 * runtime.GOMAXPROCS(0))
	m.tree.form = sparse
	if m.options.Whole {
		m.tree.form = sources
	}
	if m.options.Whole && r > wanted {
		if u.files, err = m.project.Files(ctx); err != nil {
			return err
		}
	}
	err = cmp.Or(u.folder(".", m.tree, r == everything), u.folders.Wait())
	if err != nil && ctx.Err() == nil {
		return failed(err)
	}
	return context.Cause(ctx)
}

// isSource reports whether git sees a file, or any below a folder.
func (u *updater) isSource(file string) bool {
	_, isFile := slices.BinarySearch(u.files, file)
	at, _ := slices.BinarySearch(u.files, file+"/")
	return isFile || at < len(u.files) && project.Within(u.files[at], file)
}

// folder updates a real folder's entries. With list, it first looks for new ones.
func (u *updater) folder(dir string, n *node, list bool) error {
	if list {
		entries, _ := os.ReadDir(u.project.Abs(dir)) // a folder that is gone or closed stands empty
		for _, entry := range entries {
			n.entry(entry.Name())
		}
	}
	for name, child := range n.entries {
		if err := u.ctx.Err(); err != nil {
			return err
		}
		if list || child.due || u.reach >= tampered {
			if err := u.entry(path.Join(dir, name), child, n.form, list); err != nil {
				return err
			}
		}
	}
	return nil
}

// entry updates one entry of a folder of the given form. With fromUser, it looks at the user's too.
func (u *updater) entry(file string, n *node, parent form, fromUser bool) error {
	own := stampOf(u.abs(file))
	fromUser, n.due = fromUser || n.due, false
	if text, staged := u.staged[file]; staged {
		return u.stage(file, n, text)
	}
	intact := own == n.own && n.form != gitDir
	switch {
	case !intact && (n.own.exists() || own.exists() && parent != sources) && u.belongsToChecks(file, n, parent, own):
		return nil
	case intact && !fromUser:
		return u.descend(file, n, false)
	}

	users := stampOf(u.project.Abs(file))
	form := u.nextForm(file, n, users, parent)
	if intact && form == n.form && (form != copied || users == n.users) {
		return u.descend(file, n, u.reach == everything)
	}
	if err := u.make(file, n, form, users); err != nil {
		return err
	}
	return u.descend(file, n, true)
}

// belongsToChecks reports whether an entry that a check has changed stays as that left it: build
// output does, and so does a package that it installed.
func (u *updater) belongsToChecks(file string, n *node, parent form, own stamp) bool {
	switch {
	case n.wanted, n.leads, n.form == gitDir, parent == sparse:
		return false
	case n.form == packages, parent == packages:
		return own.exists()
	}
	return parent != sources || !u.isSource(file)
}

func (u *updater) nextForm(file string, n *node, users stamp, parent form) form {
	switch {
	case n.leads && parent == sparse:
		return sparse
	case n.leads:
		return sources
	case !users.exists():
		return absent
	case users.mode.IsDir() && (n.form == shallow || n.form == ignored):
		return n.form // it was measured once
	}
	return u.formOf(file, users.mode, parent, n.wanted)
}

func (u *updater) descend(dir string, n *node, list bool) error {
	if !n.form.isFolder() {
		return nil
	}
	work := func() error { return u.folder(dir, n, list) }
	if u.folders.TryGo(work) {
		return nil
	}
	return work()
}

// make puts an entry in the given form, in place of whatever stands there.
func (u *updater) make(file string, n *node, form form, users stamp) (err error) {
	from, to := u.project.Abs(file), u.abs(file)
	first := !n.own.exists()
	n.form, n.users = form, users.unlessRecent()
	defer func() { n.own = stampOf(to) }()
	if form == copied && users.mode.IsRegular() && !first && sameFile(from, to) {
		return nil
	}
	if err := sandbox.RemoveAll(to); err != nil {
		return err
	}
	for _, child := range n.entries {
		child.forget()
	}
	switch {
	case form.isFolder():
		err = os.Mkdir(to, 0o755)
	case form == link && users.mode&fs.ModeIrregular != 0 && os.Link(from, to) == nil:
		// A socket or a pipe is reached this way even while a mount hides the project's own.
	case form == link:
		// A check sees the mirror at the project's path, where a link through a linked node_modules would lead to itself.
		from = path.Join(u.realPlace(path.Dir(from)), path.Base(from))
		err = os.Symlink(from, to)
	case form == gitDir:
		err = copyGitDir(path.Dir(from), to)
	case form == copied && users.mode.IsRegular():
		// Builds go by times: at first they are as at home, and later a file that changes is new.
		err = u.copyFile(from, to, first && u.staged == nil)
	case form == copied:
		err = u.copyLink(from, to)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == from {
		n.users = stamp{}
		return nil // the user has just removed it, or cannot read it either
	}
	return err
}

// realPlace resolves the links in the path of one of the user's folders, once for all its entries.
func (u *updater) realPlace(dir string) string {
	known, _ := u.places.Load(dir)
	place, isKnown := known.(string)
	if !isKnown {
		resolved, _ := filepath.EvalSymlinks(dir) // one that has just been removed stays as it is
		place = cmp.Or(resolved, dir)
		u.places.Store(dir, place)
	}
	return place
}

// forget is for what stood in a folder that has been removed.
func (n *node) forget() {
	n.form, n.users, n.own = absent, stamp{}, stamp{}
	for _, child := range n.entries {
		child.forget()
	}
}

// stage writes a text in place of the user's, with the mode of theirs.
func (u *updater) stage(file string, n *node, text []byte) error {
	to := u.abs(file)
	n.form, n.users = copied, stamp{}
	defer func() { n.own = stampOf(to) }()
	mode := cmp.Or(stampOf(u.project.Abs(file)).mode.Perm(), 0o644)
	if text != nil && stampOf(to).mode == mode && source.Holds(to, text) {
		return nil
	}
	if err := sandbox.RemoveAll(to); err != nil || text == nil {
		return err
	}
	return cmp.Or(os.WriteFile(to, text, mode), os.Chmod(to, mode))
}

// removeStrays removes the files that a check has added where git would see them, such as a
// snapshot of what a rejected edit did.
func (m *Mirror) removeStrays(ctx context.Context) error {
	mirrored := &project.Project{Root: m.Root}
	if m.project.GitDir != "" {
		mirrored.GitDir = m.abs(gitName)
	}
	files, err := mirrored.Files(ctx)
	for _, file := range files {
		if m.tree.isStray(strings.TrimSuffix(file, "/")) {
			err = errors.Join(err, sandbox.RemoveAll(m.abs(file)))
		}
	}
	return err
}

// isStray reports whether a file stands among the copies, and the mirror has not made it.
func (n *node) isStray(file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		if n.form != sources && n.form != ignored {
			return false
		}
		n = n.entries[name]
		if n == nil || n.form == absent {
			return true
		}
	}
	return false
}
