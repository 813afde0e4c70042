package prove

import "hash/maphash"

// termTable finds the terms of a path by their form. The next path reuses its memory, since making terms is most of
// what a run does.
type termTable struct {
	all     []*term // by serial. Past its length lie those of earlier paths.
	buckets []*term
}

var termSeed = maphash.MakeSeed()

func (f *form) sum() uint64 {
	const odd = 0x9E3779B97F4A7C15
	sum := uint64(f.number)*odd + uint64(len(f.op))
	if f.text != "" {
		sum += maphash.String(termSeed, f.text)
	}
	if f.variable != nil {
		sum += maphash.Comparable(termSeed, f.variable)
	}
	for _, operand := range [...]*term{f.left, f.right} {
		sum *= odd
		if operand != nil {
			sum += uint64(operand.serial + 1)
		}
	}
	return sum * odd >> 32
}

func (t *termTable) bucket(hash uint64) **term { return &t.buckets[hash&uint64(len(t.buckets)-1)] }

// intern returns the term of a form, and whether it is new.
func (t *termTable) intern(f form) (_ *term, isNew bool) {
	if len(t.all) == len(t.buckets) {
		t.grow()
	}
	hash := f.sum()
	bucket := t.bucket(hash)
	for each := *bucket; each != nil; each = each.next {
		if each.hash == hash && each.form == f {
			return each, false
		}
	}
	serial := len(t.all)
	t.all = t.all[:serial+1]
	*t.all[serial] = term{form: f, serial: serial, hash: hash, next: *bucket}
	*bucket = t.all[serial]
	return *bucket, true
}

func (t *termTable) grow() {
	used := len(t.all)
	block := make([]term, max(used, 16))
	for i := range block {
		t.all = append(t.all, &block[i])
	}
	t.all, t.buckets = t.all[:used], make([]*term, used+len(block))
	for _, each := range t.all {
		bucket := t.bucket(each.hash)
		each.next, *bucket = *bucket, each
	}
}

// reset forgets all terms. Nothing may hold one any longer.
func (t *termTable) reset() {
	t.all = t.all[:0]
	clear(t.buckets)
}
