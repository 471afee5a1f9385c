package cometbft

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/cometbft/cometbft/crypto"
	"github.com/cometbft/cometbft/crypto/ed25519"
	"github.com/cometbft/cometbft/proto/tendermint/version"
	"github.com/cometbft/cometbft/types"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A maker makes random sets and signed headers with CometBFT's own code.
type maker struct {
	*rand.Rand
	secrets map[string]crypto.PrivKey
	pool    []crypto.PrivKey
}

func newMaker(seed uint64) *maker {
	made := &maker{Rand: rand.New(rand.NewPCG(seed, 0)), secrets: map[string]crypto.PrivKey{}}
	for number := range 40 {
		made.adopt(ed25519.GenPrivKeyFromSecret(fmt.Append(nil, number)))
	}
	return made
}

func (m *maker) adopt(secret crypto.PrivKey) {
	m.pool = append(m.pool, secret)
	m.secrets[string(secret.PubKey().Address())] = secret
}

func (m *maker) bytes(size int) []byte {
	made := make([]byte, size)
	for i := range made {
		made[i] = byte(m.Uint32())
	}
	return made
}

// upTo is of any magnitude below 2^bits, and often zero.
func (m *maker) upTo(bits int) int64 { return m.Int64N(1<<bits) >> m.IntN(bits+bits/4) }

func (m *maker) set(first, count int) *types.ValidatorSet {
	var validators []*types.Validator
	scale := 1 + m.upTo(50)
	for _, secret := range m.pool[first : first+count] {
		validators = append(validators, types.NewValidator(secret.PubKey(), scale*(1+m.Int64N(3))))
	}
	return types.NewValidatorSet(validators)
}

func (m *maker) blockID(hash []byte) types.BlockID {
	return types.BlockID{Hash: hash, PartSetHeader: types.PartSetHeader{Total: 1 + uint32(m.upTo(31)), Hash: m.bytes(32)}}
}

// commit has absent and nil votes, each for one validator in `rarity`.
func (m *maker) commit(chain string, height int64, id types.BlockID, set *types.ValidatorSet, rarity int) *types.Commit {
	commit := &types.Commit{Height: height, Round: int32(m.upTo(31)), BlockID: id}
	for i, validator := range set.Validators {
		vote := types.CommitSig{BlockIDFlag: types.BlockIDFlagCommit, ValidatorAddress: validator.Address,
			Timestamp: time.Unix(m.upTo(37)-m.upTo(33), m.upTo(29)).UTC()}
		switch m.IntN(rarity) {
		case 0:
			commit.Signatures = append(commit.Signatures, types.NewCommitSigAbsent())
			continue
		case 1:
			vote.BlockIDFlag = types.BlockIDFlagNil
		}
		commit.Signatures = append(commit.Signatures, vote)
		commit.Signatures[i].Signature = must(m.secrets[string(validator.Address)].Sign(commit.VoteSignBytes(chain, int32(i))))
	}
	return commit
}

func (m *maker) signedHeader(chain string, height int64, when time.Time, set, next *types.ValidatorSet) *types.SignedHeader {
	hash := func() []byte { return m.bytes(32 * min(1, m.IntN(4))) }
	header := &types.Header{
		Version: version.Consensus{Block: 11, App: uint64(m.upTo(62))}, ChainID: chain, Height: height, Time: when,
		LastCommitHash: hash(), DataHash: hash(), ValidatorsHash: set.Hash(), NextValidatorsHash: next.Hash(),
		ConsensusHash: hash(), AppHash: m.bytes(int(m.upTo(8))), LastResultsHash: hash(), EvidenceHash: hash(),
		ProposerAddress: m.bytes(20),
	}
	if height > 1 {
		header.LastBlockID = m.blockID(m.bytes(32))
	}
	return &types.SignedHeader{Header: header, Commit: m.commit(chain, height, m.blockID(header.Hash()), set, 20)}
}
