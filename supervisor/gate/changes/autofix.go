package changes

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/prove/loads"
	"lintburn/supervisor/prove/order"
	"lintburn/supervisor/prove/python"
	"lintburn/supervisor/prove/sametree"
	"lintburn/supervisor/record"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// Unproved says what becomes of a tool's change that is not proved.
type Unproved uint8

// The choices.
const (
	// ByTable lets a formatter's change stay as `review`, and an autofix that the table of rules calls sound.
	ByTable Unproved = iota
	// Hold lets none stay.
	Hold
	// OnlyVouched leaves it to Candidate.Vouch, for --require proved and tested.
	OnlyVouched
	// Release lets any stay as `review` if the file still loads: --require review, --unsafe, a declared linter.
	Release
)

// PythonFacts is what is known of the project around a Python file.
type PythonFacts interface {
	InertInPython(file string, i python.Import) bool
	TakenInPython(file, name string) bool
}

// FromAutofix keeps what is proved of a linter's own fixes. The changes that it drops are the held ones.
func FromAutofix(c Candidate) Result {
	t := newToolEdit(c)
	t.admitProved()
	switch {
	case c.Unproved == Release:
		t.admit(t.open(), nil, record.Review, t.loads)
	case c.Unproved == ByTable && (!syntax.Supports(c.Path) || t.before != nil && t.before.Page):
		t.admitSound()
	}
	t.admitVouched()
	return t.result()
}

// toolEdit is a candidate from a linter or a formatter.
type toolEdit struct {
	Candidate
	*selection
	before *syntax.File // nil unless it is JavaScript or TypeScript that parses
	causes [][]findings.Finding
	latest *syntax.File // the tree that parse made last, since several tests look at one text
}

func newToolEdit(c Candidate) *toolEdit {
	before, _ := syntax.Parse(c.Path, c.Before)
	return toolEditOf(c, before)
}

// toolEditOf is newToolEdit for a Before that is parsed already, or has no tree.
func toolEditOf(c Candidate, before *syntax.File) *toolEdit {
	var edit *syntax.Edit
	if !syntax.Supports(c.Path) {
		edit = syntax.Split(c.Path, c.Before, c.After)
	} else if after, err := syntax.Parse(c.Path, c.After); before != nil && err == nil {
		edit = syntax.SplitFiles(before, after)
	} else { // One fix that does not parse would make one change of them all, so these go by lines.
		edit = syntax.Split("", c.Before, c.After)
	}
	return &toolEdit{Candidate: c, before: before, selection: newSelection(edit), causes: FindingsIn(edit, c.Findings)}
}

// FindingsIn returns, by change, the findings on its lines.
func FindingsIn(edit *syntax.Edit, list []findings.Finding) [][]findings.Finding {
	type place struct{ first, last, change int }
	var places []place
	for i, change := range edit.Changes {
		for _, part := range change.Parts {
			if lines := part.OldLines; lines.Last >= lines.First || len(change.Parts) == 1 { // An insertion lies between two lines.
				places = append(places, place{min(lines.First, lines.Last), max(lines.First, lines.Last), i})
			}
		}
	}
	slices.SortFunc(places, func(a, b place) int { return a.last - b.last })
	causes, latest := make([][]findings.Finding, len(edit.Changes)), make([]int, len(edit.Changes))
	for n, f := range list {
		at := places[sort.Search(len(places), func(i int) bool { return places[i].last >= f.Line }):]
		// A finding that starts in a change is about that one, even if it spans a whole function.
		last := f.Line
		if len(at) > 0 && at[0].first > f.Line || rules.Of(f).Autofix == rules.SoundIfOrderFree {
			last = max(f.Line, f.EndLine)
		}
		for _, p := range at {
			if p.first > last {
				break
			}
			if latest[p.change] != n+1 {
				causes[p.change], latest[p.change] = append(causes[p.change], f), n+1
			}
		}
	}
	return causes
}

func (t *toolEdit) admitProved() {
	if t.before != nil {
		t.admit(t.open(), nil, record.Proved, t.provesAndCompiles)
		return
	}
	// Only a change that keeps its words can have the same tree, which saves a search among all the others.
	words := func(text string) []string { return slices.Sorted(slices.Values(sametree.Words(strings.ToLower(text)))) }
	layout := t.where(func(i int) bool {
		var old, now strings.Builder
		for _, part := range t.edit.Changes[i].Parts {
			fmt.Fprintln(&old, t.edit.Before[part.Old.Start:part.Old.End])
			fmt.Fprintln(&now, t.edit.After[part.New.Start:part.New.End])
		}
		return slices.Equal(words(old.String()), words(now.String()))
	})
	t.admit(layout, nil, record.Proved, func(text []byte) []Objection {
		if sametree.Compare(t.Path, t.Before, text) != nil {
			return []Objection{{Reason: notProved}}
		}
		return nil
	})
}

