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
	{[]string{"func-names"}, unnamedFunction},
	{[]string{unusedVars, "no-unused-imports"}, unusedName},
	{[]string{exportFromRule, "noExportedImports"}, exportFrom},
	{[]string{"no-empty-object-type", "no-empty-interface"}, aliasEmptyInterface},
	{[]string{"prefer-for-of"}, indexedAsForOf},
	{[]string{"no-array-for-each"}, forEachAsLoop},
	{[]string{"prefer-destructuring"}, destructure},
	{[]string{"prefer-enum-initializers"}, numberMembers},
	{[]string{"no-inferrable-types"}, dropInferredType},
	{[]string{"prefer-ts-expect-error", "ban-ts-comment"}, expectError},
	{[]string{"no-promise-executor-return"}, dropResult},
	{[]string{"no-case-declarations"}, braceCase},
	{[]string{"logical-assignment-operators"}, assignLogically},
	{[]string{"no-void"}, spellUndefined},
	{[]string{"prefer-named-capture-group"}, plainGroups},
	{[]string{"no-plusplus"}, addOne},
	{[]string{"no-eq-null", "eqeqeq"}, compareStrictly},
	{[]string{"require-unicode-regexp"}, addUnicodeFlag},
	{[]string{"no-inline-comments"}, liftComment},
	{[]string{"no-multi-assign"}, splitAssignment},
	{[]string{"no-lonely-if", "no-collapsible-if"}, collapseIfs},
	{[]string{"no-negated-condition"}, swapBranches},
	{[]string{"consistent-function-scoping"}, liftFunction},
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

// job is what holds for every pass over one text.
type job struct {
	*syntax.File
	style
	sites   map[string][]site
	facts   prove.Facts
	movable func(statement *node) bool
	names   func() map[string][]*node // the identifiers that declare something, in order
}

func newJob(file *syntax.File, wanted []findings.Finding, facts prove.Facts) *job {
	test := sync.OnceValue(func() func(*node) bool { return prove.Movable(file, facts) })
	names := sync.OnceValue(func() map[string][]*node {
		names := map[string][]*node{}
		for n := range file.Root.All() {
			if n.Has(syntax.Declares) {
				names[n.Text] = append(names[n.Text], n)
			}
		}
		return names
	})
	return &job{file, styleOf(file), sitesOf(file, wanted), facts, func(n *node) bool { return test()(n) }, names}
}

// pass is one round of fixes to a file.
type pass struct {
	*job
	held func(fixID) bool // the fixes to leave out

	draft *draft
	text  []byte // the result
	marks []mark // what each fix edits; for a move, the head of the declaration
	ways  []mark // what each move passes
	// staysHoisted holds the functions that run before their place, so that they cannot become constants.
	staysHoisted map[*node]bool
	// visited holds the nodes that have been dealt with for several findings at once.
	visited map[*node]bool
	renamed map[*syntax.Binding]bool
	members map[*node]map[string][]*node // of a type, by key
}

func (j *job) run(held func(fixID) bool) *pass {
	p := &pass{job: j, held: held, draft: newDraft(j.Text, j.newline)}
	p.staysHoisted, p.visited = map[*node]bool{}, map[*node]bool{}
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
	p.text = p.draft.render()
	return p
}

// offer names a fix, and reports whether it may be made. Two findings that have the same fix give it one name.
func (p *pass) offer(rule string, edits []edit) (fixID, bool) {
	if len(edits) == 0 {
		return fixID{}, false
	}
	fix := fixID{rule, edits[0].Start}
	return fix, !p.held(fix)
}

// firstVisit reports whether this is the first time that it is called for n.
func (p *pass) firstVisit(n *node) bool {
	first := !p.visited[n]
	p.visited[n] = true
	return first
}
