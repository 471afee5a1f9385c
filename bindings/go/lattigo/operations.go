package lattigo

// #include <weft/lattice.h>
import "C"

import (
	"github.com/tuneinsight/lattigo/v6/ring"
	"github.com/tuneinsight/lattigo/v6/utils/structs"
)

// Matrix has polynomials by rows, with up to 1024 on a side.
type Matrix = structs.Matrix[ring.Poly]

// pointwise takes the lists in their order; those that the operation has no use for are nil.
func (r *Ring) pointwise(operation C.weft_ring_operation, adds bool, lists ...[]ring.Poly) error {
	c := calls.Get().(*call)
	defer c.finish()
	count := len(lists[results])
	for i, list := range lists {
		taken := i == first || i == results || i == second && operation >= C.WEFT_RING_MULTIPLY || adds
		if taken && len(list) != count {
			return invalid("there are %d %s for %d results", len(list), listNames[i], count)
		}
		if err := c.add(r, i, list); err != nil {
			return err
		}
	}
	if count == 0 {
		return nil
	}
	return c.execute(r, C.weft_ring_batch{operation: operation, count: C.size_t(count), adds: C.bool(adds)})
}

// NTT sets p2 to the transform of p1, which it may be.
func (r *Ring) NTT(p1, p2 ring.Poly) error { return r.NTTBatch([]ring.Poly{p1}, []ring.Poly{p2}) }

// INTT sets p2 to the inverse transform of p1, which it may be.
func (r *Ring) INTT(p1, p2 ring.Poly) error { return r.INTTBatch([]ring.Poly{p1}, []ring.Poly{p2}) }

// NTTBatch is NTT for each index. In this and the other batches a result may be an operand of its
// own index, but must not be one of another, or another result.
func (r *Ring) NTTBatch(p1, p2 []ring.Poly) error {
	return r.pointwise(C.WEFT_RING_NTT, false, p1, nil, nil, p2)
}

// INTTBatch is INTT for each index.
func (r *Ring) INTTBatch(p1, p2 []ring.Poly) error {
	return r.pointwise(C.WEFT_RING_INVERSE_NTT, false, p1, nil, nil, p2)
}

// MFormBatch sets p2 = p1 * 2^64.
func (r *Ring) MFormBatch(p1, p2 []ring.Poly) error {
	return r.pointwise(C.WEFT_RING_TO_MONTGOMERY, false, p1, nil, nil, p2)
}

// IMFormBatch sets p2 = p1 / 2^64.
func (r *Ring) IMFormBatch(p1, p2 []ring.Poly) error {
	return r.pointwise(C.WEFT_RING_FROM_MONTGOMERY, false, p1, nil, nil, p2)
}

// MulCoeffsBarrettBatch sets p3 = p1 * p2, coefficient by coefficient.
func (r *Ring) MulCoeffsBarrettBatch(p1, p2, p3 []ring.Poly) error {
	return r.pointwise(C.WEFT_RING_MULTIPLY, false, p1, p2, nil, p3)
}

// MulCoeffsMontgomeryBatch sets p3 = p1 * p2 / 2^64.
func (r *Ring) MulCoeffsMontgomeryBatch(p1, p2, p3 []ring.Poly) error {
	return r.pointwise(C.WEFT_RING_MULTIPLY_MONTGOMERY, false, p1, p2, nil, p3)
}

// MulCoeffsMontgomeryThenAddBatch adds p1 * p2 / 2^64 to p3.
func (r *Ring) MulCoeffsMontgomeryThenAddBatch(p1, p2, p3 []ring.Poly) error {
	return r.pointwise(C.WEFT_RING_MULTIPLY_MONTGOMERY, true, p1, p2, p3, p3)
}

func columnsOf(matrix Matrix) int {
	if len(matrix) == 0 {
		return 0
	}
	return len(matrix[0])
}

