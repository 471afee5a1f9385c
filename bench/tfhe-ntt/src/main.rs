//! Batches of negacyclic NTTs in place, through Weft's C API and through tfhe-ntt.

use std::ptr::{null, null_mut};

use aligned_vec::AVec;
use rayon::prelude::*;
use tfhe_ntt::prime64::Plan;
use weft::Runtime;
use weft::sys::{self, Owned};
use weft_timing::{Bench, Row, timed};

/// Each case's name, degree and modulus. The first is Ringtail's ring, and the second has the next
/// prime that suits its degree. The others take both libraries' other code.
const CASES: [(&str, usize, u64); 5] = [
    ("256", 256, 0x1_0000_0000_4a01),
    ("4096", 4096, 0x1_0000_0000_e001),
    ("4096-50-bit", 4096, 0x3_ffff_ffd2_0001),
    ("256-61-bit", 256, 0x1fff_ffff_ffe0_0001),
    ("4096-61-bit", 4096, 0x1fff_ffff_ffe0_0001),
];

/// Polynomials of one ring, one after another. The fields are dropped in this order.
struct Batch {
    plans: Vec<Owned<sys::weft_ring_plan>>,
    _ring: Owned<sys::weft_ring>,
    addresses: Vec<*mut u64>,
    values: AVec<u64>,
}

fn random_values(seed: u64, count: usize, modulus: u64) -> AVec<u64> {
    let mixed = |i: u64| (seed + i).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    AVec::from_iter(64, (0..count as u64).map(|i| mixed(i).wrapping_mul(mixed(i + 7)) % modulus))
}

impl Batch {
    fn new(runtime: &Runtime, degree: usize, modulus: u64, mut values: AVec<u64>) -> Self {
        let addresses: Vec<_> = values.chunks_mut(degree).map(<[u64]>::as_mut_ptr).collect();
        // SAFETY: each destructor matches, and the plans go before their ring.
        let ring = unsafe {
            Owned::create(
                |ring, error| sys::weft_ring_create(ring, degree, &modulus, 1, error),
                sys::weft_ring_destroy,
            )
        };
        let ring = ring.unwrap();
        let plan = |operation| {
            let count = addresses.len();
            let batch = sys::weft_ring_batch { operation, count, ..Default::default() };
            let (runtime, ring) = (runtime.as_ptr(), ring.as_ptr());
            // SAFETY: as above.
            unsafe {
                Owned::create(
                    |plan, error| sys::weft_ring_plan_create(plan, runtime, ring, batch, error),
                    sys::weft_ring_plan_destroy,
                )
            }
            .unwrap()
        };
        let plans = (0..=sys::WEFT_RING_MULTIPLY).map(plan).collect();
        Self { plans, _ring: ring, addresses, values }
    }

    /// A product squares the values.
    fn apply(&mut self, operation: sys::weft_ring_operation) {
        let plan = self.plans[operation as usize].as_ptr();
        let list = self.addresses.as_ptr();
        // SAFETY: the list has the plan's number of polynomials, which this borrows.
        sys::checked(|error| unsafe {
            sys::weft_ring_execute(plan, list, list, list, null_mut(), null(), error)
        })
        .unwrap();
    }
}

/// Whether both square the polynomials alike. Their roots differ, so their transforms do.
fn squares_agree(weft: &mut Batch, peer: &Plan) -> bool {
    let mut expected = weft.values.clone();
    for polynomial in expected.chunks_mut(peer.ntt_size()) {
        peer.fwd(polynomial);
        let other = polynomial.to_vec();
        peer.mul_assign_normalize(polynomial, &other);
        peer.inv(polynomial);
    }
    for operation in [sys::WEFT_RING_NTT, sys::WEFT_RING_MULTIPLY, sys::WEFT_RING_INVERSE_NTT] {
        weft.apply(operation);
    }
    weft.values == expected
}

fn main() {
    let name = |case: &str, inverse| {
        format!("ring-native/{case}{}", if inverse { "-inverse" } else { "" })
    };
    let names = CASES.map(|(case, ..)| [name(case, false), name(case, true)]);
    let mut bench = Bench::from_arguments(names.as_flattened(), 0..=16);
    let runtime = Runtime::new().unwrap();
    let threads = runtime.cpus();
    rayon::ThreadPoolBuilder::new().num_threads(threads).build_global().unwrap();
    let count = 1 << bench.log_size.unwrap_or(12);
    for (case, degree, modulus) in CASES {
        for inverse in [false, true] {
            if !bench.starts(&name(case, inverse)) {
                continue;
            }
            let mut theirs = random_values(1, count * degree, modulus);
            let mut ours = Batch::new(&runtime, degree, modulus, theirs.clone());
            let plan = Plan::try_new(degree, modulus).unwrap();
            assert!(squares_agree(&mut ours, &plan), "the libraries disagree");
            let operation = if inverse { sys::WEFT_RING_INVERSE_NTT } else { sys::WEFT_RING_NTT };
            let transform = |polynomial: &mut [u64]| {
                if inverse {
                    plan.inv(polynomial);
                    plan.normalize(polynomial);
                } else {
                    plan.fwd(polynomial);
                }
            };
            // A side's idle threads spin for a while, which the other's first pass would pay for.
            let [weft, peer] = bench.race([
                &mut |_| [(); 2].map(|()| timed(|| ours.apply(operation)).1)[1],
                &mut |_| {
                    [(); 2].map(|()| timed(|| theirs.par_chunks_mut(degree).for_each(transform)).1)
                        [1]
                },
            ]);
            let peer_name = format!("tfhe-ntt 0.7.1, {threads} threads");
            let (name, size) = (name(case, inverse), count as u64);
            bench.report(Row { name, size, unit: "s", weft, peer_name, peer });
        }
    }
    bench.finish();
}

#[cfg(test)]
mod tests {
    use tfhe_ntt::prime::largest_prime_in_arithmetic_progression64 as largest_prime;
    use weft::{Isa, RuntimeOptions};

    use super::*;

    #[test]
    fn squares_agree_for_every_size_of_prime() {
        for isa in Isa::available() {
            let options = RuntimeOptions { cpus: Some(1), isa, ..Default::default() };
            let runtime = Runtime::with_options(options).unwrap();
            for bits in 22..=61 {
                let degree = 16 << (bits % 13);
                let modulus = largest_prime(2 * degree as u64, 1, 0, 1 << bits).unwrap();
                let values = random_values(bits, 2 * degree, modulus);
                let mut ours = Batch::new(&runtime, degree, modulus, values);
                let plan = Plan::try_new(degree, modulus).unwrap();
                assert!(squares_agree(&mut ours, &plan), "{isa:?}, {degree}, {modulus}");
            }
        }
    }
}
