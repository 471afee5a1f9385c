//! Random tables with balanced lookups of every kind. One table provides the values of random
//! expressions, and others get columns that repeat some of its rows.

use p3_matrix::dense::RowMajorMatrix;
use rand::RngExt;
use rand::rngs::SmallRng;
use weft_plonky3::field::Prime;

use crate::circuit::{Interaction, Leaf, Linked, Lookup, Node, Replay};
use crate::random_air::Generator;

pub struct RandomBatch<F> {
    pub airs: Vec<Linked<F>>,
    pub traces: Vec<RowMajorMatrix<F>>,
    pub public_values: Vec<Vec<F>>,
}

struct Bus<F> {
    provided: Vec<usize>,
    /// For each row of the provider.
    tuples: Vec<Vec<F>>,
    uses: Vec<F>,
}

impl<F: Prime> Bus<F> {
    fn new(provider: &mut Generator<F>, rng: &mut SmallRng) -> Self {
        let width = [1, 1, 2, 3, 7][rng.random_range(0..5)];
        let degree = |rng: &mut SmallRng| [0, 1, 1, 1, 1, 2][rng.random_range(0..6)];
        let provided: Vec<_> = (0..width).map(|_| provider.expression(degree(rng))).collect();
        let tuple = |row| provided.iter().map(|&node| provider.value(node, row)).collect();
        let tuples = (0..provider.rows).map(tuple).collect();
        Self { provided, tuples, uses: vec![F::ZERO; provider.rows] }
    }

    /// Rows that are not active, or count 0 times, hold values that nobody provides.
    fn send(
        &mut self,
        table: &mut Generator<F>,
        active: &[bool],
        rng: &mut SmallRng,
    ) -> Interaction {
        let (weight, constant) = (rng.random_range(1..=3), rng.random());
        let mut draw = || F::from_u32(if constant { weight } else { rng.random_range(0..=weight) });
        let counts: Vec<F> = active.iter().map(|_| draw()).collect();
        let mut count = match constant {
            true => table.circuit.leaf(Leaf::Constant(counts[0])),
            false => table.add_column(counts.clone()),
        };
        if rng.random_ratio(1, 4) {
            count = table.circuit.node(Node::Neg(count));
        }
        let mut sent = Vec::new();
        for (row, &active) in active.iter().enumerate() {
            let source = rng.random_range(0..self.tuples.len());
            let times = if active { table.value(count, row) } else { F::ZERO };
            self.uses[source] += times;
            let junk = F::draw_many(rng, self.provided.len());
            sent.push(if times == F::ZERO { junk } else { self.tuples[source].clone() });
        }
        let tuple = (0..self.provided.len()).map(|index| {
            let offset = table.expression([0, 0, 1, 2][rng.random_range(0..4)]);
            let values =
                sent.iter().enumerate().map(|(row, all)| all[index] - table.value(offset, row));
            let column = table.add_column(values.collect());
            table.circuit.node(Node::Add(column, offset))
        });
        Interaction { tuple: tuple.collect(), count, weight }
    }

    fn send_always(&mut self, table: &mut Generator<F>, rng: &mut SmallRng) -> Interaction {
        self.send(table, &vec![true; table.rows], rng)
    }

    fn send_one_of(
        &mut self,
        table: &mut Generator<F>,
        rng: &mut SmallRng,
    ) -> Vec<(usize, Interaction)> {
        let branches = rng.random_range(1..=3);
        let chosen: Vec<_> = (0..table.rows).map(|_| rng.random_range(0..=branches)).collect();
        let branch = |index| {
            let active: Vec<_> = chosen.iter().map(|&choice| choice == index).collect();
            let flag = table.add_column(active.iter().copied().map(F::from_bool).collect());
            (flag, self.send(table, &active, rng))
        };
        (0..branches).map(branch).collect()
    }

    fn provide(self, provider: &mut Generator<F>) -> Interaction {
        let uses = provider.add_column(self.uses);
        Interaction {
            tuple: self.provided,
            count: provider.circuit.node(Node::Neg(uses)),
            weight: 0,
        }
    }
}

/// At any place among the table's lookups, so that buses interleave.
fn insert<F>(table: &mut Generator<F>, lookup: Lookup, rng: &mut SmallRng) {
    let lookups = &mut table.circuit.lookups;
    lookups.insert(rng.random_range(0..=lookups.len()), lookup);
}

fn add_bus<F: Prime>(tables: &mut [Generator<F>], name: String, rng: &mut SmallRng) {
    let provider = rng.random_range(0..tables.len());
    let mut bus = Bus::new(&mut tables[provider], rng);
    if rng.random_ratio(1, 4) {
        let table = &mut tables[provider];
        let mut all: Vec<_> =
            (0..rng.random_range(1..=2)).map(|_| bus.send_always(table, rng)).collect();
        all.insert(rng.random_range(0..=all.len()), bus.provide(table));
        return insert(table, Lookup::Local(all), rng);
    }
    for _ in 0..rng.random_range(1..=6) {
        let table = &mut tables[rng.random_range(0..tables.len())];
        let lookup = match rng.random_ratio(1, 5) {
            true => Lookup::Exclusive(name.clone(), bus.send_one_of(table, rng)),
            false => Lookup::Global(name.clone(), bus.send_always(table, rng)),
        };
        insert(table, lookup, rng);
    }
    let provided = bus.provide(&mut tables[provider]);
    insert(&mut tables[provider], Lookup::Global(name, provided), rng);
}

pub fn random_batch<F: Prime>(
    rng: &mut SmallRng,
    log_heights: &[usize],
    buses: usize,
) -> RandomBatch<F> {
    let tables = log_heights.iter().map(|log_rows| {
        let degree = [1, 2, 3, 3, 4, 5, 7][rng.random_range(0..7)];
        Generator::new(rng, 1 << log_rows, degree, true)
    });
    let mut tables: Vec<_> = tables.collect();
    for bus in 0..buses {
        add_bus(&mut tables, format!("bus {bus}"), rng);
    }
    let finished = tables.into_iter().map(Generator::finish);
    let (airs, traces, public_values) = finished
        .map(|(circuit, witness)| (Replay(circuit), witness.trace, witness.public_values))
        .collect();
    RandomBatch { airs, traces, public_values }
}
