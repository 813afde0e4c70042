package supervisor

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// Proofs make much garbage beside little that lasts. So the heap may grow to three times what is in use, but
// past roomyHeap only by a third.
const (
	gcPercent = 200
	roomyHeap = 520 << 20
)

// tuneHeap gives way to the runtime's own settings in the environment.
var tuneHeap = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(gcPercent)
		limitHeap(struct{}{})
	}
})

// limitHeap runs again after each collection.
func limitHeap(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(roomyHeap, int64(live[0].Value.Uint64())*4/3))
	runtime.AddCleanup(new(*byte), limitHeap, struct{}{})
}
