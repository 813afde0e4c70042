package record

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"

	"lintburn/supervisor/secrets"
)

// FileList is a run's files as they are stored: compressed JSON, with the secrets masked. It takes one at
// a time, since together they can be larger than the project.
type FileList struct {
	packed bytes.Buffer
	packer *gzip.Writer
	comma  string
	err    error
}

// NewFileList returns an empty list.
func NewFileList() *FileList {
	l := &FileList{}
	l.packer, _ = gzip.NewWriterLevel(&l.packed, gzip.BestSpeed) // the level is valid, and Close has any other error
	fmt.Fprint(l.packer, "[")
	return l
}

// Add appends a file. Saving the list reports any error.
func (l *FileList) Add(f File) {
	text, err := json.Marshal(f)
	fmt.Fprintf(l.packer, "%s%s", l.comma, secrets.Known.RedactJSON(text))
	l.comma, l.err = ",", errors.Join(l.err, err)
}

func (l *FileList) close() ([]byte, error) {
	fmt.Fprint(l.packer, "]")
	err := errors.Join(l.err, l.packer.Close())
	return l.packed.Bytes(), err
}
