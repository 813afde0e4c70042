package refute

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
)

// licence is what the findings allow, as it bears on a run.
type licence struct {
	always rules.Licence
	// probes hold the licence that only a run that reaches the reported statement has.
	probes map[*syntax.Node]uint32
}

// open are the licences under which any result may be right.
const open = rules.Correct | rules.Replace | rules.DropStatement | rules.Assertions | rules.Handle

func licenceOf(e edit, list []findings.Finding) licence {
	file, narrows := e.before, sync.OnceValue(e.addsATest)
	l := licence{probes: map[*syntax.Node]uint32{}}
	for _, f := range list {
		rule, n := rules.Of(f), Reported(file, f)
		place := probeFor(n)
		isMember := n.Is(syntax.Word) || n.Is(syntax.Identifier) && n.Parent.Has(syntax.Shorthand) || n.Parent.Is(syntax.Member) && !n.Is(syntax.This)
		switch {
		case !rule.Known():
			l.always |= rules.Replace
		case rule.Licence.Has(rules.DropLogging) && place != nil:
			l.probes[place] |= uint32(rules.DropLogging)
		case rule.Is("no-non-null-assertion"): // a run that breaks the assertion stops there
		case rule.Licence == rules.Narrow && !narrows():
		case rule.Licence == rules.Rename && (n.IsFunction() || n.Is(syntax.Identifier) && !isMember && !n.Parent.Is(syntax.ClassDecl)): // only a variable's name changes
		case rule.Is("no-unnecessary-condition", "no-gratuitous-expressions"): // the linter knows the types that are guessed here
			l.always |= rules.Narrow
		case rule.Is("no-useless-return", "no-useless-continue", "no-useless-constructor", "no-debugger"): // they do nothing
		case rule.Licence.Has(rules.Rename) && isMember && !n.Parent.Object().Is(syntax.This),
			rule.Licence.Has(rules.Reorder) && n.Enclosing(func(above *syntax.Node) bool { return above.Is(syntax.Object, syntax.JSXElement, syntax.Enum) }) != nil:
			l.always |= rules.Correct // the keys that inputs and results have are no longer the same
		default:
			l.always |= rule.Licence
		}
	}
	return l
}

// Reported returns the innermost node at the place where a finding starts.
func Reported(file *syntax.File, f findings.Finding) *syntax.Node {
	at := Offset(file, f)
	return file.NodeAt(syntax.Span{Start: at, End: min(at+1, len(file.Text))})
}

// Offset returns the byte at which a finding starts.
func Offset(file *syntax.File, f findings.Finding) int {
	line := file.LineSpan(f.Line)
	text := file.Text[line.Start:line.End]
	rest := strings.TrimPrefix(text, "\uFEFF")
	runes := []rune(rest)
	rest = strings.TrimLeft(string(runes[min(max(f.Column-1, 0), len(runes)):]), " \t")
	return max(line.End-len(rest), line.Start)
}

func (l licence) awaitsNothing() bool {
	return l.always.Has(rules.DropAwait) && !l.always.Has(rules.AddAwait)
}

func (l licence) movesContracts() bool { return l.always.Has(rules.Signature) }

// isOpen reports whether the licence allows whatever the new version does in this step.
func (l licence) isOpen(old step) bool {
	return l.always.Has(open) || l.always.Has(rules.Narrow) && (old.Guessed || old.Cast)
}

