package diff

import (
	"slices"
	"testing"
)

func TestForward(t *testing.T) {
	patch := Parse(Unified("a", []byte("a\nb\nc\nd\ngone\ne\n"), []byte("a\n1\n2\n3\n4\nd\ne\n")))
	var got []int
	for line := 1; line <= 7; line++ {
		got = append(got, patch.Forward(line))
	}
	if want := []int{1, 2, 4, 6, 7, 7, 8}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
