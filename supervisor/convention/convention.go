// Package convention words a commit message as a repository does: by the user's template, by
// commitlint's rules, or else like its recent commits.
package convention

import (
	"cmp"
	"context"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"lintburn/supervisor/project"
)

// Style is a repository's way with commit messages. The zero value writes plain, capitalised subjects.
type Style struct {
	template string // the user's
	prefix   string // "chore(lint): "
	lower    bool   // what follows the prefix starts in lower case
	allLower bool   // and has no capital at all
	width    int    // of the subject; 0 for the usual
}

// usualWidth suits git's own tools, and every preset of commitlint.
const usualWidth = 72

// Find returns the style of a project. A template that is not empty settles it.
func Find(ctx context.Context, p *project.Project, template string) Style {
	if template != "" {
		return Style{template: template, lower: true}
	}
	// Our own commits would only repeat an earlier guess. Before the first commit there is no log.
	log, _ := p.Git(ctx, nil, "log", "--max-count=50", "--no-merges", "--no-show-signature", "--invert-grep", "--grep=^Lintburn-Run: ", "--format=%s")
	branch, _ := p.Git(ctx, nil, "branch", "--show-current")
	past := history(strings.FieldsFunc(string(log), func(r rune) bool { return r == '\n' }))
	if rules, found := commitlintRules(ctx, p); found {
		return rules.style(past)
	}
	return past.style(string(branch))
}

// Message is what a commit has to say.
type Message struct {
	// Summaries are wordings of the subject, capitalised. The first that suits is taken, or else the last.
	Summaries []string
	Body      string
	Trailers  []string // "Key: value"
}

var trailer = regexp.MustCompile(`\n(?:\n[\w-]+: .*)+$`)

// Write returns the text of a message.
func (s Style) Write(m Message) string {
	var subject string
	for _, summary := range m.Summaries {
		if s.lower {
			first, size := utf8.DecodeRuneInString(summary)
			summary = string(unicode.ToLower(first)) + summary[size:]
		}
		subject = s.prefix + summary
		if utf8.RuneCountInString(subject) <= cmp.Or(s.width, usualWidth) && (!s.allLower || summary == strings.ToLower(summary)) {
			break
		}
	}
	if s.width > 0 {
		subject = strings.TrimSpace(ansi.Truncate(subject, s.width, ""))
	}
	head := strings.TrimSpace(strings.ReplaceAll(cmp.Or(s.template, "{summary}"), "{summary}", subject))
	// Git reads trailers only in the last paragraph, so the template's own go there.
	theirs := trailer.FindString(head)
	trailers := strings.TrimSpace(theirs + "\n" + strings.Join(m.Trailers, "\n"))
	return strings.TrimSuffix(head, theirs) + "\n\n" + wrap(disarm(strings.TrimSpace(m.Body))) + "\n\n" + trailers + "\n"
}

// Forges and release tools act on these words in a message: they skip CI, close an issue or raise the major version.
var (
	skipsCI  = regexp.MustCompile(`(?i)\[((?:skip|no)[ _-](?:ci|actions|azp)|(?:ci|actions|azp)[ _-]skip)\]`)
	closes   = regexp.MustCompile(`(?i)\b((?:clos|fix|resolv|implement)(?:e?[sd]?|ing):? +(?:issues? +)?)((?:[\w./-]*#|GH-|https?://\S+/issues/)\d+)`)
	breaking = regexp.MustCompile(`(?i)\bbreaking[ -]changes?\b`)
)

// disarm puts such words in parentheses, where they are only text. A body quotes agents and source files.
func disarm(body string) string {
	return breaking.ReplaceAllString(closes.ReplaceAllString(skipsCI.ReplaceAllString(body, "($1)"), "$1($2)"), "($0)")
}

// wrap breaks lines at spaces only, so that a rule's name or a path can be searched for. An item of a list stays indented.
func wrap(text string) string {
	var out []string
	for line := range strings.SplitSeq(text, "\n") {
		indent := ""
		if strings.HasPrefix(line, "- ") {
			indent = "  "
		}
		for len(line) > usualWidth && strings.Contains(line[len(indent):usualWidth], " ") {
			cut := strings.LastIndexByte(line[:usualWidth+1], ' ')
			out, line = append(out, line[:cut]), indent+line[cut+1:]
		}
		out = append(out, line)
	}
	return strings.Join(out, "\n")
}
