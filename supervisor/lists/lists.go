// Package lists has the functions on slices that package slices lacks. None changes its argument.
package lists

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Filter returns the items that keep accepts, or nil if there are none.
func Filter[T any](list []T, keep func(T) bool) []T {
	// An item may be large, so the result is sized before any is copied.
	var indices []int
	for i, item := range list {
		if keep(item) {
			indices = append(indices, i)
		}
	}
	kept := slices.Grow([]T(nil), len(indices))
	for _, i := range indices {
		kept = append(kept, list[i])
	}
	return kept
}

// Without is Filter for the items that drop does not accept.
func Without[T any](list []T, drop func(T) bool) []T {
	return Filter(list, func(item T) bool { return !drop(item) })
}

// Partition divides a list by a test.
func Partition[T any](list []T, test func(T) bool) (yes, no []T) {
	for _, item := range list {
		if test(item) {
			yes = append(yes, item)
		} else {
			no = append(no, item)
		}
	}
	return yes, no
}

// Map returns what convert makes of each item.
func Map[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

// GroupBy divides a list by a key. The groups are in the order in which their keys first appear.
func GroupBy[T any, K comparable](list []T, key func(T) K) (groups [][]T) {
	index := map[K]int{}
	for _, item := range list {
		k := key(item)
		if _, seen := index[k]; !seen {
			index[k] = len(groups)
			groups = append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], item)
	}
	return groups
}

// Set returns a map that is true for each item.
func Set[T comparable](list []T) map[T]bool {
	set := make(map[T]bool, len(list))
	for _, item := range list {
		set[item] = true
	}
	return set
}

// Surplus returns the items of a list for which the other has none left with the same key. Of equal ones it returns the last.
func Surplus[T any, K comparable](list, other []T, key func(T) K) (rest []T) {
	count := make(map[K]int, len(other))
	for _, item := range other {
		count[key(item)]++
	}
	for _, item := range list {
		if k := key(item); count[k] > 0 {
			count[k]--
		} else {
			rest = append(rest, item)
		}
	}
	return rest
}

// EachParallel does some work for each item, on all cores.
func EachParallel[T any](list []T, work func(T)) {
	MapParallel(list, func(item T) struct{} {
		work(item)
		return struct{}{}
	})
}

// MapParallel is Map on all cores.
func MapParallel[T, U any](list []T, convert func(T) U) []U {
	converted := make([]U, len(list))
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(len(list), runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := taken.Add(1) - 1; i < int64(len(list)); i = taken.Add(1) - 1 {
				converted[i] = convert(list[i])
			}
		})
	}
	workers.Wait()
	return converted
}
