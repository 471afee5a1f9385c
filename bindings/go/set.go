package weft

// #include <weft/votes.h>
import "C"

import (
	"math/big"
	"runtime"
	"unsafe"

	"weft/internal/native"
)

// ID names a validator or a block.
type ID = [C.WEFT_ID_SIZE]byte

// Validator is a member of a set.
type Validator struct {
	ID     ID
	Key    [C.WEFT_KEY_SIZE]byte
	Weight uint64
}

// Vote is a voter's signature on the Message of a block and a preference.
type Vote struct {
	Voter      ID
	Block      ID
	Preference uint32 // 0 or 1
	Signature  [C.WEFT_SIGNATURE_SIZE]byte
}

// C reads slices of these in place. This does not compile unless they lie as its structs do.
var (
	_ [unsafe.Sizeof(Validator{})]byte        = [C.sizeof_weft_validator]byte{}
	_ [unsafe.Offsetof(Validator{}.Key)]byte  = [unsafe.Offsetof(C.weft_validator{}.key)]byte{}
	_ [unsafe.Sizeof(Vote{})]byte             = [C.sizeof_weft_vote]byte{}
	_ [unsafe.Offsetof(Vote{}.Block)]byte     = [unsafe.Offsetof(C.weft_vote{}.block)]byte{}
	_ [unsafe.Offsetof(Vote{}.Signature)]byte = [unsafe.Offsetof(C.weft_vote{}.signature)]byte{}
)

// Threshold is the share of the total weight that a block must pass, or with AtLeast reach. The zero
// value is more than two thirds.
type Threshold struct {
	Numerator, Denominator uint64
	AtLeast                bool
}

// Rules are what a round is held under.
type Rules struct {
	Threshold Threshold
	// Context is signed with each vote, so that it cannot be replayed in another round. It may name
	// the chain, the height and the round, in up to 256 bytes.
	Context []byte
}

// BlockWeight is what a block has gathered.
type BlockWeight struct {
	Block              ID
	Weight, Preferring *big.Int
	Passes             bool
}

func (r Rules) use(call func(rules *C.weft_round_rules, cause *C.weft_error) C.weft_status) error {
	rules := C.weft_round_rules{threshold: C.weft_threshold{
		numerator:   C.uint64_t(r.Threshold.Numerator),
		denominator: C.uint64_t(r.Threshold.Denominator),
		at_least:    C.bool(r.Threshold.AtLeast),
	}}
	var pinner runtime.Pinner
	defer pinner.Unpin()
	if len(r.Context) > 0 {
		pinner.Pin(&r.Context[0])
		rules.context, rules.context_size = (*C.uint8_t)(&r.Context[0]), C.size_t(len(r.Context))
	}
	var cause C.weft_error
	return native.Check(call(&rules, &cause), &cause)
}

// Message returns the bytes that the vote's signature is on.
func (v Vote) Message(rules Rules) ([]byte, error) {
	message := make([]byte, 32)
	return message, rules.use(func(rules *C.weft_round_rules, cause *C.weft_error) C.weft_status {
		return C.weft_vote_message((*C.uint8_t)(&message[0]), (*C.weft_vote)(unsafe.Pointer(&v)), rules, cause)
	})
}

func bigOf(total C.weft_total) *big.Int {
	sum := new(big.Int).SetUint64(uint64(total.high))
	return sum.Lsh(sum, 64).Add(sum, new(big.Int).SetUint64(uint64(total.low)))
}

func blockOf(block *C.weft_block_weight) BlockWeight {
	return BlockWeight{ID(bytesOf(block.block[:])), bigOf(block.weight), bigOf(block.preferring), bool(block.passes)}
}

// ValidatorSet is a set with its keys prepared, to be kept for many rounds.
type ValidatorSet struct {
	handle *native.Handle
	info   C.weft_validator_set_info
}

// NewValidatorSet prepares validators, which need distinct IDs and some weight.
func NewValidatorSet(validators []Validator) (*ValidatorSet, error) {
	parent, err := native.Runtime()
	if err != nil {
		return nil, err
	}
	defer parent.Release()
	var made *C.weft_validator_set
	var cause C.weft_error
	status := C.weft_validator_set_create(&made, (*C.weft_runtime)(parent.Pointer),
		(*C.weft_validator)(unsafe.Pointer(unsafe.SliceData(validators))), C.size_t(len(validators)),
		C.WEFT_KEYS_REUSED, &cause)
	if err := native.Check(status, &cause); err != nil {
		return nil, err
	}
	set := &ValidatorSet{info: *C.weft_validator_set_describe(made)}
	set.handle = native.NewHandle(unsafe.Pointer(made), parent, func(pointer unsafe.Pointer) {
		C.weft_validator_set_destroy((*C.weft_validator_set)(pointer))
	})
	native.CloseWith(set, set.handle)
	return set, nil
}

// Close frees the set, once its tallies are closed. The garbage collector would do so later.
func (s *ValidatorSet) Close() { s.handle.Close() }

// Hash returns the hash of the IDs and weights.
func (s *ValidatorSet) Hash() [32]byte { return [32]byte(bytesOf(s.info.hash[:])) }

// TotalWeight returns the sum of all weights.
func (s *ValidatorSet) TotalWeight() *big.Int { return bigOf(s.info.total_weight) }

func (s *ValidatorSet) use(rules Rules,
	call func(*C.weft_validator_set, *C.weft_round_rules, *C.weft_error) C.weft_status) error {
	defer runtime.KeepAlive(s)
	if err := s.handle.Acquire(); err != nil {
		return err
	}
	defer s.handle.Release()
	return rules.use(func(rules *C.weft_round_rules, cause *C.weft_error) C.weft_status {
		return call((*C.weft_validator_set)(s.handle.Pointer), rules, cause)
	})
}

// CheckCertificate returns the block that a certificate proves a quorum for, under these rules.
func (s *ValidatorSet) CheckCertificate(certificate []byte, rules Rules) (BlockWeight, error) {
	var block C.weft_block_weight
	err := s.use(rules, func(set *C.weft_validator_set, rules *C.weft_round_rules, cause *C.weft_error) C.weft_status {
		return C.weft_certificate_check(&block, set, rules, (*C.uint8_t)(unsafe.SliceData(certificate)),
			C.size_t(len(certificate)), nil, cause)
	})
	return blockOf(&block), err
}
