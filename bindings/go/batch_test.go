package weft_test

import (
	"bytes"
	"crypto/sha512"
	"math/big"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/oasisprotocol/curve25519-voi/curve"
	"github.com/oasisprotocol/curve25519-voi/curve/scalar"
	voi "github.com/oasisprotocol/curve25519-voi/primitives/ed25519"

	"weft"
	"weft/internal/native"
)

type sample struct {
	key, message, signature []byte
	valid                   bool
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func judged(key, message, signature []byte) sample {
	options := &voi.Options{Verify: voi.VerifyOptionsZIP_215}
	return sample{key, message, signature, voi.VerifyWithOptions(key, message, signature, options)}
}

func littleEndian(value *big.Int) []byte {
	encoding := value.FillBytes(make([]byte, 32))
	slices.Reverse(encoding)
	return encoding
}

// smallOrder has every encoding of a point of small order, and each y from p on, with both signs.
func smallOrder() (encodings [][]byte) {
	for _, point := range curve.EIGHT_TORSION {
		encodings = append(encodings, must(point.MarshalBinary()))
	}
	for below := range int64(19) {
		encodings = append(encodings, littleEndian(new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 255), big.NewInt(below+1))))
	}
	for _, encoding := range encodings {
		encodings = append(encodings, append(slices.Clone(encoding[:31]), encoding[31]^0x80))
	}
	return encodings
}

// samples has ZIP-215's edges, signatures with parts of small order, and spoilt ones.
func samples() (all []sample) {
	for _, key := range smallOrder() {
		for _, nonce := range smallOrder() {
			all = append(all, judged(key, []byte("Zcash"), slices.Concat(nonce, make([]byte, 32))))
		}
	}
	source := rand.NewChaCha8([32]byte{215})
	random := rand.New(source)
	point := func(torsion int) (*scalar.Scalar, []byte) {
		secret := must(scalar.New().SetRandom(source))
		sum := curve.NewEdwardsPoint().MulBasepoint(curve.ED25519_BASEPOINT_TABLE, secret)
		return secret, must(sum.Add(sum, curve.EIGHT_TORSION[torsion]).MarshalBinary())
	}
	order, _ := new(big.Int).SetString("1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed", 16)
	for i := range 128 {
		secret, key := point(i % 8)
		r, nonce := point(i / 8 % 8)
		message := make([]byte, random.IntN(260))
		must(source.Read(message))
		digest := sha512.Sum512(slices.Concat(nonce, key, message))
		s := must(scalar.NewFromBytesModOrderWide(digest[:]))
		response := must(s.Mul(s, secret).Add(s, r).MarshalBinary())
		signature := slices.Concat(nonce, response)
		flipped := slices.Clone(signature)
		flipped[random.IntN(64)] ^= 1 << random.IntN(8)
		slices.Reverse(response)
		unreduced := slices.Concat(nonce, littleEndian(new(big.Int).Add(new(big.Int).SetBytes(response), order)))
		all = append(all, judged(key, message, signature), judged(key, message, flipped), judged(key, message, unreduced))
	}
	random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	return all
}

func compare(t *testing.T, all []sample, size int) {
	t.Helper()
	for part := range slices.Chunk(all, size) {
		var batch weft.BatchVerifier[weft.Key]
		for _, each := range part {
			must(0, batch.Add(each.key, each.message, each.signature))
		}
		whole, valid := batch.Verify()
		if batch.Err() != nil || whole == slices.Contains(valid, false) {
			t.Fatalf("the batch is %v: %v", whole, batch.Err())
		}
		for i, each := range part {
			if valid[i] != each.valid {
				t.Fatalf("in a batch of %d, %x under %x is %v", size, each.signature, each.key, valid[i])
			}
		}
	}
}

func TestVerdictsAreThoseOfVoi(t *testing.T) {
	all := samples()
	valid := slices.DeleteFunc(slices.Clone(all), func(each sample) bool { return !each.valid })
	if len(valid) < 14*14+128 || len(valid) > len(all)/2 {
		t.Fatalf("voi accepts %d of %d", len(valid), len(all))
	}
	defer func() { must(0, weft.Configure(weft.Options{})) }()
	for _, isa := range []string{"portable", "neon", "avx2", "avx512", "ifma"} {
		t.Run(isa, func(t *testing.T) {
			if err := weft.Configure(weft.Options{ISA: isa}); err != nil {
				t.Skip(err)
			}
			// Singly and as a batch, first before the keys are prepared and then after.
			compare(t, all[:100], 25)
			compare(t, valid, len(valid))
			for !native.IsPrepared(native.Key(all[len(all)-1].key)) {
				compare(t, all, len(all))
			}
			compare(t, all, 100)
			compare(t, all[:20], 1)
			compare(t, slices.Repeat(valid, 12), 12*len(valid))
		})
	}
}

func TestGoroutinesShareTheKeys(t *testing.T) {
	all := samples()
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() { compare(t, all[100*worker:], 40+100*worker) })
	}
	group.Wait()
}

type otherKey struct{ weft.Key }

func (otherKey) Type() string { return "sr25519" }

func TestUnsuitableInput(t *testing.T) {
	var batch weft.BatchVerifier[weft.PublicKey]
	key, signature := weft.Key(bytes.Repeat([]byte{1}, 32)), make([]byte, 64)
	for _, err := range []error{batch.Add(nil, nil, signature), batch.Add(otherKey{key}, nil, signature),
		batch.Add(key[:31], nil, signature), batch.Add(key, nil, signature[:63])} {
		if err == nil {
			t.Error("unsuitable input is taken")
		}
	}
	if whole, valid := batch.Verify(); whole || valid != nil {
		t.Error("an empty batch is valid")
	}
	if weft.Configure(weft.Options{ISA: "mmx"}) == nil {
		t.Error("an unknown ISA is taken")
	}
}
