package guards

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

// gutting refuses an edit that gets rid of code instead of fixing it.
func gutting(c *change) string {
	g := &gutter{autopsy: c.autopsy()}
	g.findInlined()
	g.findPatches()
	checks := []func() string{g.emptied, g.placeholder, g.hidden, g.lostContent}
	if g.before.Language != tokens.Plain && g.before.Language != tokens.Style && g.before.Language != tokens.JSON {
		checks = append(checks, g.disabled, g.stubbed, g.undefined, g.abandoned, g.deleted, g.thinned, g.shrunk)
	}
	for _, check := range checks {
		if reason := check(); reason != "" {
			return reason
		}
	}
	return ""
}

type gutter struct {
	*autopsy
	patches []*patch
	inlined set // helpers that are gone while what they did is still there
}

// survives tells whether the edit wrote a term somewhere.
func (g *gutter) survives(t term) bool { return g.added[t.text] || g.inlined[t.text] }

func (g *gutter) findInlined() {
	g.inlined = set{}
	for s := range g.before.root.All() {
		if g.orphans[s.Name] && g.needs[s.Start] == orphan && len(s.Blocks) > 0 {
			did := filter(g.before.termsIn(s.Start, s.End, nil), term.weighty)
			lost := filter(did, func(t term) bool { return g.before.changed[t.at] && !g.added[t.text] && t.text != spell(s.Name) })
			g.inlined[spell(s.Name)] = 2*len(lost) <= len(did)
		}
	}
}

// patch is a run of hunks so close together that one may stand in for another.
type patch struct {
	old, new  outline.Span
	removed   []term // from live code
	lost      []term // the weighty ones among them that the edit wrote nowhere
	gained    []term // what it wrote that the rows it replaced did not have
	shapes    set    // of the rows that it wrote
	reported  remedy // what the findings in the old rows call for
	prunedAt  int    // see pruned
	writes    bool   // whether it wrote any code
	newEffect bool   // whether it wrote a statement that calls something new
}

// patchGap is the most unchanged rows between two hunks of one patch.
const patchGap = 3

func (g *gutter) findPatches() {
	for i, h := range g.hunks {
		if i == 0 || h.Old-g.hunks[i-1].OldEnd > patchGap {
			g.patches = append(g.patches, &patch{old: outline.Span{Start: g.before.first(h.Old)}, new: outline.Span{Start: g.after.first(h.New)}})
		}
		p := g.patches[len(g.patches)-1]
		p.old.End, p.new.End = g.before.first(h.OldEnd), g.after.first(h.NewEnd)
	}
	effects := map[int]bool{}
	for s := range g.after.root.All() {
		if root, callee := g.after.effect(s); callee > 0 {
			effects[root], effects[callee] = true, true
		}
	}
	for _, p := range g.patches {
		p.removed = distinct(g.before.termsIn(p.old.Start, p.old.End, func(i int) bool { return g.before.changed[i] && g.needs[i] == live }))
		p.lost = filter(p.removed, func(t term) bool { return t.weighty() && !g.survives(t) })
		// The keyword "go" does not make a call of Go() old, but the type "string" does so for String().
		had := g.before.vocabulary(p.old.Start, p.old.End, func(i int) bool {
			text := g.before.Code[i].Text
			return g.before.changed[i] && (!keywords[text] || typeNames[text] || workers[text] || g.before.Is(i-1, "."))
		})
		p.gained = distinct(filter(g.after.termsIn(p.new.Start, p.new.End, g.after.isChanged), func(t term) bool { return !had[t.text] }))
		p.reported, p.shapes = g.reportedIn(p.old.Start, p.old.End), set{}
		for i := g.after.rowAt(g.after.At(p.new.Start).Line); p.new.Start < p.new.End && g.after.first(i) < p.new.End; i++ {
			if r := g.after.rows[i]; g.after.changed[r.start] {
				p.writes, p.shapes[g.after.shape(r)] = true, true
			}
		}
		p.prunedAt = g.pruned(p)
		p.newEffect = slices.ContainsFunc(p.gained, func(t term) bool { return effects[t.at] })
	}
}

// patchesOver returns the patches that touch a span of the old text.
func (g *gutter) patchesOver(span outline.Span) []*patch {
	first := sort.Search(len(g.patches), func(i int) bool { return g.patches[i].old.End >= span.Start })
	end := sort.Search(len(g.patches), func(i int) bool { return g.patches[i].old.Start > span.End })
	return g.patches[first:end]
}

