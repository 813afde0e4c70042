// Package rewrite fixes, on the syntax tree, the findings that have one obvious fix. A rewrite only
// proposes, and the proof decides (proved.go). Even so, it passes over what it knows to be wrong,
// since each refusal costs another proof.
//
// A rewrite is a function from a site to the edits that fix it. Edits are small, and leave all other
// bytes alone, which is what keeps comments and layout. Declarations that move do so as whole lines,
// with the edits inside them (order.go).
package rewrite

import (
	"sync"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/prove"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

type (
	node = syntax.Node
	span = syntax.Span
)

// rewrite is one kind of fix.
type rewrite struct {
	rules []string // one name for each row of the table of rules that it serves
	// fix returns the edits for a finding, or none to leave it. It is nil if the order of statements is the whole fix.
	fix func(p *pass, at site) []edit
}

const (
	funcStyle       = "func-style"
	useBeforeDefine = "no-use-before-define"
)

// Of two rewrites whose edits overlap, the earlier in the list has this pass.
var rewrites = []rewrite{
	{[]string{useBeforeDefine}, nil},
	{[]string{funcStyle}, functionStyle},
	{[]string{parameterProperties}, declareFields},
	{[]string{"method-signature-style"}, signatureStyle},
	{[]string{"no-unused-expressions"}, spellOutBranch},
	{[]string{unusedVars}, unusedParameter},
	{[]string{"no-plusplus"}, addOne},
	{[]string{"no-eq-null", "eqeqeq"}, compareStrictly},
	{[]string{"require-unicode-regexp"}, addUnicodeFlag},
	{[]string{"no-inline-comments"}, liftComment},
}

// byRow holds each rewrite by the first name of the rows that it serves.
var byRow = sync.OnceValue(func() map[string]*rewrite {
	rows := map[string]*rewrite{}
	for i, each := range rewrites {
		for _, name := range each.rules {
			rows[rules.Named(name).Names[0]] = &rewrites[i]
		}
	}
	return rows
})

func rewriteFor(f findings.Finding) *rewrite {
	if row := rules.Of(f); row.Known() && f.Line > 0 {
		return byRow()[row.Names[0]]
	}
	return nil
}

// Serves reports whether there is a rewrite for a finding's rule, in a file of its kind. It reads no file.
func Serves(f findings.Finding) bool { return rewriteFor(f) != nil && syntax.Supports(f.File) }

// Apply returns the file's text with the wanted findings fixed. It passes over those for which it has no
// rewrite, and those whose edits would overlap another's; they can have the next pass.
func Apply(file *syntax.File, wanted []findings.Finding) []byte {
	p := &pass{File: file, style: styleOf(file), sites: sitesOf(file, wanted), facts: prove.Facts{Acyclic: true}}
	return p.run()
}

// pass is one round of fixes to a file.
type pass struct {
	*syntax.File
	style
	sites map[string][]site
	facts prove.Facts
	held  map[fixID]bool // the fixes to leave out

	draft *draft
	marks []mark
	// staysHoisted holds the functions that run before their place, so that they cannot become constants.
	staysHoisted map[*node]bool
	// settled holds the nodes that have been dealt with for several findings at once.
	settled map[*node]bool
	renamed map[*syntax.Binding]bool
	members map[*node]map[string][]*node // of a type, by key
}

func (p *pass) run() []byte {
	p.draft = newDraft(p.Text, p.newline)
	p.staysHoisted, p.settled = map[*node]bool{}, map[*node]bool{}
	p.renamed, p.members = map[*syntax.Binding]bool{}, map[*node]map[string][]*node{}
	p.orderDeclarations()
	for _, each := range rewrites {
		if each.fix == nil {
			continue
		}
		for _, at := range p.sites[each.rules[0]] {
			edits := each.fix(p, at)
			if fix, ok := p.offer(each.rules[0], edits); ok && p.draft.add(edits) {
				for _, e := range edits {
					p.marks = append(p.marks, mark{e.span, fix})
				}
			}
		}
	}
	return p.draft.render()
}

// offer names a fix, and reports whether it may be made. Two findings that have the same fix give it one name.
func (p *pass) offer(rule string, edits []edit) (fixID, bool) {
	if len(edits) == 0 {
		return fixID{}, false
	}
	fix := fixID{rule, edits[0].Start}
	return fix, !p.held[fix]
}

// settle reports whether this is the first time that it is called for n.
func (p *pass) settle(n *node) bool {
	first := !p.settled[n]
	p.settled[n] = true
	return first
}
