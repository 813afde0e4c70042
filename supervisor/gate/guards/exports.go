package guards

import (
	"slices"
	"strings"

	"lintburn/supervisor/lists"
	"lintburn/supervisor/rules"
	"lintburn/supervisor/syntax"
	"lintburn/supervisor/tokens"
)

// exports refuses an edit after which another file could miss a name. That holds even where a rule
// asks for another name: an edit of one file cannot update the files that use it, but it can keep an alias.
func exports(c *comparison) string {
	now := map[string]*offer{}
	for _, e := range c.after.exports(c.path) {
		if now[e.name] == nil {
			now[e.name] = &offer{public: set{}, private: set{}}
		}
		now[e.name].add(c.after, e)
	}
	whole := now[defaultExport]
	for _, e := range c.before.exports(c.path) {
		o, members := now[e.name], c.before.members(e)
		switch {
		case e.private, c.mayDrop(e):
			continue
		case e.name == defaultExport && e.commonJS && len(members) > 0:
			// The keys of module.exports are its named exports.
			members = lists.Filter(members, func(m *syntax.Node) bool { return now[nameOf(m)] == nil })
			if o == nil && len(members) > 0 {
				return c.dropped(nameOf(members[0]), members[0])
			}
		case o == nil && e.commonJS && whole != nil && whole.public[e.name]:
			continue
		case o == nil:
			return c.dropped(e.name, e.at)
		case e.isValue() && !o.value:
			return at(e.name, c.before.line(e.at)) + " is now exported only as a type; keep exporting its value."
		case e.isValue() && !o.local:
			return at(e.name, c.before.line(e.at)) + " now comes from another file, which this edit cannot write; keep its code here."
		}
		for _, m := range members {
			if c.lostMember(m, o) {
				return c.dropped(e.name+"."+nameOf(m), m)
			}
		}
	}
	return ""
}

func (c *comparison) dropped(name string, n *syntax.Node) string {
	return "The file no longer exports " + at(name, c.before.line(n)) + ", which other files may use; keep it under that name, as an alias if it needs a new one."
}

// mayDrop tells the exports that only look public, or that a finding shows to be unused.
func (c *comparison) mayDrop(e export) bool {
	reported := c.reported[c.before.line(e.at)]
	switch module, isStar := strings.CutPrefix(e.name, starPrefix); {
	case slices.ContainsFunc(reported, func(r rules.Rule) bool { return r.Licence.Has(rules.DropUnused) && r.Licence.Has(rules.DropExport) }):
		return true
	case isStar: // A rule against `export *` is met by listing the names, which cannot be checked from here.
		return c.licence(e.at).Has(rules.DropExport) && c.written["export"] && c.written.hasAll(words(module))
	case strings.HasSuffix(e.name, listedSuffix):
		return c.licence(e.at).Has(rules.DropExport)
	case c.before.Language == tokens.Python:
		// A module's lower-case variables are mostly a script's own, and tests are judged by their own guard.
		return e.at.Is(syntax.Assign) && e.name != strings.ToUpper(e.name) && c.licence(e.at).Has(rules.Rename|rules.DropUnused) ||
			testFile.MatchString(c.path)
	}
	return false
}

// offer is what the new text gives under one name.
type offer struct {
	value, local    bool
	public, private set
	open            bool // it may have more members than are written out, from a call, a base type or a spread
}

func (o *offer) add(v *version, e export) {
	o.value, o.local = o.value || !e.typeOnly, o.local || !e.foreign
	o.open = o.open || len(e.definers) == 0
	for _, definer := range e.definers {
		members, open := membersOf(definer)
		o.open = o.open || open
		for _, m := range members {
			if v.isPublic(m) {
				o.public[nameOf(m)] = true
			} else {
				o.private[strings.TrimLeft(nameOf(m), "_#")] = true
			}
		}
	}
}

func (v *version) members(e export) (public []*syntax.Node) {
	for _, definer := range e.definers {
		members, _ := membersOf(definer)
		public = append(public, lists.Filter(members, v.isPublic)...)
	}
	return public
}

func (c *comparison) lostMember(m *syntax.Node, o *offer) bool {
	name := nameOf(m)
	switch {
	case o.public[name], c.licence(m).Has(rules.DropDead | rules.DropStatement):
		return false
	case o.private[name], !o.open:
		return true
	}
	// It may have moved to a base type, a spread object or a constructor.
	return c.before.isChanged(m) && !c.written.hasAll(words(name)) && !c.written["import"]
}
