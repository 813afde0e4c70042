package mirror

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/project"
)

// form is how an entry of the project stands in the mirror.
type form uint8

const (
	absent form = iota
	link        // to the user's entry
	copied      // a file, or a symbolic link with the same meaning
	gitDir      // a repository of its own, on the user's objects

	// The rest are real folders.
	sparse   // its entries are links, unless they are wanted
	sources  // its entries are copies
	ignored  // the same, but what a check does there is not put right
	packages // node_modules: each package is a link, and a workspace's link leads into the mirror
	shallow  // ignored, and too large to copy: each entry is a link
)

func (f form) isFolder() bool { return f >= sparse }

const (
	gitName     = ".git"
	modulesName = "node_modules"
	pnpName     = ".pnp.cjs"
)

// packageCaches are where tools write inside node_modules. The mirror starts without them.
var packageCaches = []string{".cache", ".vite", ".vite-temp", ".vitest", ".tmp", ".astro"}

// formOf decides how an entry stands in a folder of the given form.
func (u *updater) formOf(file string, kind fs.FileMode, parent form, isWanted bool) form {
	name := path.Base(file)
	switch {
	case name == modulesName && parent != shallow && isDir(u.project.Abs(file)):
		// Through a link, a package that Yarn has unpacked would belong to the project's map, not the mirror's.
		if u.copiesPackages || strings.Contains("/"+file, "/.yarn/unplugged/") {
			return ignored
		}
		return packages
	case name == gitName && parent == sparse:
		return absent
	case name == gitName && parent != shallow:
		return gitDir
	case kind&fs.ModeSymlink != 0:
		return copied
	case parent == shallow, !kind.IsDir() && !kind.IsRegular():
		return link
	case parent == sparse && (kind.IsDir() || !isWanted && !describesFolder(name)):
		return link
	case kind.IsRegular():
		return copied
	case parent == packages:
		return formInPackages(name)
	case parent == ignored:
		return ignored
	case u.isSource(file):
		return sources
	case name != ".yarn" && (project.Exists(u.project.Abs(path.Join(file, "pyvenv.cfg"))) || tooLarge(u.project.Abs(file))):
		return shallow
	}
	return ignored
}

func formInPackages(name string) form {
	switch {
	case name == ".bin" || strings.HasPrefix(name, "@"):
		return packages
	case slices.Contains(packageCaches, name):
		return absent
	}
	return link
}

// describesFolder reports whether tools read a file to learn about the files around it.
func describesFolder(name string) bool {
	isConfig, _ := path.Match("[jt]sconfig*.json", name)
	return isConfig || name == "package.json" || name == ".gitignore"
}

// An ignored folder is copied up to these limits, which take about a second.
const (
	maxCopiedFiles = 10_000
	maxCopiedBytes = 256 << 20
)

func tooLarge(dir string) bool {
	files, size := 0, int64(0)
	over := func() bool { return files > maxCopiedFiles || size > maxCopiedBytes }
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		switch {
		case over():
			return filepath.SkipAll
		case err != nil:
			return nil //nolint:nilerr // what cannot be read is not copied either
		case entry.IsDir() && entry.Name() == modulesName:
			return filepath.SkipDir
		}
		if info, err := entry.Info(); err == nil {
			files, size = files+1, size+info.Size()
		}
		return nil
	})
	return over()
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
