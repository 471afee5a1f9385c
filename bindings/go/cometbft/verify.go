// Package cometbft has CometBFT's commit verification, with the same signatures and verdicts. Keys
// that keep coming back are prepared, whatever happens to their order and power.
//
// What Weft has no kernel for goes to CometBFT's own functions: other key types, commits of a single
// signature, and fields of the wrong size. So does a batch that Weft lacks the memory or a device for,
// since callers take any error for a bad commit.
package cometbft

// #include <weft/cometbft.h>
import "C"

import (
	"math"
	"math/bits"
	"runtime"
	"unsafe"

	"github.com/cometbft/cometbft/crypto"
	cmtmath "github.com/cometbft/cometbft/libs/math"
	"github.com/cometbft/cometbft/types"

	"weft"
	"weft/internal/native"
)

// NewBatchVerifier returns an empty batch for Ed25519 keys.
func NewBatchVerifier() crypto.BatchVerifier { return new(weft.BatchVerifier[crypto.PubKey]) }

// Request is a commit, and what it should be a commit of.
type Request struct {
	Validators *types.ValidatorSet
	BlockID    types.BlockID
	Height     int64
	Commit     *types.Commit
}

// VerifyCommit requires more than two thirds of the power for the block, and every signature valid.
func VerifyCommit(chainID string, vals *types.ValidatorSet, blockID types.BlockID, height int64,
	commit *types.Commit) error {
	return VerifyCommits(chainID, []Request{{vals, blockID, height, commit}})[0]
}

// VerifyCommitLight is VerifyCommit that looks only at votes for the block, until they are enough.
func VerifyCommitLight(chainID string, vals *types.ValidatorSet, blockID types.BlockID, height int64,
	commit *types.Commit) error {
	return VerifyCommitsLight(chainID, []Request{{vals, blockID, height, commit}})[0]
}

// VerifyCommitLightTrusting requires that more than trustLevel of a trusted set's power signed the
// commit, which may be of another set.
func VerifyCommitLightTrusting(chainID string, vals *types.ValidatorSet, commit *types.Commit,
	trustLevel cmtmath.Fraction) error {
	return verify(rule{chainID, C.WEFT_COMET_TRUSTING, trustLevel}, []Request{{Validators: vals, Commit: commit}})[0]
}

var twoThirds = cmtmath.Fraction{Numerator: 2, Denominator: 3}

// VerifyCommits is VerifyCommit on each request, as one batch. That is the fastest way to sync.
func VerifyCommits(chainID string, requests []Request) []error {
	return verify(rule{chainID, C.WEFT_COMET_FULL, twoThirds}, requests)
}

// VerifyCommitsLight is the same for VerifyCommitLight.
func VerifyCommitsLight(chainID string, requests []Request) []error {
	return verify(rule{chainID, C.WEFT_COMET_LIGHT, twoThirds}, requests)
}

type rule struct {
	chainID string
	kind    C.weft_comet_rule
	level   cmtmath.Fraction
}

func (r rule) leaveToCometBFT(request Request) error {
	switch r.kind {
	case C.WEFT_COMET_FULL:
		return types.VerifyCommit(r.chainID, request.Validators, request.BlockID, request.Height, request.Commit)
	case C.WEFT_COMET_LIGHT:
		return types.VerifyCommitLight(r.chainID, request.Validators, request.BlockID, request.Height, request.Commit)
	}
	return types.VerifyCommitLightTrusting(r.chainID, request.Validators, request.Commit, r.level)
}

