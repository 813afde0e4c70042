package changes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/prove/refute"
	"lintburn/supervisor/rules"
)

// inventory is what one version of some changes holds that must not get lost.
type inventory struct {
	calls    []callSite
	throws   []item
	comments []item
	marks    []item // flags of patterns, attributes, options and imports for effect: each text names one
	words    map[string]int
	nearby   map[string]bool // the names that the function around the changes calls
}

type item struct {
	text    string
	line    int
	covered bool // a finding lets it go
}

type callSite struct {
	item
	name, callee string // "commit" and "db.commit"
	arguments    int    // -1 if a spread hides how many
	waits        string // "await" or "defer", if it has one
	isStatement  bool   // its result is not used
	isBuiltIn    bool
	isLocal      bool // the file declares what it calls
	isReshaped   bool // and the change alters or removes that declaration
}

// lost says what a group of changes loses that its rules do not cover, or "".
func (a *agentEdit) lost(group []int) string {
	old, now, ok := a.inventories(group)
	if !ok {
		return ""
	}
	may := licenceOf(a.licensing(group))
	return cmp.Or(lostCall(old, now, may), lostArgument(old, now, may), lostWait(old, now, may), lostThrow(old, now, may),
		lostMark(old, now), lostComment(old, now))
}

// licenceOf gives a rule that is not in the table leave to replace code, and none to delete it.
func licenceOf(list []findings.Finding) rules.Licence {
	may := rules.LicenceOf(list)
	if slices.ContainsFunc(list, func(f findings.Finding) bool { return !rules.Of(f).Known() }) {
		may |= rules.Replace
	}
	return may
}

func (v inventory) named(name string) []callSite {
	return lists.Filter(v.calls, func(c callSite) bool { return c.name == name })
}

func callText(c callSite) string { return c.text }
func itemText(i item) string     { return i.text }

const replacing = rules.Replace | rules.Correct | rules.Assertions | rules.Rename | rules.DropExport

func lostCall(old, now inventory, may rules.Licence) string {
	gained := lists.Surplus(now.calls, old.calls, func(c callSite) string { return c.name })
	for _, c := range lists.Surplus(old.calls, now.calls, callText) {
		was, is := old.named(c.name), now.named(c.name)
		switch {
		case c.covered, c.isReshaped:
		case len(lists.Surplus(is, was, callText)) > 0: // it is written another way, or shared by two branches
		case !may.Has(rules.DropUnused) && slices.ContainsFunc(is, func(other callSite) bool { return other.text == c.text }): // the search for an input counts them
		case now.words[c.name]-len(is) > old.words[c.name]-len(was): // it is handed on, as in map(save)
		case !c.isStatement && c.waits == "" && now.nearby[c.name] && !refute.IsAction(c.callee): // an earlier result is used again
		case c.isBuiltIn && (!refute.IsAction(c.callee) || len(gained) > 0 || !may.Has(rules.DropUnused|rules.DropStatement|rules.Correct)):
		case len(gained) > 0 && (may.Has(replacing) || c.isLocal && slices.ContainsFunc(gained, func(other callSite) bool { return other.isLocal })):
		case !c.isStatement && c.waits == "" && refute.IsQuery(c.callee) && may != 0:
		default:
			return fmt.Sprintf("it loses the call `%s` of line %d: keep the call, even if its result is not used", brief(c.text), c.line)
		}
	}
	return ""
}

func lostArgument(old, now inventory, may rules.Licence) string {
	for _, c := range lists.Surplus(old.calls, now.calls, callText) {
		rewritten := lists.Surplus(now.named(c.name), old.named(c.name), callText)
		if c.covered || c.isBuiltIn || c.isReshaped || len(rewritten) == 0 || may.Has(rules.Replace|rules.Assertions|rules.Signature) && !may.Has(rules.Correct) {
			continue
		}
		if !slices.ContainsFunc(rewritten, func(other callSite) bool { return other.arguments < 0 || other.arguments >= c.arguments }) {
			return fmt.Sprintf("it loses an argument of `%s` on line %d: pass all that the call was given", brief(c.text), c.line)
		}
	}
	return ""
}

func lostWait(old, now inventory, may rules.Licence) string {
	if may.Has(rules.DropAwait) && !may.Has(rules.AddAwait) {
		return ""
	}
	for _, c := range old.calls {
		unwaited := func(list []callSite) int {
			return len(slices.DeleteFunc(list, func(other callSite) bool { return other.waits != "" || !other.isStatement && c.waits != "defer" }))
		}
		if c.waits != "" && !c.covered && !c.isReshaped && unwaited(now.named(c.name)) > unwaited(old.named(c.name)) && (c.waits != "defer" || now.words["defer"] < old.words["defer"]) {
			return fmt.Sprintf("it loses the `%s` of `%s` on line %d: keep it", c.waits, brief(c.text), c.line)
		}
	}
	return ""
}

func lostThrow(old, now inventory, may rules.Licence) string {
	gained := lists.Surplus(now.throws, old.throws, itemText)
	for _, t := range lists.Surplus(old.throws, now.throws, itemText) {
		remains := slices.ContainsFunc(now.throws, func(other item) bool { return other.text == t.text })
		if !t.covered && len(gained) == 0 && !remains && (!may.Has(rules.Assertions|rules.Replace) || len(now.calls) == 0) {
			return fmt.Sprintf("it loses `%s` of line %d: the error must still reach the caller", brief(t.text), t.line)
		}
	}
	return ""
}

func lostMark(old, now inventory) string {
	for _, mark := range old.marks {
		if !mark.covered && !slices.ContainsFunc(now.marks, func(other item) bool { return other.text == mark.text }) {
			return fmt.Sprintf("it loses %s on line %d: keep it", mark.text, mark.line)
		}
	}
	return ""
}

// lostComment takes a comment for kept if most of its words are in some comment still, since it may name what is renamed.
func lostComment(old, now inventory) string {
	var kept []string
	for _, comment := range now.comments {
		kept = append(kept, identifier.FindAllString(strings.ToLower(comment.text), -1)...)
	}
	for _, comment := range lists.Surplus(old.comments, now.comments, itemText) {
		words := identifier.FindAllString(strings.ToLower(suppression.ReplaceAllString(comment.text, "")), -1)
		missing := lists.Filter(words, func(word string) bool { return !slices.Contains(kept, word) })
		if !comment.covered && len(missing)*2 > len(words) {
			return fmt.Sprintf("it loses the comment `%s` of line %d: keep it beside the code that it explains", brief(comment.text), comment.line)
		}
	}
	return ""
}

const maxQuoted = 60 // characters

func brief(code string) string {
	runes := []rune(strings.Join(strings.Fields(code), " "))
	if len(runes) > maxQuoted {
		return string(runes[:maxQuoted]) + "…"
	}
	return string(runes)
}
