package baseline

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/source"
)

const (
	version = 2 // has longer marks than 1, and may hold both kinds
	header  = "# lintburn baseline, version "
	legend  = "# Accepted lint debt: file, rule, count, fingerprints. `lintburn baseline` keeps it up to date."

	wholeTree  = "."      // stands for the file of a finding that has none
	flagsStart = " with " // no mark has four letters
	restore    = "restore it from git, or delete it and run `lintburn baseline`"
)

// render writes the entries in order. Git merges two changes only if a line that neither touches
// stands between them, hence the empty line before each file.
func render(files map[string]debt) []byte {
	var out bytes.Buffer
	needs := 1 // so a file of that version stays as it is until an entry is renewed
	for _, file := range slices.Sorted(maps.Keys(files)) {
		out.WriteByte('\n')
		name := wholeTree
		if file != "" {
			name = quote(file)
		}
		for _, rule := range slices.Sorted(maps.Keys(files[file])) {
			e := files[file][rule]
			fmt.Fprintf(&out, "%s %s %d", name, quote(rule), len(e.marks))
			for _, m := range e.marks {
				out.WriteByte(' ')
				out.WriteString(m.String())
				if !m.IsShort() {
					needs = version
				}
			}
			if e.flags != "" {
				out.WriteString(flagsStart + strconv.Quote(e.flags))
			}
			out.WriteByte('\n')
		}
	}
	return append(fmt.Appendf(nil, "%s%d\n%s\n", header, needs, legend), out.Bytes()...)
}

// quote leaves a name bare unless it could then be read as something else.
func quote(name string) string {
	quoted := strconv.Quote(name)
	if name == "" || len(quoted) != len(name)+2 || strings.Contains(name, " ") || strings.ContainsAny(name[:1], "#<=>|") {
		return quoted
	}
	return name
}

var conflictMarker = regexp.MustCompile(`^(?:<{7}|={7}|>{7}|\|{7})`)

func parse(text []byte, resolve bool) (map[string]debt, error) {
	if !utf8.Valid(text) {
		return nil, fmt.Errorf("%s is not UTF-8; save it as UTF-8", Name)
	}
	files := map[string]debt{}
	number, versioned := 0, false
	for line := range strings.Lines(strings.ReplaceAll(string(source.Plain(text)), "\r", "\n")) {
		number++
		line = strings.TrimSpace(line)
		switch written, isHeader := strings.CutPrefix(line, header); {
		case isHeader:
			if n, _ := strconv.Atoi(written); n > version {
				return nil, fmt.Errorf("%s has version %d, from a later lintburn; upgrade lintburn to read it", Name, n)
			} else if n >= 1 {
				versioned = true
			}
		case line == "" || line[0] == '#':
		case conflictMarker.MatchString(line):
			if !resolve {
				return nil, fmt.Errorf("%s, line %d: it has conflict markers from a merge; run `lintburn baseline --resolve`", Name, number)
			}
		default:
			if err := addLine(files, line); err != nil {
				return nil, fmt.Errorf("%s is damaged at line %d: %w; %s", Name, number, err, restore)
			}
		}
	}
	if !versioned {
		return nil, fmt.Errorf("%s is damaged: it lacks the line \"%s%d\"; %s", Name, header, version, restore)
	}
	return files, nil
}

func addLine(files map[string]debt, line string) error {
	words, err := split(line)
	if err != nil {
		return err
	}
	var e entry
	if n := len(words); n > 4 && words[n-2] == strings.TrimSpace(flagsStart) {
		words, e.flags = words[:n-2], words[n-1]
	}
	if len(words) < 3 {
		return errors.New("it does not start with a file, a rule and a count")
	}
	file, rule, marks := words[0], words[1], words[3:]
	if count, err := strconv.Atoi(words[2]); err != nil || count < 1 {
		return fmt.Errorf("%q is not a count", words[2])
	} else if count != len(marks) {
		return fmt.Errorf("the count is %d, and the number of fingerprints %d", count, len(marks))
	}
	e.marks = make([]findings.Mark, len(marks))
	for i, word := range marks {
		if e.marks[i], err = findings.ParseMark(word); err != nil {
			return err
		}
	}
	if file == wholeTree {
		file = ""
	}
	if files[file] == nil {
		files[file] = debt{}
	}
	// A union merge keeps a line's old and new version. The lower count cannot let debt back in.
	if twin, ok := files[file][rule]; !ok || len(e.marks) < len(twin.marks) {
		files[file][rule] = e
	}
	return nil
}

// split cuts a line into words, of which any may be quoted.
func split(line string) (words []string, err error) {
	for line != "" {
		end := strings.IndexAny(line, " \t")
		if end < 0 {
			end = len(line)
		}
		word := line[:end]
		if line[0] == '"' {
			if word, err = strconv.QuotedPrefix(line); err != nil {
				return nil, errors.New("a quoted name is malformed")
			}
			end = len(word)
			word, _ = strconv.Unquote(word) // QuotedPrefix has checked it
		}
		words, line = append(words, word), strings.TrimLeft(line[end:], " \t")
	}
	return words, nil
}
