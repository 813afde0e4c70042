package order

import (
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"lintburn/supervisor/source"
)

// The fields of a package.json in which the first match wins, or that run in the order of their keys.
var orderedFields = []string{"exports", "imports", "typesVersions", "scripts", "jest", "lint-staged", "publishConfig"}

// Data looks at a style sheet or a data file, where the order of anything may count.
func Data(file string, before, after []byte) error {
	var old, now map[string]json.RawMessage
	if path.Base(file) != "package.json" || json.Unmarshal(source.WithoutBOM(before), &old) != nil || json.Unmarshal(source.WithoutBOM(after), &now) != nil {
		if wordsMove(before, after) {
			return errors.New("entries change places, and their order may count")
		}
		return nil
	}
	for _, field := range orderedFields {
		if wordsMove(old[field], now[field]) {
			return fmt.Errorf("the entries of %q change places, and their order may count", field)
		}
	}
	return nil
}

// wordsMove goes by the words that both texts have equally often, so that a literal may be spelled anew.
func wordsMove(before, after []byte) bool {
	surplus := map[string]int{}
	words := func(text []byte, sign int) []string {
		list := strings.FieldsFunc(strings.ToLower(string(text)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		for _, word := range list {
			surplus[word] += sign
		}
		return list
	}
	old, now := words(before, 1), words(after, -1)
	respelled := func(word string) bool { return surplus[word] != 0 }
	return !slices.Equal(slices.DeleteFunc(old, respelled), slices.DeleteFunc(now, respelled))
}
