package baseline

import (
	"cmp"
	"context"
	"errors"
	"hash/maphash"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"lintburn/supervisor/findings"
	"lintburn/supervisor/lists"
)

// origins holds the earlier name of each renamed file.
type origins map[string]string

func (o origins) recordedName(file string) string { return cmp.Or(o[file], file) }

// gone lists, sorted, the files that have entries and no longer exist. A path that only differs in
// case from a linted one is gone too, though a Mac still opens it.
func (b *Baseline) gone(linted Linted) []string {
	folded := map[string]string{}
	for file := range linted {
		folded[strings.ToLower(file)] = file
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(b.files)), func(file string) bool {
		if _, seen := linted[file]; seen || file == "" {
			return true
		}
		info, err := os.Lstat(filepath.Join(b.root, file))
		if twin := folded[strings.ToLower(file)]; err == nil && twin != "" {
			other, err := os.Lstat(filepath.Join(b.root, twin))
			return err != nil || !os.SameFile(info, other)
		}
		return !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR)
	})
}

// renames returns the earlier name of each file that has findings and no entries, and that resembles
// a file which is gone. A file that is gone has one successor at most, so a copy is new debt.
func (b *Baseline) renames(ctx context.Context, linted Linted, read func(string) []byte) origins {
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(linted)), func(file string) bool {
		return file == "" || len(linted[file]) == 0 || b.files[file] != nil
	})
	origins := origins{}
	if len(unknown) == 0 {
		return origins
	}
	gone := b.gone(linted)
	byMarks := similarity{floor: 1.0 / 3, size: func(a, b int) int { return min(a, b) },
		old: func(file string) []uint64 { return markTraits(b.files[file].version()) },
		now: func(file string) []uint64 {
			v := findings.Version{Text: read(file), Findings: lists.Without(linted[file], findings.Finding.IsLintFailure)}
			v.Marks = findings.Marks(v)
			return markTraits(v)
		}}
	gone, unknown = byMarks.pair(gone, unknown, origins)
	if len(gone) == 0 || len(unknown) == 0 {
		return origins
	}
	// The reported code itself may have been edited. Then only the file's old text can tell.
	texts := map[string][]byte{}
	b.history(ctx, gone, func(file string, text []byte) bool {
		texts[file] = text
		return true
	})
	byText := similarity{floor: 0.5, size: func(a, b int) int { return max(a, b) },
		old: func(file string) []uint64 { return distinct(findings.Phrases(texts[file])) },
		now: func(file string) []uint64 { return distinct(findings.Phrases(read(file))) }}
	byText.pair(slices.Sorted(maps.Keys(texts)), unknown, origins)
	return origins
}

var traitSeed = maphash.MakeSeed()

func markTraits(v findings.Version) (traits []uint64) {
	type trait struct {
		rule string
		part findings.Mark
	}
	for i, m := range v.Marks {
		for _, part := range m.Traits() {
			traits = append(traits, maphash.Comparable(traitSeed, trait{v.Findings[i].Rule, part}))
		}
	}
	return distinct(traits)
}

func distinct(traits []uint64) []uint64 {
	slices.Sort(traits)
	return slices.Compact(traits)
}

// similarity is one way to tell that a file resembles another: by the share of traits that they have in common.
type similarity struct {
	old, now func(file string) []uint64
	size     func(old, now int) int // what the share is taken of
	floor    float64                // the least share
}

// maxRivals is how many files with one trait are compared, which keeps the work linear.
const maxRivals = 50

// pair adds to origins, the closest pairs first, and returns the files that are left over.
func (s similarity) pair(gone, unknown []string, origins origins) (_, _ []string) {
	if len(gone) == 0 {
		return gone, unknown
	}
	holders, sizes, taken := map[uint64][]int{}, make([]int, len(gone)), map[string]bool{}
	for i, file := range gone {
		traits := s.old(file)
		for _, trait := range traits {
			holders[trait] = append(holders[trait], i)
		}
		sizes[i] = len(traits)
	}
	known := map[string][]uint64{} // the traits of files that wait for a later round
	closest := func(file string) (best string, closeness float64) {
		if known[file] == nil {
			known[file] = s.now(file)
		}
		traits, common := known[file], map[int]int{}
		for _, trait := range traits {
			list := holders[trait]
			for len(list) > 0 && taken[gone[list[0]]] {
				list = list[1:]
				holders[trait] = list
			}
			for _, i := range list[:min(len(list), maxRivals)] {
				common[i]++
			}
		}
		for _, i := range slices.Sorted(maps.Keys(common)) {
			if taken[gone[i]] || float64(common[i]) < s.floor*float64(s.size(sizes[i], len(traits))) {
				continue
			}
			// Taken of both files, so that a small one is not the closest to every large one that contains it.
			own := 2 * float64(common[i]) / float64(sizes[i]+len(traits))
			if own > closeness || own == closeness && path.Base(gone[i]) == path.Base(file) {
				best, closeness = gone[i], own
			}
		}
		return best, closeness
	}
	waiting := slices.Clone(unknown)
	for _, least := range []float64{1, 0.6, 0.3, 0} {
		waiting = slices.DeleteFunc(waiting, func(file string) bool {
			origin, closeness := closest(file)
			if origin != "" && closeness >= least {
				origins[file], taken[origin] = origin, true
			}
			decided := origin == "" || closeness >= least
			if decided {
				delete(known, file)
			}
			return decided
		})
	}
	return slices.DeleteFunc(gone, func(file string) bool { return taken[file] }),
		slices.DeleteFunc(unknown, func(file string) bool { return origins[file] != "" })
}
