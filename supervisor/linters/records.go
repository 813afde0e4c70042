package linters

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"lintburn/supervisor/findings"
)

// A report can run to hundreds of megabytes, so it is read a record at a time.

var (
	// anyText takes what linters print: they quote source code as they find it.
	anyText = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	// lenient also needs no tags on fields.
	lenient = json.JoinOptions(anyText, json.MatchCaseInsensitiveNames(true))
)

// decodeFirst reads the first JSON value of a stream, and leaves the rest.
func decodeFirst(input io.Reader, into any) error {
	return json.UnmarshalDecode(jsontext.NewDecoder(input, lenient), into)
}

// decodeRecord reads one item of a report.
func decodeRecord(record []byte, into any) error { return json.Unmarshal(record, into, lenient) }

// eachRecord stands in for a list in a report, and is called for each item as that is read.
// The text is valid until it returns.
type eachRecord func(record jsontext.Value) error

// UnmarshalJSONFrom reads the list.
func (take *eachRecord) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return eachItem(decoder, func() error {
		record, err := decoder.ReadValue()
		if err != nil {
			return err
		}
		return (*take)(record)
	})
}

// eachItem has read consume each item of the list that comes next.
func eachItem(decoder *jsontext.Decoder, read func() error) error {
	open, err := decoder.ReadToken()
	if err != nil {
		return err
	} else if open.Kind() != '[' {
		return fmt.Errorf("it has %s where a list belongs", open)
	}
	for decoder.PeekKind() != ']' {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = decoder.ReadToken()
	return err
}

// interner lets equal strings share their memory. A large report says the same few things over and over.
type interner map[string]string

func (known interner) intern(text string) string {
	if first, ok := known[text]; ok {
		return first
	}
	known[text] = text
	return text
}

// share returns the finding with interned texts.
func (known interner) share(f findings.Finding) findings.Finding {
	f.Rule, f.Message, f.Help, f.URL = known.intern(f.Rule), known.intern(f.Message), known.intern(f.Help), known.intern(f.URL)
	return f
}
