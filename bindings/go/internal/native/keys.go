package native

// #include <weft/ed25519.h>
import "C"

import (
	"iter"
	"maps"
	"slices"
	"sync"
	"unsafe"
)

// Key is an Ed25519 public key.
type Key = [C.WEFT_KEY_SIZE]byte

type keySet map[Key]struct{}

// Keys are prepared once going without has cost as much as preparing would. So keys that come once
// cost nothing, and no sequence of keys costs more than twice what was needed. The unit is what a
// signature loses when its key is not prepared.
const (
	costOfACall = 30
	costOfAKey  = 13
	maxKeys     = C.WEFT_MAX_KEYS_WITH_COMBS
)

var cache struct {
	sync.Mutex
	verifier *Handle
	prepared keySet // replaced, never changed
	missed   keySet
	lost     int
}

func forgetKeys() { install(nil, nil) }

func install(verifier *Handle, keys keySet) {
	cache.Lock()
	old := cache.verifier
	cache.verifier, cache.prepared = verifier, keys
	cache.Unlock()
	if old != nil {
		old.Close()
	}
}

// prepare installs a verifier, and returns it acquired.
func prepare(keys keySet) (*Handle, error) {
	runtime, err := Runtime()
	if err != nil {
		return nil, err
	}
	defer runtime.Release()
	list := slices.Collect(maps.Keys(keys))
	var made *C.weft_ed25519
	var cause C.weft_error
	status := C.weft_ed25519_create(&made, (*C.weft_runtime)(runtime.Pointer),
		(*C.uint8_t)(unsafe.Pointer(unsafe.SliceData(list))), C.size_t(len(list)),
		C.WEFT_KEYS_REUSED, &cause)
	if err := Check(status, &cause); err != nil {
		return nil, err
	}
	verifier := NewHandle(unsafe.Pointer(made), runtime, func(pointer unsafe.Pointer) {
		C.weft_ed25519_destroy((*C.weft_ed25519)(pointer))
	})
	err = verifier.Acquire()
	install(verifier, keys)
	return verifier, err
}

// noteMisses returns the keys to prepare, once that is due.
func noteMisses(missing []Key, lost int, keys iter.Seq2[Key, int]) keySet {
	cache.Lock()
	defer cache.Unlock()
	if cache.missed == nil || len(cache.missed) > maxKeys {
		cache.missed, cache.lost = keySet{}, 0
	}
	for _, key := range missing {
		cache.missed[key] = struct{}{}
	}
	cache.lost += costOfACall + lost
	count := len(cache.missed) + len(cache.prepared)
	if len(cache.missed) > maxKeys || cache.lost < costOfAKey*min(count, maxKeys) {
		return nil
	}
	wanted := cache.missed
	cache.missed = nil
	if count <= maxKeys {
		maps.Copy(wanted, cache.prepared)
	}
	for key := range keys {
		if len(wanted) < maxKeys {
			wanted[key] = struct{}{}
		}
	}
	return wanted
}

// Verifier acquires a weft_ed25519 for keys that each have so many signatures to verify. The caller
// releases it.
func Verifier(keys iter.Seq2[Key, int]) (*Handle, error) {
	cache.Lock()
	verifier, prepared := cache.verifier, cache.prepared
	if verifier != nil && verifier.Acquire() != nil {
		verifier = nil
	}
	cache.Unlock()
	var missing []Key
	lost := 0
	for key, signatures := range keys {
		if _, found := prepared[key]; !found && len(missing) <= maxKeys {
			missing = append(missing, key)
			lost += signatures
		}
	}
	var wanted keySet
	if missing != nil {
		wanted = noteMisses(missing, lost, keys)
	}
	if verifier != nil && wanted == nil {
		return verifier, nil
	}
	fresh, err := prepare(wanted)
	switch {
	case err != nil && verifier != nil:
		// Prepared keys only save time, so it is no failure if they do not fit.
		return verifier, nil
	case err != nil && wanted != nil:
		return prepare(nil)
	case verifier != nil:
		verifier.Release()
	}
	return fresh, err
}

// IsPrepared says whether the cache holds a key.
func IsPrepared(key Key) bool {
	cache.Lock()
	defer cache.Unlock()
	_, found := cache.prepared[key]
	return found
}
