package linters

import "sync"

// lazy holds a value that is costly to get. Unlike sync.OnceValues it does not remember a failure,
// which may have come from one caller's cancelled context.
type lazy[T any] struct {
	mu    sync.Mutex
	known bool
	value T
}

func (l *lazy[T]) get(fetch func() (T, error)) (value T, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.known {
		l.value, err = fetch()
		l.known = err == nil
	}
	return l.value, err
}
