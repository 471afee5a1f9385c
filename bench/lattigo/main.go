// This times Weft's Go package beside Lattigo, on as many threads. See ../README.md.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tuneinsight/lattigo/v6/ring"

	"weft"
	"weft/internal/ringtail"
	"weft/lattigo"
)

const (
	warmUps = 2
	signers = 7
	// The first prime above 2^48 with NTTs of degree 4096, which Ringtail's lacks.
	longModulus = 0x100000000e001
	// One NTT is too short for the clock, so a turn has this many.
	singleCalls = 2000
)

// race has the two sides' work, and says whether they have come to the same.
type race struct {
	size, calls int
	weft, peer  func()
	agree       func() bool
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func open(degree int, modulus uint64) (*ring.Ring, *lattigo.Ring) {
	r, err := ring.NewRing(degree, []uint64{modulus})
	check(err)
	fast, err := lattigo.NewRing(r)
	check(err)
	return r, fast
}

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func transforms(degree int, modulus uint64, inverse bool) func(count int) race {
	return func(count int) race {
		r, fast := open(degree, modulus)
		ours, theirs := ringtail.Polynomials(r, seeded(), count), ringtail.Polynomials(r, seeded(), count)
		batch, one := fast.NTTBatch, r.NTT
		if inverse {
			batch, one = fast.INTTBatch, r.INTT
		}
		share := func(first, end int) {
			for _, p := range theirs[first:end] {
				one(p, p)
			}
		}
		return race{count, 1, func() { check(batch(ours, ours)) }, func() { ringtail.Share(count, share) },
			func() bool { return ringtail.Equal(ours, theirs) }}
	}
}

func single(int) race {
	r, fast := open(ringtail.Degree, ringtail.Modulus)
	ours, theirs := ringtail.Polynomials(r, seeded(), 1)[0], ringtail.Polynomials(r, seeded(), 1)[0]
	return race{1, singleCalls, func() { check(fast.NTT(ours, ours)) }, func() { r.NTT(theirs, theirs) },
		func() bool { return ours.Equal(&theirs) }}
}

// round has a product and a rank check for each signer.
func round(int) race {
	r, fast := open(ringtail.Degree, ringtail.Modulus)
	random := seeded()
	a := ringtail.Matrices(r, random, 1, ringtail.Rows, ringtail.Inner)[0]
	rs := ringtail.Matrices(r, random, signers, ringtail.Inner, ringtail.Columns)
	all := ringtail.Matrices(r, random, 3*signers, ringtail.Rows, ringtail.Columns)
	es, ours, theirs := all[:signers], all[signers:2*signers], all[2*signers:]
	var found, expected []bool
	return race{signers, 1, func() {
		err := fast.MulMatricesMontgomery(a, rs, es, ours)
		check(err)
		found, err = fast.FullRank(ringtail.Checked(ours...))
		check(err)
	}, func() {
		ringtail.Multiply(r, a, rs, es, theirs)
		expected = ringtail.FullRank(r, ringtail.Checked(theirs...))
	}, func() bool {
		return slices.Equal(found, expected) && ringtail.Equal(ringtail.Entries(ours...), ringtail.Entries(theirs...))
	}}
}

// medians has the sides take turns, and go first by turns.
func (r race) medians(repetitions int) (found [2]float64) {
	var samples [2][]float64
	for turn := range warmUps + repetitions {
		for place := range 2 {
			side := (turn + place) % 2
			work := []func(){r.weft, r.peer}[side]
			start := time.Now()
			for range r.calls {
				work()
			}
			samples[side] = append(samples[side], time.Since(start).Seconds()/float64(r.calls))
		}
	}
	for side, all := range samples {
		sorted := slices.Sorted(slices.Values(all[warmUps:]))
		found[side] = (sorted[(repetitions-1)/2] + sorted[repetitions/2]) / 2
	}
	return found
}

func main() {
	repetitions := flag.Int("repetitions", 7, "turns that are timed")
	logSize := flag.Uint("log-size", 12, "a batch has 2^this polynomials")
	flag.Parse()
	if *repetitions < 1 || *logSize > 16 {
		log.Fatal("it takes at least one repetition, and a --log-size of at most 16")
	}
	threads := runtime.GOMAXPROCS(0)
	check(weft.Configure(weft.Options{CPUs: threads}))
	rows := []map[string]any{}
	for _, each := range []struct {
		name    string
		prepare func(count int) race
	}{
		{"ring-ntt/256", transforms(ringtail.Degree, ringtail.Modulus, false)},
		{"ring-ntt/256-inverse", transforms(ringtail.Degree, ringtail.Modulus, true)},
		{"ring-ntt/4096", transforms(4096, longModulus, false)},
		{"ring-ntt/4096-inverse", transforms(4096, longModulus, true)},
		{"ring-round/7-signers", round},
		{"ring-single/256", single},
	} {
		selects := func(prefix string) bool { return strings.HasPrefix(each.name, prefix) }
		if flag.NArg() > 0 && !slices.ContainsFunc(flag.Args(), selects) {
			continue
		}
		fmt.Fprintln(os.Stderr, "==>", each.name)
		prepared := each.prepare(1 << *logSize)
		runtime.GC()
		seconds := prepared.medians(*repetitions)
		if !prepared.agree() {
			log.Fatal("the results differ")
		}
		rows = append(rows, map[string]any{
			"name": each.name, "size": prepared.size, "weft_s": seconds[0], "peer_s": seconds[1],
			"peer": fmt.Sprintf("Lattigo 6.2.0, %d threads", min(threads, prepared.size)), "ratio": seconds[1] / seconds[0],
		})
	}
	check(json.NewEncoder(os.Stdout).Encode(rows))
}
