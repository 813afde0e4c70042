package levels

import (
	"bytes"
	"errors"
	"slices"

	"lintburn/supervisor/diff"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/changes"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/prove/loads"
	"lintburn/supervisor/prove/sametree"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// move is the search for a text of one file that lies between two verified ones.
type move struct {
	path     string
	from, to findings.Version
	via      []byte // a text between them that is likely to be proved, or nil

	proved bool                     // the result has to be proved from from
	wants  func(syntax.Change) bool // which changes towards to may be made; nil stands for all
	whole  bool                     // all are made, or none
	// inSteps says that from and to are the ends of one piece, so that what is left has to be proved too.
	inSteps bool
	// wasFormatted and format say whether from and to are formatted.
	wasFormatted, format bool

	bars     []bar
	wider    []bar // to be set if those prove too narrow
	caution  caution
	untyped  bool            // the compiler has an error in the result, so the proof cannot believe its types
	refused  map[string]bool // results that have failed
	why      string          // the last failure
	unblamed *move           // as it was when the checks first failed

	now         findings.Version // the result so far
	isFormatted bool
	facts       func(before, after *syntax.File) prove.Facts
}

// bar keeps the changes at a place out of the result.
type bar struct {
	record.Lines // in to
	reason       string
}

// caution grows each time that bars have not mended a result.
type caution uint8

const (
	anyChange   caution = iota
	wholeChange         // only changes that stand alone
	onlyVia
	stay
)

func (m *move) know(facts Facts) {
	m.facts = func(before, after *syntax.File) prove.Facts {
		known := facts.Of(m.path, before, after)
		known.Checked = known.Checked && !m.untyped
		return known
	}
}

func (m *move) atEnd() bool   { return bytes.Equal(m.now.Text, m.to.Text) }
func (m *move) atStart() bool { return bytes.Equal(m.now.Text, m.from.Text) }

func (m *move) setText(text []byte) {
	switch {
	case bytes.Equal(text, m.to.Text):
		m.now, m.isFormatted = m.to, m.format
	case bytes.Equal(text, m.from.Text):
		m.now, m.isFormatted = m.from, m.wasFormatted
	case !bytes.Equal(text, m.now.Text):
		m.now, m.isFormatted = findings.Version{Text: text}, false
	}
}

// needsFormat reports whether the formatter should see the result. A file that stays unformatted is left so.
func (m *move) needsFormat() bool {
	return m.format && !m.isFormatted && m.caution < stay && !m.whole && (m.proved || m.wasFormatted)
}

// begin makes the changes that stand alone.
func (m *move) begin() {
	m.setText(m.from.Text)
	if m.caution == stay || m.atEnd() {
		return
	}
	if m.whole {
		if len(m.refused) == 0 {
			m.setText(m.to.Text)
		}
		return
	}
	j := m.judge()
	if m.via != nil {
		m.advance(j, m.via, syntax.SplitFiles)
	}
	if m.caution < onlyVia {
		m.advance(j, m.to.Text, syntax.SplitFiles)
	}
}

// refine looks inside the changes that are left. It follows the formatter, whose work would otherwise hide what they hold.
func (m *move) refine() {
	if m.atEnd() || m.caution > anyChange || !m.proved || m.inSteps || !syntax.Supports(m.path) {
		return
	}
	j := m.judge()
	// A declaration that has moved and changed goes to its new place as it was, and is compared there.
	if last, now := j.parse(m.to.Text), j.parse(m.now.Text); last != nil && now != nil {
		if moved := syntax.Unmove(last, now); j.parse(moved) != nil {
			m.advance(j, moved, syntax.SplitFinely)
		}
	}
	for _, split := range []func(before, after *syntax.File) *syntax.Edit{syntax.SplitFinely, splitRenames, splitStatements, splitWords} {
		m.advance(j, m.to.Text, split)
	}
}

// takeLayout takes in what the formatter has made of the result, as far as that is proved.
func (m *move) takeLayout(formatted []byte) {
	j := m.judge()
	if bytes.Equal(formatted, m.now.Text) || j.object(m.now.Text, formatted) == nil {
		m.setText(formatted)
		m.isFormatted = true
		return
	}
	edit := syntax.Split(m.path, m.now.Text, formatted)
	m.setText(changes.Subset(edit, nil, func(text []byte) []changes.Objection { return j.object(m.now.Text, text) }))
}

// advance makes those changes towards a text that the judge admits.
func (m *move) advance(j *judge, target []byte, split func(before, after *syntax.File) *syntax.Edit) {
	base := m.now.Text
	if bytes.Equal(base, target) {
		return
	}
	if m.bars == nil && m.wants == nil && j.object(base, target) == nil { // as for nearly every file, which saves splitting it
		m.setText(target)
		return
	}
	var edit *syntax.Edit
	if before, after := j.parse(base), j.parse(target); before != nil && after != nil {
		edit = split(before, after)
	} else {
		edit = syntax.Split(m.path, base, target)
	}
	var places diff.LineMap
	if m.bars != nil {
		places = diff.MapLines(m.to.Text, target)
	}
	var barred []int
	for i, change := range edit.Changes {
		isBarred := slices.ContainsFunc(m.bars, func(b bar) bool { return changeTouches(change, follow(places, b.Lines)) })
		if isBarred || m.wants != nil && !m.wants(change) {
			barred = append(barred, i)
		}
	}
	m.setText(changes.Subset(edit, barred, func(text []byte) []changes.Objection { return j.object(base, text) }))
}

// provesOnward reports whether to is proved from the result.
func (m *move) provesOnward() bool {
	rest := &move{path: m.path, from: m.now, to: m.to, proved: true, facts: m.facts}
	return rest.judge().object(m.now.Text, m.to.Text) == nil
}

// judge tests texts for one move. It holds trees, so it does not outlive a step.
type judge struct {
	*move
	trees    map[string]*syntax.File // of the texts that are asked for again
	unused   map[string]bool         // the names that nothing uses in from, or in to
	lastBase string
	fromBase diff.LineMap
}

func (m *move) judge() *judge { return &judge{move: m, trees: map[string]*syntax.File{}} }

// parse returns nil for a text that is no script, or does not parse.
func (j *judge) parse(text []byte) *syntax.File {
	tree, known := j.trees[string(text)]
	if !known {
		tree, _ = syntax.Parse(j.path, text)
		j.trees[string(text)] = tree
	}
	return tree
}

var somewhere = []changes.Objection{{}}

// object says what speaks against a text that was made from base.
func (j *judge) object(base, text []byte) (objections []changes.Objection) {
	before := j.parse(j.from.Text)
	if before == nil {
		if err := sametree.Compare(j.path, j.from.Text, text); j.proved && (err != nil || syntax.Supports(j.path)) || errors.Is(err, sametree.ErrMalformed) {
			return somewhere
		}
		return nil
	}
	after, known := j.trees[string(text)]
	if !known {
		after, _ = syntax.Parse(j.path, text)
	}
	if after == nil {
		return somewhere
	}
	if j.proved {
		for _, d := range prove.Each(before, after, j.facts(before, after)) {
			objections = append(objections, changes.Objection{Old: j.inBase(base, d.Before), New: &d.After})
		}
	}
	if objections != nil || bytes.Equal(text, j.to.Text) {
		return objections
	}
	for _, fault := range loads.Faults(before, after, nil) {
		objections = append(objections, changes.Objection{New: &fault.Span})
	}
	return append(objections, j.premature(after)...)
}

// inBase follows a stretch of from to a later text.
func (j *judge) inBase(base []byte, span syntax.Span) *syntax.Span {
	before, later := j.parse(j.from.Text), j.parse(base)
	if before == later {
		return &span
	} else if later == nil {
		return nil
	}
	if j.lastBase != later.Text {
		j.lastBase, j.fromBase = later.Text, diff.MapLines(j.from.Text, base)
	}
	lines := follow(j.fromBase, record.Lines{First: before.Line(span.Start), Last: before.Line(max(span.Start, span.End-1))})
	if last := later.Line(len(later.Text)); isEmpty(lines) || lines.Last > last {
		return nil
	}
	return &syntax.Span{Start: later.LineSpan(lines.First).Start, End: later.LineSpan(lines.Last).End}
}

// premature objects to a declaration that only a change which is not made would use. Adding it is proved, but a
// reviewer has to see it with that change.
func (j *judge) premature(after *syntax.File) (objections []changes.Objection) {
	if j.unused == nil {
		j.unused = map[string]bool{}
		for _, name := range slices.Concat(unusedNames(j.parse(j.from.Text)), unusedNames(j.parse(j.to.Text))) {
			j.unused[name.Text] = true
		}
	}
	for _, name := range unusedNames(after) {
		if !j.unused[name.Text] {
			objections = append(objections, changes.Objection{New: &name.Span})
		}
	}
	return objections
}

func unusedNames(file *syntax.File) (names []*syntax.Node) {
	if file == nil {
		return nil
	}
	for n := range file.Root.All() {
		if n.Has(syntax.Declares) && n.Binding != nil && len(n.Binding.Refs) == 0 && !n.Binding.Exported {
			names = append(names, n)
		}
	}
	return names
}
