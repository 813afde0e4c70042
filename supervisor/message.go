package supervisor

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"lintburn/supervisor/convention"
	"lintburn/supervisor/findings"
	"lintburn/supervisor/gate/checks"
	"lintburn/supervisor/levels"
	"lintburn/supervisor/output"
	"lintburn/supervisor/record"
	"lintburn/supervisor/secrets"
)

var meanings = map[record.Evidence]string{
	record.Proved: "Every change is proved to keep behaviour. `lintburn prove --since HEAD~` shows that again at this commit.",
	record.Tested: "These changes are not proved to keep behaviour. A passing check ran each of them.",
	record.Review: "These changes are not proved to keep behaviour, and no check is known to have run them.",
}

// message describes a piece. rewritten are its files that a hook has changed beyond proof, and isLast says that the
// commit holds all that the run has landed.
func (h *history) message(p levels.Piece, rewritten []string, isLast bool, suite *checks.Suite) string {
	gain, counts, byAgent := 0, map[string]int{}, false
	var checked, commands [][]string
	for _, e := range p.Edits {
		selection := h.work.policy.Selection
		gain += len(selection.Of(e.Old.Findings)) - len(selection.Of(e.New.Findings))
		fixed := findings.ByRule(selection.Of(findings.Compare(e.Old, e.New).Fixed))
		for rule, n := range fixed {
			counts[rule] += n
		}
		for _, attempt := range h.files[e.Path].attempts {
			byAgent = byAgent || slices.ContainsFunc(attempt.Fixed, func(f findings.Finding) bool { return fixed[f.Rule] > 0 }) ||
				p.Level != record.Proved && attempt.Unproved != nil
		}
		own, others := []string{"the linter"}, []string{}
		for _, name := range suite.Covering(e.Path) {
			if suite.IsCommand(name) && !isLast {
				others = append(others, name)
			} else {
				own = append(own, name)
			}
		}
		checked, commands = append(checked, own), append(commands, others)
	}
	verb, how := "Autofix", "the linter's fixes, lintburn's rewrites and the formatter"
	if byAgent {
		verb, how = "Fix", h.job.Agent.Name()
	}
	rules := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })

	level := p.Level
	var body strings.Builder
	if rewritten != nil {
		level = record.Review
		fmt.Fprintf(&body, "A commit hook rewrote %s, and that is not proved to keep behaviour. Read the diff.\n", output.Line(strings.Join(rewritten, ", ")))
	} else {
		fmt.Fprintln(&body, meanings[level])
	}
	body.WriteString(toRead(p))
	fmt.Fprintf(&body, "\nEdited by %s.\nVerified by %s.\n", how, output.Line(output.Checks(checked)))
	if passed := output.Checks(commands); passed != "" {
		fmt.Fprintf(&body, "With the rest of the run, it has passed %s.\n", output.Line(passed))
	}
	for _, rule := range rules {
		fmt.Fprintf(&body, "\n- %s: %d", output.Line(rule), counts[rule])
	}

	trailers := []string{"Lintburn-Run: " + record.Short(h.job.id), "Lintburn-Evidence: " + string(level)}
	owners, workspace := shared(p, h.grouping.ownersOf), shared(p, h.grouping.workspaceOf)
	if owners != "" {
		trailers = append(trailers, "Lintburn-Owner: "+output.Line(owners))
	}
	if workspace != "" {
		trailers = append(trailers, "Lintburn-Workspace: "+output.Line(workspace))
	}
	// Masked before it is wrapped, which could part a secret.
	message := convention.Message{Summaries: summaries(p, verb, gain, rules, cmp.Or(workspace, owners)), Body: secrets.Known.Redact(body.String()), Trailers: trailers}
	return secrets.Known.Redact(h.style.Write(message))
}

// shared returns the name that all the files of a piece have, or "".
func shared(p levels.Piece, name func(path string) string) string {
	first := name(p.Edits[0].Path)
	if slices.ContainsFunc(p.Edits, func(e levels.Edit) bool { return name(e.Path) != first }) {
		return ""
	}
	return first
}

// summaries returns wordings of the subject, from the one that says most.
func summaries(p levels.Piece, verb string, gain int, rules []string, group string) (list []string) {
	files := output.Count(len(p.Edits), "file")
	whats := []string{verb + " " + output.Count(gain, "lint finding") + " in " + files}
	switch {
	case len(rules) == 0 && p.Level == record.Proved:
		whats = []string{"Format " + files}
	case gain <= 0:
		whats = []string{"Tidy " + files}
	case len(rules) == 1:
		whats = slices.Insert(whats, 0, verb+" "+output.Count(gain, output.Line(rules[0])+" finding")+" in "+files)
	}
	part := ""
	if p.Parts > 0 {
		part = fmt.Sprintf(" (%d/%d)", p.Part, p.Parts)
	}
	for _, what := range whats {
		if group != "" {
			list = append(list, what+" of "+output.Line(group)+part)
		}
		list = append(list, what+part)
	}
	return list
}

// A message lists this many changes, and this much of what an agent has said of each.
const (
	maxListed = 40
	maxSaid   = 300
)

// toRead lists a piece's unproved changes, those of published types first.
func toRead(p levels.Piece) string {
	var published, others []string
	for _, e := range p.Edits {
		said := ""
		for _, c := range e.ToRead(p.Level) {
			line := "- " + e.Path + ":" + placesText(c.Places)
			if len(c.Rules) > 0 {
				line += " (" + strings.Join(c.Rules, ", ") + ")"
			}
			line += ": " + strings.TrimSuffix(c.Reason, ".") + "."
			if c.Said != "" && c.Said != said {
				said = c.Said
				line += ` The agent said: "` + ansi.Truncate(strings.Join(strings.Fields(secrets.Known.Redact(said)), " "), maxSaid, "…") + `"`
			}
			if c.PublishedType {
				published = append(published, output.Line(line))
			} else {
				others = append(others, output.Line(line))
			}
		}
	}
	var text strings.Builder
	list := func(heading string, lines []string) {
		if len(lines) > maxListed {
			lines = append(lines[:maxListed], fmt.Sprintf("- and %s more", output.Number(len(lines)-maxListed)))
		}
		if len(lines) > 0 {
			fmt.Fprintf(&text, "\n%s\n%s\n", heading, strings.Join(lines, "\n"))
		}
	}
	list("Read first, since other packages can see these types:", published)
	list("Read:", others)
	return text.String()
}

// placesText reads like "3-5,9".
func placesText(places []record.Lines) string {
	const most = 4
	var texts []string
	for _, place := range places[:min(len(places), most)] {
		text := fmt.Sprint(place.First)
		if place.Last > place.First {
			text += fmt.Sprint("-", place.Last)
		}
		texts = append(texts, text)
	}
	if len(places) > most {
		texts = append(texts, "…")
	}
	return strings.Join(slices.Compact(texts), ",")
}
