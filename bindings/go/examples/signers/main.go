// Signers does the ring arithmetic of a Ringtail or Corona signing round with seven signers, once
// with Lattigo and once with Weft, and compares every word.
package main

import (
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"github.com/tuneinsight/lattigo/v6/ring"

	"weft/internal/ringtail"
	"weft/lattigo"
)

const signers = 7

// round has the public matrix A, and each signer's secrets R and E and its commitment D.
type round struct {
	a          lattigo.Matrix
	rs, es, ds []lattigo.Matrix
}

// sample gives the same round each time. A real signer samples secret Gaussian noise.
func sample(r *ring.Ring) round {
	random := rand.New(rand.NewPCG(1, 2))
	return round{
		a:  ringtail.Matrices(r, random, 1, ringtail.Rows, ringtail.Inner)[0],
		rs: ringtail.Matrices(r, random, signers, ringtail.Inner, ringtail.Columns),
		es: ringtail.Matrices(r, random, signers, ringtail.Rows, ringtail.Columns),
		ds: ringtail.Matrices(r, random, signers, ringtail.Rows, ringtail.Columns),
	}
}

func (o round) operands() []ring.Poly {
	return append(append(ringtail.Entries(o.a), ringtail.Entries(o.rs...)...), ringtail.Entries(o.es...)...)
}

// checked is what each signer checks the rank of: the sum of all D, without its first column.
func (o round) checked(r *ring.Ring) []lattigo.Matrix {
	sum := o.ds[0].CopyNew()
	totals := ringtail.Entries(sum)
	for _, d := range o.ds[1:] {
		for i, entry := range ringtail.Entries(d) {
			r.Add(totals[i], entry, totals[i])
		}
	}
	return ringtail.Checked(sum)
}

func withLattigo(r *ring.Ring, o round) bool {
	operands := o.operands()
	ringtail.Share(len(operands), func(first, end int) {
		for _, p := range operands[first:end] {
			r.NTT(p, p)
			r.MForm(p, p)
		}
	})
	ringtail.Multiply(r, o.a, o.rs, o.es, o.ds)
	return ringtail.FullRank(r, o.checked(r))[0]
}

func withWeft(r *ring.Ring, fast *lattigo.Ring, o round) (bool, error) {
	operands := o.operands()
	if err := errors.Join(
		fast.NTTBatch(operands, operands),
		fast.MFormBatch(operands, operands),
		fast.MulMatricesMontgomery(o.a, o.rs, o.es, o.ds),
	); err != nil {
		return false, err
	}
	verdicts, err := fast.FullRank(o.checked(r))
	return err == nil && verdicts[0], err
}

func run() error {
	r, err := ring.NewRing(ringtail.Degree, []uint64{ringtail.Modulus})
	if err != nil {
		return err
	}
	fast, err := lattigo.NewRing(r)
	if err != nil {
		return err
	}
	defer fast.Close()

	// The first round starts Weft's threads and makes its plans.
	for _, name := range []string{"first", "second"} {
		theirs, ours := sample(r), sample(r)
		start := time.Now()
		expected := withLattigo(r, theirs)
		middle := time.Now()
		found, err := withWeft(r, fast, ours)
		if err != nil {
			return err
		}
		fmt.Printf("%s round: Lattigo %v, Weft %v\n", name, middle.Sub(start), time.Since(middle))
		if found != expected || !ringtail.Equal(ringtail.Entries(ours.ds...), ringtail.Entries(theirs.ds...)) {
			return errors.New("the results differ")
		}
		fmt.Printf("  the commitments of %d signers are equal; their sum has full rank: %v\n", signers, found)
	}
	fmt.Printf("batches: %+v\n", fast.Statistics())
	return nil
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}
