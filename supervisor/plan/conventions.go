package plan

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
	"lintburn/supervisor/rules"
)

// Convention is some names that one rule reports so often that the configuration should allow them.
type Convention struct {
	Rule     string   `json:"rule"`
	Names    []string `json:"names"` // the commonest first
	Findings int      `json:"findings"`
	Files    int      `json:"files"`
	Configs  []string `json:"configs"`
	Under    string   `json:"under,omitempty"` // the key or table that takes the line, if not the top level
	Line     string   `json:"line,omitempty"`  // if it is known
}

// A name is a convention in so many files, and with a hundredth of all findings, within these bounds.
const (
	conventionFiles                 = 5
	leastConvention, sureConvention = 30, 200
)

// subject is what some findings are about.
type subject struct{ linter, rule, name string }

// takeConventions finds the conventions among the findings that would cost money, and moves their effort.
func takeConventions(all []rated, read func(file string) []byte) []Convention {
	groups := bySubject(all)
	least := min(max(len(all)/100, leastConvention), sureConvention)
	maps.DeleteFunc(groups, func(about subject, group []*rated) bool {
		return len(group) < least || len(filesOf(group)) < conventionFiles || allowanceFor(*group[0].Finding) == nil && !inSource(about.name, group, read)
	})

	namesOf, members := map[subject][]string{}, map[subject][]*rated{}
	for _, about := range slices.SortedFunc(maps.Keys(groups), func(a, b subject) int {
		return cmp.Or(len(groups[b])-len(groups[a]), cmp.Compare(a.name, b.name))
	}) {
		rule := subject{linter: about.linter, rule: about.rule}
		namesOf[rule], members[rule] = append(namesOf[rule], about.name), append(members[rule], groups[about]...)
	}
	conventions := []Convention{}
	for rule, group := range members {
		conventions = append(conventions, newConvention(namesOf[rule], group))
		for _, x := range group {
			x.effort = Effort{Convention: 1}
		}
	}
	slices.SortFunc(conventions, func(a, b Convention) int {
		return cmp.Or(b.Findings-a.Findings, cmp.Compare(a.Rule, b.Rule), slices.Compare(a.Configs, b.Configs))
	})
	return conventions
}

// bySubject groups the findings that may be conventions, and that are about a name.
func bySubject(all []rated) map[subject][]*rated {
	type wording struct{ linter, rule, message, help string }
	var alike [][]*rated // the name is looked for once for each wording
	index := map[wording]int{}
	for i := range all {
		x := &all[i]
		if !x.mayBeConvention() {
			continue
		}
		key := wording{x.Linter, x.Rule, x.Message, x.Help}
		at, known := index[key]
		if !known {
			at, index[key], alike = len(alike), len(alike), append(alike, nil)
		}
		alike[at] = append(alike[at], x)
	}
	groups := map[subject][]*rated{}
	for i, name := range lists.MapParallel(alike, func(group []*rated) string { return nameIn(*group[0].Finding) }) {
		if name != "" {
			about := subject{alike[i][0].Linter, alike[i][0].Rule, name}
			groups[about] = append(groups[about], alike[i]...)
		}
	}
	return groups
}

// mayBeConvention leaves out what may be fixed for nothing. ESLint and Oxlint rate some rules as
// fixable that fix few of their findings, so a known allowance outweighs a mere "maybe".
func (x *rated) mayBeConvention() bool {
	e := x.effort
	return e.Agent+e.Risky+e.Declined > 0 || e.Maybe > 0 && allowanceFor(*x.Finding) != nil
}

func newConvention(names []string, group []*rated) Convention {
	configs := map[string]bool{}
	for _, x := range group {
		if x.workspace != nil && x.workspace.Config != "" {
			configs[x.workspace.Config] = true
		}
	}
	first := *group[0].Finding
	c := Convention{Rule: first.Rule, Names: names, Findings: len(group), Files: len(filesOf(group)), Configs: slices.AppendSeq([]string{}, maps.Keys(configs))}
	slices.Sort(c.Configs)
	if a := allowanceFor(first); a != nil && len(c.Configs) > 0 {
		c.Under, c.Line = a.line(setting{first, c.Configs[0], names})
	}
	return c
}

func filesOf(group []*rated) map[string]bool {
	files := map[string]bool{}
	for _, x := range group {
		files[x.File] = true
	}
	return files
}

var (
	quotedName = regexp.MustCompile(`(?:^|\W)['"` + "`" + `‘“]([@:$#]?[\pL_$][\pL\pN_$-]*)['"` + "`" + `’”]`)
	// chosenBan is a rule by which the project, or a library, has asked for a name to go.
	chosenBan         = regexp.MustCompile(`(?i)restrict|deprecat|forbid|denylist|blacklist|\bban(?:ned)?\b`)
	withoutSeparators = strings.NewReplacer("-", "", "_", "")
	// keywords are in a rule's message whatever the project calls things.
	keywords = strings.Fields(`any arguments as async await break case catch class const continue def default delete do else enum except export
		finally for function if import in instanceof interface lambda let new nil None null of raise return static switch this throw try type
		typeof undefined unknown var void while with yield`)
)

// nameIn returns the particular name or word that a finding is about, or "" if it is about none,
// or if allowing it would hide what the rule is for.
func nameIn(f findings.Finding) string {
	pattern, known := quotedName, allowanceFor(f)
	if known != nil {
		pattern = cmp.Or(known.name, quotedName)
	}
	match := pattern.FindStringSubmatch(f.Message)
	if match == nil {
		match = pattern.FindStringSubmatch(f.Help)
	}
	if match == nil {
		return ""
	}
	name := match[1]
	inRule := len(name) > 2 && strings.Contains(strings.ToLower(withoutSeparators.Replace(findings.Base(f.Rule))), strings.ToLower(name))
	if known == nil && (inRule || slices.Contains(keywords, name) || chosenBan.MatchString(f.Rule) ||
		rules.Of(f).Licence.Has(mistakes|rules.DropUnused|rules.DropDead)) {
		return ""
	}
	return name
}

// inSource tells the project's own word from one that the rule recommends, by a few of the reported lines.
func inSource(name string, group []*rated, read func(file string) []byte) bool {
	word := regexp.MustCompile(`(?:^|[^\pL\pN_$])` + regexp.QuoteMeta(name) + `(?:$|[^\pL\pN_$])`)
	for _, x := range []*rated{group[0], group[len(group)/2], group[len(group)-1]} {
		lines := strings.Split(string(read(x.File)), "\n")
		if x.Line < 1 || x.Line > len(lines) || !word.MatchString(lines[x.Line-1]) {
			return false
		}
	}
	return true
}
