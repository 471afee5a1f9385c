// Package native has what the public packages share: errors, lifetimes, the process's runtime and
// its prepared keys.
package native

/*
#cgo pkg-config: weft
#include <weft/runtime.h>
*/
import "C"

import (
	"sync"
	"unsafe"
)

// Status is the kind of a failure.
type Status int

// The statuses of the C library.
const (
	Rejected  Status = C.WEFT_REJECTED
	Invalid   Status = C.WEFT_INVALID
	Exhausted Status = C.WEFT_EXHAUSTED
)

// Error is a failure that the C library reports.
type Error struct {
	Status  Status
	Message string
}

func (e *Error) Error() string { return "weft: " + e.Message }

// Check makes an error, or nil, of a weft_status and a pointer to its weft_error.
func Check[S ~uint32, E any](status S, cause *E) error {
	if status == C.WEFT_OK {
		return nil
	}
	return &Error{Status(status), C.GoString((*C.char)(unsafe.Pointer(cause)))}
}

// Options says on what Weft runs. The zero value leaves everything to Weft.
type Options struct {
	CPUs   int    // worker threads; 0 for all cores, and negative for none
	GPUs   int    // 0 for all that are usable, and negative for none
	ISA    string // such as "avx2"; empty for the best
	Memory uint64 // the budget in bytes
}

var current struct {
	sync.Mutex
	options Options
	runtime *Handle
}

func deviceCount(given int) C.int {
	if given == 0 {
		return C.WEFT_AUTO
	}
	return C.int(min(max(given, 0), 1<<20))
}

func createRuntime(options Options) (*Handle, error) {
	chosen := C.weft_runtime_defaults()
	chosen.cpus, chosen.gpus = deviceCount(options.CPUs), deviceCount(options.GPUs)
	chosen.memory = C.size_t(options.Memory)
	for options.ISA != "" && chosen.isa < C.WEFT_ISA_COUNT &&
		C.GoString(C.weft_isa_name(chosen.isa)) != options.ISA {
		chosen.isa++
	}
	var made *C.weft_runtime
	var cause C.weft_error
	if err := Check(C.weft_runtime_create(&made, &chosen, &cause), &cause); err != nil {
		return nil, err
	}
	return NewHandle(unsafe.Pointer(made), nil, func(pointer unsafe.Pointer) {
		C.weft_runtime_destroy((*C.weft_runtime)(pointer))
	}), nil
}

// Configure replaces the runtime. If that fails, the earlier options stay.
func Configure(options Options) error {
	defer forgetKeys()
	forgetKeys()
	current.Lock()
	defer current.Unlock()
	if current.runtime != nil {
		current.runtime.Close()
	}
	var err error
	if current.runtime, err = createRuntime(options); err == nil {
		current.options = options
	}
	return err
}

// Runtime acquires the process's weft_runtime, which the caller releases.
func Runtime() (*Handle, error) {
	current.Lock()
	defer current.Unlock()
	var err error
	if current.runtime == nil {
		if current.runtime, err = createRuntime(current.options); err != nil {
			return nil, err
		}
	}
	return current.runtime, current.runtime.Acquire()
}
