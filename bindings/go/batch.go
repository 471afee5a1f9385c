package weft

/*
#cgo pkg-config: weft
#include <weft/ed25519.h>
*/
import "C"

import (
	"fmt"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"weft/internal/native"
)

// PublicKey is the part of CometBFT's crypto.PubKey that a BatchVerifier uses.
type PublicKey interface {
	Bytes() []byte
	Type() string
}

// Key is a PublicKey made of plain bytes.
type Key []byte

// Bytes returns the key.
func (k Key) Bytes() []byte { return k }

// Type returns "ed25519".
func (Key) Type() string { return "ed25519" }

// BatchVerifier collects signatures and verifies them together. Keys that keep coming back, in any
// batch of the process, are prepared and then verify faster. The zero value is ready for use, and a
// *BatchVerifier[crypto.PubKey] is a crypto.BatchVerifier of CometBFT.
type BatchVerifier[K PublicKey] struct {
	lock       sync.Mutex
	signatures []C.weft_signed
	messages   []byte
	err        error
}

// Add copies a signature into the batch.
func (b *BatchVerifier[K]) Add(key K, message, signature []byte) error {
	if any(key) == nil || key.Type() != "ed25519" || len(key.Bytes()) != C.WEFT_KEY_SIZE {
		return &Error{Status: Invalid, Message: "the key is not an Ed25519 key of 32 bytes"}
	}
	if len(signature) != C.WEFT_SIGNATURE_SIZE {
		return &Error{Status: Invalid, Message: fmt.Sprintf("the signature has %d bytes, not 64", len(signature))}
	}
	added := C.weft_signed{size: C.size_t(len(message))}
	copy(bytesOf(added.key[:]), key.Bytes())
	copy(bytesOf(added.signature[:]), signature)
	b.lock.Lock()
	defer b.lock.Unlock()
	b.signatures = append(roomFor(b.signatures, 1), added)
	b.messages = append(roomFor(b.messages, len(message)), message...)
	return nil
}

// roomFor grows a slice in far fewer steps than append does.
func roomFor[T any](slice []T, more int) []T {
	if cap(slice)-len(slice) >= more {
		return slice
	}
	return slices.Grow(slice, more+3*len(slice)+min(31*more, 4096))
}

func bytesOf(array []C.uint8_t) []byte {
	return unsafe.Slice((*byte)(unsafe.SliceData(array)), len(array))
}

// Verify says whether the batch has signatures and all are valid, and gives each one's verdict. If
// Weft itself fails, none is valid that was not verified, and Err has the cause.
func (b *BatchVerifier[K]) Verify() (bool, []bool) {
	b.lock.Lock()
	defer b.lock.Unlock()
	if len(b.signatures) == 0 {
		return false, nil
	}
	valid := make([]bool, len(b.signatures))
	b.err = verify(valid, b.signatures, b.messages)
	return b.err == nil && !slices.Contains(valid, false), valid
}

// Err returns what kept the last Verify from reaching its verdicts, or nil.
func (b *BatchVerifier[K]) Err() error {
	b.lock.Lock()
	defer b.lock.Unlock()
	return b.err
}

func verify(valid []bool, signatures []C.weft_signed, messages []byte) error {
	verifier, err := native.Verifier(func(yield func(native.Key, int) bool) {
		for i := 0; i < len(signatures) && yield(native.Key(bytesOf(signatures[i].key[:])), 1); i++ {
		}
	})
	if err != nil {
		return err
	}
	defer verifier.Release()
	var pinner runtime.Pinner
	defer pinner.Unpin()
	if len(messages) > 0 {
		pinner.Pin(&messages[0])
	}
	for i := range signatures {
		signatures[i].message = nil
		if size := signatures[i].size; size > 0 {
			signatures[i].message, messages = (*C.uint8_t)(&messages[0]), messages[size:]
		}
	}
	var cause C.weft_error
	return native.Check(C.weft_ed25519_verify((*C.bool)(unsafe.Pointer(&valid[0])),
		(*C.weft_ed25519)(verifier.Pointer), &signatures[0], C.size_t(len(signatures)), nil, &cause), &cause)
}
