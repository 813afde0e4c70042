package guards

import (
	"fmt"
	"slices"
	"strings"

	"lintburn/supervisor/gate/guards/outline"
	"lintburn/supervisor/tokens"
)

// exports refuses an edit after which another file could miss a name. That holds even where a rule
// asks for another name: an edit of one file cannot update the files that use it, but it can keep an alias.
func exports(c *change) string {
	now := map[string][]outline.Export{}
	for _, e := range outline.Exports(c.path, c.after.File, c.after.root) {
		now[e.Name] = append(now[e.Name], e)
	}
	defaults := c.after.offered(now[outline.Default])
	old := outline.Exports(c.path, c.before.File, c.before.root)
	listed := set{}
	for _, e := range old {
		if name, ok := strings.CutSuffix(e.Name, " in __all__"); ok {
			listed[name] = true
		}
	}
	offers := map[string]*offer{}
	for _, e := range old {
		if offers[e.Name] == nil {
			offers[e.Name] = c.after.offered(now[e.Name])
		}
		members := c.before.members(e)
		switch {
		case len(listed) > 0 && !listed[strings.TrimSuffix(e.Name, " in __all__")], c.mayDrop(e):
			continue
		case e.Name == outline.Default && e.CommonJS && len(members) > 0:
			// The keys of module.exports are its named exports.
			members = filter(members, func(m *outline.Statement) bool { return now[m.Name] == nil })
			if len(members) > 0 && now[e.Name] == nil {
				return dropped(members[0].Name, c.before.At(members[0].Start).Line)
			}
		case now[e.Name] == nil && e.CommonJS && defaults.public[e.Name]:
			continue
		case now[e.Name] == nil:
			return dropped(e.Name, e.Line)
		case e.Value && !slices.ContainsFunc(now[e.Name], func(e outline.Export) bool { return !e.Type }):
			return fmt.Sprintf("%s (line %d) is now exported only as a type; keep exporting its value.", quote(e.Name), e.Line)
		case e.Value && len(e.Definers) > 0 && c.added["from"] && !slices.ContainsFunc(now[e.Name], isDefinedHere):
			return fmt.Sprintf("%s (line %d) now comes from another file, which this edit cannot write; keep its code here.", quote(e.Name), e.Line)
		}
		for _, m := range members {
			if c.lostMember(m, offers[e.Name]) {
				return dropped(e.Name+"."+m.Name, c.before.At(m.Start).Line)
			}
		}
	}
	return ""
}

func isDefinedHere(e outline.Export) bool { return e.Value || e.CommonJS || len(e.Definers) > 0 }

func dropped(name string, line int) string {
	return fmt.Sprintf("The file no longer exports %s (line %d), which other files may use; keep it under that name, as an alias if it needs a new one.",
		quote(name), line)
}

// mayDrop tells the exports that only look public, or that a finding shows to be unused.
func (c *change) mayDrop(e outline.Export) bool {
	reported := c.remedies[e.Line]
	switch {
	case reported&dropUnused != 0 && c.reports("unusedmodule", "unusedexport", "unusedpropert"):
		return true
	case strings.HasPrefix(e.Name, "* from "):
		// A rule against "export *" is met by listing the names, which cannot be checked from here.
		return reported != 0 && c.added["export"] && c.added["{"] && c.added[strings.Join(words(e.Name[len("* from "):]), "")]
	case c.before.Language == tokens.Python:
		if strings.HasSuffix(e.Name, " in __all__") {
			return reported != 0 && c.reports("f822")
		}
		// A module's lower-case variables are mostly a script's own, and tests are judged by their own guard.
		isVariable := len(e.Definers) > 0 && e.Definers[0].Role == outline.Action
		return isVariable && e.Name != strings.ToUpper(e.Name) && reported != 0 && reported&reshape == 0 || isTestFile(c.path)
	}
	return false
}

// mostDefiners bounds the declarations of one name that are read, such as overloads and merged interfaces.
const mostDefiners = 16

func (v *version) members(e outline.Export) []*outline.Statement {
	var list []*outline.Statement
	for _, s := range e.Definers[:min(len(e.Definers), mostDefiners)] {
		public, _ := outline.MembersOf(v.File, s)
		list = append(list, public...)
	}
	return list
}

// offer holds the names of an export's members.
type offer struct {
	public, private set
	listed          bool // whether the members are written out, and not made by a call or another type
}

func (v *version) offered(list []outline.Export) *offer {
	o := &offer{public: set{}, private: set{}}
	for _, e := range list {
		for _, s := range e.Definers[:min(len(e.Definers), mostDefiners)] {
			public, private := outline.MembersOf(v.File, s)
			for _, m := range public {
				o.public[m.Name] = true
			}
			for _, m := range private {
				o.private[strings.TrimLeft(m.Name, "_#")] = true
			}
			o.listed = o.listed || len(s.Blocks) > 0 && s.Blocks[len(s.Blocks)-1].Kind == outline.Members || len(public) > 0
		}
	}
	return o
}

func (c *change) lostMember(m *outline.Statement, o *offer) bool {
	switch {
	case o.public[m.Name], !slices.Contains(c.before.changed[m.Start:m.End], true), c.reportedAt(m.Start)&(dropBranch|dropReported) != 0:
		return false
	case o.private[m.Name]:
		return true
	case !o.listed:
		return false
	}
	// It may have moved to a base type, a spread object or a parameter property.
	return !c.autopsy().written[m.Name] && !c.inherits()
}

// inherits tells whether the edit brings members in from elsewhere.
func (c *change) inherits() bool {
	return c.added["import"] && (c.added["extends"] || c.added["..."] || c.added["&"])
}
