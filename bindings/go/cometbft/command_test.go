package cometbft

// The command `weft votes commit`, on replies that CometBFT's own module encodes.

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	cmtjson "github.com/cometbft/cometbft/libs/json"
	"github.com/cometbft/cometbft/light"
	"github.com/cometbft/cometbft/types"
)

type report struct {
	Status  int
	Error   string
	Commits []struct {
		Valid, Anchored bool
		Reason          string
		BlockHash       string `json:"block_hash"`
		ValidatorsHash  string `json:"validators_hash"`
		SignedPower     string `json:"signed_power"`
	}
}

func run(t *testing.T, arguments ...[]string) report {
	t.Helper()
	folder := must(exec.Command("pkg-config", "--libs-only-L", "weft").Output())
	command := filepath.Join(strings.TrimSpace(string(folder[2:])), "weft")
	output, _ := exec.Command(command, slices.Concat([]string{"votes", "commit", "--json"}, slices.Concat(arguments...))...).Output()
	var read report
	must(0, json.Unmarshal(output, &read))
	return read
}

func save(t *testing.T, result any) string {
	path := filepath.Join(t.TempDir(), "reply.json")
	must(0, os.WriteFile(path, fmt.Appendf(nil, `{"jsonrpc":"2.0","id":-1,"result":%s}`, must(cmtjson.Marshal(result))), 0o600))
	return path
}

func saveCommit(t *testing.T, header *types.SignedHeader) []string {
	return []string{save(t, map[string]*types.SignedHeader{"signed_header": header})}
}

// savePages lists them last first.
func savePages(t *testing.T, height int64, set *types.ValidatorSet) (arguments []string) {
	type page struct {
		Height     int64              `json:"block_height"`
		Validators []*types.Validator `json:"validators"`
		Total      int                `json:"total"`
	}
	for validators := range slices.Chunk(set.Validators, 7) {
		arguments = append([]string{"--validators", save(t, page{height, validators, set.Size()})}, arguments...)
	}
	return arguments
}

var start = time.Date(2026, 2, 28, 23, 0, 0, 0, time.UTC)

func TestHashesAndQuorums(t *testing.T) {
	m := newMaker(4)
	var arguments []string
	var headers []*types.SignedHeader
	var expected []error
	for i := range int64(40) {
		set, height := m.set(0, int(i+1)), 1+i*m.upTo(50)/40*40+i
		header := m.signedHeader(strings.Repeat("é", 1+m.IntN(25)), height, start.Add(time.Duration(m.upTo(60))), set, set)
		header.Commit = m.commit(header.ChainID, height, header.Commit.BlockID, set, 7)
		headers = append(headers, header)
		expected = append(expected, types.VerifyCommit(header.ChainID, set, header.Commit.BlockID, height, header.Commit))
		arguments = slices.Concat(arguments, savePages(t, height, set), saveCommit(t, header))
	}
	read := run(t, arguments)
	if len(read.Commits) != len(headers) || !slices.Contains(expected, nil) || read.Status != 1 {
		t.Fatal(read)
	}
	for i, commit := range read.Commits {
		if commit.Valid != (expected[i] == nil) || commit.Anchored || commit.BlockHash != headers[i].Hash().String() ||
			commit.ValidatorsHash != headers[i].ValidatorsHash.String() {
			t.Errorf("%+v, where CometBFT gives %v", commit, expected[i])
		}
	}
}

func TestAMissingPage(t *testing.T) {
	m := newMaker(5)
	set := m.set(0, 20)
	pages, commit := savePages(t, 3, set), saveCommit(t, m.signedHeader("c", 3, start, set, set))
	if read := run(t, pages[2:], pages[2:], commit); read.Status != 2 || !strings.Contains(read.Error, "a page is missing") {
		t.Error(read)
	}
}

