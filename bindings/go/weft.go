// Package weft verifies Ed25519 signatures by ZIP-215 and tallies validators' votes, on the CPUs and
// GPUs of the process. It is safe across goroutines and installs no signal handler.
package weft

import "weft/internal/native"

// Error is a failure that the C library reports, with its Status and Message.
type Error = native.Error

// Status is the kind of an Error.
type Status = native.Status

const (
	// Rejected is a negative verdict.
	Rejected = native.Rejected
	// Invalid is for bad arguments and malformed input.
	Invalid = native.Invalid
	// Exhausted is a lack of memory, or a device that failed.
	Exhausted = native.Exhausted
)

// ErrClosed is what an object gives after its Close.
var ErrClosed = native.ErrClosed

// Options says on what Weft runs: CPUs and GPUs (0 for all, negative for none), the ISA by name, and
// the Memory budget in bytes. The zero value leaves everything to Weft.
type Options = native.Options

// Configure sets the options for all later work. It is optional. Worker threads belong to the
// process, so close the objects that use them before asking for other devices.
func Configure(options Options) error { return native.Configure(options) }