func filter[T any](list []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range list {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func distinct(list []term) []term {
	seen := set{}
	return filter(list, func(t term) bool {
		first := !seen[t.text]
		seen[t.text] = true
		return first
	})
}

func ofClass(classes ...class) func(term) bool {
	return func(t term) bool { return slices.Contains(classes, t.class) }
}

func (g *gutter) emptied() string {
	hasCode := func(v *version) bool {
		return slices.ContainsFunc(v.Code, func(t tokens.Token) bool {
			return t.Kind != tokens.Punct && t.Text != "export" && t.Text != "pass" && (v.Language != tokens.Go || t.Line > v.Code[0].Line)
		})
	}
	if hasBang(g.before) && !hasBang(g.after) && !g.reports("bang", "exe0") {
		return "The edit drops the `#!` line; keep it as the first line of the file."
	}
	if g.after.Language == tokens.Plain && len(g.after.Comments) > 0 && len(g.before.Code) == 0 {
		return ""
	}
	hadContent := hasCode(g.before) || g.before.Language == tokens.Plain && len(g.before.Comments) > 0
	if hasCode(g.after) || !hadContent {
		return ""
	}
	// Every part must have been reported; being unreferenced is not enough for a whole file.
	reported := len(g.before.root.Statements) > 0
	for _, s := range g.before.root.Statements {
		reported = reported && g.needs[s.Start] == dead
	}
	if reported && slices.ContainsFunc(g.findings, func(f finding) bool { return f.remedy&drops != 0 }) {
		return ""
	}
	return "The edit leaves the file without its content; keep everything that it holds and change only what the findings point at."
}

func hasBang(v *version) bool {
	return strings.HasPrefix(strings.TrimPrefix(v.Source, "\ufeff"), "#!/")
}

// undefined finds a top-level declaration that is gone while the code still uses it.
func (g *gutter) undefined() string {
	declared := set{}
	for s := range g.after.root.All() {
		declared[s.Name] = true
	}
	for _, s := range g.before.root.Statements {
		if s.Role != outline.Declaration || s.Name == "" || declared[s.Name] || !g.before.changed[g.nameAt(s)] || g.reportedAt(g.nameAt(s))&drops != 0 {
			continue
		}
		used := func(v *version, i int) bool { return v.Is(i, s.Name, "(") && !v.Is(i-1, ".") }
		if !g.written[s.Name] && slices.ContainsFunc(g.remaining[s.Name], func(i int) bool { return used(g.before, i) }) {
			return fmt.Sprintf("The edit deletes %s (line %d), which the file still calls; write the whole file.", quote(s.Name), g.before.At(s.Start).Line)
		}
	}
	return ""
}

// abandoned finds a function that went along with its uses, while nothing took over its work.
func (g *gutter) abandoned() string {
	takesOver := func(t term) bool {
		return t.class == call && !builtin.MatchString(g.after.Code[t.at].Text) || t.class == operator || t.class == property
	}
	if slices.ContainsFunc(g.patches, func(p *patch) bool { return slices.ContainsFunc(p.gained, takesOver) }) {
		return ""
	}
	for s := range g.before.root.All() {
		isFunction := slices.ContainsFunc(s.Blocks, func(b *outline.Block) bool { return b.Kind == outline.Body || b.Kind == outline.Expression })
		if isFunction && s.Name != "" && g.needs[s.Start] == orphan && g.orphans[s.Name] && !g.inlined[spell(s.Name)] && g.reportedIn(s.Start, s.End)&reshape != 0 {
			return fmt.Sprintf("The edit deletes %s (line %d) and its uses; it was in use, so keep what it does and fix how it is written.",
				quote(s.Name), g.before.At(s.Start).Line)
		}
	}
	return ""
}

// shrunk finds a stretch of code that lost most of its terms and gained few.
func (g *gutter) shrunk() string {
	const fewest = 4
	helpers := set{} // what the file declares or imports, and so may do the work now
	for _, s := range g.after.root.Statements {
		helpers[spell(s.Name)] = true
		for i := s.Start; s.Role == outline.Inert && i < s.End; i++ {
			helpers[spell(g.after.Code[i].Text)] = true
		}
	}
	for _, p := range g.patches {
		if len(p.lost) < fewest || 3*len(p.lost) < 2*len(filter(p.removed, term.weighty)) || len(p.lost) <= 3*len(p.gained) {
			continue
		}
		first, last := p.lost[0].at, p.lost[len(p.lost)-1].at
		delegates := slices.ContainsFunc(p.gained, func(t term) bool { return t.class == call && helpers[t.text] })
		oneLineRewritten := g.before.At(first).Line == g.before.At(last).Line && p.writes && p.reported&untangle == 0
		if !delegates && !oneLineRewritten {
			return g.lossOf(first, last)
		}
	}
	return ""
}

func (g *gutter) lossOf(first, last int) string {
	where := fmt.Sprintf("line %d", g.before.At(first).Line)
	if end := g.before.At(last).Line; end > g.before.At(first).Line {
		where = fmt.Sprintf("lines %d to %d", g.before.At(first).Line, end)
	}
	return "The edit deletes content from " + where + " that no finding asks to remove; keep it and change only what the findings point at."
}

// lostContent finds rows of styles, data or other text that were deleted away from any finding.
func (g *gutter) lostContent() string {
	v := g.before
	if v.Language != tokens.Plain && v.Language != tokens.Style && v.Language != tokens.JSON {
		return ""
	}
	near, kept := g.nearFindings(0), g.after.vocabulary(0, len(g.after.Code), nil)
	fewest := 1
	if v.Language == tokens.Plain {
		fewest = 2
	}
	if g.remedies[0] != 0 { // a finding about the whole file could mean any row
		fewest = max(fewest, len(v.rows)/2+1)
	}
	for _, p := range g.patches {
		if g.reportedIn(max(p.old.Start-1, 0), min(p.old.End+1, len(v.Code)))&(dropBranch|dropUnused) != 0 && 2*(p.old.End-p.old.Start) < len(v.Code) {
			continue
		}
		var lost []int // the first token of each lost row
		for _, r := range v.rows[v.rowAt(v.At(p.old.Start).Line):] {
			if r.start >= p.old.End || p.old.Start == p.old.End {
				break
			}
			missing := slices.ContainsFunc(v.termsIn(r.start, r.end, v.isChanged), func(t term) bool { return t.class != operator && !kept[t.text] })
			if missing && !near[r.line] {
				lost = append(lost, r.start)
			}
		}
		if len(lost) >= fewest && len(lost) > 2*len(p.gained) {
			return g.lossOf(lost[0], lost[len(lost)-1])
		}
	}
	return ""
}