// parse returns the tree of a script under test, or the objection that it has none.
func (t *toolEdit) parse(text []byte) (*syntax.File, []Objection) {
	for _, known := range []*syntax.File{t.edit.New, t.latest} {
		if known != nil && known.Text == string(text) {
			return known, nil
		}
	}
	file, err := syntax.Parse(t.Path, text)
	t.latest = file
	if syntaxErr, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, []Objection{{Reason: "it does not parse: " + syntaxErr.Message}}
	}
	return file, objectionTo(err)
}

func (t *toolEdit) facts(after *syntax.File) prove.Facts {
	if t.Facts == nil {
		return prove.Facts{}
	}
	return t.Facts(t.before, after)
}

func (t *toolEdit) proves(text []byte) []Objection {
	after, objections := t.parse(text)
	if after == nil {
		return objections
	}
	for _, d := range prove.Each(t.before, after, t.facts(after)) {
		objections = append(objections, Objection{&d.Before, &d.After, d.Reason})
	}
	if objections != nil {
		return objections
	}
	return t.scriptLoads(after)
}

func (t *toolEdit) provesAndCompiles(text []byte) []Objection {
	objections := t.proves(text)
	if after, _ := t.parse(text); after != nil {
		objections = append(objections, newTypeErrors(t.before, after, t.facts(after))...)
	}
	return objections
}

func (t *toolEdit) scriptLoads(after *syntax.File) []Objection {
	var objections []Objection
	for _, fault := range loads.Faults(t.before, after, t.Resolves) {
		objections = append(objections, Objection{New: &fault.Span, Reason: fault.Reason})
	}
	return objections
}

func (t *toolEdit) isPython() bool { return strings.HasPrefix(path.Ext(t.Path), ".py") }

// loads objects to a text that cannot be loaded, or that keeps another file from loading.
func (t *toolEdit) loads(text []byte) []Objection {
	if t.before != nil {
		after, objections := t.parse(text)
		if after == nil {
			return objections
		}
		return t.scriptLoads(after)
	}
	if err := sametree.Compare(t.Path, t.Before, text); errors.Is(err, sametree.ErrMalformed) {
		return objectionTo(err)
	}
	if !t.isPython() {
		return nil
	}
	kept := importedNames(text)
	for _, name := range importedNames(t.Before) {
		if !slices.Contains(kept, name) && (t.Python == nil || t.Python.TakenInPython(t.Path, name)) {
			return []Objection{{Reason: "another file may take " + name + " from this one"}}
		}
	}
	return nil
}

func importedNames(text []byte) []string {
	lines, _ := python.Lines(text)
	var names []string
	for _, line := range lines {
		for _, each := range line.Imports() {
			names = append(names, each.Binds())
		}
	}
	return names
}

// admitSound lets the fixes stay that the table of rules vouches for.
func (t *toolEdit) admitSound() {
	isUnsound := func(f findings.Finding) bool { return rules.Of(f).Autofix == rules.Unsound }
	unsound := t.where(func(i int) bool { return t.evidence[i] == "" && slices.ContainsFunc(t.causes[i], isUnsound) })
	called := t.where(func(i int) bool { return t.causes[i] != nil || t.edit.Changes[i].Purpose == syntax.Leftover })
	t.admit(called, unsound, record.Review, func(text []byte) []Objection {
		if objections := t.loads(text); objections != nil || !t.isPython() {
			return objections
		}
		return objectionTo(t.pythonOrder(text))
	})
}

// pythonOrder holds every fix to the conditions on imports, since any may add, drop or move one.
func (c Candidate) pythonOrder(text []byte) error {
	old, err := python.Lines(c.Before)
	if err != nil {
		return err
	}
	now, err := python.Lines(text)
	if err != nil {
		return err
	}
	return order.Python(old, now, func(i python.Import) bool { return c.Python != nil && c.Python.InertInPython(c.Path, i) })
}

func (t *toolEdit) result() Result {
	r := Result{Text: t.edit.Apply(setOf(t.staying(), len(t.evidence)))}
	published, places := t.changingPublishedTypes(r.Text), t.places()
	for i, each := range t.edit.Changes {
		change := Change{Places: places[i], Findings: t.causes[i], Evidence: t.evidence[i], Reason: t.reasons[i], PublishedType: published[i], Vouched: t.vouched[i]}
		for _, part := range each.Parts {
			change.Old, change.New = append(change.Old, Lines(part.OldLines)), append(change.New, Lines(part.NewLines))
			if change.Evidence == "" {
				// It is kept for the whole run, so it must not hold on to the file's text.
				change.Suggestion = append(change.Suggestion, strings.Clone(t.edit.After[part.New.Start:part.New.End]))
			}
		}
		if change.Evidence == record.Proved {
			change.ProvedFixes = change.Findings
		}
		if change.Evidence == "" {
			r.Dropped = append(r.Dropped, change)
		} else {
			r.Kept = append(r.Kept, change)
		}
	}
	return r
}
