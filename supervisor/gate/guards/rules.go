package guards

import (
	"regexp"
	"strings"
)

// remedy is a set of the ways in which findings are honestly fixed.
type remedy uint16

const (
	rewrite      remedy = 1 << iota // the statement is said another way, maybe a shorter one
	reshape                         // the same, and every value and call in it is still needed
	untangle                        // a reshape of branches
	dropUnused                      // the declaration goes
	dropEmpty                       // the empty block goes, with its head
	dropBranch                      // code that cannot run goes
	dropReported                    // the statement itself goes
	dropLog                         // with dropReported: only if the statement is the call that prints
	relayout                        // only layout changes

	drops = dropUnused | dropEmpty | dropBranch | dropReported
)

type finding struct {
	Reported
	name   string // as ruleName spells it
	remedy remedy
}

// Rules are told apart by the words in their names, so that a linter we have never seen is read
// sensibly too. Ruff's rules have only codes. The first match counts.
var remedies = []struct {
	remedy  remedy
	pattern *regexp.Regexp
}{
	{relayout, regexp.MustCompile(`^(prettier|format|gofu?mp?t|goimports|gci|golines|i001)$`)},
	{dropReported | dropLog, regexp.MustCompile(`^(noconsole(log)?|noalert|t20\d)$`)},
	{dropReported, regexp.MustCompile(`^no(selfassign|restricted|unassignedimport)|unusedexpression|ineffassign|wastedassign|` +
		`(useless|unnecessary)(assignment|return|continue|constructor|lonelyif|emptyexport)|` +
		`^(t100|b01[158]|pie79[04]|plw0(127|133)|plr1711|ret501|up0(01|08|10)|sa4\d+|s1023|forbidigo|strict)$`)},
	{dropUnused, regexp.MustCompile(`unused|deadcode|varcheck|structcheck|unparam|^(f401|f84\d|arg\d+|u1000|b007|ruf059)$`)},
	{dropBranch, regexp.MustCompile(`unreachable|constant(condition|binary)|dupe|duplicate|identical|unnecessarycondition|selfcompare|` +
		`useless(catch|switchcase)|^(f811|f60\d|b0(14|25)|up036|try203|sim22[23]|govet|staticcheck)$`)},
	{dropEmpty, regexp.MustCompile(`noempty|emptyblock|^(s110|s112|sim105|tc005|sa9003)$`)},
	{untangle | reshape, regexp.MustCompile(`complexity|nestedternary|max(depth|statements|lines|nested)|excessive|` +
		`^(c901|plr091\d|plr1702|gocyclo|gocognit|cyclop|nestif|funlen)$`)},
	{reshape, regexp.MustCompile(`explicitany|nonnullassert|paramreassign|parameterassign|bitwise|eqeqeq|doubleequals|plusplus|awaitinloop|` +
		`magicnumber|floatingpromise|nounsafe(assignment|call|member|return|argument)|^(errcheck|mnd|plr2004)$`)},
	{rewrite, regexp.MustCompile(`any|unsafe|null|assign|nest|ternary|shadow|before|await|promise|async|^novar|negat|else|lonely|array|foreach|loop|` +
		`comment|param|return|throw|eval|implicit|type|undef|void|this|proto|delete|sequence|multi|cond|case|fallthrough|regex|escape|concat|` +
		`template|spread|rename|call|boolean|extra|mixed|underscore|redeclare|inner|misused|deprecated|sync|env|global|require|namespace|` +
		`useless|unnecessary|anonymous|instanceof|new|zero|object|string|literal|member|index|key|space|tabs|focused|disabled|skipped`)},
	{dropReported, regexp.MustCompile(`^no|^ban|forbid|disallow|restrict|console|debug|print|redundant`)},
}

func remedyFor(name string) remedy {
	for _, r := range remedies {
		if r.pattern.MatchString(name) {
			return r.remedy
		}
	}
	return rewrite
}

func (c *change) classify(reported []Reported) {
	lines, _ := c.before.Position(len(c.before.Source))
	c.remedies = make([]remedy, lines+2)
	c.rules = map[string]finding{}
	for _, r := range reported {
		f, ok := c.rules[r.Rule]
		if !ok {
			f.name = ruleName(r.Rule)
			f.remedy = remedyFor(f.name)
			c.rules[r.Rule] = f
		}
		f.Line = min(max(r.Line, 0), lines)
		f.Rule, f.EndLine = r.Rule, min(max(r.EndLine, f.Line), lines)
		c.findings = append(c.findings, f)
		c.remedies[f.Line] |= f.remedy
	}
}

// reportedAt returns what the findings on a token's line call for.
func (c *change) reportedAt(i int) remedy { return c.remedies[c.before.At(i).Line] }

// reportedIn returns what the findings that start on the lines of some tokens call for.
func (c *change) reportedIn(start, end int) (all remedy) {
	for line := c.before.At(start).Line; line <= c.before.At(end-1).Line; line++ {
		all |= c.remedies[line]
	}
	return all
}

// nearFindings marks each line that is within a finding's span, or a margin of lines from it.
func (c *change) nearFindings(margin int) []bool {
	steps := make([]int, len(c.remedies)+margin+1)
	for _, f := range c.findings {
		if f.Line > 0 {
			steps[max(f.Line-margin, 0)]++
			steps[f.EndLine+margin+1]--
		}
	}
	near, open := make([]bool, len(steps)), 0
	for line, step := range steps {
		open += step
		near[line] = open > 0
	}
	return near
}

// reports tells whether any finding's rule has one of the words in its name.
func (c *change) reports(words ...string) bool {
	for _, f := range c.rules {
		for _, word := range words {
			if strings.Contains(f.name, word) {
				return true
			}
		}
	}
	return false
}
