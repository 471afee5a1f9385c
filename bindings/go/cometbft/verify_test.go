package cometbft

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/cometbft/cometbft/crypto"
	"github.com/cometbft/cometbft/crypto/secp256k1"
	cmtmath "github.com/cometbft/cometbft/libs/math"
	"github.com/cometbft/cometbft/types"

	"weft"
)

// The functions can take the place of CometBFT's.
var (
	_ = []func(string, *types.ValidatorSet, types.BlockID, int64, *types.Commit) error{
		VerifyCommit, VerifyCommitLight, types.VerifyCommit, types.VerifyCommitLight}
	_ = []func(string, *types.ValidatorSet, *types.Commit, cmtmath.Fraction) error{
		VerifyCommitLightTrusting, types.VerifyCommitLightTrusting}
)

func (m *maker) request(chain string) Request {
	set := m.set(m.IntN(10), 1+m.IntN(20))
	request := Request{Validators: set, BlockID: m.blockID(m.bytes(32)), Height: m.upTo(62)}
	if m.IntN(20) == 0 {
		request.BlockID = types.BlockID{}
	}
	request.Commit = m.commit(chain, request.Height, request.BlockID, set, 4+m.IntN(30))
	votes := request.Commit.Signatures
	vote := &votes[m.IntN(len(votes))]
	switch change := m.IntN(20); {
	case change < 3 && vote.Signature != nil:
		vote.Signature[m.IntN(64)] ^= 1
	case change == 3 && vote.Signature != nil:
		vote.BlockIDFlag ^= 1
	case change == 4:
		*vote = votes[m.IntN(len(votes))]
	case change == 5:
		request.Commit.Round ^= 1
	case change == 6:
		request.Height++
	case change == 7:
		request.Commit.Signatures = votes[1:]
	case change == 8 && vote.Signature != nil:
		vote.Signature = vote.Signature[1:]
	case change == 9:
		request.BlockID = m.blockID(m.bytes(32))
	}
	return request
}

// outcome names an error's kind with its numbers, whichever side worded it.
func outcome(err error) string {
	kinds := map[string]string{
		`wrong signature \(#(\d+)|signature (\d+) is invalid`:         "signature",
		`mismatch at index (\d+)|signature (\d+) has another address`: "address",
		`double vote.* and (\d+)\)|signature (\d+) is its validator`:  "twice",
	}
	for pattern, kind := range kinds {
		if found := regexp.MustCompile(pattern).FindStringSubmatch(fmt.Sprint(err)); found != nil {
			return kind + " " + found[1] + found[2]
		}
	}
	return fmt.Sprint(err)
}

func TestVerdictsAreThoseOfCometBFT(t *testing.T) {
	m := newMaker(1)
	seen := map[string]int{}
	compare := func(what string, ours, theirs error) {
		t.Helper()
		if outcome(ours) != outcome(theirs) || types.IsErrNotEnoughVotingPowerSigned(ours) != types.IsErrNotEnoughVotingPowerSigned(theirs) {
			t.Fatalf("%s: %v, where CometBFT gives %v", what, ours, theirs)
		}
		if ours == nil || errors.As(ours, new(*weft.Error)) {
			seen[strings.Fields(outcome(ours))[0]]++
		}
	}
	for _, chain := range []string{"", "c", "cosmoshub-4", strings.Repeat("x", 50), strings.Repeat("x", 51)} {
		var requests []Request
		for range 80 {
			requests = append(requests, m.request(chain))
		}
		full, light := VerifyCommits(chain, requests), VerifyCommitsLight(chain, requests)
		for i, r := range requests {
			theirs := types.VerifyCommit(chain, r.Validators, r.BlockID, r.Height, r.Commit)
			compare("full", VerifyCommit(chain, r.Validators, r.BlockID, r.Height, r.Commit), theirs)
			compare("full, together", full[i], theirs)
			theirs = types.VerifyCommitLight(chain, r.Validators, r.BlockID, r.Height, r.Commit)
			compare("light", VerifyCommitLight(chain, r.Validators, r.BlockID, r.Height, r.Commit), theirs)
			compare("light, together", light[i], theirs)
			trusted, level := m.set(m.IntN(10), 1+m.IntN(20)), cmtmath.Fraction{Numerator: m.Uint64N(4), Denominator: 3}
			compare("trusting", VerifyCommitLightTrusting(chain, trusted, r.Commit, level),
				types.VerifyCommitLightTrusting(chain, trusted, r.Commit, level))
		}
	}
	for _, kind := range []string{"<nil>", "signature", "address", "twice"} {
		if seen[kind] == 0 {
			t.Errorf("Weft itself never came to the verdict %s: %v", kind, seen)
		}
	}
}

func TestWhatIsLeftToCometBFT(t *testing.T) {
	m := newMaker(2)
	m.adopt(secp256k1.GenPrivKeySecp256k1([]byte("other")))
	set, id := m.set(37, 4), m.blockID(m.bytes(32))
	commit := m.commit("c", 1, id, set, 1<<30)
	if err := VerifyCommit("c", set, id, 1, commit); err != nil {
		t.Error(err)
	}
	if VerifyCommit("d", set, id, 1, commit) == nil || VerifyCommit("c", nil, id, 1, commit) == nil ||
		VerifyCommitLight("c", set, id, 1, nil) == nil {
		t.Error("a false commit is accepted")
	}
}

// The first budget holds no batch, and the second no combs.
func TestVerdictsWithLittleMemory(t *testing.T) {
	t.Cleanup(func() { must(0, weft.Configure(weft.Options{})) })
	m := newMaker(8)
	set, id := m.set(0, 40), m.blockID(m.bytes(32))
	commit := m.commit("c", 1, id, set, 1<<30)
	for _, memory := range []uint64{1 << 10, 1 << 20} {
		must(0, weft.Configure(weft.Options{CPUs: 1, Memory: memory}))
		for range 20 {
			if err := VerifyCommit("c", set, id, 1, commit); err != nil {
				t.Fatal(memory, err)
			}
		}
		if VerifyCommit("d", set, id, 1, commit) == nil {
			t.Error("a false commit is accepted")
		}
	}
	for range 20 {
		batch := new(weft.BatchVerifier[crypto.PubKey])
		for i, validator := range set.Validators {
			must(0, batch.Add(validator.PubKey, commit.VoteSignBytes("c", int32(i)), commit.Signatures[i].Signature))
		}
		if whole, _ := batch.Verify(); !whole {
			t.Fatal(batch.Err())
		}
	}
}

func TestBatchVerifier(t *testing.T) {
	batch := NewBatchVerifier()
	for i, secret := range newMaker(3).pool[:3] {
		must(0, batch.Add(secret.PubKey(), []byte{byte(i % 2)}, must(secret.Sign([]byte{0}))))
	}
	if whole, valid := batch.Verify(); whole || fmt.Sprint(valid) != "[true false true]" {
		t.Error(whole, valid)
	}
}
