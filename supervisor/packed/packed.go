// Package packed keeps the versions of files compressed while nobody looks at them.
//
// A run knows each file as it was and as it is, with the findings of both, but works on few files at a time.
// Packed, a version takes about a fifth of the memory, and has no pointers for the garbage collector to follow.
package packed

import (
	"bytes"
	"compress/flate"
	"encoding/gob"
	"io"
	"sync"
	"unique"
	"weak"

	"lintburn/supervisor/findings"
)

// Version is a findings.Version that never changes. The zero value has no text and no findings.
// It is safe for concurrent use, and nobody may change what its methods return.
type Version struct {
	text     *value[[]byte]
	findings *value[[]findings.Finding]
}

// Pack leaves out the marks, which only a baseline's versions have.
func Pack(v findings.Version) Version {
	var p Version
	if v.Text != nil {
		p.text = pack(v.Text)
	}
	return p.WithFindings(v.Findings)
}

// WithFindings returns the same text with other findings.
func (p Version) WithFindings(list []findings.Finding) Version {
	p.findings = nil
	if len(list) > 0 {
		p.findings = pack(list)
	}
	return p
}

// WithoutText returns only the findings.
func (p Version) WithoutText() Version { return Version{findings: p.findings} }

// Unpack returns the text and the findings.
func (p Version) Unpack() findings.Version {
	return findings.Version{Text: p.Text(), Findings: p.Findings()}
}

// Text is nil only if it was so when it was packed.
func (p Version) Text() []byte {
	return p.text.unpack(func(text *[]byte) {
		if *text == nil {
			*text = []byte{}
		}
	})
}

// Findings returns them with their texts shared, as a linter's report has them.
func (p Version) Findings() []findings.Finding {
	return p.findings.unpack(func(list *[]findings.Finding) {
		for i := range *list {
			f := &(*list)[i]
			for _, text := range []*string{&f.File, &f.Rule, &f.Message, (*string)(&f.Severity), &f.Help, &f.URL, &f.Linter} {
				*text = unique.Make(*text).Value()
			}
		}
	})
}

// SameText reports whether two versions have the same text, without unpacking either.
func (p Version) SameText(other Version) bool {
	return p.text == other.text || p.text != nil && other.text != nil && bytes.Equal(p.text.packed, other.text.packed)
}

type value[T any] struct {
	packed []byte
	mu     sync.Mutex
	last   weak.Pointer[T] // so that it is unpacked once between two collections
}

var packers = sync.Pool{New: func() any {
	packer, _ := flate.NewWriter(io.Discard, flate.BestSpeed) // the level is valid
	return packer
}}

var unpackers = sync.Pool{New: func() any { return flate.NewReader(nil) }}

func pack[T any](plain T) *value[T] {
	packer := packers.Get().(*flate.Writer)
	defer packers.Put(packer)
	var packed bytes.Buffer
	packer.Reset(&packed)
	must(gob.NewEncoder(packer).Encode(plain))
	must(packer.Close())
	return &value[T]{packed: bytes.Clone(packed.Bytes())}
}

func (v *value[T]) unpack(finish func(*T)) (plain T) {
	if v == nil {
		return plain
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if last := v.last.Value(); last != nil {
		return *last
	}
	unpacker := unpackers.Get().(io.Reader)
	defer unpackers.Put(unpacker)
	must(unpacker.(flate.Resetter).Reset(bytes.NewReader(v.packed), nil))
	must(gob.NewDecoder(unpacker).Decode(&plain))
	finish(&plain)
	v.last = weak.Make(new(plain))
	return plain
}

// must is for what only a mistake in the program can cause: the bytes never leave memory.
func must(err error) {
	if err != nil {
		panic(err)
	}
}
