package findings

import (
	"iter"
	"math/bits"
)

// phrases yields the start and a hash of each run of so many words that have no partner. The hash rolls, so a long phrase
// costs no more than a short one.
func (w *words) phrases(length int, partners []int) iter.Seq2[int, uint64] {
	const base = 0x9e3779b97f4a7c15
	leaving := uint64(1)
	for range length {
		leaving *= base
	}
	return func(yield func(int, uint64) bool) {
		free, hash := 0, uint64(0)
		for i, partner := range partners {
			if partner >= 0 {
				free, hash = 0, 0
				continue
			}
			free, hash = free+1, hash*base+w.hashes[i]
			if free > length {
				hash -= w.hashes[i-length] * leaving
			}
			if free >= length && !yield(i+1-length, hash) {
				return
			}
		}
	}
}

// phrase says where each of two texts holds some words: unseen, many, or one more than the first word's index.
type phrase struct {
	hash     uint64
	old, now int32
}

const unseen = 0

// once notes a start in a field of a phrase.
func once(noted int32, start int) int32 {
	if noted != unseen {
		return many
	}
	return int32(start) + 1
}

// phraseTable is a hash table that never grows. A map would take half the time of Compare.
type phraseTable []phrase

func newPhraseTable(most int) phraseTable { return make(phraseTable, most+most/2+1) }

// find returns the phrase with a hash, or the free slot for it.
func (t phraseTable) find(hash uint64) *phrase {
	at, _ := bits.Mul64(mix(hash, 0), uint64(len(t)))
	for t[at].old != unseen && t[at].hash != hash {
		if at++; at == uint64(len(t)) {
			at = 0
		}
	}
	return &t[at]
}
