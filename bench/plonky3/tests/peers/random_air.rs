//! Random AIRs with traces that satisfy them. Each column is free, or on some rows equal to a
//! random expression in the columns before it, so the trace can be filled in column by column.

use p3_matrix::dense::RowMajorMatrix;
use rand::RngExt;
use rand::rngs::SmallRng;
use weft_plonky3::airs::Witness;
use weft_plonky3::circuit::{Circuit, Constraint, Leaf, Node, Selector};
use weft_plonky3::field::Prime;

struct Generator<'a, F> {
    rng: &'a mut SmallRng,
    circuit: Circuit<F>,
    rows: usize,
    columns: Vec<Vec<F>>,
    public_values: Vec<F>,
    may_read_next_row: bool,
}

impl<F: Prime> Generator<'_, F> {
    /// Plonky3 simplifies 0 and 1 away, which can change the degree.
    fn scalar(&mut self) -> usize {
        let publics = self.public_values.len();
        let leaf = match self.rng.random_range(0..12) {
            0 => Leaf::Constant(F::ZERO),
            1 => Leaf::Constant(F::ONE),
            2 => Leaf::Constant(F::NEG_ONE),
            3..7 if publics > 0 => Leaf::Public(self.rng.random_range(0..publics)),
            _ => Leaf::Constant(F::draw(self.rng)),
        };
        self.circuit.leaf(leaf)
    }

    fn variable(&mut self) -> usize {
        let column = self.rng.random_range(0..self.columns.len());
        let next = self.may_read_next_row && self.rng.random_ratio(1, 3);
        self.circuit.leaf(if next { Leaf::Next(column) } else { Leaf::Column(column) })
    }

    fn expression(&mut self, degree: u64) -> usize {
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

    /// States the selector before the colon, or as a factor of the expression.
    fn assert_equal(&mut self, selector: Option<Selector>, left: usize, right: usize) {
        let constraint = match selector {
            Some(rows) if self.rng.random() => {
                let factor = self.circuit.leaf(Leaf::Selector(rows));
                let [left, right] =
                    [left, right].map(|side| self.circuit.node(Node::Mul(factor, side)));
                Constraint { selector: None, left, right }
            }
            _ => Constraint { selector, left, right },
        };
        self.circuit.constraints.push(constraint);
    }

    fn value(&self, node: usize, row: usize) -> F {
        let values = self.circuit.evaluate(|leaf| match leaf {
            Leaf::Constant(value) => value,
            Leaf::Public(index) => self.public_values[index],
            Leaf::Column(column) => self.columns[column][row],
            Leaf::Next(column) => self.columns[column][(row + 1) % self.rows],
            Leaf::Selector(_) => F::ZERO, // no definition reads one
        });
        values[node]
    }

    /// Returns the new column's index.
    fn add_free_column(&mut self) -> usize {
        self.columns.push(F::draw_many(self.rng, self.rows));
        self.columns.len() - 1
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
        let mut definition = self.expression(degree);
        let column = self.add_free_column();
        let mut defined = self.circuit.leaf(Leaf::Column(column));
        let recurrent = selector == Some(Selector::Transition) && self.may_read_next_row;
        if recurrent {
            definition = self.circuit.node(Node::Add(definition, defined));
            defined = self.circuit.leaf(Leaf::Next(column));
        }
        for row in rows {
            self.columns[column][row + usize::from(recurrent)] = self.value(definition, row);
        }
        self.assert_equal(selector, defined, definition);
    }

    fn publish_a_cell(&mut self) {
        let column = self.rng.random_range(0..self.columns.len());
        let (selector, row) =
            if self.rng.random() { (Selector::First, 0) } else { (Selector::Last, self.rows - 1) };
        let cell = self.circuit.leaf(Leaf::Column(column));
        let public = self.circuit.leaf(Leaf::Public(self.public_values.len()));
        self.public_values.push(self.columns[column][row]);
        self.assert_equal(Some(selector), cell, public);
    }
}

/// An AIR of at most this degree, and nearly always of just this one.
pub fn random_air<F: Prime>(
    rng: &mut SmallRng,
    rows: usize,
    degree: u64,
) -> (Circuit<F>, Witness<F>) {
    let public_inputs = rng.random_range(0..3);
    let mut generator = Generator {
        circuit: Circuit::default(),
        rows,
        columns: Vec::new(),
        public_values: F::draw_many(rng, public_inputs),
        may_read_next_row: rng.random_ratio(2, 3),
        rng,
    };
    // Sometimes a row is longer than a sponge's rate, a BLAKE3 block or a BLAKE3 chunk.
    let most_free =
        [1, 3, 3, 40, 40, 600][generator.rng.random_range(0..6)].min((1 << 18) / rows).max(1);
    for _ in 0..generator.rng.random_range(1..=most_free) {
        generator.add_free_column();
    }
    let defined = generator.rng.random_range(1..=5);
    let highest = generator.rng.random_range(0..defined);
    for index in 0..defined {
        let lower = generator.rng.random_range(1..=degree);
        generator.add_defined_column(if index == highest { degree } else { lower });
    }
    if degree > 1 && public_inputs > 0 {
        generator.publish_a_cell();
    }

    let Generator { rng, mut circuit, columns, public_values, .. } = generator;
    circuit.columns = columns.len();
    circuit.public_values = public_values.len();
    circuit.opens_next_row = circuit.reads_next_row() || rng.random_ratio(1, 4);
    circuit.declared_degree = rng.random_ratio(1, 5).then(|| rng.random_range(1..=9));
    let trace = RowMajorMatrix::new(columns.concat(), rows).transpose();
    (circuit, Witness { trace, public_values })
}
