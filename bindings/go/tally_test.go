package weft_test

import (
	"crypto/ed25519"
	"errors"
	"math"
	"math/big"
	"os"
	"os/signal"
	"regexp"
	"slices"
	"sync"
	"syscall"
	"testing"

	"weft"
)

var rules = weft.Rules{Context: []byte("height 9")}

func secretOf(number int) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(append(make([]byte, 31), byte(number)))
}

func setOf(count int) *weft.ValidatorSet {
	var validators []weft.Validator
	for number := range count {
		key := [32]byte(secretOf(number).Public().(ed25519.PublicKey))
		validators = append(validators, weft.Validator{ID: weft.ID{byte(number)}, Key: key, Weight: math.MaxUint64})
	}
	return must(weft.NewValidatorSet(validators))
}

func voteOf(number int, block byte) weft.Vote {
	vote := weft.Vote{Voter: weft.ID{byte(number)}, Block: weft.ID{block}, Preference: uint32(number % 2)}
	vote.Signature = [64]byte(ed25519.Sign(secretOf(number), must(vote.Message(rules))))
	return vote
}

func weightOf(voters int64) *big.Int {
	return new(big.Int).Mul(big.NewInt(voters), new(big.Int).SetUint64(math.MaxUint64))
}

func TestARound(t *testing.T) {
	set := setOf(4)
	tally := must(set.NewTally(rules))
	forged := voteOf(3, 2)
	forged.Block[0] = 1
	verdicts, quorum, err := tally.Add([]weft.Vote{voteOf(0, 1), voteOf(1, 1), voteOf(1, 1), voteOf(1, 2), voteOf(9, 1), forged})
	expected := []weft.Verdict{weft.Counted, weft.Counted, weft.Duplicate, weft.Counted, weft.UnknownVoter, weft.BadSignature}
	if err != nil || quorum != nil || !slices.Equal(verdicts, expected) {
		t.Fatal(verdicts, quorum, err)
	}
	var failure *weft.Error
	if _, err := tally.Certificate(); !errors.As(err, &failure) || failure.Status != weft.Rejected {
		t.Fatal(err)
	}
	_, quorum, _ = tally.Add([]weft.Vote{voteOf(2, 1)})
	if quorum == nil || quorum.Weight.Cmp(weightOf(3)) != 0 || quorum.Preferring.Cmp(weightOf(1)) != 0 {
		t.Fatal(quorum)
	}
	result := must(tally.Result())
	if len(result.Blocks) != 2 || result.Counted != 4 || result.Invalid != 1 ||
		!slices.Equal(result.Equivocations, []weft.Equivocation{{voteOf(1, 1), voteOf(1, 2)}}) {
		t.Fatal(result)
	}
	certificate := must(tally.Certificate())
	if block := must(set.CheckCertificate(certificate, rules)); block.Block != quorum.Block {
		t.Fatal(block)
	}
	if _, err := set.CheckCertificate(certificate, weft.Rules{}); err == nil {
		t.Fatal("the context is not checked")
	}
	set.Close()
	tally.Close()
	if _, err := weft.NewValidatorSet(nil); !errors.As(err, &failure) || failure.Status != weft.Invalid {
		t.Fatal(err)
	}
}

func TestClosingInAnyOrderWhileInUse(t *testing.T) {
	set := setOf(8)
	tally := must(set.NewTally(rules))
	set.Close()
	if _, err := set.NewTally(rules); !errors.Is(err, weft.ErrClosed) {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for number := range 8 {
		group.Go(func() {
			votes := []weft.Vote{voteOf(number, 1)}
			for turn := 0; ; turn++ {
				verdicts, _, err := tally.Add(votes)
				if errors.Is(err, weft.ErrClosed) {
					return
				}
				if err != nil || verdicts[0] != weft.Counted+weft.Verdict(min(turn, 1)) {
					t.Error(verdicts, err)
				}
				if turn == 50 {
					tally.Close()
				}
			}
		})
	}
	group.Wait()
}

func handledSignals() string {
	return string(slices.Concat(regexp.MustCompile(`Sig(Ign|Cgt):.*`).FindAll(must(os.ReadFile("/proc/self/status")), -1)...))
}

func TestSignalsStayWithGo(t *testing.T) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT)
	defer signal.Stop(signals)
	before := handledSignals()
	set := setOf(1)
	defer set.Close()
	tally := must(set.NewTally(rules))
	defer tally.Close()
	// Enough to start the workers.
	if _, quorum, err := tally.Add(slices.Repeat([]weft.Vote{voteOf(0, 1)}, 5000)); quorum == nil {
		t.Fatal(err)
	}
	if after := handledSignals(); after != before {
		t.Fatal(before, "became", after)
	}
	must(0, syscall.Kill(os.Getpid(), syscall.SIGINT))
	<-signals
	defer func() {
		if recover() == nil {
			t.Error("a nil pointer does not panic")
		}
	}()
	var missing *weft.Vote
	t.Log(missing.Preference)
}
