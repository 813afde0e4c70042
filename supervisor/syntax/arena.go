package syntax

// arena cuts small slices from larger blocks, which saves most of a tree's allocations.
type arena[T any] struct {
	free      []T
	blockSize int
}

// Blocks double between these sizes, in items.
const minBlock, maxBlock = 16, 128

// take returns count zero items. Appending to them copies them.
func (a *arena[T]) take(count int) []T {
	if len(a.free) < count {
		a.blockSize = min(max(2*a.blockSize, minBlock), maxBlock)
		if count >= a.blockSize {
			return make([]T, count)
		}
		a.free = make([]T, a.blockSize)
	}
	taken := a.free[:count:count]
	a.free = a.free[count:]
	return taken
}
