package weft

// #include <weft/votes.h>
import "C"

import (
	"math/big"
	"runtime"
	"slices"
	"sync"
	"unsafe"

	"weft/internal/native"
)

// Verdict is what became of a vote.
type Verdict uint32

const (
	// Unseen is for a vote that Add failed before.
	Unseen Verdict = C.WEFT_VOTE_UNSEEN
	// Counted is for a voter's first valid vote for a block.
	Counted Verdict = C.WEFT_VOTE_COUNTED
	// Duplicate is for a later one.
	Duplicate Verdict = C.WEFT_VOTE_DUPLICATE
	// UnknownVoter is for an ID that the set lacks.
	UnknownVoter Verdict = C.WEFT_VOTE_UNKNOWN_VOTER
	// BadSignature is for a vote that the set's key for the voter did not sign.
	BadSignature Verdict = C.WEFT_VOTE_BAD_SIGNATURE
)

func (v Verdict) String() string {
	return [...]string{"unseen", "counted", "duplicate", "unknown voter", "bad signature", "?"}[min(v, BadSignature+1)]
}

// Equivocation is two votes of one voter for different blocks. It shows misbehaviour only if the
// round has a context; without one they may be from different rounds.
type Equivocation struct {
	First, Second Vote
}

// Result is the state of a round. It does not depend on the order of the votes.
type Result struct {
	Quorum        *BlockWeight // the one block that passes; nil if none does, or several
	Needed        *big.Int
	Blocks        []BlockWeight // heaviest first
	Equivocations []Equivocation

	Counted, Duplicates, Unknown, Invalid int
}

// Tally is one round of votes.
type Tally struct {
	lock   sync.Mutex
	handle *native.Handle
}

// NewTally starts a round.
func (s *ValidatorSet) NewTally(rules Rules) (*Tally, error) {
	var tally *Tally
	err := s.use(rules, func(set *C.weft_validator_set, rules *C.weft_round_rules, cause *C.weft_error) C.weft_status {
		var made *C.weft_tally
		status := C.weft_tally_create(&made, set, rules, cause)
		if status == C.WEFT_OK {
			tally = &Tally{handle: native.NewHandle(unsafe.Pointer(made), s.handle, func(pointer unsafe.Pointer) {
				C.weft_tally_destroy((*C.weft_tally)(pointer))
			})}
			native.CloseWith(tally, tally.handle)
		}
		return status
	})
	return tally, err
}

// Close frees the tally. The garbage collector would do so later.
func (t *Tally) Close() { t.handle.Close() }

func (t *Tally) use(call func(tally *C.weft_tally, cause *C.weft_error) C.weft_status) error {
	defer runtime.KeepAlive(t)
	if err := t.handle.Acquire(); err != nil {
		return err
	}
	defer t.handle.Release()
	t.lock.Lock()
	defer t.lock.Unlock()
	var cause C.weft_error
	return native.Check(call((*C.weft_tally)(t.handle.Pointer), &cause), &cause)
}

func quorumOf(info *C.weft_tally_info) *BlockWeight {
	if !info.quorum {
		return nil
	}
	winner := blockOf(&info.winner)
	return &winner
}

// Add verifies and counts a batch of any size. It returns each vote's verdict, and the block that
// has the quorum after them, or nil.
func (t *Tally) Add(votes []Vote) (verdicts []Verdict, quorum *BlockWeight, err error) {
	verdicts = make([]Verdict, len(votes))
	err = t.use(func(tally *C.weft_tally, cause *C.weft_error) C.weft_status {
		status := C.weft_tally_add((*C.weft_vote_verdict)(unsafe.SliceData(verdicts)), tally,
			(*C.weft_vote)(unsafe.Pointer(unsafe.SliceData(votes))), C.size_t(len(votes)), nil, cause)
		quorum = quorumOf(C.weft_tally_describe(tally))
		return status
	})
	return verdicts, quorum, err
}

// Result reports on all the votes so far.
func (t *Tally) Result() (Result, error) {
	var result Result
	err := t.use(func(tally *C.weft_tally, cause *C.weft_error) C.weft_status {
		info := C.weft_tally_describe(tally)
		result = Result{
			Quorum:        quorumOf(info),
			Needed:        bigOf(info.needed),
			Equivocations: make([]Equivocation, info.equivocations),
			Counted:       int(info.verdicts[Counted]),
			Duplicates:    int(info.verdicts[Duplicate]),
			Unknown:       int(info.verdicts[UnknownVoter]),
			Invalid:       int(info.verdicts[BadSignature]),
		}
		blocks := make([]C.weft_block_weight, info.blocks)
		C.weft_tally_blocks(unsafe.SliceData(blocks), tally)
		for i := range blocks {
			result.Blocks = append(result.Blocks, blockOf(&blocks[i]))
		}
		return C.weft_tally_equivocations(
			(*C.weft_equivocation)(unsafe.Pointer(unsafe.SliceData(result.Equivocations))), tally, cause)
	})
	return result, err
}

// Certificate returns the fewest votes that make the quorum, for ValidatorSet.CheckCertificate.
func (t *Tally) Certificate() ([]byte, error) {
	var made C.weft_certificate
	defer C.weft_certificate_free(&made)
	err := t.use(func(tally *C.weft_tally, cause *C.weft_error) C.weft_status {
		return C.weft_tally_certify(&made, tally, cause)
	})
	return slices.Clone(unsafe.Slice((*byte)(made.bytes), made.size)), err
}
