package lattigo_test

import (
	"errors"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tuneinsight/lattigo/v6/ring"

	"weft"
	"weft/internal/ringtail"
	"weft/lattigo"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, degree int, moduli ...uint64) (*ring.Ring, *lattigo.Ring) {
	t.Helper()
	r, err := ring.NewRing(degree, moduli)
	must(t, err)
	fast, err := lattigo.NewRing(r)
	must(t, err)
	t.Cleanup(fast.Close)
	return r, fast
}

// prime is the nearest to 2^bits that suits the degree, above it or below.
func prime(bits, degree, direction int) uint64 {
	for q := uint64(1)<<bits + 1; ; {
		if q += uint64(direction * 2 * degree); ring.IsPrime(q) {
			return q
		}
	}
}

func onEveryISA(t *testing.T, test func(t *testing.T)) {
	for _, isa := range []string{"portable", "neon", "avx2", "avx512", "ifma"} {
		t.Run(isa, func(t *testing.T) {
			if err := weft.Configure(weft.Options{ISA: isa}); err != nil {
				t.Skip(err)
			}
			test(t)
		})
	}
	must(t, weft.Configure(weft.Options{}))
}

func comparePointwise(t *testing.T, r *ring.Ring, fast *lattigo.Ring, random *rand.Rand) {
	type list = []ring.Poly
	unary := func(f func(p1, p2 ring.Poly)) func(p1, p2, p3 ring.Poly) {
		return func(p1, _, p3 ring.Poly) { f(p1, p3) }
	}
	batch := func(f func(p1, p2 list) error) func(p1, p2, p3 list) error {
		return func(p1, _, p3 list) error { return f(p1, p3) }
	}
	// The second polynomial is the largest in every coefficient.
	p1, p2 := ringtail.Polynomials(r, random, 2), ringtail.Polynomials(r, random, 2)
	for level, sub := range r.SubRings {
		p1[1].Coeffs[level] = slices.Repeat([]uint64{sub.Modulus - 1}, r.N())
	}
	for i, each := range []struct {
		theirs func(p1, p2, p3 ring.Poly)
		ours   func(p1, p2, p3 list) error
	}{
		{unary(r.NTT), batch(fast.NTTBatch)},
		{unary(r.INTT), batch(fast.INTTBatch)},
		{unary(r.MForm), batch(fast.MFormBatch)},
		{unary(r.IMForm), batch(fast.IMFormBatch)},
		{r.MulCoeffsBarrett, fast.MulCoeffsBarrettBatch},
		{r.MulCoeffsMontgomery, fast.MulCoeffsMontgomeryBatch},
		{r.MulCoeffsMontgomeryThenAdd, fast.MulCoeffsMontgomeryThenAddBatch},
	} {
		expected := list{*p2[1].CopyNew(), *p1[1].CopyNew()}
		found := list{*p2[1].CopyNew(), *p1[1].CopyNew()}
		for j := range expected {
			each.theirs(p1[j], p2[j], expected[j])
		}
		// The second is done in place.
		must(t, each.ours(list{p1[0], found[1]}, p2, found))
		if !ringtail.Equal(found, expected) {
			t.Fatalf("operation %d differs at degree %d modulo %v", i, r.N(), r.ModuliChain())
		}
	}
}

func TestEveryDegreeAndSizeOfPrime(t *testing.T) {
	var rings []*ring.Ring
	for degree := 16; degree <= 1<<16; degree *= 2 {
		moduli := []uint64{prime(49, degree, -1), prime(50, degree, -1), prime(61, degree, -1)}
		if degree <= 1024 {
			moduli = append(moduli, prime(11, degree, 1))
			for _, bits := range []int{31, 32, 48, 49, 50, 51, 52, 60} {
				moduli = append(moduli, prime(bits, degree, 1))
			}
			moduli = append(moduli, prime(32, degree, -1), prime(52, degree, -1))
		}
		r, err := ring.NewRing(degree, moduli)
		must(t, err)
		rings = append(rings, r)
	}
	onEveryISA(t, func(t *testing.T) {
		random := rand.New(rand.NewPCG(3, 4))
		for _, r := range rings {
			fast, err := lattigo.NewRing(r)
			must(t, err)
			comparePointwise(t, r, fast, random)
			fast.Close()
		}
	})
}

func TestProductsAndRanks(t *testing.T) {
	onEveryISA(t, func(t *testing.T) {
		// Modulo 97 some random matrices are singular by themselves.
		r, fast := open(t, 16, 97, ringtail.Modulus, prime(61, 16, -1))
		random := rand.New(rand.NewPCG(5, 6))
		for range 25 {
			count, rows, inner, columns := 1+random.IntN(3), 1+random.IntN(6), 1+random.IntN(18), 1+random.IntN(6)
			a := ringtail.Matrices(r, random, 1, rows, inner)[0]
			rs := ringtail.Matrices(r, random, count, inner, columns)
			es := ringtail.Matrices(r, random, count, rows, columns)
			ds := ringtail.Matrices(r, random, count, rows, columns)
			ringtail.Multiply(r, a, rs, es, ds)
			must(t, fast.MulMatricesMontgomery(a, rs, es, es))
			if !ringtail.Equal(ringtail.Entries(es...), ringtail.Entries(ds...)) {
				t.Fatalf("the products of %d x %d x %d differ", rows, inner, columns)
			}
			must(t, fast.MulMatricesMontgomery(a, rs, nil, ds))
			ranks, err := fast.Ranks(ds)
			must(t, err)
			verdicts, err := fast.FullRank(ds)
			must(t, err)
			if !ringtail.Equal(ranks, ringtail.Ranks(r, ds)) || !slices.Equal(verdicts, ringtail.FullRank(r, ds)) {
				t.Fatalf("the ranks of %d x %d x %d differ", rows, inner, columns)
			}
		}
	})
}

