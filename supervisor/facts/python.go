package facts

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"lintburn/supervisor/prove/python"
)

// pythonIndex holds what has been read of the Python files.
type pythonIndex struct {
	loadings map[string]pythonLoading // by absolute path
	named    map[string][]string      // the project's files, by the last part of their module's name
	takes    map[python.Use][]string  // the files that make each use
	sites    []string                 // the folders of installed packages
}

// pythonLoading is what loading a module does. Its strings are copies, so that the file's text can be freed.
type pythonLoading struct {
	imports []python.Import
	quiet   bool
}

// pythonLines returns nil for a file that is gone or malformed.
func pythonLines(path string) []python.Line {
	text, _ := os.ReadFile(path)
	lines, _ := python.Lines(text)
	return lines
}

func (x *pythonIndex) loading(path string) pythonLoading {
	loading, known := x.loadings[path]
	if !known {
		loading.imports, loading.quiet = python.Loading(pythonLines(path))
		for n, i := range loading.imports {
			loading.imports[n] = python.Import{Module: strings.Clone(i.Module), Name: strings.Clone(i.Name)}
		}
		x.loadings[path] = loading
	}
	return loading
}

// moduleName returns the dotted name of a file, as seen from the root.
func moduleName(file string) string {
	return strings.ReplaceAll(strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/__init__"), "/", ".")
}

func lastPart(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }

func (p *Project) indexPython() {
	if p.python.loadings != nil {
		return
	}
	p.python = pythonIndex{loadings: map[string]pythonLoading{}, named: map[string][]string{}}
	for _, file := range p.files {
		if path.Ext(file) == ".py" {
			last := lastPart(moduleName(file))
			p.python.named[last] = append(p.python.named[last], file)
		}
	}
	for _, venv := range []string{p.abs(".venv"), p.abs("venv")} {
		sites, _ := os.ReadDir(filepath.Join(venv, "lib"))
		for _, version := range sites {
			p.python.sites = append(p.python.sites, filepath.Join(venv, "lib", version.Name(), "site-packages"))
		}
	}
}

// quietStandard lists the modules of the standard library that nobody imports for what loading them does.
var quietStandard = strings.Fields(`abc argparse array ast asyncio atexit base64 binascii bisect builtins bz2 calendar cmath codecs
	collections colorsys concurrent configparser contextlib contextvars copy csv ctypes dataclasses datetime decimal difflib dis email
	enum errno filecmp fileinput fnmatch fractions ftplib functools gc getopt getpass gettext glob graphlib gzip hashlib heapq hmac html
	http imaplib importlib inspect io ipaddress itertools json keyword linecache locale logging lzma math mimetypes mmap multiprocessing
	numbers operator optparse os pathlib pickle pkgutil platform plistlib posixpath pprint queue random re sched secrets select selectors
	shelve shlex shutil signal smtplib socket socketserver sqlite3 ssl stat statistics string struct subprocess sys sysconfig tarfile
	tempfile textwrap threading time timeit token tokenize tomllib traceback types typing typing_extensions unicodedata unittest urllib
	uuid warnings weakref webbrowser xml zipfile zlib zoneinfo`)

// InertInPython reports whether an import in a Python file does nothing but bind its name.
func (p *Project) InertInPython(file string, i python.Import) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.indexPython()
	self := p.abs(file)
	seen := map[string]bool{}
	var inert func(from string, i python.Import) bool
	inert = func(from string, i python.Import) bool {
		paths, found := p.pythonFiles(from, i)
		for _, path := range paths {
			// The packages around a file are loading before it is.
			if seen[path] || filepath.Base(path) == "__init__.py" && path != self && strings.HasPrefix(self, filepath.Dir(path)+"/") {
				continue
			}
			seen[path] = true
			loading := p.python.loading(path)
			acts := func(next python.Import) bool { return next.Module != "__future__" && !inert(path, next) }
			if path == self || !loading.quiet || slices.ContainsFunc(loading.imports, acts) {
				return false
			}
		}
		return found
	}
	return inert(self, i)
}

// pythonFiles returns the files that an import may run, the __init__.py of each package on the way among them. It
// reports whether they are all that it can run.
func (p *Project) pythonFiles(from string, i python.Import) (paths []string, found bool) {
	name := strings.TrimLeft(i.Module, ".")
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '.' })
	var roots []string
	if dots := len(i.Module) - len(name); dots > 0 {
		roots = []string{filepath.Join(filepath.Dir(from), strings.Repeat("../", dots-1))}
	} else if len(parts) > 0 {
		// Which folders are on the path is not known, so each that could be counts.
		for _, file := range p.python.named[lastPart(name)] {
			if full := "." + moduleName(file); strings.HasSuffix(full, "."+name) {
				root := p.abs(strings.TrimSuffix(strings.TrimSuffix(file, ".py"), "/__init__"))
				root = filepath.Join(root, strings.Repeat("../", len(parts)))
				if !isFile(filepath.Join(root, "__init__.py")) {
					roots = append(roots, root)
				}
			}
		}
		found = slices.Contains(quietStandard, parts[0])
		if !found {
			roots = append(roots, p.python.sites...)
		}
	}
	for _, dir := range roots {
		reached := len(parts) == 0
		for depth, part := range append(slices.Clip(parts), i.Name) {
			dir = filepath.Join(dir, part)
			for _, path := range []string{dir + ".py", filepath.Join(dir, "__init__.py")} {
				if part != "" && isFile(path) {
					paths, reached = append(paths, path), reached || depth >= len(parts)-1
				}
			}
		}
		found = found || reached
	}
	return paths, found
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// TakenInPython reports whether another file may take a name from a Python file: by importing it from there, as an
// attribute of the module, or in a string such as that of mock.patch.
func (p *Project) TakenInPython(file, name string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.indexPython()
	module := lastPart(moduleName(file))
	if path.Base(file) == "__init__.py" && !slices.Contains(quietStandard, name) { // Its names are the package's, for other projects too.
		return true
	}
	if p.python.takes == nil {
		p.python.takes = map[python.Use][]string{}
		for _, others := range p.python.named {
			for _, other := range others {
				p.noteUses(other)
			}
		}
	}
	for _, use := range []python.Use{{Module: module, Name: name}, {Module: module, Name: "*"}} {
		takes := func(other string) bool { return other != file && (use.Name == name || p.mentions(other, name)) }
		if slices.ContainsFunc(p.python.takes[use], takes) {
			return true
		}
	}
	return false
}

func (p *Project) noteUses(file string) {
	for use := range python.Uses(pythonLines(p.abs(file))) {
		use = python.Use{Module: strings.Clone(use.Module), Name: strings.Clone(use.Name)} // so that the text can be freed
		p.python.takes[use] = append(p.python.takes[use], file)
	}
}

// mentions reports whether a file that has all of a module's names at hand may use one, or pass it on as a package does.
func (p *Project) mentions(file, name string) bool {
	return path.Base(file) == "__init__.py" || slices.ContainsFunc(pythonLines(p.abs(file)), func(line python.Line) bool {
		return slices.ContainsFunc(line.Tokens, func(token string) bool { return strings.Trim(token, `"'`) == name })
	})
}
