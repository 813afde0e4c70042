package guards

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

// deleted finds a statement that did something, and of which the new text has no trace.
func (g *gutter) deleted() string {
	v := g.before
	for s := range v.root.All() {
		if !v.changed[s.Start] || g.needs[s.Start] != live {
			continue
		}
		isMethod := s.Role == outline.Member && slices.ContainsFunc(s.Blocks, func(b *outline.Block) bool { return b.Kind == outline.Body })
		if s.Role != outline.Action && s.Role != outline.Control && !isMethod {
			continue
		}
		var own []term
		for i := range s.Own() {
			if v.changed[i] && g.needs[i] == live {
				own = v.terms(own, i)
			}
		}
		if g.leavesNoTrace(s, filter(own, func(t term) bool { return t.class == name || t.weighty() })) {
			return fmt.Sprintf("The edit deletes %s (line %d), which no finding asks to remove; keep what it does and fix only how it is written.",
				v.cite(s.Start, s.End), v.At(s.Start).Line)
		}
	}
	return ""
}

var answers = setOf(`true false null True False`)

// leavesNoTrace asks for more evidence the more the edit wrote in the statement's place.
func (g *gutter) leavesNoTrace(s *outline.Statement, own []term) bool {
	p := g.patchesOver(outline.Span{Start: s.Start + 1, End: s.Start})[0]
	missing := filter(own, func(t term) bool { return !g.survives(t) && (t.class != name || !g.orphans[g.before.Code[t.at].Text]) })
	// A counter or a flag may go for good, if what it served is still there.
	onlyLocals := !slices.ContainsFunc(missing, func(t term) bool { return t.weighty() || g.isStillMentioned(s, t) })
	switch {
	case !p.writes && g.before.Is(s.Start, "return") && answers[g.before.At(s.Start+1).Text] && s.End > s.Start+1:
		return true
	case len(missing) == 0, onlyLocals && len(missing) < len(own):
		return false
	case !p.writes:
		return true
	case g.hasTwin(s), !slices.ContainsFunc(missing, term.weighty) && p.shapes[g.shapeAt(s.Start)]:
		return false
	case s.Role == outline.Control && onlyLocals:
		return false // the statements that it guarded are judged on their own
	case g.isLostCall(s, p, missing):
		return true
	case s.Role == outline.Action && len(missing) == len(own) && !g.isReplaced(s) && p.onlyReshapes() && !p.newEffect:
		return true
	}
	return g.isLostInRewrite(s, p, own, missing)
}

// isLostInRewrite tells a statement of which all that has weight is missing, with nothing new that could do its work.
func (g *gutter) isLostInRewrite(s *outline.Statement, p *patch, own, missing []term) bool {
	weighty, wholly := filter(own, term.weighty), len(missing) == len(own)
	switch {
	case len(filter(missing, term.weighty)) < len(weighty), len(weighty) == 0 && !wholly:
		return false
	case g.reportedIn(s.Start, s.End)&^(reshape|untangle) != 0:
		return wholly && len(p.gained) == 0 && (len(weighty) > 0 || !g.isReplaced(s))
	case s.Role == outline.Action && slices.ContainsFunc(weighty, ofClass(call)):
		return !slices.ContainsFunc(p.gained, ofClass(call)) && (wholly || !slices.ContainsFunc(p.gained, ofClass(operator)))
	}
	return len(p.gained) == 0
}

// onlyReshapes tells whether no finding in a patch could call for a shorter way to say something.
func (p *patch) onlyReshapes() bool { return p.reported&^(reshape|untangle) == 0 }

func (g *gutter) isStillMentioned(s *outline.Statement, t term) bool {
	around := scope(s)
	if owner := s.Parent.Function().Owner; owner != nil {
		around = owner.Span
	}
	return len(within(g.remaining[g.before.Code[t.at].Text], around)) > 0
}

// isReplaced tells whether the edit wrote any code right where a changed statement stood.
func (g *gutter) isReplaced(s *outline.Statement) bool {
	row := g.before.rowAt(g.before.At(s.Start).Line)
	h := g.hunks[sort.Search(len(g.hunks), func(i int) bool { return g.hunks[i].OldEnd > row })]
	return h.New < h.NewEnd
}

// isLostCall tells a call made for its effect, such as "audit.record(x)", that a rewrite of the code around it left out.
func (g *gutter) isLostCall(s *outline.Statement, p *patch, missing []term) bool {
	root, callee := g.before.effect(s)
	isMissing := func(i int) bool { return slices.ContainsFunc(missing, func(t term) bool { return t.at == i }) }
	return callee > 0 && p.onlyReshapes() && !p.newEffect && !g.before.startsAssertion(root) && !g.before.startsAssertion(min(root+2, callee)) &&
		isMissing(callee) && isMissing(root)
}

// effect returns the first and the last name of a statement that is a plain call, or zeros.
func (v *version) effect(s *outline.Statement) (root, callee int) {
	root = s.Start
	for v.Is(root, "await") || v.Is(root, "void") || v.Is(root, "this") || v.Is(root, "self") || v.Is(root, ".") {
		root++
	}
	for callee = root; v.Is(callee+1, "."); {
		callee += 2
	}
	if s.Role != outline.Action || !v.Is(callee+1, "(") || v.At(root).Kind != tokens.Word || keywords[v.At(root).Text] {
		return 0, 0
	}
	return root, callee
}

// shape spells a row without its names, so that a renaming leaves it the same.
func (v *version) shape(r row) string {
	const most = 60 // tokens
	var b strings.Builder
	for _, t := range v.Code[r.start:min(r.end, r.start+most)] {
		if t.Kind == tokens.Word && !keywords[t.Text] {
			b.WriteByte('_')
		} else if t.Text != ";" {
			b.WriteString(t.Text)
		}
	}
	return b.String()
}

func (g *gutter) shapeAt(i int) string {
	return g.before.shape(g.before.rows[g.before.rowAt(g.before.Code[i].Line)])
}

// hasTwin tells whether the same statement stands unchanged close by, so that two branches may have been merged.
func (g *gutter) hasTwin(s *outline.Statement) bool {
	const reach = 30 // rows
	v := g.before
	at := v.rowAt(v.At(s.Start).Line)
	return slices.ContainsFunc(v.rows[max(at-reach, 0):min(at+reach, len(v.rows))], func(r row) bool {
		return !v.changed[r.start] && r.key == v.rows[at].key
	})
}
