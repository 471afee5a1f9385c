//! Random AIRs with traces that satisfy them. Each column is free, or on some rows equal to a
//! random expression in the columns before it, so the trace can be filled in column by column.

use p3_matrix::dense::RowMajorMatrix;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use weft_plonky3::airs::Witness;
use weft_plonky3::field::Prime;

use crate::circuit::{Circuit, Constraint, Leaf, Node, Selector};

pub struct Generator<F> {
    rng: SmallRng,
    pub circuit: Circuit<F>,
    pub rows: usize,
    columns: Vec<Vec<F>>,
    public_values: Vec<F>,
    /// Later expressions are for lookups, in which Plonky3's prover cannot read a periodic column.
    constrained: bool,
}

impl<F: Prime> Generator<F> {
    /// Plonky3 simplifies 0 and 1 away, which can change the degree.
    fn scalar(&mut self) -> usize {
        let publics = self.public_values.len();
        let leaf = match self.rng.random_range(0..12) {
            0 => Leaf::Constant(F::ZERO),
            1 => Leaf::Constant(F::ONE),
            2 => Leaf::Constant(F::NEG_ONE),
            3..7 if publics > 0 => Leaf::Public(self.rng.random_range(0..publics)),
            _ => Leaf::Constant(F::draw(&mut self.rng)),
        };
        self.circuit.leaf(leaf)
    }

    fn variable(&mut self) -> usize {
        let (circuit, rng) = (&mut self.circuit, &mut self.rng);
        let (fixed, periodic) = (circuit.preprocessed.len(), circuit.periodic.len());
        let next = rng.random_ratio(1, 3);
        let leaf = match rng.random_range(0..4) {
            0 if periodic > 0 && !self.constrained => Leaf::Periodic(rng.random_range(0..periodic)),
            1 if fixed > 0 => {
                let next = next && circuit.opens_next_preprocessed_row;
                Leaf::Preprocessed(rng.random_range(0..fixed), next.into())
            }
            _ => {
                let next = next && circuit.opens_next_row;
                Leaf::Column(rng.random_range(0..self.columns.len()), next.into())
            }
        };
        circuit.leaf(leaf)
    }

    pub fn expression(&mut self, degree: u64) -> usize {
        let part = self.rng.random_range(0..=degree / 2);
        let node = match (degree, self.rng.random_range(0..10)) {
            (0, _) => return self.scalar(),
            (_, 0) => Node::Add(self.expression(degree), self.expression(part)),
            (_, 1) => Node::Sub(self.expression(part), self.expression(degree)),
            (_, 2) => Node::Neg(self.expression(degree)),
            (_, 3) => Node::Pow(self.expression(1), degree),
            (1, 5..) => return self.variable(),
            _ => Node::Mul(self.expression(part), self.expression(degree - part)),
        };
        self.circuit.node(node)
    }

    pub fn value(&self, node: usize, row: usize) -> F {
        let cell = |column: &Vec<F>, offset| column[(row + offset) % column.len()];
        self.circuit.value(node, &|leaf| match leaf {
            Leaf::Constant(value) => value,
            Leaf::Public(index) => self.public_values[index],
            Leaf::Periodic(index) => cell(&self.circuit.periodic[index], 0),
            Leaf::Column(column, offset) => cell(&self.columns[column], offset),
            Leaf::Preprocessed(column, offset) => cell(&self.circuit.preprocessed[column], offset),
        })
    }

    /// Returns the node that reads it.
    pub fn add_column(&mut self, values: Vec<F>) -> usize {
        self.columns.push(values);
        self.circuit.leaf(Leaf::Column(self.columns.len() - 1, 0))
    }

    fn add_free_column(&mut self) -> usize {
        let values = F::draw_many(&mut self.rng, self.rows);
        self.add_column(values)
    }

