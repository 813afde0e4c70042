package answer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lintburn/prompt"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/record"
	"lintburn/supervisor/syntax"
)

// Apply makes an answer's edits in a text with LF line ends and no BOM, of which the agent was shown
// some lines. It returns the new text, and the operations that it has left out.
//
// An operation that fails takes with it the others in its function or statement, which may be halves
// of one fix. Renames come last, and stand alone.
func Apply(path, text string, shown []prompt.Line, ops []Op) (edited string, refused []record.Change) {
	ended := strings.HasSuffix(text, "\n")
	if !ended {
		text += "\n"
	}
	p := &patch{document: newDocument(path, text, shown), ops: ops, failed: make([]error, len(ops))}
	for i, op := range ops {
		if op.Verb != Rename {
			p.add(i)
		}
	}
	p.dropNeighbours()
	p.dropUnparsable()
	edited = p.rename(p.assemble(p.sound()))
	if !ended {
		edited = strings.TrimSuffix(edited, "\n")
	}
	for i, err := range p.failed {
		if err != nil {
			refused = append(refused, record.Change{Line: max(ops[i].First, 1), Reason: fmt.Sprintf("its `%s` failed: %v", ops[i].Verb, err)})
		}
	}
	return edited, refused
}

// patch is the operations of one answer.
type patch struct {
	*document
	ops     []Op
	failed  []error // by operation
	splices []splice
}

// add takes in an operation. One that the agent has written twice counts once.
func (p *patch) add(i int) {
	located, err := p.locate(p.ops[i])
	p.failed[i] = err
	if err != nil {
		return
	}
	for _, s := range located {
		for _, other := range p.splices {
			switch {
			case s.Span == other.Span && s.text == other.text && s.moved == other.moved:
				return
			case s.collides(other) || other.collides(s):
				p.failed[i] = errors.New("another edit changes the same text")
				return
			}
		}
		s.op = i
		p.splices = append(p.splices, s)
	}
}

// collides reports whether two splices cannot both be made. An edit within lines that move goes with them.
func (s splice) collides(other splice) bool {
	cuts := func(span, by syntax.Span) bool { return span.Start < by.End && by.Start < span.End }
	if cuts(s.Span, other.Span) {
		return true
	}
	if other.isMove() {
		return cuts(s.moved, other.moved) || cuts(s.moved, other.Span)
	}
	return cuts(s.moved, other.Span) && !s.moved.Contains(other.Span)
}

func (s splice) isMove() bool { return s.moved.End > 0 }

// sound returns the splices of the operations that have not failed.
func (p *patch) sound() []splice {
	return lists.Filter(p.splices, func(s splice) bool { return p.failed[s.op] == nil })
}

// unit returns the lines that an operation stands or falls with: its innermost function, or else its
// statement or member. In other languages that is the block which starts at the margin.
func (p *patch) unit(i int) syntax.Span {
	line := min(max(p.ops[i].First, 1), p.lineCount())
	if p.tree == nil {
		for line > 1 && !startsBlock(p.lines(line, line)) {
			line--
		}
		return p.span(line, line)
	}
	whole := p.span(line, line)
	start := whole.End - len(strings.TrimLeft(p.text[whole.Start:whole.End], " \t"))
	n := p.tree.NodeAt(syntax.Span{Start: start, End: start + 1})
	// The line may be the head of a function that starts within it: const f = () => {
	if opened := p.tree.NodeAt(syntax.Span{Start: max(whole.End-2, start), End: whole.End}); n.Contains(opened.Span) || opened.Start >= start {
		n = opened
	}
	for ; n != p.tree.Root && !n.Is(syntax.Script); n = n.Parent {
		if n.IsFunction() || n.Role == syntax.AsItem && n.Parent.Is(syntax.Program, syntax.Script, syntax.ClassDecl, syntax.Interface) {
			return n.Span
		}
	}
	return whole
}

func startsBlock(line string) bool { return line != "" && !strings.ContainsAny(line[:1], " \t)]}") }

