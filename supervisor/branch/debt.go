package branch

import (
	"encoding/json"
	"errors"
	"path"

	"lintburn/supervisor/baseline"
	"lintburn/supervisor/source"
)

// debtReader returns, for a file that records accepted lint debt, what tells whether it has only shrunk.
func debtReader(file string) func(before, after []byte) (bool, error) {
	switch {
	case file == baseline.Name:
		return baseline.Shrank
	case path.Base(file) == "eslint-suppressions.json":
		return suppressionsShrank
	}
	return nil
}

// suppressionsShrank reads ESLint's bulk suppressions: a count for each file and rule.
func suppressionsShrank(before, after []byte) (bool, error) {
	var old, now map[string]map[string]map[string]uint
	if err := errors.Join(json.Unmarshal(source.WithoutBOM(before), &old), json.Unmarshal(source.WithoutBOM(after), &now)); err != nil {
		return false, errors.New("it is not a list of ESLint's suppressions")
	}
	for file, rules := range now {
		for rule, entry := range rules {
			count, counted := entry["count"]
			if !counted || len(entry) > 1 || count > old[file][rule]["count"] {
				return false, nil
			}
		}
	}
	return now != nil, nil
}
