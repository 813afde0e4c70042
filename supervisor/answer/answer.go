// Package answer reads what an agent has written, and makes the edits in it. The prompt teaches the form:
//
//	sub 12,15 any ~> unknown
//	replace 20-22 if ~ }
//	+new text
//	rename 30 item entry
//	decline no-console 40: it is the program's output
//
// An edit names its lines by number, and proves that it means them by their first words.
package answer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Answer is an agent's output, sorted by what each line is.
type Answer struct {
	Ops      []Op
	Declines []Decline
	Prose    string // the lines that are neither
}

// Verb says what an operation does.
type Verb string

// The verbs.
const (
	Sub     Verb = "sub"
	Replace Verb = "replace"
	Insert  Verb = "after"
	Delete  Verb = "delete"
	Move    Verb = "move"
	Rename  Verb = "rename"
)

// Op is one edit.
type Op struct {
	Verb Verb
	// First and Last are lines of the text that the agent was shown. To is the one that a move goes after.
	First, Last, To int
	Column          int      // of a rename, if given
	Anchors         []string // how First, Last and To begin
	Old, New        string   // of a sub or a rename
	Body            []string
	Malformed       string // why it cannot be used
}

var (
	opHead    = regexp.MustCompile(`^(sub|replace|after|delete|move|rename) +(\d[\d:-]*(?:, ?\d[\d:-]*)*)(?:[ \t](.*))?$`)
	place     = regexp.MustCompile(`^(\d{1,8})(?::(\d{1,8}))?(?:-(\d{1,8}))?:?$`)
	moveTail  = regexp.MustCompile(`^after +(\d{1,8})(?: (.*))?$`)
	anchorGap = regexp.MustCompile(`(?:^| )~(?: |$)`)
	bullet    = regexp.MustCompile(`^(?:[-*•]|\d+[.)]) +`)
)

// Parse reads an agent's output. A line that it may have copied, from the prompt or from the file, is prose.
func Parse(output, prompt, source string) Answer {
	var a Answer
	lines := strings.Split(strings.ReplaceAll(output, "\r\n", "\n"), "\n")
	inPrompt, inSource := neighbours(prompt), neighbours(source)
	var prose []string
	for i := 0; i < len(lines); i++ {
		line, raw := withoutMarkdown(lines[i]), strings.TrimSpace(lines[i])
		// An edit may by chance be one of the prompt's examples, so it is an echo only with a line beside it.
		isEcho := inSource[raw] != nil || slices.ContainsFunc(besides(lines, i), func(other string) bool { return inPrompt[raw][other] })
		if head := opHead.FindStringSubmatch(line); head != nil && !isEcho {
			body, taken, broken := readBody(lines[i+1:])
			ops := readOps(head, body)
			for j := range ops {
				if broken {
					ops[j].Malformed = "a line of its text has no + before it"
				}
			}
			a.Ops, i = append(a.Ops, ops...), i+taken
			continue
		}
		if decline, ok := readDecline(line); ok && inPrompt[raw] == nil && !strings.Contains(source, line) {
			a.Declines = append(a.Declines, decline)
		} else if !isFence(lines[i]) {
			prose = append(prose, lines[i])
		}
	}
	a.Prose = strings.TrimSpace(strings.Join(prose, "\n"))
	return a
}

// neighbours returns each line of a text, trimmed, with those that stand beside it.
func neighbours(text string) map[string]map[string]bool {
	lines, all := strings.Split(text, "\n"), map[string]map[string]bool{}
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if all[line] == nil {
			all[line] = map[string]bool{}
		}
		for _, other := range besides(lines, i) {
			all[line][other] = true
		}
	}
	return all
}

// besides returns the lines before and after one, trimmed, unless they are blank.
func besides(lines []string, i int) (beside []string) {
	for _, at := range []int{i - 1, i + 1} {
		if 0 <= at && at < len(lines) && strings.TrimSpace(lines[at]) != "" {
			beside = append(beside, strings.TrimSpace(lines[at]))
		}
	}
	return beside
}

func withoutMarkdown(line string) string {
	return unquoted(bullet.ReplaceAllString(strings.TrimSpace(line), ""))
}

func unquoted(text string) string {
	if len(text) > 2 && text[0] == '`' && strings.HasSuffix(text, "`") {
		return text[1 : len(text)-1]
	}
	return text
}

func isFence(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "```") }

// readBody takes the + lines after a head. It is broken if other text stands between them.
func readBody(lines []string) (body []string, taken int, broken bool) {
	blanks, strays := 0, false
	for i, line := range lines {
		switch bare := withoutMarkdown(line); {
		case strings.HasPrefix(line, "+"):
			body = append(append(body, make([]string, blanks)...), line[1:])
			taken, blanks, broken = i+1, 0, broken || strays
		case opHead.MatchString(bare), declineHead.MatchString(bare):
			return body, taken, broken
		case bare == "":
			blanks += min(len(body), 1)
		case !isFence(line):
			strays = true
		}
	}
	return body, taken, broken
}

// readOps returns an operation for each place that a head names.
func readOps(head, body []string) (ops []Op) {
	verb, rest := Verb(head[1]), head[3]
	places := strings.Split(strings.ReplaceAll(head[2], " ", ""), ",")
	for _, each := range places {
		op := Op{Verb: verb, Body: body}
		at := place.FindStringSubmatch(each)
		if at == nil || len(places) > 1 && verb != Sub {
			op.Malformed = "its lines must be a number, or FIRST-LAST"
			return append(ops, op)
		}
		op.First, op.Column, op.Last = number(at[1]), number(at[2]), max(number(at[1]), number(at[3]))
		op.Malformed = op.readRest(rest)
		if at[3] != "" && number(at[3]) < op.First {
			op.Malformed = "its last line is before its first"
		}
		ops = append(ops, op)
	}
	return ops
}

// readRest reads what follows the lines, and says what is wrong with it.
func (op *Op) readRest(rest string) string {
	switch op.Verb {
	case Sub:
		old, now, found := strings.Cut(rest, "~>")
		op.Old, op.New = strings.TrimSpace(old), strings.TrimSpace(now)
		if !found || op.Old == "" || op.First != op.Last {
			return "its form is: sub LINE OLD ~> NEW"
		}
		if op.New != "" || op.Body == nil {
			op.Body = slices.Insert(slices.Clone(op.Body), 0, op.New)
		}
		op.New, op.Body = strings.Join(op.Body, "\n"), nil // it may go on over more lines
	case Rename:
		names := slices.DeleteFunc(strings.Fields(rest), func(word string) bool { return word == "~>" || word == "->" })
		if len(names) != 2 {
			return "its form is: rename LINE OLD NEW"
		}
		op.Old, op.New = strings.Trim(names[0], "`"), strings.Trim(names[1], "`")
	case Move:
		tail := moveTail.FindStringSubmatch(rest)
		if tail == nil {
			return "its form is: move FIRST-LAST after LINE A ~ B ~ C"
		}
		op.To, op.Anchors = number(tail[1]), anchorGap.Split(tail[2], 3)
	default:
		op.Anchors = anchorGap.Split(rest, 2)
	}
	switch hasText := op.Verb == Replace || op.Verb == Insert; {
	case hasText && len(op.Body) == 0:
		return "no line of new text follows it, each with a + before it"
	case !hasText && len(op.Body) > 0:
		return "it takes no lines of new text"
	}
	return ""
}

// number reads digits that a pattern has bounded, or "" as 0.
func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