func (p *patch) dropNeighbours() {
	broken := map[syntax.Span]bool{}
	for i, err := range p.failed {
		if err != nil {
			broken[p.unit(i)] = true
		}
	}
	for _, s := range p.sound() {
		if broken[p.unit(s.op)] {
			p.failed[s.op] = errors.New("it goes with another edit there, which failed")
		}
	}
}

// dropUnparsable finds the edits that leave the file unparsable, as a miscounted } does. It tries
// each top-level statement alone, and within one that fails, each unit.
func (p *patch) dropUnparsable() {
	fault := func(splices []splice) error {
		_, err := syntax.Parse(p.path, []byte(p.assemble(splices).text))
		if bad, ok := errors.AsType[*syntax.Error](err); ok {
			return fmt.Errorf("the code does not parse after the edits there (%s)", strings.TrimSuffix(bad.Message, "."))
		}
		return nil
	}
	if p.tree == nil || fault(p.sound()) == nil {
		return
	}
	statement := func(i int) syntax.Span {
		n := p.tree.NodeAt(p.unit(i))
		for n.Parent != nil && !n.Parent.Is(syntax.Program, syntax.Script) {
			n = n.Parent
		}
		return n.Span
	}
	for _, group := range groupBy(p.sound(), statement) {
		if fault(group) == nil {
			continue
		}
		for _, part := range groupBy(group, p.unit) {
			err := fault(part)
			for _, s := range part {
				p.failed[s.op] = err
			}
		}
	}
}

func groupBy(splices []splice, key func(op int) syntax.Span) [][]splice {
	return lists.GroupBy(splices, func(s splice) syntax.Span { return key(s.op) })
}

// draft is the text after the splices, with where each piece of it has come from.
type draft struct {
	text   string
	pieces []piece
}

type piece struct {
	old, now syntax.Span
	fresh    bool // the agent has written it, in place of old
}

func (p *patch) assemble(splices []splice) draft {
	// At one place, what is put in goes before what is replaced, and in the order in which it was written.
	splices = slices.SortedStableFunc(slices.Values(splices), func(a, b splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var moves []syntax.Span
	for _, s := range splices {
		if s.isMove() {
			moves = append(moves, s.moved)
		}
	}
	slices.SortFunc(moves, func(a, b syntax.Span) int { return a.Start - b.Start })

	var b strings.Builder
	var pieces []piece
	write := func(old syntax.Span, text string, fresh bool) {
		pieces = append(pieces, piece{old, syntax.Span{Start: b.Len(), End: b.Len() + len(text)}, fresh})
		b.WriteString(text)
	}
	keep := func(start, end int) { write(syntax.Span{Start: start, End: end}, p.text[start:end], false) }
	done := make([]bool, len(splices))
	// emit writes a stretch of the old text with its splices. Those at the ends of moved lines stay behind.
	var emit func(stretch syntax.Span, isMoved bool)
	emit = func(stretch syntax.Span, isMoved bool) {
		at := stretch.Start
		for i, s := range splices {
			if done[i] || !stretch.Contains(s.Span) || isMoved && (s.End == stretch.Start || s.Start == stretch.End) {
				continue
			}
			keep(at, s.Start)
			done[i], at = true, s.End
			if s.isMove() {
				emit(s.moved, true)
			} else {
				write(s.Span, s.text, true)
			}
		}
		keep(at, stretch.End)
	}
	at := 0
	for _, moved := range moves {
		emit(syntax.Span{Start: at, End: moved.Start}, false)
		at = moved.End
	}
	emit(syntax.Span{Start: at, End: len(p.text)}, false)
	return draft{b.String(), pieces}
}

// follow returns the piece that holds a byte of the old text.
func (d draft) follow(offset int) piece {
	for _, each := range d.pieces {
		if each.old.Start <= offset && offset < each.old.End {
			return each
		}
	}
	return piece{fresh: true}
}

// isFresh reports whether the agent has written a byte of the draft.
func (d draft) isFresh(offset int) bool {
	return slices.ContainsFunc(d.pieces, func(each piece) bool { return each.fresh && each.now.Start <= offset && offset < each.now.End })
}
