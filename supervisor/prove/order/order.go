// Package order finds a reordering that can matter, in a change that is not proved. Each function returns nil if there
// is none, and else says what has moved.
package order

import (
	"fmt"
	"slices"
)

// acting compares two lists of what is loaded, each in the order of loading. Whatever is inert may come, go or move.
func acting(before, after []string, inert func(string) bool) error {
	if slices.Equal(before, after) {
		return nil
	}
	old, now := firstOfEach(before, inert), firstOfEach(after, inert)
	for i, name := range old {
		switch {
		case i < len(now) && now[i] == name:
		case !slices.Contains(now, name):
			return fmt.Errorf("%s may act when it is loaded, and is no longer imported", name)
		case !slices.Contains(old, now[i]):
			return fmt.Errorf("%s may act when it is loaded, and is newly imported", now[i])
		default:
			return fmt.Errorf("%s moves above %s, and both may act when they are loaded", now[i], name)
		}
	}
	if len(now) > len(old) {
		return fmt.Errorf("%s may act when it is loaded, and is newly imported", now[len(old)])
	}
	return nil
}

// firstOfEach leaves out what is inert, and each repeat, since a module is loaded once.
func firstOfEach(names []string, inert func(string) bool) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		repeats := seen[name]
		seen[name] = true
		return repeats || inert(name)
	})
}