func TestLightClientStepsAreThoseOfCometBFT(t *testing.T) {
	m := newMaker(6)
	seen := map[string]bool{}
	for range 120 {
		old := m.set(0, 8)
		set := m.set(m.IntN(8), 8)
		next := []*types.ValidatorSet{old, set, set}[m.IntN(3)]
		trusted := m.signedHeader("c", 5, start, old, next)
		chain := []string{"c", "d"}[m.IntN(15)/14]
		when := start.Add(time.Duration(m.IntN(12)-1) * 5 * time.Second)
		header := m.signedHeader(chain, []int64{4, 6, 6, 6, 9, 9, 9, 9}[m.IntN(8)], when, set, set)
		now := start.Add(time.Duration(6+m.IntN(8)) * 5 * time.Second)
		theirs := light.Verify(trusted, old, header, set, time.Minute, now, 10*time.Second, light.DefaultTrustLevel)
		if header.Height == 9 && next == set {
			// Weft skips by the trusted header's next validators when it has them.
			theirs = light.Verify(trusted, set, header, set, time.Minute, now, 10*time.Second, light.DefaultTrustLevel)
		}
		read := run(t, savePages(t, 5, old), savePages(t, header.Height, set), saveCommit(t, header),
			[]string{"--trusting-period", "1m", "--now", now.Format(time.RFC3339), "--trusted"}, saveCommit(t, trusted))
		if (read.Status == 0) != (theirs == nil) || read.Status > 1 || read.Commits[0].Anchored != (theirs == nil) {
			t.Fatalf("%+v, where CometBFT gives %v", read, theirs)
		}
		seen[fmt.Sprint(header.Height == 6, " ", read.Commits[0].Reason)] = true
	}
	for _, part := range []string{"true \n", "false \n", "expired", "another chain", "not above", "not later",
		"future", "as its next", "by the trusted"} {
		found := false
		for reason := range seen {
			found = found || strings.Contains(reason+"\n", part)
		}
		if !found {
			t.Errorf("no case came to %q", part)
		}
	}
}

func TestAnotherBlockProtocol(t *testing.T) {
	m := newMaker(9)
	set := m.set(0, 4)
	trusted, header := m.signedHeader("c", 1, start, set, set), m.signedHeader("c", 2, start.Add(1), set, set)
	header.Version.Block++
	header.Commit = m.commit("c", 2, m.blockID(header.Hash()), set, 1<<30)
	theirs := light.VerifyAdjacent(trusted, header, set, time.Hour, start, time.Second)
	read := run(t, savePages(t, 1, set), saveCommit(t, header),
		[]string{"--now", start.Format(time.RFC3339), "--trusted"}, saveCommit(t, trusted))
	if theirs == nil || read.Status != 1 || !strings.Contains(read.Commits[0].Reason, "block protocol") {
		t.Errorf("%+v, where CometBFT gives %v", read, theirs)
	}
}

func TestTrustPassesAlongAChain(t *testing.T) {
	m := newMaker(7)
	sets := []*types.ValidatorSet{m.set(0, 8), m.set(10, 8), m.set(20, 8), m.set(30, 8)}
	sign := func(height int64, set int) []string {
		header := m.signedHeader("c", height, start.Add(time.Duration(height)), sets[set], sets[min(set+1, 3)])
		header.Commit = m.commit("c", height, header.Commit.BlockID, sets[set], 1<<30)
		return saveCommit(t, header)
	}
	options := slices.Concat([]string{"--now", start.Format(time.RFC3339), "--trusted"}, sign(1, 0))
	for i, set := range sets {
		options = append(options, savePages(t, int64(i+1), set)...)
	}
	second, third := sign(2, 1), sign(3, 2)
	if read := run(t, options, third, second); read.Status != 0 {
		t.Error(read)
	}
	if read := run(t, options, third); read.Status != 1 {
		t.Error(read)
	}
	if read := run(t, options, second, sign(2, 3)); !read.Commits[0].Valid || read.Commits[1].Valid {
		t.Error("a stranger's block has the wrong effect:", read)
	}
	if read := run(t, options, second, sign(2, 1), third); read.Commits[2].Valid || !strings.Contains(read.Commits[0].Reason, "forks") {
		t.Error(read)
	}
}
