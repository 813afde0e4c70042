package rules

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"
)

// docs/changes.md describes the format.
//
//go:embed table/*.txt
var files embed.FS

// table holds the rows by the key of each of their names. A test parses the same files, so the
// panic cannot reach a user.
var table = sync.OnceValue(func() map[string]*Rule {
	rows, err := parse(files)
	if err != nil {
		panic(err)
	}
	return rows
})

// key spells a name the same way for every linter: noNestedTernary is no-nested-ternary.
func key(name string) string { return strings.ToLower(strings.ReplaceAll(name, "-", "")) }

func parse(dir fs.FS) (map[string]*Rule, error) {
	paths, err := fs.Glob(dir, "table/*.txt")
	if err != nil {
		return nil, err
	}
	rows := map[string]*Rule{}
	for _, path := range paths {
		text, err := fs.ReadFile(dir, path)
		if err != nil {
			return nil, err
		}
		var heading *Rule
		for i, line := range strings.Split(string(text), "\n") {
			line = strings.TrimSpace(line)
			switch {
			case line == "" || line[0] == '#':
			case line[0] == '[':
				heading, err = parseHeading(line)
			case heading == nil:
				err = fmt.Errorf("%q stands under no heading", line)
			default:
				err = addRow(rows, *heading, strings.Fields(line))
			}
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
			}
		}
	}
	return rows, nil
}

func addRow(rows map[string]*Rule, row Rule, names []string) error {
	row.Names = names
	for _, name := range names {
		if other, taken := rows[key(name)]; taken && other != &row {
			return fmt.Errorf("%s has a row already", name)
		}
		rows[key(name)] = &row
	}
	return nil
}

var (
	shapeWords   = map[string]Shape{"layout": Layout, "reshape": Reshape, "untangle": Untangle}
	autofixWords = map[string]Soundness{"sound": Sound, "sound-if-inert-import": SoundIfInertImport, "sound-if-order-free": SoundIfOrderFree}
)

// parseHeading reads what holds for the rows below it: "[reorder risky] key order shows in JSON".
func parseHeading(line string) (*Rule, error) {
	words, reason, _ := strings.Cut(line[1:], "]")
	reason = strings.TrimSpace(reason)
	rule := &Rule{}
	for word := range strings.FieldsSeq(words) {
		switch {
		case word == "form":
		case word == "spans-files":
			rule.SpansFiles = true
		case word == "risky" && reason != "":
			rule.Risk = reason
		case word == "person" && reason != "":
			rule.Person = reason
		case slices.Contains(licenceWords, word):
			rule.Licence |= 1 << slices.Index(licenceWords, word)
		case shapeWords[word] != Rewrite:
			rule.Shape = shapeWords[word]
		case autofixWords[word] != Unsound:
			rule.Autofix = autofixWords[word]
		default:
			return nil, fmt.Errorf("%q is no word of a heading, or lacks its reason", word)
		}
	}
	return rule, nil
}
