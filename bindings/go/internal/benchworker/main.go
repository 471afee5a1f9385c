// Command benchworker is the Go side of bench/ed25519. It reads signatures, builds around them the
// commits or the votes that they belong to, and then answers each request with a time.
package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/cometbft/cometbft/crypto"
	"github.com/cometbft/cometbft/crypto/ed25519"
	"github.com/cometbft/cometbft/types"
	voi "github.com/oasisprotocol/curve25519-voi/primitives/ed25519"

	"weft"
	"weft/cometbft"
)

const commitSize = 128

type signed struct {
	key                crypto.PubKey
	expanded           *voi.ExpandedPublicKey
	signature, message []byte
}

// An entrant says whether the signatures in a range are valid.
type entrant func(first, end int) bool

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func readSignatures(input io.Reader, count int) []signed {
	all := make([]signed, count)
	expanded := map[string]*voi.ExpandedPublicKey{}
	for i := range all {
		head := make([]byte, 97)
		must(io.ReadFull(input, head))
		key, message := head[:32], make([]byte, head[96])
		must(io.ReadFull(input, message))
		if expanded[string(key)] == nil {
			expanded[string(key)] = must(voi.NewExpandedPublicKey(key))
		}
		all[i] = signed{ed25519.PubKey(key), expanded[string(key)], head[32:96], message}
	}
	return all
}

func commitsOf(all []signed) entrant {
	set := &types.ValidatorSet{}
	for _, each := range all[:commitSize] {
		set.Validators = append(set.Validators,
			&types.Validator{Address: each.key.Bytes()[:20], PubKey: each.key, VotingPower: 1000})
	}
	var requests []cometbft.Request
	for signatures := range slices.Chunk(all, commitSize) {
		number := int64(len(requests))
		hash := bytes.Repeat([]byte{0x55}, 32)
		binary.LittleEndian.PutUint64(hash, uint64(number))
		id := types.BlockID{Hash: hash, PartSetHeader: types.PartSetHeader{Total: 1, Hash: hash}}
		commit := &types.Commit{Height: number + 1, BlockID: id}
		for voter, each := range signatures {
			commit.Signatures = append(commit.Signatures, types.CommitSig{
				BlockIDFlag:      types.BlockIDFlagCommit,
				ValidatorAddress: set.Validators[voter].Address,
				Timestamp:        time.Unix(1_700_000_000+number, 1_000_003*int64(voter)),
				Signature:        each.signature,
			})
		}
		requests = append(requests, cometbft.Request{Validators: set, BlockID: id, Height: commit.Height, Commit: commit})
	}
	return func(first, end int) bool {
		part := requests[first/commitSize : end/commitSize]
		if len(part) == 1 {
			return cometbft.VerifyCommit("weft-bench-1", set, part[0].BlockID, part[0].Height, part[0].Commit) == nil
		}
		return errors.Join(cometbft.VerifyCommits("weft-bench-1", part)...) == nil
	}
}

func roundOf(all []signed) entrant {
	var validators []weft.Validator
	var votes []weft.Vote
	block := weft.ID(bytes.Repeat([]byte{7}, 32))
	for _, each := range all {
		key := weft.ID(each.key.Bytes())
		validators = append(validators, weft.Validator{ID: key, Key: key, Weight: 1000})
		votes = append(votes, weft.Vote{Voter: key, Block: block, Preference: 1, Signature: [64]byte(each.signature)})
	}
	slices.SortFunc(validators, func(a, b weft.Validator) int { return bytes.Compare(a.Key[:], b.Key[:]) })
	set := must(weft.NewValidatorSet(validators))
	return func(first, end int) bool {
		tally := must(set.NewTally(weft.Rules{}))
		defer tally.Close()
		verdicts, quorum, err := tally.Add(votes[first:end])
		return err == nil && quorum != nil && slices.Max(verdicts) == weft.Counted
	}
}

func batchesOf(all []signed) (ours, theirs entrant) {
	ours = func(first, end int) bool {
		batch := cometbft.NewBatchVerifier()
		for _, each := range all[first:end] {
			must(0, batch.Add(each.key, each.message, each.signature))
		}
		valid, _ := batch.Verify()
		return valid
	}
	options := &voi.Options{Verify: voi.VerifyOptionsZIP_215}
	theirs = func(first, end int) bool {
		batch := voi.NewBatchVerifierWithCapacity(end - first)
		for _, each := range all[first:end] {
			batch.AddExpandedWithOptions(each.expanded, each.message, each.signature, options)
		}
		return batch.VerifyBatchOnly(nil)
	}
	return ours, theirs
}

func timed(verify entrant, first, end, batch, threads int) time.Duration {
	var group sync.WaitGroup
	start := time.Now()
	for thread := range threads {
		stop := first + (end-first)*(thread+1)/threads
		group.Go(func() {
			for next := first + (end-first)*thread/threads; next < stop; next += batch {
				if !verify(next, min(next+batch, stop)) {
					log.Fatal("a valid signature was refused")
				}
			}
		})
	}
	group.Wait()
	return time.Since(start)
}

func main() {
	input := bufio.NewReader(os.Stdin)
	kind := os.Args[1]
	all := readSignatures(input, must(strconv.Atoi(os.Args[2])))
	entrants := map[string]entrant{}
	entrants["batch"], entrants["voi"] = batchesOf(all)
	entrants[kind] = map[string]func([]signed) entrant{"commits": commitsOf, "round": roundOf}[kind](all)
	for {
		var name string
		var first, end, batch, threads int
		if _, err := fmt.Fscanln(input, &name, &first, &end, &batch, &threads); err != nil {
			return
		}
		elapsed := timed(entrants[name], first, end, batch, threads)
		// So that no collection runs during another's turn.
		runtime.GC()
		fmt.Println(elapsed.Seconds())
	}
}