// compare says how two steps differ. Later steps are comparable unless this one differs as the licence allows.
func (l licence) compare(old, fresh step, loading bool) (difference string, comparable bool) {
	may, throws := l.always|rules.Licence(old.Reached), fresh.Outcome == "throws"
	switch {
	case fresh.Fault && strings.HasPrefix(fresh.Value, "ReferenceError"), loading && throws && !l.isOpen(old) && !may.Has(rules.Narrow):
		return pick(loading, "it now "+shorten(fresh.present()), results(old, fresh)), false
	case l.isOpen(old):
		return "", loading && !throws
	case mayThrowOtherwise(old, fresh, may):
		return "", false
	}
	oldCalls, newCalls := relevant(old.Calls, may), relevant(fresh.Calls, may)
	oldFailed, newFailed := failures(oldCalls), failures(newCalls)
	if l.failureDecides(old, may, oldFailed, newFailed) {
		return "", false
	}
	// Work that overlaps goes on past a failure, and may fail first elsewhere.
	overlapped := may.Has(rules.Overlap) && len(oldFailed) > 0
	switch isSame := sameResult(old, fresh, may) || overlapped && throws && old.Outcome == "throws"; {
	case !isSame && !overlapped && !slices.Equal(oldFailed, newFailed): // the results differ because the calls do
		return cmp.Or(compareCalls(oldCalls, newCalls, nil, may, loading), results(old, fresh)), false
	case !isSame:
		return results(old, fresh), false
	case overlapped || showsLicensedValue(fresh, may):
		return "", !overlapped
	}
	return cmp.Or(compareCalls(oldCalls, newCalls, without(old.Calls, oldCalls), may, loading), compareWaiting(old, fresh, may), compareState(old, fresh, may, loading)), true
}

func results(old, fresh step) string {
	old.Value, fresh.Value = contrast(old.Value, fresh.Value)
	return "this " + old.past() + ", and now " + fresh.present()
}

// mayThrowOtherwise reports whether a throw that comes or goes shows nothing: narrowing may add one, a parse
// that goes takes its error along, and a callback that no stand-in has called may leave a variable unset.
func mayThrowOtherwise(old, fresh step, may rules.Licence) bool {
	return may.Has(rules.Narrow) && fresh.Outcome == "throws" && !fresh.Fault || fresh.Fault && old.HandsOut ||
		may.Has(rules.DropUnused|rules.DropLogging) && old.Outcome == "throws" && strings.HasPrefix(old.Value, "SyntaxError")
}

// showsLicensedValue reports whether an error or an element that may change has been thrown, caught, returned or handed on.
func showsLicensedValue(s step, may rules.Licence) bool {
	shown := s.Value + fmt.Sprint(s.Calls)
	return may.Has(rules.ChangeError) && (s.Outcome == "throws" || s.Caught || strings.Contains(shown, "Error(")) ||
		may.Has(rules.Markup) && strings.Contains(fmt.Sprint(s.Calls), "<")
}

func sameResult(old, fresh step, may rules.Licence) bool {
	sameValue := old.Value == fresh.Value || showsLicensedValue(fresh, may) || may.Has(rules.Markup) && strings.Contains(old.Value+fresh.Value, "<") ||
		may.Has(rules.DropResult) && fresh.Value == "undefined" && (old.Opaque || old.Move.Root == "")
	return old.Outcome == fresh.Outcome && sameValue && (old.Async == fresh.Async || may.Has(rules.AddAwait|rules.DropAwait|rules.Overlap))
}

func pick(first bool, a, b string) string {
	if first {
		return a
	}
	return b
}

// failureDecides reports whether the versions may differ because of a stand-in that failed.
func (l licence) failureDecides(old step, may rules.Licence, oldFailed, newFailed []string) bool {
	switch {
	case may.Has(rules.DropUnused|rules.DropLogging|rules.DropEmpty) && !slices.Equal(oldFailed, newFailed):
		return true // the call that failed may be gone, or new
	case may.Has(rules.AddAwait | rules.DropAwait):
		return len(oldFailed) > 0 && (old.Pending > 0 || slices.ContainsFunc(old.Calls, func(c call) bool { return c.Failed == "throws" }))
	}
	return false
}

func failures(calls []call) (list []string) {
	for _, c := range calls {
		if c.Failed != "" {
			list = append(list, c.String())
		}
	}
	return list
}

func relevant(calls []call, may rules.Licence) []call {
	return slices.DeleteFunc(slices.Clone(calls), func(c call) bool { return may.Has(rules.DropLogging|rules.DropEmpty) && IsLogger(c.Name) })
}

