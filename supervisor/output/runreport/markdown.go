package runreport

import (
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strings"

	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
)

// GitHub takes 65,536 characters in a pull request's body. The sections' shares, in bytes, leave
// room for the head and the foot, and for a few lines of the user's own. What a section does not
// use goes to the next.
const (
	readingShare   = 32_000
	leastTopic     = 3_000 // kept back for each topic that follows
	decisionsShare = 3_000
	notLandedShare = 6_000
	listShare      = 2_000
	listedInTable  = 20
	longestLine    = 240 // also keeps a fence below the 255 backticks that GitHub tells apart
)

// markdown puts all foreign text in code spans and fences. Escapes would not do: GitHub finds
// mentions, references and addresses in the text that it has unescaped.
type markdown struct {
	strings.Builder
	pathHider
	run   *record.Run
	files []record.File
	room  int // in bytes
}

func writeMarkdown(w io.Writer, page Page) error {
	m := &markdown{pathHider: newPathHider(page), run: page.Run, files: byInterest(page.Run.Files)}
	run := m.run
	m.head()
	topics := toRead(run)
	m.room = readingShare - len(topics)*leastTopic
	for _, t := range topics {
		m.section(fmt.Sprintf("### %s: %s\n\n%s\n", t.Title, output.Count(t.Changes, "change"), t.Why), leastTopic, 200, m.passages(t))
	}
	m.room -= 2 * listShare // the tables of rules are always whole
	m.proved()
	m.section("### Decisions for the maintainers\n\n"+decisionAdvice+"\n", decisionsShare, 20, m.decisions)
	m.section("### Declined by the agent\n", listShare, 20, m.declines)
	m.section("### New, brought in by autofix\n", listShare, 20, m.broughtIn)
	m.section("### Notes\n", listShare, 20, m.notes)
	m.rules()
	m.section("### Changed files\n\n| File | Autofixed | By an agent | Remaining |\n|---|--:|--:|--:|", 2*listShare, 100, m.changed)
	m.section("### Edits that did not land\n", notLandedShare, 30, m.edits(func(e edit, _ bool) bool { return e.Rejected() }))
	m.section("### Attempts with no edit\n", listShare, 10, m.edits(edit.Failed))
	m.section("### Remaining in the files taken on\n", listShare, 30, m.remaining)
	fmt.Fprintf(m, "\nRun %s: %s\n", code(record.Short(run.ID)), code(m.prose(run.Command)))
	_, err := io.WriteString(w, m.String())
	return err
}

func (m *markdown) head() {
	run, s := m.run, m.run.Summary
	fmt.Fprintf(m, "## lintburn: %s\n\n", headline(s))
	if why := stopped(run); why != "" {
		fmt.Fprintf(m, "**Stopped early:** %s\n\n", code(m.prose(why)))
	}
	fmt.Fprintf(m, "| Found | Autofixed | Fixed by an agent | Remaining |\n|--:|--:|--:|--:|\n| %s | %s | %s | **%s** |\n\n",
		output.Number(s.Found), output.Number(s.Autofixed), output.Number(s.Fixed), output.Number(s.Remaining))
	facts := []string{linesByLevel(s), evidence(s), withoutEvidence(run), passed(run, m.checkName), trades(s)}
	for _, part := range leftOvers(s) {
		facts = append(facts, counted(part.Count, part.Word)+": "+part.Meaning)
	}
	for _, fact := range append(facts, progress(run)) {
		if fact != "" {
			fmt.Fprintf(m, "- %s.\n", fact)
		}
	}
}

// An entry is made only if there may be room for it. It stands for so many of the things that its section lists.
type entry struct {
	count int
	text  func() string
}

func one(text func() string) entry { return entry{1, text} }

// section prints the first entries, whole, as long as there is room, and counts the others.
func (m *markdown) section(head string, share, most int, entries iter.Seq[entry]) {
	m.room += share
	shown, left := 0, 0
	for entry := range entries {
		if shown+left == 0 {
			fmt.Fprintf(m, "\n%s\n", head)
		}
		if left == 0 && shown < most {
			if text := entry.text(); len(text) < m.room {
				fmt.Fprintln(m, text)
				shown, m.room = shown+1, m.room-len(text)-1
				continue
			}
		}
		left += entry.count
	}
	if left > 0 {
		fmt.Fprintf(m, "\n… and %s more in the HTML and JSON reports.\n", output.Number(left))
	}
}

// ruleTable lists as many rules as fit, and then the sum of the others, so that its columns add up to the totals.
func (m *markdown) ruleTable(head string, rules []record.Rule, numbers func(record.Rule) []int) {
	fmt.Fprintln(m, head)
	room := listShare
	for i, r := range rules {
		text := row(cell(r.Rule), numbers(r)...)
		room -= len(text) + 1
		if room < 0 || i == listedInTable {
			fmt.Fprintln(m, row(output.Count(len(rules)-i, "more rule"), numbers(sumOf("", rules[i:]))...))
			return
		}
		fmt.Fprintln(m, text)
	}
}

func (m *markdown) proved() {
	if rules := provedByRule(m.run); len(rules) > 0 {
		fmt.Fprintf(m, "\n### Proved: %s\n\n<details><summary>%s</summary>\n\n", output.Count(m.run.Summary.Evidence.Proved, "fix"), provedWhy)
		m.ruleTable("| Rule | Proved |\n|---|--:|", rules, func(r record.Rule) []int { return []int{r.Proved} })
		fmt.Fprint(m, "\n</details>\n")
	}
}

func (m *markdown) rules() {
	head, numbers := "| Rule | Fixed | Remaining |\n|---|--:|--:|", func(r record.Rule) []int { return []int{r.Fixed, r.Remaining} }
	if m.run.Summary.New > 0 {
		head = "| Rule | Fixed | Traded | New | Remaining |\n|---|--:|--:|--:|--:|"
		numbers = func(r record.Rule) []int { return []int{r.Fixed, r.Traded, r.New, r.Remaining} }
	}
	if len(m.run.Rules) > 0 {
		m.ruleTable("\n### Rules\n\n"+head, byFixes(m.run.Rules), numbers)
	}
}

// each makes an entry of each item of a list.
func each[T any](list []T, text func(T) string) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for item := range slices.Values(list) {
			if !yield(one(func() string { return text(item) })) {
				return
			}
		}
	}
}

var plainCheckName = regexp.MustCompile(`^the [a-z ]{1,40}$`)

// checkName leaves "the type check" as it is, and puts any other name in one code span. A command comes with backticks of its own.
func (m *markdown) checkName(name string) string {
	if plainCheckName.MatchString(name) {
		return name
	}
	if command, ok := strings.CutPrefix(name, "`"); ok {
		name = strings.TrimSuffix(command, "`")
	}
	return code(m.prose(name))
}
