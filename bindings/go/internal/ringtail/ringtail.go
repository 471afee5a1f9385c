// Package ringtail has the shapes of a Ringtail or Corona signing round, and its ring arithmetic
// with Lattigo and math/big alone. The example, the tests and the benchmark compare Weft with it.
package ringtail

import (
	"math/big"
	"math/rand/v2"
	"runtime"
	"sync"

	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/utils/structs"
)

// The ring, and the sides of D = A R + E.
const (
	Degree  = 256
	Modulus = 0x1000000004a01
	Rows    = 8
	Inner   = 7
	Columns = 49
)

// Matrix has polynomials by rows.
type Matrix = structs.Matrix[ring.Poly]

// Polynomials are uniform. They stand in for a scheme's samplers, and are no secrets.
func Polynomials(r *ring.Ring, random *rand.Rand, count int) []ring.Poly {
	made := make([]ring.Poly, count)
	for i := range made {
		made[i] = r.NewPoly()
		for level, coefficients := range made[i].Coeffs {
			for j := range coefficients {
				coefficients[j] = random.Uint64N(r.SubRings[level].Modulus)
			}
		}
	}
	return made
}

// Matrices have such polynomials.
func Matrices(r *ring.Ring, random *rand.Rand, count, rows, columns int) []Matrix {
	made := make([]Matrix, count)
	for m := range made {
		for range rows {
			made[m] = append(made[m], Polynomials(r, random, columns))
		}
	}
	return made
}

// Entries lists the polynomials of some matrices.
func Entries(matrices ...Matrix) (all []ring.Poly) {
	for _, matrix := range matrices {
		for _, row := range matrix {
			all = append(all, row...)
		}
	}
	return all
}

// Checked leaves out each matrix's first column, as the round's rank check does.
func Checked(matrices ...Matrix) []Matrix {
	rest := make([]Matrix, len(matrices))
	for m, matrix := range matrices {
		for _, row := range matrix {
			rest[m] = append(rest[m], row[1:])
		}
	}
	return rest
}

// Share calls work on equal runs of the indices below count, one for each of Go's threads.
func Share(count int, work func(first, end int)) {
	var group sync.WaitGroup
	threads := runtime.GOMAXPROCS(0)
	for t := range threads {
		group.Go(func() { work(count*t/threads, count*(t+1)/threads) })
	}
	group.Wait()
}

// Multiply sets ds[i] = a * rs[i] / 2^64 + es[i].
func Multiply(r *ring.Ring, a Matrix, rs, es, ds []Matrix) {
	Share(len(ds)*len(a), func(first, end int) {
		for unit := first; unit < end; unit++ {
			m, i := unit/len(a), unit%len(a)
			for j, sum := range ds[m][i] {
				sum.Copy(es[m][i][j])
				for k, left := range a[i] {
					r.MulCoeffsMontgomeryThenAdd(left, rs[m][k][j], sum)
				}
			}
		}
	})
}

// rank eliminates in place.
func rank(rows [][]big.Int, q *big.Int) (found int) {
	var inverse, times, product, quotient big.Int
	for column := 0; column < len(rows[0]) && found < len(rows); column++ {
		pivot := found
		for pivot < len(rows) && rows[pivot][column].Sign() == 0 {
			pivot++
		}
		if pivot == len(rows) {
			continue
		}
		rows[found], rows[pivot] = rows[pivot], rows[found]
		inverse.ModInverse(&rows[found][column], q)
		for _, row := range rows[found+1:] {
			quotient.QuoRem(product.Mul(&row[column], &inverse), q, &times)
			times.Sub(q, &times)
			for j := column; j < len(row); j++ {
				product.Mul(&rows[found][j], &times)
				quotient.QuoRem(product.Add(&product, &row[j]), q, &row[j])
			}
		}
		found++
	}
	return found
}

// Ranks has, for each matrix, the rank at each coefficient and level.
func Ranks(r *ring.Ring, matrices []Matrix) []ring.Poly {
	ranks := make([]ring.Poly, len(matrices))
	for m := range ranks {
		ranks[m] = r.NewPoly()
	}
	Share(r.N(), func(first, end int) {
		rows := make([][]big.Int, len(matrices[0]))
		for i := range rows {
			rows[i] = make([]big.Int, len(matrices[0][0]))
		}
		for m, matrix := range matrices {
			for level, found := range ranks[m].Coeffs {
				q := new(big.Int).SetUint64(r.SubRings[level].Modulus)
				for at := first; at < end; at++ {
					for i, row := range matrix {
						for j, entry := range row {
							rows[i][j].SetUint64(entry.Coeffs[level][at])
						}
					}
					found[at] = uint64(rank(rows, q))
				}
			}
		}
	})
	return ranks
}

// FullRank says whether all of a matrix's Ranks are its number of rows.
func FullRank(r *ring.Ring, matrices []Matrix) []bool {
	verdicts := make([]bool, len(matrices))
	for m, ranks := range Ranks(r, matrices) {
		verdicts[m] = true
		for _, level := range ranks.Coeffs {
			for _, found := range level {
				verdicts[m] = verdicts[m] && found == uint64(len(matrices[m]))
			}
		}
	}
	return verdicts
}

// Equal compares every word.
func Equal(these, those []ring.Poly) bool {
	equal := len(these) == len(those)
	for i := 0; equal && i < len(these); i++ {
		equal = these[i].Equal(&those[i])
	}
	return equal
}
