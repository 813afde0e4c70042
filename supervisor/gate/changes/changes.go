// Package changes decides which changes of a candidate stay, and with what evidence.
package changes

import (
	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// Candidate is new bytes for one file.
type Candidate struct {
	Path          string
	Before, After []byte
	Findings      []findings.Finding // of Before; for a tool, those that it may have fixed
	// Resolves reports whether the file could import a module by this specifier. If it is nil, only
	// the modules that Before imports and Node's own are taken to exist.
	Resolves func(specifier string) bool
	// Facts returns what holds for two versions of a JavaScript or TypeScript file. Nil claims nothing.
	Facts    func(before, after *syntax.File) prove.Facts
	Python   PythonFacts // nil claims nothing
	Unproved Unproved    // for an agent, only Hold and OnlyVouched make a difference
	// Vouch, if set, may let a change stay as `review` that ByTable or OnlyVouched would keep out.
	Vouch Vouch
	// These let an agent lay code out anew with no finding's call, and lose calls, arguments and comments.
	MayReformat, MayLose bool
}

// Result is what stays of a candidate.
type Result struct {
	Text          []byte // Before, with the changes that stay
	Kept, Dropped []Change
}

// Change is the smallest part of a candidate that stands alone.
type Change struct {
	Old, New []Lines            // its places in Before and in After, pair by pair
	Places   []Place            // the same in bytes, if it stays
	Findings []findings.Finding // those that call for it
	Evidence record.Evidence    // empty if it is dropped
	Reason   string             // why it is dropped, or why it is not proved
	Vouched  bool               // it stays only by Candidate.Vouch
	// PublishedType says that it stays, and may change a type that other packages can see.
	PublishedType bool
	// ProvedFixes are the findings that count as proved by it, or by a proved part of it. No other change of an agent lists them so.
	ProvedFixes []findings.Finding
	// Suggestion is the text of a held autofix, for each of its places.
	Suggestion []string
}

// Lines is a run of lines, counted from 1 and inclusive. Where a version has nothing, Last is First-1.
type Lines struct{ First, Last int }
