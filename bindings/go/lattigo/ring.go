// Package lattigo does the ring arithmetic of lattice schemes on Lattigo's own rings and
// polynomials, with the same bytes: batched NTTs, Montgomery conversions, products of matrices, and
// their ranks.
//
// Coefficients must be reduced, as all of Lattigo's functions but the Lazy ones leave them. Any
// other gives an error and leaves every operand as it was, also in place; other results then mean
// nothing. They are taken for secrets: no branch or address depends on one, and Weft leaves no copy
// of them. Arguments are in Lattigo's order, with the results last. Goroutines may share a Ring.
package lattigo

/*
#cgo noescape weft_ring_execute
#cgo nocallback weft_ring_execute
#cgo pkg-config: weft
#include <weft/lattice.h>
*/
import "C"

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/tuneinsight/lattigo/v6/ring"

	"weft/internal/native"
)

// mostPlans is how many shapes of batches a Ring keeps plans for.
const mostPlans = 64

// Ring works in a ring.Ring at its level. Polynomials may have further levels, which it leaves alone.
type Ring struct {
	degree, moduli int
	plans          *plans
	batches        [3]atomic.Uint64 // by place
}

// Statistics counts batches by where the scheduler has placed them.
type Statistics struct {
	OnCallingThread, OnCPUs, OnGPUs uint64
}

type place int

const (
	onCallingThread place = iota
	onCPUs
	onGPUs
)

type plan struct {
	handle *native.Handle
	place  place
}

// plans has the C ring, and a plan for each shape of batch that was used lately.
type plans struct {
	sync.Mutex
	runtime, ring *native.Handle
	kept          map[C.weft_ring_batch]plan
}

func invalid(format string, arguments ...any) error {
	return &native.Error{Status: native.Invalid, Message: fmt.Sprintf(format, arguments...)}
}

// checkRoots refuses a ring that was given other roots of unity than Lattigo chooses.
func checkRoots(given *ring.Ring, info *C.weft_ring_info) error {
	for i, sub := range given.SubRings[:info.count] {
		if sub.NTTTable == nil || len(sub.RootsForward) != sub.N ||
			ring.IMForm(sub.RootsForward[sub.N/2], sub.Modulus, sub.MRedConstant) != uint64(info.roots[i]) {
			return invalid("the ring's NTT modulo %d does not have Lattigo's standard root of unity", sub.Modulus)
		}
	}
	return nil
}

// NewRing prepares a ring of the Standard type, with a degree from 16 to 65536 and moduli of up to
// 61 bits.
func NewRing(given *ring.Ring) (*Ring, error) {
	if given == nil || len(given.SubRings) == 0 || given.Type() != ring.Standard {
		return nil, invalid("it takes a ring of the Standard type, Z[X]/(X^N + 1)")
	}
	parent, err := native.Runtime()
	if err != nil {
		return nil, err
	}
	defer parent.Release()
	moduli := given.ModuliChain()[:given.Level()+1]
	var made *C.weft_ring
	var cause C.weft_error
	status := C.weft_ring_create(&made, C.size_t(given.N()), (*C.uint64_t)(&moduli[0]), C.size_t(len(moduli)), &cause)
	if err := native.Check(status, &cause); err != nil {
		return nil, err
	}
	handle := native.NewHandle(unsafe.Pointer(made), parent, func(pointer unsafe.Pointer) {
		C.weft_ring_destroy((*C.weft_ring)(pointer))
	})
	if err := checkRoots(given, C.weft_ring_describe(made)); err != nil {
		handle.Close()
		return nil, err
	}
	r := &Ring{degree: given.N(), moduli: len(moduli)}
	r.plans = &plans{runtime: parent, ring: handle, kept: map[C.weft_ring_batch]plan{}}
	runtime.AddCleanup(r, (*plans).close, r.plans)
	return r, nil
}

// Close frees the ring's tables and plans. The garbage collector would do so later.
func (r *Ring) Close() { r.plans.close() }

// Statistics says where the ring's work has run so far.
func (r *Ring) Statistics() Statistics {
	return Statistics{r.batches[onCallingThread].Load(), r.batches[onCPUs].Load(), r.batches[onGPUs].Load()}
}

