package host

import (
	"sync"
	"sync/atomic"
)

// Handles gives Go values small non-zero numbers that SQLite can hold in place
// of pointers. Get takes no lock, as it runs for every row. The zero value is
// ready to use.
type Handles[T any] struct {
	mu    sync.Mutex
	slots atomic.Pointer[[]atomic.Pointer[T]]
	used  uintptr
	free  []uintptr
}

// Add returns a new handle for v.
func (h *Handles[T]) Add(v *T) uintptr {
	h.mu.Lock()
	defer h.mu.Unlock()
	var id uintptr
	if last := len(h.free) - 1; last >= 0 {
		id, h.free = h.free[last], h.free[:last]
	} else {
		h.used++
		id = h.used
	}
	if old := h.slots.Load(); old == nil || id >= uintptr(len(*old)) {
		grown := make([]atomic.Pointer[T], 2*id+62)
		for i := uintptr(1); i < id; i++ {
			grown[i].Store((*old)[i].Load())
		}
		h.slots.Store(&grown)
	}
	(*h.slots.Load())[id].Store(v)
	return id
}

// Get returns the value of a live handle.
func (h *Handles[T]) Get(id uintptr) *T { return (*h.slots.Load())[id].Load() }

// Remove ends a handle.
func (h *Handles[T]) Remove(id uintptr) {
	h.mu.Lock()
	defer h.mu.Unlock()
	(*h.slots.Load())[id].Store(nil)
	h.free = append(h.free, id)
}
