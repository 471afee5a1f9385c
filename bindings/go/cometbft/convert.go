package cometbft

/*
#cgo pkg-config: weft
#include <weft/cometbft.h>
*/
import "C"

import (
	"strings"
	"time"
	"unsafe"

	"github.com/cometbft/cometbft/crypto/ed25519"
	"github.com/cometbft/cometbft/types"
)

// Each conversion says whether the C structure can hold the value.

func fill[T C.uint8_t | C.char](array []T, from []byte) bool {
	copy(unsafe.Slice((*byte)(unsafe.Pointer(&array[0])), len(array)), from)
	return len(from) == len(array)
}

func convertHash(to *C.weft_comet_hash, from []byte) bool {
	to.present = len(from) > 0
	return fill(to.bytes[:], from) || len(from) == 0
}

func convertChain(to *C.weft_comet_chain, id string) bool {
	fill(to.id[:], []byte(id))
	return len(id) <= C.WEFT_COMET_MAX_CHAIN_ID && !strings.ContainsRune(id, 0)
}

// Protobuf has the years from 1 to 9999.
var firstSecond, endSecond = time.Time{}.Unix(), time.Date(10000, 1, 1, 0, 0, 0, 0, time.UTC).Unix()

func convertVote(to *C.weft_comet_vote, from *types.CommitSig) bool {
	to.flag = C.uint32_t(from.BlockIDFlag)
	if from.BlockIDFlag == types.BlockIDFlagAbsent {
		return true
	}
	seconds := from.Timestamp.Unix()
	to.time = C.weft_comet_time{seconds: C.int64_t(seconds), nanoseconds: C.int32_t(from.Timestamp.Nanosecond())}
	return fill(to.signature[:], from.Signature) && fill(to.address[:], from.ValidatorAddress) &&
		seconds >= firstSecond && seconds < endSecond
}

func convertCommit(to *C.weft_comet_commit, votes []C.weft_comet_vote, from *types.Commit) bool {
	*to = C.weft_comet_commit{
		height: C.int64_t(from.Height), round: C.int32_t(from.Round),
		votes: unsafe.SliceData(votes), count: C.size_t(len(votes)),
	}
	to.block_id.parts = C.uint32_t(from.BlockID.PartSetHeader.Total)
	for i := range votes {
		if !convertVote(&votes[i], &from.Signatures[i]) {
			return false
		}
	}
	return convertHash(&to.block_id.hash, from.BlockID.Hash) &&
		convertHash(&to.block_id.parts_hash, from.BlockID.PartSetHeader.Hash)
}

// convertSet returns nil unless the set has only Ed25519 keys, and powers that CometBFT allows.
func convertSet(from *types.ValidatorSet) []C.weft_comet_validator {
	to := make([]C.weft_comet_validator, len(from.Validators))
	room := types.MaxTotalVotingPower
	for i, each := range from.Validators {
		key, _ := each.PubKey.(ed25519.PubKey)
		if !fill(to[i].key[:], key) || !fill(to[i].address[:], each.Address) ||
			each.VotingPower < 0 || each.VotingPower > room {
			return nil
		}
		to[i].power = C.int64_t(each.VotingPower)
		room -= each.VotingPower
	}
	return to
}