// isOrdinary leaves out what CometBFT refuses before it looks at a signature, and single signatures.
func (r rule) isOrdinary(request Request) bool {
	set, commit := request.Validators, request.Commit
	if set == nil || commit == nil || len(set.Validators) == 0 || len(commit.Signatures) < 2 ||
		max(len(set.Validators), len(commit.Signatures)) > C.WEFT_MAX_KEYS {
		return false
	}
	if r.kind != C.WEFT_COMET_TRUSTING {
		return len(set.Validators) == len(commit.Signatures) && request.Height == commit.Height &&
			request.BlockID.Equals(commit.BlockID)
	}
	var total uint64
	for _, each := range set.Validators {
		total += uint64(each.VotingPower)
	}
	high, low := bits.Mul64(total, r.level.Numerator)
	return high == 0 && max(low, r.level.Denominator) <= math.MaxInt64 && r.level.Numerator < r.level.Denominator
}

type convertedSet struct {
	validators []C.weft_comet_validator
	commits    int
}

type batch struct {
	pinner runtime.Pinner
	sets   map[*types.ValidatorSet]*convertedSet
	checks []C.weft_comet_check
	votes  []C.weft_comet_vote // that are not taken yet
}

func (b *batch) add(r rule, request Request) bool {
	set := b.sets[request.Validators]
	if set == nil {
		set = &convertedSet{validators: convertSet(request.Validators)}
		b.sets[request.Validators] = set
	}
	check := C.weft_comet_check{rule: r.kind}
	votes := b.votes[:len(request.Commit.Signatures)]
	b.votes = b.votes[len(votes):]
	if set.validators == nil || !convertChain(&check.chain, r.chainID) ||
		!convertCommit(&check.commit, votes, request.Commit) {
		return false
	}
	check.threshold.numerator = C.uint64_t(r.level.Numerator)
	check.threshold.denominator = C.uint64_t(r.level.Denominator)
	check.set = C.weft_comet_set{validators: &set.validators[0], count: C.size_t(len(set.validators))}
	b.pinner.Pin(check.set.validators)
	b.pinner.Pin(check.commit.votes)
	b.checks = append(b.checks, check)
	set.commits++
	return true
}

func (b *batch) keys(yield func(native.Key, int) bool) {
	for _, set := range b.sets {
		for i := range set.validators {
			if !yield(*(*native.Key)(unsafe.Pointer(&set.validators[i].key)), set.commits) {
				return
			}
		}
	}
}

func (b *batch) run(verdicts []C.weft_comet_verdict) error {
	if len(verdicts) == 0 {
		return nil
	}
	verifier, err := native.Verifier(b.keys)
	if err != nil {
		return err
	}
	defer verifier.Release()
	var cause C.weft_error
	return native.Check(C.weft_comet_verify(&verdicts[0], (*C.weft_ed25519)(verifier.Pointer),
		&b.checks[0], C.size_t(len(b.checks)), nil, &cause), &cause)
}

func errorOf(verdict *C.weft_comet_verdict) error {
	switch verdict.fault {
	case C.WEFT_COMET_VALID:
		return nil
	case C.WEFT_COMET_TOO_LITTLE_POWER:
		return types.ErrNotEnoughVotingPowerSigned{Got: int64(verdict.claimed_power), Needed: int64(verdict.needed_power - 1)}
	}
	var cause C.weft_error
	return native.Check(C.weft_comet_explain(verdict, &cause), &cause)
}

func verify(r rule, requests []Request) []error {
	work := batch{sets: map[*types.ValidatorSet]*convertedSet{}}
	defer work.pinner.Unpin()
	votes := 0
	for _, request := range requests {
		if request.Commit != nil {
			votes += len(request.Commit.Signatures)
		}
	}
	work.votes = make([]C.weft_comet_vote, votes)
	results := make([]error, len(requests))
	var batched []int
	for i, request := range requests {
		if r.isOrdinary(request) && work.add(r, request) {
			batched = append(batched, i)
		} else {
			results[i] = r.leaveToCometBFT(request)
		}
	}
	verdicts := make([]C.weft_comet_verdict, len(batched))
	err := work.run(verdicts)
	for i, request := range batched {
		if err == nil {
			results[request] = errorOf(&verdicts[i])
		} else {
			results[request] = r.leaveToCometBFT(requests[request])
		}
	}
	return results
}
