package lists_test

import (
	"slices"
	"strconv"
	"testing"

	"lintburn/supervisor/lists"
)

func TestFilterAndPartitionKeepTheOrder(t *testing.T) {
	list, even := []int{4, 1, 2, 3}, func(n int) bool { return n%2 == 0 }
	yes, no := lists.Partition(list, even)
	if !slices.Equal(yes, []int{4, 2}) || !slices.Equal(no, []int{1, 3}) || !slices.Equal(lists.Filter(list, even), yes) {
		t.Errorf("got %v and %v, and by Filter %v", yes, no, lists.Filter(list, even))
	}
	if none := lists.Filter(no, even); none != nil {
		t.Errorf("got %#v, want nil", none)
	}
}

func TestMapParallelIsMap(t *testing.T) {
	for _, size := range []int{0, 1, 1000} {
		list := make([]int, size)
		for i := range list {
			list[i] = i * i
		}
		if got, want := lists.MapParallel(list, strconv.Itoa), lists.Map(list, strconv.Itoa); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
