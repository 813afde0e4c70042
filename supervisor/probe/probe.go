// Package probe finds out whether a run of the user's checks executes the places that a change has touched.
//
// A change has sites: the statements, branches and function bodies in which its code differs. It has
// been tested if a passing run reached them all. In a script each site gets a probe, a call that
// leaves a mark in a folder, so the test runner does not matter. Go and Python report their own lines.
package probe

import (
	"bytes"
	"path"
	"slices"

	"lintburn/supervisor/syntax"
)

// Change is an edit of some places of a file.
type Change struct {
	Before, After []byte // the file around the step that made the change
	Places        []Place
}

// Place is one stretch of a change: in Before, in After, and in the text that is to run.
type Place struct{ Old, New, Now syntax.Span }

// File is a text that is to run, with the sites of its changes.
type File struct {
	Path string
	Text []byte
	// Formatted says that a check may insist on the formatter's layout.
	Formatted bool

	sites   [][]site    // by change; none if no run can tell
	probes  []insertion // of a script, in order
	reached map[site]bool
}

// site is a point of a program that a run can be seen to reach.
type site struct {
	node *syntax.Node // in a script, until its probes are placed
	form form
	// In Go, a line and a column. In Python, a statement's first and last line. In a script, both are its probe's number.
	from, to int
}

// language finds the sites in one text.
type language interface {
	// hasOnlyImports reports whether a place has imports and no other code, types included.
	hasOnlyImports(c Change, p Place) bool
	// sitesOf looks either at the imports of a place or at its other code. Types, comments and layout have no sites.
	sitesOf(c Change, p Place, imports bool) placeSites
}

// placeSites is what a run must reach to have executed a place.
type placeSites struct {
	sites  []site
	hidden bool // something has changed that no site stands for
}

// Plan finds the sites of some changes. The result holds no tree, since it lives for as long as the checks run.
func Plan(file string, text []byte, changes []Change) *File {
	f := &File{Path: file, Text: text, sites: make([][]site, len(changes))}
	var l language
	switch {
	case syntax.Supports(file):
		l = newScript(file, text)
	case path.Ext(file) == ".go":
		l = newOutline(text, goStatements)
	case path.Ext(file) == ".py":
		l = newOutline(text, pythonStatements)
	default:
		return f
	}
	for i, c := range changes {
		f.sites[i] = sitesOf(l, c)
	}
	if s, isScript := l.(*script); isScript && f.HasSites() {
		f.placeProbes(s.file)
	}
	return f
}

// sitesOf counts imports only in a change that has nothing else. A new type is not tested because
// the import that it needs was loaded.
func sitesOf(l language, c Change) (sites []site) {
	imports := !slices.ContainsFunc(c.Places, func(p Place) bool { return !l.hasOnlyImports(c, p) })
	for _, p := range c.Places {
		found := l.sitesOf(c, p, imports)
		if found.hidden {
			return nil
		}
		sites = append(sites, found.sites...)
	}
	return sites
}

// HasSites reports whether a run could test any of the changes.
func (f *File) HasSites() bool {
	return slices.ContainsFunc(f.sites, func(sites []site) bool { return len(sites) > 0 })
}

// Testable reports whether a run could test a change.
func (f *File) Testable(change int) bool { return len(f.sites[change]) > 0 }

// Ran reports whether the last run has reached every site of a change.
func (f *File) Ran(change int) bool {
	return f.Testable(change) && !slices.ContainsFunc(f.sites[change], func(s site) bool { return !f.reached[s] })
}

// Reached reports whether the last run has reached any site.
func (f *File) Reached() bool { return len(f.reached) > 0 }

// allSites lists each site once.
func (f *File) allSites() (all []site) {
	seen := map[site]bool{}
	for _, s := range slices.Concat(f.sites...) {
		if !seen[s] {
			all, seen[s] = append(all, s), true
		}
	}
	return all
}

// versions reads each version of a file once, however many changes refer to it.
type versions[T any] struct {
	read   func(text []byte) T
	texts  [][]byte
	values []T
}

func (v *versions[T]) of(text []byte) T {
	at := slices.IndexFunc(v.texts, func(known []byte) bool { return bytes.Equal(known, text) })
	if at < 0 {
		at, v.texts, v.values = len(v.texts), append(v.texts, text), append(v.values, v.read(text))
	}
	return v.values[at]
}
