package baseline

import (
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
	"lintburn/supervisor/project"
)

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

// renames returns the earlier name of each file that has findings and no entries, and that takes
// after a file which is gone. A file that is gone has one heir at most, so a copy is new debt.
func (b *Baseline) renames(ctx context.Context, linted Linted, read func(string) []byte) map[string]string {
	strangers := slices.DeleteFunc(slices.Sorted(maps.Keys(linted)), func(file string) bool {
		return file == "" || len(linted[file]) == 0 || b.files[file] != nil
	})
	origins := map[string]string{}
	if len(strangers) == 0 {
		return origins
	}
	gone := b.gone(linted)
	var w wording
	byMarks := kinship{floor: 1.0 / 3, size: func(a, b int) int { return min(a, b) },
		old: func(file string) []uint64 { return markTraits(b.files[file]) },
		now: func(file string) []uint64 { return markTraits(debtOf(w.read(read(file)), linted[file])) }}
	if gone, strangers = byMarks.pair(gone, strangers, origins); len(gone) == 0 || len(strangers) == 0 {
		return origins
	}
	// The reported code itself may have been edited. Then only the file's old text can tell.
	texts := b.earlier(ctx, gone)
	byText := kinship{floor: 0.5, size: func(a, b int) int { return max(a, b) },
		old: func(file string) []uint64 { return w.read(texts[file]).traits() },
		now: func(file string) []uint64 { return w.read(read(file)).traits() }}
	byText.pair(slices.Sorted(maps.Keys(texts)), strangers, origins)
	return origins
}

// earlier returns what files held when the baseline was last committed, or else in the last commit,
// as far as git knows. History only sharpens a guess, so it may be missing.
func (b *Baseline) earlier(ctx context.Context, files []string) map[string][]byte {
	p, err := project.Find(b.root)
	if err != nil || len(files) == 0 {
		return nil
	}
	texts := map[string][]byte{}
	recorded, _ := p.Git(ctx, nil, "rev-list", "-1", "HEAD", "--", Name)
	for _, commit := range append(strings.Fields(string(recorded)), "HEAD") {
		found, _ := p.Texts(ctx, commit, slices.DeleteFunc(slices.Clone(files), func(file string) bool { return texts[file] != nil }))
		maps.Copy(texts, found)
	}
	return texts
}

// debtOf returns the entries that would accept a file's findings.
func debtOf(w *wording, list []findings.Finding) debt {
	d := debt{}
	for i, m := range w.marks(list) {
		if f := list[i]; !f.IsLintFailure() {
			d[f.Rule] = entry{marks: append(d[f.Rule].marks, m)}
		}
	}
	return d
}

var traitSeed = maphash.MakeSeed()

// markTraits gives three traits for each finding, of which most edits leave one.
func markTraits(d debt) (traits []uint64) {
	type trait struct {
		rule string
		mark mark
	}
	for rule, e := range d {
		for _, m := range e.marks {
			for _, way := range []parts{code | scope, code | before | after, scope | before} {
				traits = append(traits, maphash.Comparable(traitSeed, trait{rule, m.only(way)}))
			}
		}
	}
	return distinct(traits)
}

// traits gives one for each run of a few words.
func (w *wording) traits() []uint64 {
	traits := make([]uint64, len(w.hashes))
	for i := range traits {
		traits[i] = w.span(i, i+codeWords)
	}
	return distinct(traits)
}

func distinct(traits []uint64) []uint64 {
	slices.Sort(traits)
	return slices.Compact(traits)
}

// kinship is one way to tell that a file takes after another: by the share of traits that they have in common.
type kinship struct {
	old, now func(file string) []uint64
	size     func(old, now int) int // what the share is taken of
	floor    float64                // the least share
}

// crowd is how many files with one trait are compared, which keeps the work linear.
const crowd = 50

// pair adds to origins, the closest pairs first, and returns the files that are left over.
func (k kinship) pair(gone, strangers []string, origins map[string]string) (_, _ []string) {
	if len(gone) == 0 {
		return gone, strangers
	}
	holders, sizes, taken := map[uint64][]int{}, make([]int, len(gone)), map[string]bool{}
	for i, file := range gone {
		traits := k.old(file)
		for _, trait := range traits {
			holders[trait] = append(holders[trait], i)
		}
		sizes[i] = len(traits)
	}
	known := map[string][]uint64{} // the traits of strangers that wait for a later round
	closest := func(file string) (best string, closeness float64) {
		if known[file] == nil {
			known[file] = k.now(file)
		}
		traits, common := known[file], map[int]int{}
		for _, trait := range traits {
			list := holders[trait]
			for len(list) > 0 && taken[gone[list[0]]] {
				list = list[1:]
				holders[trait] = list
			}
			for _, i := range list[:min(len(list), crowd)] {
				common[i]++
			}
		}
		for _, i := range slices.Sorted(maps.Keys(common)) {
			if taken[gone[i]] || float64(common[i]) < k.floor*float64(k.size(sizes[i], len(traits))) {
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
	hopeful := slices.Clone(strangers)
	for _, least := range []float64{1, 0.6, 0.3, 0} {
		hopeful = slices.DeleteFunc(hopeful, func(file string) bool {
			origin, closeness := closest(file)
			if origin != "" && closeness >= least {
				origins[file], taken[origin] = origin, true
			}
			settled := origin == "" || closeness >= least
			if settled {
				delete(known, file)
			}
			return settled
		})
	}
	return slices.DeleteFunc(gone, func(file string) bool { return taken[file] }),
		slices.DeleteFunc(strangers, func(file string) bool { return origins[file] != "" })
}