func TestOneDependentCoefficientFailsTheRankCheck(t *testing.T) {
	r, fast := open(t, ringtail.Degree, ringtail.Modulus)
	ds := ringtail.Matrices(r, rand.New(rand.NewPCG(7, 8)), 3, ringtail.Rows, ringtail.Columns)
	for j, entry := range ds[1][7][1:] {
		entry.Coeffs[0][255] = (ds[1][0][j+1].Coeffs[0][255] + 5*ds[1][3][j+1].Coeffs[0][255]) % ringtail.Modulus
	}
	verdicts, err := fast.FullRank(ringtail.Checked(ds...))
	must(t, err)
	if !slices.Equal(verdicts, []bool{true, false, true}) {
		t.Fatal(verdicts)
	}
}

func TestHigherLevelsAreLeftAlone(t *testing.T) {
	r, _ := open(t, 64, ringtail.Modulus, prime(61, 64, -1))
	lower, err := lattigo.NewRing(r.AtLevel(0))
	must(t, err)
	defer lower.Close()
	found := ringtail.Polynomials(r, rand.New(rand.NewPCG(9, 10)), 1)[0]
	expected := found.CopyNew()
	r.AtLevel(0).INTT(found, *expected)
	must(t, lower.INTT(found, found))
	if !found.Equal(expected) {
		t.Fatal("the polynomials differ")
	}
}

func TestStatisticsShowThePlaces(t *testing.T) {
	r, fast := open(t, ringtail.Degree, ringtail.Modulus)
	many := ringtail.Polynomials(r, rand.New(rand.NewPCG(11, 12)), 8192)
	must(t, fast.NTT(many[0], many[0]))
	if found := fast.Statistics(); found != (lattigo.Statistics{OnCallingThread: 1}) {
		t.Fatalf("%+v", found)
	}
	if runtime.NumCPU() < 2 {
		t.Skip("one CPU does everything on the calling thread")
	}
	must(t, fast.NTTBatch(many, many))
	if found := fast.Statistics(); found.OnCPUs+found.OnGPUs != 1 {
		t.Fatalf("%+v", found)
	}
}

// More shapes than a ring keeps plans for, with the collector running.
func TestGoroutinesShareARing(t *testing.T) {
	r, fast := open(t, 32, ringtail.Modulus)
	var group sync.WaitGroup
	for seed := range uint64(4) {
		group.Go(func() {
			random := rand.New(rand.NewPCG(seed, 13))
			for count := range 100 {
				given, found := ringtail.Polynomials(r, random, count), ringtail.Polynomials(r, random, count)
				err := errors.Join(fast.NTTBatch(given, found), fast.INTTBatch(found, found))
				if err != nil || !ringtail.Equal(given, found) {
					t.Errorf("a batch of %d does not come back: %v", count, err)
				}
			}
			runtime.GC()
		})
	}
	group.Wait()
}

func TestErrorsNameTheirCause(t *testing.T) {
	newRing := func(r *ring.Ring, err error) error {
		must(t, err)
		_, err = lattigo.NewRing(r)
		return err
	}
	r, fast := open(t, 16, 97, 193)
	random := rand.New(rand.NewPCG(14, 15))
	square := ringtail.Matrices(r, random, 3, 2, 2)
	ragged := []lattigo.Matrix{{square[1][0], square[1][1][:1]}}
	unreduced := r.NewPoly()
	unreduced.Coeffs[1][15] = 193
	foreign, _ := open(t, 16, 97)
	foreign.SubRings[0].RootsForward[8]++
	_, emptyRank := fast.FullRank([]lattigo.Matrix{{}})
	for part, err := range map[string]error{
		"Standard type":            newRing(ring.NewRingConjugateInvariant(16, []uint64{193})),
		"degree 8 is not":          newRing(ring.NewRing(8, []uint64{97})),
		"has 62 bits":              newRing(ring.NewRing(16, []uint64{prime(61, 16, 1)})),
		"standard root of unity":   newRing(foreign, nil),
		"not below its modulus":    fast.NTT(unreduced, r.NewPoly()),
		"has 1 moduli":             fast.NTT(r.NewPoly(), ring.NewPoly(16, 0)),
		"has 32 coefficients":      fast.NTT(ring.NewPoly(32, 1), r.NewPoly()),
		"2 first operands for 1":   fast.NTTBatch(square[0][0], square[1][0][:1]),
		"0 second operands for 2":  fast.MulCoeffsBarrettBatch(square[0][0], nil, square[1][0]),
		"1 entries in place of 2":  fast.MulMatricesMontgomery(square[0], ragged, nil, square[2:]),
		"also among the second":    fast.MulMatricesMontgomery(square[0], square[1:], nil, square[1:]),
		"1 addends for 2 results":  fast.MulMatricesMontgomery(square[0], square[1:], square[:1], square[1:]),
		"needs a row and a column": emptyRank,
	} {
		var failure *weft.Error
		if !errors.As(err, &failure) || failure.Status != weft.Invalid || !strings.Contains(failure.Message, part) {
			t.Errorf("%v does not say %q", err, part)
		}
	}
	fast.Close()
	if err := fast.NTT(r.NewPoly(), r.NewPoly()); !errors.Is(err, weft.ErrClosed) {
		t.Errorf("after Close: %v", err)
	}
}
