package guards

import (
	"slices"
	"sort"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

// need is how much the program depended on a token of the old text.
type need uint8

const (
	live   need = iota
	orphan      // in a declaration whose uses the edit took away too; those uses are judged instead
	dead        // it never ran, nothing used it, or it is the very thing that a rule reports
)

// autopsy decides which parts of the old text an edit may delete.
type autopsy struct {
	*change
	needs     []need
	mentions  map[string][]int // where each name stands in the old text
	remaining map[string][]int // those of them in unchanged rows
	written   set              // the names in changed rows of the new text, as spelled
	orphans   set              // the names of the declarations that are gone
	writeOnly set              // variables that were reported as unused, and are gone
}

// cascade is how long a chain of dead code using other dead code is followed.
const cascade = 4

func examine(c *change) *autopsy {
	a := &autopsy{change: c, needs: make([]need, len(c.before.Code)),
		mentions: map[string][]int{}, remaining: map[string][]int{}, written: set{}, orphans: set{}, writeOnly: set{}}
	for i, t := range c.before.Code {
		if t.Kind == tokens.Word {
			a.mentions[t.Text] = append(a.mentions[t.Text], i)
			if !c.before.changed[i] {
				a.remaining[t.Text] = append(a.remaining[t.Text], i)
			}
		}
	}
	for i, t := range c.after.Code {
		if c.after.changed[i] && t.Kind == tokens.Word {
			a.written[t.Text] = true
		}
	}
	for _, span := range c.before.neverRun() {
		a.mark(span, dead)
	}
	var touched []*outline.Statement
	for s := range c.before.root.All() {
		if slices.Contains(c.before.changed[s.Start:s.End], true) {
			touched = append(touched, s)
		}
		// A catch that only throws again may go, and the "try" with it.
		if c.before.Is(s.Start, "try") && len(s.Blocks) > 1 && c.reports("uselesscatch") && c.reportedIn(s.Blocks[0].End, s.Blocks[1].End)&dropBranch != 0 {
			a.mark(outline.Span{Start: s.Blocks[0].End, End: s.Blocks[1].End}, dead)
		}
		for _, b := range s.Blocks {
			if b.Kind == outline.Expression && c.reportedAt(b.Start)&dropLog != 0 && printers[c.before.At(b.Start).Text] {
				a.mark(b.Span, dead)
			}
		}
	}
	for _, s := range touched {
		a.noteUnusedVariables(s)
	}
	for range cascade {
		for _, s := range slices.Backward(touched) {
			if a.needs[s.Start] != dead {
				a.mark(s.Span, a.judge(s))
			}
		}
	}
	return a
}

// noteUnusedVariables looks at the names after the first in "let a, b" and at those in a pattern.
func (a *autopsy) noteUnusedVariables(s *outline.Statement) {
	v := a.before
	if s.Role != outline.Declaration || v.Language == tokens.Python {
		return
	}
	for i := range s.Own() {
		text := v.Code[i].Text
		isBound := (v.Is(i-1, ",") || v.Is(i-1, "{")) && (v.Is(i+1, ",") || v.Is(i+1, ";") || v.Is(i+1, "=") || v.Is(i+1, "}", "="))
		if isBound && v.changed[i] && a.reportedAt(i)&dropUnused != 0 && !a.written[text] && len(within(a.remaining[text], scope(s))) == 0 {
			a.writeOnly[text] = true
		}
	}
}

func (a *autopsy) mark(span outline.Span, n need) {
	for i := span.Start; i < span.End && n != live; i++ {
		a.needs[i] = max(a.needs[i], n)
	}
}

func (a *autopsy) judge(s *outline.Statement) need {
	v := a.before
	switch {
	case s.Role == outline.Inert && v.Language != tokens.Page:
		return dead
	case s.Role == outline.Label:
		return a.judgeLabel(s)
	case a.isReported(s), a.isHollow(s), a.feedsUnused(s):
		return dead
	case s.Role == outline.Declaration && s.Name == "" && a.reportedIn(s.Start, s.End)&dropUnused != 0 && len(s.Blocks) <= 1 && !v.Is(s.Start, "export"):
		return orphan
	case s.Name == "" || !a.isGone(s):
		return live
	}
	return a.judgeGone(s)
}

// feedsUnused tells a statement that only updates a variable or a field that nothing read.
func (a *autopsy) feedsUnused(s *outline.Statement) bool {
	target := s.Start
	if a.before.Is(target, "this", ".") || a.before.Is(target, "self", ".") {
		target += 2
	}
	return s.Role == outline.Action && a.writeOnly[a.before.At(target).Text]
}

// judgeGone judges a declaration to which nothing refers any more.
func (a *autopsy) judgeGone(s *outline.Statement) need {
	v := a.before
	a.orphans[s.Name] = true
	switch {
	case a.reportedIn(s.Start, a.nameAt(s)+1)&dropUnused != 0 && (len(s.Blocks) == 0 || !a.isUsed(s)):
		a.writeOnly[s.Name] = true
		return dead
	case s.Role == outline.Member && !isPrivate(v, s):
		return live
	case a.isUsed(s):
		return orphan
	case v.Language == tokens.Go && (s.Name == "main" || s.Name == "init"):
		return live
	}
	return dead
}

// judgeLabel lets a case go, with its statements, if a rule calls it a duplicate.
func (a *autopsy) judgeLabel(s *outline.Statement) need {
	if a.reportedAt(s.Start)&dropBranch == 0 {
		return live
	}
	siblings := s.Parent.Statements
	i := sort.Search(len(siblings), func(i int) bool { return siblings[i].Start > s.Start })
	for ; i < len(siblings) && siblings[i].Role != outline.Label; i++ {
		a.mark(siblings[i].Span, dead)
	}
	return dead
}

var printers = setOf(`console alert window globalThis print pprint`)

// isReported tells whether a finding asks for this statement to go.
func (a *autopsy) isReported(s *outline.Statement) bool {
	v, here := a.before, a.reportedAt(s.Start)
	switch s.Role {
	case outline.Action:
		if len(s.Blocks) == 0 {
			here |= a.reportedIn(s.Start, s.End) & (dropReported | dropLog)
		}
		if here&dropLog != 0 {
			return printers[v.At(s.Start).Text]
		}
		return here&dropReported != 0 || here&dropBranch != 0 && v.Language != tokens.Script ||
			here&dropUnused != 0 && v.Is(s.Start+1, "=") && !a.isCalling(s)
	case outline.Control:
		for _, b := range s.Blocks {
			here |= a.reportedAt(b.Start - 1)
		}
		return here&dropBranch != 0 && v.Is(s.Start, "if")
	case outline.Member, outline.Declaration:
		return here&dropBranch != 0 && (s.Role == outline.Member || v.Language == tokens.Python) ||
			here&dropReported != 0 && s.Name == "constructor"
	default:
		return false
	}
}

func (a *autopsy) isCalling(s *outline.Statement) bool {
	return slices.ContainsFunc(a.before.termsIn(s.Start, s.End, nil), func(t term) bool { return t.class == call })
}

// isHollow tells whether a statement exists only to run blocks in which nothing is needed.
func (a *autopsy) isHollow(s *outline.Statement) bool {
	if s.Role == outline.Declaration || s.Role == outline.Action && !a.before.onlyRunsCallback(s) {
		return false
	}
	hollow := false
	for _, b := range s.Blocks {
		switch {
		case b.Kind == outline.Members:
		case b.Kind == outline.Expression:
			hollow = hollow || b.Start < b.End && a.needs[b.Start] == dead
		case slices.ContainsFunc(b.Statements, a.matters):
			return false
		default:
			hollow = hollow || len(b.Statements) > 0 || s.Role == outline.Control || a.reportedAt(b.Start-1)&dropEmpty != 0
		}
	}
	return hollow
}

// onlyRunsCallback tells "list.forEach(…)" and "useEffect(…)" from "server.listen(80, …)" and "save().catch(…)".
func (v *version) onlyRunsCallback(s *outline.Statement) bool {
	root, callee := v.effect(s)
	if callee == 0 || len(s.Blocks) == 0 || s.Blocks[len(s.Blocks)-1].End > v.At(callee+1).Pair {
		return false
	}
	first := callee + 2
	return v.Is(callee, "forEach") || runners[v.At(root).Text] ||
		root == callee && (v.Is(first, "(") || v.Is(first, "function") || v.Is(first, "async") || v.Is(first+1, "=>"))
}

func (a *autopsy) matters(s *outline.Statement) bool {
	return a.needs[s.Start] != dead && s.Role != outline.Label && !a.before.Is(s.Start, "pass")
}

func (a *autopsy) nameAt(s *outline.Statement) int {
	list := within(a.mentions[s.Name], s.Span)
	if len(list) == 0 {
		return s.Start
	}
	return list[0]
}

func within(sorted []int, span outline.Span) []int {
	return sorted[sort.SearchInts(sorted, span.Start):sort.SearchInts(sorted, span.End)]
}

func scope(s *outline.Statement) outline.Span { return s.Parent.Function().Span }

// isGone tells whether nothing in the new text can refer to a declaration.
func (a *autopsy) isGone(s *outline.Statement) bool {
	at := a.nameAt(s)
	return a.before.changed[at] && !a.written[s.Name] &&
		(a.reportedAt(at)&dropUnused != 0 || !a.anyMention(a.remaining, s, func(int) bool { return true }))
}

// isUsed tells whether live code in the old text referred to a declaration.
func (a *autopsy) isUsed(s *outline.Statement) bool {
	return a.anyMention(a.mentions, s, func(i int) bool { return a.needs[i] != dead })
}

func (a *autopsy) anyMention(index map[string][]int, s *outline.Statement, counts func(int) bool) bool {
	const most = 200
	list := within(index[s.Name], scope(s))
	return len(list) > most || slices.ContainsFunc(list, func(i int) bool {
		return (i < s.Start || i >= s.End) && (s.Role == outline.Member || !a.before.Is(i-1, ".")) && counts(i)
	})
}

func isPrivate(v *version, s *outline.Statement) bool {
	return v.Is(s.Start, "private") || s.Name[0] == '#' || s.Name[0] == '_' && s.Name[len(s.Name)-1] != '_' ||
		v.Language == tokens.Go && s.Name[0] >= 'a'
}

var (
	exits   = setOf(`return throw raise break continue panic`)
	falsy   = setOf(`false False 0 null undefined None`)
	truthy  = setOf(`true True 1`)
	hoisted = setOf(`function async class interface type enum var`)
)

// neverRun returns the statements that follow an exit, and those behind a condition that is always false.
func (v *version) neverRun() []outline.Span {
	var spans []outline.Span
	scan := func(b *outline.Block) {
		exited := false
		for _, s := range b.Statements {
			switch first := v.At(s.Start).Text; {
			case s.Role == outline.Label:
				exited = false
			case exited && !hoisted[first] && first != "break" && first != "yield" && v.Language != tokens.Go,
				exited && v.Language == tokens.Go && !v.Is(s.Start-1, ":"),
				s.Role == outline.Control && len(s.Blocks) == 1 && v.always(s, falsy, "&&", "and"):
				spans = append(spans, s.Span)
			default:
				exited = exited && hoisted[first] || v.isExit(s)
				if s.Role == outline.Control && len(s.Blocks) > 1 && v.always(s, falsy, "&&", "and") {
					spans = append(spans, s.Blocks[0].Span)
				}
			}
		}
	}
	scan(v.root)
	for s := range v.root.All() {
		for _, b := range s.Blocks {
			scan(b)
		}
	}
	return spans
}

func (v *version) isExit(s *outline.Statement) bool {
	if s.Role == outline.Control && v.Is(s.Start, "if") && len(s.Blocks) > 0 && v.always(s, truthy, "||", "or") {
		return slices.ContainsFunc(s.Blocks[0].Statements, v.isExit)
	}
	first := v.At(s.Start).Text
	return s.Role == outline.Action && exits[first] && (first != "raise" || v.Language == tokens.Python) && (first != "panic" || v.Language == tokens.Go)
}

// always tells whether the condition of an "if" or a "while" is one of the constants, or is decided by one.
func (v *version) always(s *outline.Statement, constants set, deciders ...string) bool {
	if !v.Is(s.Start, "if") && !v.Is(s.Start, "while") || len(s.Blocks) == 0 {
		return false
	}
	start, end := s.Start+1, s.Blocks[0].Start-1
	if v.Is(start, "(") && v.At(start).Pair >= end-1 {
		start, end = start+1, v.At(start).Pair
	}
	if constants[v.At(start).Text] && (start+1 == end || v.Is(start+1, "as") || slices.Contains(deciders, v.At(start+1).Text)) {
		return true
	}
	return constants[v.At(end-1).Text] && slices.Contains(deciders, v.At(end-2).Text)
}
