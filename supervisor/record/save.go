package record

import (
	"bufio"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/google/renameio/v2"

	"lintburn/supervisor/secrets"
)

// Save writes a run's record, whole or not at all. The files come one at a time, since together they can be
// larger than the project: describe adds each, and then returns the rest. It is called even if nothing can be written.
func (s Store) Save(id string, describe func(add func(File)) Head) error {
	dir := s.RunDir(id)
	pending, err := renameio.NewPendingFile(filepath.Join(dir, filesName), renameio.WithTempDir(dir), renameio.WithStaticPermissions(0o600))
	if err != nil {
		describe(func(File) {})
		return fmt.Errorf("save the run's record: %w", err)
	}
	defer pending.Cleanup() //nolint:errcheck // it only removes a file that is not used
	head, err := writeFiles(pending, describe)
	head.Files = []File{}
	text, headErr := json.Marshal(head)
	if err = errors.Join(err, headErr); err == nil {
		err = pending.CloseAtomicallyReplace()
	}
	if err == nil {
		err = renameio.WriteFile(filepath.Join(dir, headName), secrets.Known.RedactJSON(text), 0o600, renameio.WithTempDir(dir))
	}
	if err != nil {
		return fmt.Errorf("save the run's record: %w", err)
	}
	return nil
}

// writeFiles writes them as a compressed JSON list.
func writeFiles(to io.Writer, describe func(add func(File)) Head) (_ Head, err error) {
	buffer := bufio.NewWriter(to)
	packer, _ := gzip.NewWriterLevel(buffer, gzip.BestSpeed) // the level is valid, and Close has any other error
	fmt.Fprint(packer, "[")
	comma := ""
	head := describe(func(f File) {
		text, invalid := json.Marshal(f)
		fmt.Fprintf(packer, "%s%s", comma, secrets.Known.RedactJSON(text))
		comma, err = ",", cmp.Or(err, invalid)
	})
	fmt.Fprint(packer, "]")
	return head, cmp.Or(err, packer.Close(), buffer.Flush())
}