    /// Adds a column with a constraint of this degree. The first and last selectors have degree 1.
    fn add_defined_column(&mut self, degree: u64) {
        let last = self.rows - 1;
        let (selector, rows, degree) = match self.rng.random_range(0..6) {
            0 if degree > 1 => (Some(Selector::First), 0..1, degree - 1),
            1 if degree > 1 => (Some(Selector::Last), last..last + 1, degree - 1),
            2 | 3 => (Some(Selector::Transition), 0..last, degree),
            _ => (None, 0..last + 1, degree),
        };
        let mut right = self.expression(degree);
        let (column, mut left) = (self.columns.len(), self.add_free_column());
        let recurrent = selector == Some(Selector::Transition) && self.circuit.opens_next_row;
        if recurrent {
            right = self.circuit.node(Node::Add(right, left));
            left = self.circuit.leaf(Leaf::Column(column, 1));
        }
        for row in rows {
            self.columns[column][row + usize::from(recurrent)] = self.value(right, row);
        }
        self.circuit.constraints.push(Constraint { selector, left, right });
    }

    fn publish_a_cell(&mut self) {
        let column = self.rng.random_range(0..self.columns.len());
        let (selector, row) =
            if self.rng.random() { (Selector::First, 0) } else { (Selector::Last, self.rows - 1) };
        let left = self.circuit.leaf(Leaf::Column(column, 0));
        let right = self.circuit.leaf(Leaf::Public(self.public_values.len()));
        self.public_values.push(self.columns[column][row]);
        self.circuit.constraints.push(Constraint { selector: Some(selector), left, right });
    }

    /// An AIR of at most this degree, and mostly of just this one. With `fixed`, it may have
    /// preprocessed and periodic columns.
    pub fn new(rng: &mut SmallRng, rows: usize, degree: u64, fixed: bool) -> Self {
        let some = |rng: &mut SmallRng| if fixed { rng.random_range(-3..4_i32).max(0) } else { 0 };
        let period = |rng: &mut SmallRng| 1 << rng.random_range(0..=rows.ilog2().min(9));
        let periods: Vec<usize> = (0..some(rng)).map(|_| period(rng)).collect();
        let circuit = Circuit {
            preprocessed: (0..some(rng)).map(|_| F::draw_many(rng, rows)).collect(),
            periodic: periods.into_iter().map(|period| F::draw_many(rng, period)).collect(),
            opens_next_row: rng.random_ratio(2, 3),
            opens_next_preprocessed_row: rng.random(),
            declared_degree: rng.random_ratio(1, 5).then(|| rng.random_range(1..=9)),
            ..Circuit::default()
        };
        let public_inputs = rng.random_range(0..3);
        let public_values = F::draw_many(rng, public_inputs);
        let mut made = Self {
            rng: SmallRng::from_rng(rng),
            circuit,
            rows,
            columns: vec![],
            public_values,
            constrained: false,
        };
        // Sometimes a row is longer than a sponge's rate, a BLAKE3 block or a BLAKE3 chunk.
        let most_free = [1, 3, 3, 40, 40, 600][rng.random_range(0..6)].min((1 << 17) / rows).max(1);
        for _ in 0..rng.random_range(1..=most_free) {
            made.add_free_column();
        }
        let defined = rng.random_range(1..=5);
        let highest = rng.random_range(0..defined);
        for index in 0..defined {
            let lower = rng.random_range(1..=degree);
            made.add_defined_column(if index == highest { degree } else { lower });
        }
        if degree > 1 && public_inputs > 0 {
            made.publish_a_cell();
        }
        Self { constrained: true, ..made }
    }

    pub fn finish(self) -> (Circuit<F>, Witness<F>) {
        let Self { circuit, rows, columns, public_values, .. } = self;
        let circuit =
            Circuit { columns: columns.len(), public_values: public_values.len(), ..circuit };
        let trace = RowMajorMatrix::new(columns.concat(), rows).transpose();
        (circuit, Witness { trace, public_values })
    }
}
