// Package prove shows that two versions of a JavaScript or TypeScript file do the same, under the assumptions in
// docs/proof.md. It reads nothing but the two trees and the Facts, which may hand it the trees of imported files.
//
// # Using it
//
// Compare answers for a whole file. Each goes on past a difference, and returns every place that is not proved, for
// the cost of one Compare. To keep what is proved of a candidate with many changes: call Each, take out the changes
// that touch a Difference, and call Each on what is left, until it returns nothing. Only that last answer is a proof,
// since a change may hold only with one that was taken out. A Difference may touch no change at all, when its cause
// lies elsewhere; then compare the changes one at a time.
//
// # How it works
//
// The trees are walked in step (compare.go, lists.go, functions.go), with types and braces left out. On entering a
// function, its variables are paired with those of the other version (pairing.go). The pairing is a guess, and any guess
// is sound: what is shown is that paired variables hold equal values wherever the walk is in step.
//
// Where the trees differ, the smallest pair of expressions or runs of statements around the difference is a fragment.
// Both sides of it are run from any state in which paired variables are equal (fragment.go). Values are terms
// (terms.go). Whatever can run other code or throw is an event: a call, a property read, a conversion, an await. The
// two sides must make the same events in the same order, and end the same way with the same values, on every path. If
// they do not, a wider fragment is tried, up to the whole function.
//
//   - A path is a list of answers to questions such as "is this term nullish?". Each path is run from the start, the
//     old side first, so the interpreter (machine.go, statements.go, expressions.go and their kin) copies no state.
//   - A loop is run for one arbitrary round, with its variables matched by induction (loops.go). forEach and a loop with
//     an index can be run as for…of (walks.go).
//   - Written types, and the way in which a value is made, say which conversions and methods are the standard ones
//     (types.go, typing.go, standard.go).
//   - A function that only one side has is run in place where it is called (calls.go).
//   - Code that both sides share is one uninterpreted event, which keeps the paths few (twins.go).
//   - A declaration whose place cannot matter floats: it is compared apart from the statements around it (timing.go).
//     So is a constant that has moved past nothing that could use it (moves.go).
//
// Beside behaviour, a proof covers what the file loads and exports (modules.go), that it still loads (early.go), its
// comments (comments.go) and its published types (surface.go).
//
// Work is counted in steps, not in time, so the same input always gets the same answer. Past the bound it is Unknown.
package prove

import (
	"cmp"
	"fmt"
	"slices"

	"lintburn/supervisor/syntax"
)

// Verdict is the outcome of a proof. Showing that two versions differ is the job of package refute.
type Verdict string

// The verdicts.
const (
	Proved  Verdict = "proved"
	Unknown Verdict = "unknown"
)

// Result is a verdict with its reason.
type Result struct {
	Verdict Verdict
	Reason  string // for Unknown, a sentence that names a line of the new text
}

// Difference is a place where the two versions are not proved the same: an expression, a run of statements, a function's
// head or a comment. One of the spans is empty where something was only added or removed; it then marks about where.
type Difference struct {
	Before, After syntax.Span
	Line          int // where After starts
	Reason        string
	// PublishedType says that a type which other packages can see may have changed. That is always a Difference of its own,
	// whatever else is not proved in the same place.
	PublishedType bool

	final bool // no wider fragment is tried for it
}

// Compare proves that after does what before did, or says where it could not.
func Compare(before, after *syntax.File, facts Facts) Result {
	if differences := Each(before, after, facts); len(differences) > 0 {
		return Result{Verdict: Unknown, Reason: fmt.Sprintf("line %d: %s", differences[0].Line, differences[0].Reason)}
	}
	return Result{Verdict: Proved}
}

// Each returns the places that are not proved, in the order of the new text. If there are none, the file is proved.
func Each(before, after *syntax.File, facts Facts) (differences []Difference) {
	if before.Text == after.Text {
		return nil
	}
	// The parser accepts trees that are no program. One that trips the proof must not end a run over other files.
	defer func() {
		if problem := recover(); problem != nil {
			differences = []Difference{{Before: before.Root.Span, After: after.Root.Span, Line: 1, Reason: fmt.Sprintf("the proof failed (%v)", problem)}}
		}
	}()
	p := &prover{
		facts:     facts,
		old:       newVersion(before, facts),
		now:       newVersion(after, facts),
		variables: map[*syntax.Binding]*variable{},
		implied:   map[*node]bool{},
		steps:     baseSteps + stepsPerByte*len(after.Text),
	}
	var code, types []Difference
	if !p.onlyLaidOut() {
		p.old.survey()
		p.now.survey()
		code, types = p.behaviour(), p.surface()
	}
	differences = slices.Concat(code, p.earlyErrors(), p.markup(), p.comments(), types, p.uncompiled())
	slices.SortStableFunc(differences, func(a, b Difference) int { return cmp.Compare(a.After.Start, b.After.Start) })
	for i := range differences {
		differences[i].Line = after.Line(differences[i].After.Start)
	}
	return slices.Compact(differences)
}

// The bound on the work for one file. A step is about one node run or read, some 0.2 µs.
const (
	baseSteps    = 2_000_000
	stepsPerByte = 20
)

// node is the name that this package's many signatures use.
type node = syntax.Node

// prover holds the comparison of one file.
type prover struct {
	facts    Facts
	old, now *version
	// variables has the pairing of the functions that the walk is inside. Both bindings of a pair map to one variable.
	variables map[*syntax.Binding]*variable
	// compared keeps the results for the function that the walk is in, since a wider attempt meets the same pairs again.
	compared map[[2]*node][]Difference
	implied  map[*node]bool // see matchParameterProperties
	steps    int            // left
}

func (p *prover) behaviour() []Difference {
	a, b := p.old.Root, p.now.Root
	if p.old.looseScopes || p.now.looseScopes {
		return p.identical(a, b, "the code changed in a file where eval, with, a rune or the like makes names uncertain")
	}
	p.compared = map[[2]*node][]Difference{}
	differences := p.modules()
	if p.old.declarationsOnly {
		return differences
	}
	differences = append(differences, p.pairVariables(a, b)...)
	p.findMoves()
	differences = slices.Concat(differences, p.exports(), p.directives(a, b), p.floatingValues(a))
	if !p.old.Page {
		return append(differences, p.list(a, b)...)
	}
	if len(a.Children) == len(b.Children) { // markup reports it if not
		for i := range a.Children {
			differences = append(differences, p.list(a.Children[i], b.Children[i])...)
		}
	}
	return differences
}

func differ(a, b *node, reason string) []Difference {
	return []Difference{{Before: a.Span, After: b.Span, Reason: reason}}
}

// removed reports something that only the old version has.
func (p *prover) removed(span syntax.Span, reason string) Difference {
	return Difference{Before: span, After: sameLine(p.old, p.now, span), Reason: reason, final: true}
}

// added reports something that only the new version has.
func (p *prover) added(span syntax.Span, reason string) Difference {
	return Difference{Before: sameLine(p.now, p.old, span), After: span, Reason: reason, final: true}
}

func sameLine(from, to *version, span syntax.Span) syntax.Span {
	at := to.LineSpan(from.Line(span.Start)).Start
	return syntax.Span{Start: at, End: at}
}
