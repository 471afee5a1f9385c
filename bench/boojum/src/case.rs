//! What both sides build. The peer's program includes this file too.

/// An oracle, and the one leaf that is opened. All but the first two are logarithms.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub columns: usize,
    pub leaf: usize,
    pub rows: usize,
    pub blowup: usize,
    pub rows_per_leaf: usize,
    pub cap: usize,
}

impl Case {
    /// A value of the trace: any 64 bits, as in Boojum's memory.
    pub fn value(&self, row: usize, column: usize) -> u64 {
        let place = ((column << self.rows) + row + 1) as u64;
        let mixed = place.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        if place & 63 == 0 { !(mixed >> 33) } else { (mixed ^ (mixed >> 29)).wrapping_mul(mixed) }
    }
}