func (c call) String() string {
	if name, assigns := strings.CutSuffix(c.Name, "="); assigns {
		return name + " = " + c.Args
	}
	return c.Name + "(" + c.Args + ")"
}

func (c call) quoted() string { return "`" + shorten(c.String()) + "`" }

func without(calls, others []call) []call {
	rest := slices.Clone(calls)
	for _, other := range others {
		if at := slices.IndexFunc(rest, func(c call) bool { return c.String() == other.String() }); at >= 0 {
			rest = slices.Delete(rest, at, at+1)
		}
	}
	return rest
}

func (c call) sharesAWordWith(other call) bool {
	theirs := words(other.Args)
	return slices.ContainsFunc(words(c.Args), func(word string) bool { return slices.Contains(theirs, word) }) || c.Args != "" && c.Args == other.Args
}

func compareCalls(old, fresh, printed []call, may rules.Licence, loading bool) string {
	lost, gained := without(old, fresh), without(fresh, old)
	if may.Has(rules.DropUnused | rules.DropLogging | rules.DropExport) {
		lost = nil // whether a call may go with its declaration is decided on the tree
	}
	// What was printed may be handed to something else, an empty block may be filled, and a constant
	// that moves to the top level is made as the module loads.
	if may.Has(rules.DropLogging) {
		gained = slices.DeleteFunc(gained, func(c call) bool { return slices.ContainsFunc(printed, c.sharesAWordWith) })
	}
	if may.Has(rules.DropEmpty) || loading && len(lost) == 0 {
		gained = nil
	}
	switch {
	case may.Has(rules.Markup|rules.ChangeError|rules.Rename) && loading:
		return ""
	case len(lost) > 0 && len(gained) > 0:
		was, now := contrast(lost[0].String(), gained[0].String())
		return "this ran `" + was + "`, and now runs `" + now + "`"
	case len(lost) > 0:
		return "this ran " + lost[0].quoted() + ", and now does not"
	case len(gained) > 0:
		return "this did not run " + gained[0].quoted() + ", and now does"
	case loading || len(old) != len(fresh) || may.Has(rules.Overlap|rules.AddAwait|rules.Reorder|rules.DropUnused|rules.DropLogging|rules.DropEmpty):
		return ""
	}
	for i, c := range old {
		switch {
		case c.String() != fresh[i].String():
			return "this ran " + c.quoted() + " before " + fresh[i].quoted() + ", and now runs it after"
		case c.Pending < fresh[i].Pending:
			return "this waited for earlier work before " + c.quoted() + ", and now does not"
		case c.Pending > fresh[i].Pending:
			return "this ran " + c.quoted() + " alongside earlier work, and now waits for that work"
		}
	}
	return ""
}

func compareWaiting(old, fresh step, may rules.Licence) string {
	switch {
	case fresh.Pending > old.Pending && !may.Has(rules.DropLogging|rules.DropEmpty):
		return "this finished only when the work that it started was done, and now does not wait for it"
	case fresh.Pending < old.Pending && !may.Has(rules.AddAwait|rules.Overlap|rules.DropUnused|rules.DropLogging):
		return "this did not wait for the work that it started, and now does"
	}
	return ""
}

func compareState(old, fresh step, may rules.Licence, loading bool) string {
	for _, name := range slices.Sorted(maps.Keys(old.State)) {
		now, kept := fresh.State[name]
		isOwn := loading || strings.HasPrefix(name, "this.")
		mayDiffer := isOwn && may.Has(rules.Rename|rules.DropExport|rules.DropUnused|rules.Markup|rules.Signature) || may.Has(rules.DropUnused) && loading
		if now != old.State[name] && !mayDiffer && (kept || !loading && name != "the result") {
			if name == "the result" {
				return "this returned " + old.State[name] + ", and now returns " + now
			}
			was, now := contrast(old.State[name], cmp.Or(now, "undefined"))
			return fmt.Sprintf("this left `%s` as %s, and now leaves it as %s", name, was, now)
		}
	}
	return ""
}
