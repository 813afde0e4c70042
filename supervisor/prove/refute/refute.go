// Package refute looks for an ordinary input on which two versions of a JavaScript or TypeScript file differ.
//
// Both versions run in an interpreter that has no files, network or clock. Imports, globals and callbacks
// are stand-ins that record their calls. The old version chooses the calls: each affected function that
// can be reached from the top level, a class's instances, and the callbacks that those hand out. Arguments
// are made from declared types, or else from what the old code does with them. The new version repeats
// the calls, and the two traces are compared under the licence of the findings.
//
// A run stops, and shows nothing, where its result would rest on something unknown: when the old code
// trips over its input, when code looks into a value of which nothing is known, or when the new code
// uses a stand-in that the old code never names. The search is the same every time.
package refute

import (
	"cmp"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/syntax"
)

// Options says what a change may do. The zero value allows no difference.
type Options struct {
	// Findings are those of the old version that call for the change. Their rules give the licence.
	Findings []findings.Finding
	// Runs is how often the versions may be run, at up to a millisecond each. 0 means MaxRuns.
	Runs int
}

// Counterexample is an input on which two versions differ.
type Counterexample struct {
	Function   string // as "parse" or "Cart.add"; empty if they differ as the module loads
	Line       int    // of that function, in the old version
	Input      string // the arguments, as JavaScript
	Context    string // earlier calls, and what stand-ins answered
	Difference string // "this returned true, and now returns false"

	search *search
	plan   plan
}

// HoldsFor reports whether the same input also tells the old version from another new one.
func (c *Counterexample) HoldsFor(after *syntax.File) bool {
	other := *c.search
	other.isolated = true
	other.after, other.new = after, editOf(other.before, after).new
	if other.abandoned || other.compileNew() != nil {
		return true
	}
	found, _ := other.try(c.plan)
	return found != nil
}

// String reads "for `undefined` this returned true, and now returns false".
func (c *Counterexample) String() string {
	text := "for `" + c.Input + "`"
	if c.Function == "" {
		return "as the module loads" + when(c.Context != "", " ("+c.Context+")") + ", " + c.Difference
	} else if c.Input == "" {
		text = "with no arguments"
	}
	return text + when(c.Context != "", " ("+c.Context+")") + " " + c.Difference
}

// The bounds of a search.
const (
	maxSize     = 1 << 20 // bytes of a version
	MaxRuns     = 240     // of both versions together
	openRuns    = 12      // under a licence that allows any result, only a name that is gone can show
	maxIdle     = 24      // runs of a target in a row that show nothing new
	ticksPerRun = 250     // on average
	maxLoaded   = 8 << 20 // bytes of module that all runs load between them
	maxTargets  = 8
	surveys     = 3
	shrinkRuns  = 24 // further runs, in search of a shorter counterexample
)

type search struct {
	edit
	licence                licence
	oldProgram, newProgram *goja.Program
	functions              []*syntax.Node // of the old version, by their number
	wanted                 map[int]bool
	direct                 []*syntax.Node

	shapes       *shapes
	outside      map[string]int
	facts        string
	descriptions map[int]string
	usability    map[int]bool

	alwaysRepeat bool // whether or not the old version reaches the edit

	shared      *host
	isolated    bool
	runs, ticks int
	abandoned   bool // a run is still going, so nothing of the search may be touched
}

// Search returns an input on which after differs from before in a way that the options do not allow, or
// nil if it finds none. Finding none proves nothing.
func Search(before, after *syntax.File, options Options) *Counterexample {
	if before.Text == after.Text || max(len(before.Text), len(after.Text)) > maxSize || strings.Contains(before.Text+after.Text, "__r") && usesOurNames(before, after) {
		return nil
	}
	s := &search{edit: editOf(before, after), descriptions: map[int]string{}, usability: map[int]bool{}}
	s.licence = licenceOf(s.edit, options.Findings)
	if !s.prepare() {
		return nil
	}
	limit := min(cmp.Or(options.Runs, MaxRuns), maxLoaded/len(before.Text+" "))
	if s.licence.always.Has(open) {
		limit = min(limit, openRuns)
	}
	var targets []target
	for seed := range surveys {
		found, seen := s.confirmed(plan{Seed: seed, Survey: true})
		if found != nil || s.abandoned {
			return found
		}
		if len(seen.steps) > 0 && len(seen.steps[0].Targets) > len(targets) {
			targets = seen.steps[0].Targets
		}
		if len(targets) > 0 && !slices.ContainsFunc(s.old, func(span syntax.Span) bool { return !isInFunction(before, span) }) {
			break
		}
	}
	return s.tryTargets(targets, limit)
}

