package native

import (
	"errors"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// ErrClosed is what an object gives after its Close.
var ErrClosed = errors.New("weft: the object is closed")

// Handle counts the users of a C object, so that it ends after its last call and its last child,
// in whatever order goroutines close things.
type Handle struct {
	Pointer unsafe.Pointer
	users   atomic.Int64
	closed  atomic.Bool
	parent  *Handle
	destroy func(unsafe.Pointer)
}

// NewHandle takes over an object. The caller must hold the parent, which may be nil.
func NewHandle(pointer unsafe.Pointer, parent *Handle, destroy func(unsafe.Pointer)) *Handle {
	handle := &Handle{Pointer: pointer, parent: parent, destroy: destroy}
	handle.users.Store(1)
	if parent != nil {
		parent.users.Add(1)
	}
	return handle
}

// CloseWith closes the handle once its owner is garbage.
func CloseWith[Owner any](owner *Owner, handle *Handle) {
	runtime.AddCleanup(owner, (*Handle).Close, handle)
}

// Acquire holds the object until Release.
func (h *Handle) Acquire() error {
	for {
		users := h.users.Load()
		if users == 0 || h.closed.Load() {
			return ErrClosed
		}
		if h.users.CompareAndSwap(users, users+1) {
			return nil
		}
	}
}

// Release undoes an Acquire.
func (h *Handle) Release() {
	if h.users.Add(-1) == 0 {
		h.destroy(h.Pointer)
		if h.parent != nil {
			h.parent.Release()
		}
	}
}

// Close refuses new users. It may be called again.
func (h *Handle) Close() {
	if !h.closed.Swap(true) {
		h.Release()
	}
}