func (p *plans) forget(keep int) {
	for batch, each := range p.kept {
		if len(p.kept) > keep {
			each.handle.Close()
			delete(p.kept, batch)
		}
	}
}

func (p *plans) close() {
	p.Lock()
	defer p.Unlock()
	p.forget(0)
	p.ring.Close()
}

func (p *plans) create(batch C.weft_ring_batch) (plan, error) {
	if err := p.ring.Acquire(); err != nil {
		return plan{}, err
	}
	defer p.ring.Release()
	var made *C.weft_ring_plan
	var cause C.weft_error
	status := C.weft_ring_plan_create(&made, (*C.weft_runtime)(p.runtime.Pointer), (*C.weft_ring)(p.ring.Pointer), batch, &cause)
	if err := native.Check(status, &cause); err != nil {
		return plan{}, err
	}
	where := onCPUs
	if info := C.weft_ring_plan_describe(made); info.gpus > 0 {
		where = onGPUs
	} else if info.on_calling_thread {
		where = onCallingThread
	}
	return plan{native.NewHandle(unsafe.Pointer(made), p.ring, func(pointer unsafe.Pointer) {
		C.weft_ring_plan_destroy((*C.weft_ring_plan)(pointer))
	}), where}, nil
}

// acquire returns a plan whose handle the caller releases.
func (p *plans) acquire(batch C.weft_ring_batch) (plan, error) {
	p.Lock()
	defer p.Unlock()
	found, ok := p.kept[batch]
	if !ok {
		var err error
		if found, err = p.create(batch); err != nil {
			return plan{}, err
		}
		p.forget(mostPlans - 1)
		p.kept[batch] = found
	}
	return found, found.handle.Acquire()
}

// The lists of a call.
const (
	first = iota
	second
	addends
	results
)

var listNames = [...]string{"first operands", "second operands", "addends", "results"}

// call has the addresses of one batch's polynomials, which stay pinned until it is done.
type call struct {
	lists  [len(listNames)][]uintptr
	pinner runtime.Pinner
}

var calls = sync.Pool{New: func() any { return new(call) }}

func (c *call) finish() {
	c.pinner.Unpin()
	for i := range c.lists {
		c.lists[i] = c.lists[i][:0]
	}
	calls.Put(c)
}

// pinned says whether an earlier list has this address at this place. A second pin costs much more.
func (c *call) pinned(list, at int, address uintptr) bool {
	for _, earlier := range c.lists[:list] {
		if at < len(earlier) && earlier[at] == address {
			return true
		}
	}
	return false
}

func (c *call) add(r *Ring, list int, polynomials []ring.Poly) error {
	for _, polynomial := range polynomials {
		if len(polynomial.Coeffs) < r.moduli {
			return invalid("polynomial %d of the %s has %d moduli, and the ring has %d",
				len(c.lists[list])/r.moduli, listNames[list], len(polynomial.Coeffs), r.moduli)
		}
		for _, coefficients := range polynomial.Coeffs[:r.moduli] {
			if len(coefficients) != r.degree {
				return invalid("polynomial %d of the %s has %d coefficients, and the ring's degree is %d",
					len(c.lists[list])/r.moduli, listNames[list], len(coefficients), r.degree)
			}
			address := uintptr(unsafe.Pointer(&coefficients[0]))
			if !c.pinned(list, len(c.lists[list]), address) {
				c.pinner.Pin(&coefficients[0])
			}
			c.lists[list] = append(c.lists[list], address)
		}
	}
	return nil
}

func (c *call) execute(r *Ring, batch C.weft_ring_batch) error {
	chosen, err := r.plans.acquire(batch)
	if err != nil {
		return err
	}
	defer chosen.handle.Release()
	var lists [len(listNames)]**C.uint64_t
	for i, list := range c.lists {
		lists[i] = (**C.uint64_t)(unsafe.Pointer(unsafe.SliceData(list)))
	}
	var cause C.weft_error
	status := C.weft_ring_execute((*C.weft_ring_plan)(chosen.handle.Pointer),
		lists[results], lists[first], lists[second], lists[addends], nil, &cause)
	r.batches[chosen.place].Add(1)
	return native.Check(status, &cause)
}