func (c *call) addMatrices(r *Ring, list int, matrices []Matrix, rows, columns int) error {
	for m, matrix := range matrices {
		if rows == 0 || columns == 0 {
			return invalid("a matrix needs a row and a column")
		}
		if len(matrix) != rows {
			return invalid("matrix %d of the %s has %d rows in place of %d", m, listNames[list], len(matrix), rows)
		}
		for i, row := range matrix {
			if len(row) != columns {
				return invalid("row %d of matrix %d of the %s has %d entries in place of %d",
					i, m, listNames[list], len(row), columns)
			}
			if err := c.add(r, list, row); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkOverlap refuses a result that another entry still has to read, or also writes.
func (c *call) checkOverlap() error {
	written := make(map[uintptr]int, len(c.lists[results]))
	for at, address := range c.lists[results] {
		written[address] = at
	}
	for list, addresses := range c.lists {
		for at, address := range addresses {
			if own, found := written[address]; found && (list < addends || own != at) {
				return invalid("a polynomial of the results is also among the %s", listNames[list])
			}
		}
	}
	return nil
}

// MulMatricesMontgomery sets ds[i] = a * rs[i] / 2^64 + es[i] for each i, coefficient by coefficient:
// a signing round's D = A R + E for all signers, in the NTT domain. es may be nil, or be ds.
func (r *Ring) MulMatricesMontgomery(a Matrix, rs, es, ds []Matrix) error {
	if len(ds) != len(rs) || es != nil && len(es) != len(rs) {
		return invalid("there are %d factors and %d addends for %d results", len(rs), len(es), len(ds))
	}
	if len(rs) == 0 {
		return nil
	}
	c := calls.Get().(*call)
	defer c.finish()
	rows, inner, columns := len(a), columnsOf(a), columnsOf(rs[0])
	sides := [...][2]int{{rows, inner}, {inner, columns}, {rows, columns}, {rows, columns}}
	for list, matrices := range [...][]Matrix{{a}, rs, es, ds} {
		if err := c.addMatrices(r, list, matrices, sides[list][0], sides[list][1]); err != nil {
			return err
		}
	}
	if err := c.checkOverlap(); err != nil {
		return err
	}
	return c.execute(r, C.weft_ring_batch{
		operation: C.WEFT_RING_MULTIPLY_MONTGOMERY, count: C.size_t(len(rs)),
		rows: C.size_t(rows), inner: C.size_t(inner), columns: C.size_t(columns),
		shares_first: true, adds: es != nil,
	})
}

// Ranks returns a polynomial for each of some matrices of one shape. Its coefficient j, at each
// level, is the rank of the matrix that the entries' coefficients j make modulo that level's prime.
func (r *Ring) Ranks(matrices []Matrix) ([]ring.Poly, error) {
	if len(matrices) == 0 {
		return nil, nil
	}
	c := calls.Get().(*call)
	defer c.finish()
	rows, columns := len(matrices[0]), columnsOf(matrices[0])
	if err := c.addMatrices(r, first, matrices, rows, columns); err != nil {
		return nil, err
	}
	ranks := make([]ring.Poly, len(matrices))
	for i := range ranks {
		ranks[i] = ring.NewPoly(r.degree, r.moduli-1)
	}
	err := c.add(r, results, ranks)
	if err == nil {
		err = c.execute(r, C.weft_ring_batch{
			operation: C.WEFT_RING_RANK, count: C.size_t(len(matrices)),
			rows: C.size_t(rows), columns: C.size_t(columns),
		})
	}
	if err != nil {
		return nil, err
	}
	return ranks, nil
}

// FullRank says for each matrix whether all its Ranks are its number of rows. It reveals nothing
// else about them.
func (r *Ring) FullRank(matrices []Matrix) ([]bool, error) {
	ranks, err := r.Ranks(matrices)
	verdicts := make([]bool, len(ranks))
	for m, polynomial := range ranks {
		var differences uint64
		for _, coefficients := range polynomial.Coeffs {
			for _, rank := range coefficients {
				differences |= rank ^ uint64(len(matrices[m]))
			}
			clear(coefficients)
		}
		verdicts[m] = differences == 0
	}
	return verdicts, err
}