func isInFunction(file *syntax.File, span syntax.Span) bool {
	return file.NodeAt(span).Enclosing((*syntax.Node).IsFunction) != nil
}

// confirmed tries a plan, and again in isolation if it shows a difference.
func (s *search) confirmed(p plan) (*Counterexample, trace) {
	found, old := s.try(p)
	if found != nil {
		s.isolated = true
		found, old = s.try(p)
		s.isolated = false
	}
	return found, old
}

// tryTargets shares the runs among the targets. Those that the edit touches come first, and get most.
func (s *search) tryTargets(targets []target, limit int) (best *Counterexample) {
	var turns []target
	for _, isDirect := range []bool{true, true, true, false} {
		for _, t := range targets {
			if slices.Contains(s.direct, s.functions[t.Function]) == isDirect && len(turns) < maxTargets*3 {
				turns = append(turns, t)
			}
		}
	}
	seeds, idle, tried := map[target]int{}, map[target]int{}, map[string]bool{}
	for turn := 0; s.runs < limit && len(turns) > 0 && !s.abandoned && s.ticks < limit*ticksPerRun; turn++ {
		t := turns[turn%len(turns)]
		found, old := s.confirmed(plan{Seed: seeds[t], Target: &t})
		seeds[t]++
		idle[t]++
		if len(old.steps) > 1 && !old.steps[1].Fault && !tried[old.summary()] {
			idle[t], tried[old.summary()] = 0, true
		} else if idle[t] == maxIdle {
			turns = slices.DeleteFunc(turns, func(other target) bool { return other == t })
		}
		if found != nil && best == nil {
			limit, turns = min(limit, s.runs+shrinkRuns), []target{t}
		}
		if found != nil && (best == nil || len(found.String()) < len(best.String())) {
			best = found
		}
	}
	return best
}

// try runs both versions on one plan, and returns the old one's trace too.
func (s *search) try(p plan) (*Counterexample, trace) {
	old := s.run(s.oldProgram, p)
	if len(old.steps) == 0 || old.steps[0].Outcome != "returns" || !p.Survey && len(old.steps) == 1 {
		return nil, old
	}
	if !p.Survey && !s.alwaysRepeat && old.steps[len(old.steps)-1].Reached&reachesEdit == 0 {
		return nil, old
	}
	repeat := p
	repeat.IsNew = true
	for _, st := range old.steps[1:] {
		repeat.Script = append(repeat.Script, st.Move)
	}
	fresh := s.run(s.newProgram, repeat)
	for i, was := range old.steps {
		var difference string
		comparable := !was.Fault && !fresh.tooSlow
		switch {
		case comparable && i < len(fresh.steps):
			difference, comparable = s.licence.compare(was, fresh.steps[i], i == 0)
		case comparable && fresh.endless && old.ticks < maxTicks/100 && !s.licence.isOpen(was):
			difference = "this " + shorten(was.past()) + ", and now never ends"
		default:
			comparable = false
		}
		if difference != "" {
			return s.counterexample(p, old.steps[:i+1], difference), old
		}
		if !comparable {
			break
		}
	}
	return nil, old
}

func (s *search) counterexample(p plan, steps []step, difference string) *Counterexample {
	last := steps[len(steps)-1]
	c := &Counterexample{Input: last.Input, Difference: difference, search: s, plan: p}
	var context []string
	if len(steps) > 1 {
		c.Function = s.label(last.Move)
		if last.Move.Function >= 0 {
			c.Line = s.before.Line(s.functions[last.Move.Function].Start)
		}
		for _, earlier := range steps[1 : len(steps)-1] {
			if label := s.label(earlier.Move); !strings.HasPrefix(label, "the ") {
				context = append(context, "after `"+label+"("+shorten(earlier.Input)+")`")
			}
		}
	}
	for _, given := range last.Given[:min(len(last.Given), 3)] {
		context = append(context, "where "+given)
	}
	c.Context = strings.Join(slices.Compact(context), ", ")
	return c
}

func (s *search) label(m move) string {
	if m.Function < 0 {
		return "the callback"
	}
	f := s.functions[m.Function]
	switch name := nameOf(f); {
	case f.Is(syntax.Class, syntax.ClassDecl):
		return "new " + name
	case f.Parent.Is(syntax.Class, syntax.ClassDecl):
		return nameOf(f.Parent) + "." + name
	case name != "":
		return name
	case m.Root == "default":
		return "the default export"
	}
	return "the callback"
}
