//! An AIR as data, so that one compiled prover serves every random AIR.

use std::borrow::Cow;

use p3_air::{Air, AirBuilder, BaseAir, WindowAccess};
use p3_field::PrimeCharacteristicRing;
use p3_lookup::{Count, InteractionBuilder};
use p3_matrix::dense::RowMajorMatrix;
use weft_plonky3::field::Prime;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    First,
    Last,
    Transition,
}

#[derive(Clone, Copy, Debug)]
pub enum Leaf<F> {
    Constant(F),
    Public(usize),
    Periodic(usize),
    /// With 0 for this row, or 1 for the next.
    Column(usize, usize),
    Preprocessed(usize, usize),
}

/// Operands are the indices of earlier nodes.
#[derive(Clone, Copy, Debug)]
pub enum Node<F> {
    Leaf(Leaf<F>),
    Add(usize, usize),
    Sub(usize, usize),
    Mul(usize, usize),
    Neg(usize),
    Pow(usize, u64),
}

/// selector * (left - right) = 0.
#[derive(Clone)]
pub struct Constraint {
    pub selector: Option<Selector>,
    pub left: usize,
    pub right: usize,
}

/// A weight of 0 is the table's side.
#[derive(Clone)]
pub struct Interaction {
    pub tuple: Vec<usize>,
    pub count: usize,
    pub weight: u32,
}

#[derive(Clone)]
pub enum Lookup {
    Global(String, Interaction),
    Local(Vec<Interaction>),
    /// Each with its flag.
    Exclusive(String, Vec<(usize, Interaction)>),
}

#[derive(Clone, Default)]
pub struct Circuit<F> {
    pub columns: usize,
    pub public_values: usize,
    /// Column by column.
    pub preprocessed: Vec<Vec<F>>,
    pub periodic: Vec<Vec<F>>,
    pub opens_next_row: bool,
    pub opens_next_preprocessed_row: bool,
    pub declared_degree: Option<usize>,
    pub nodes: Vec<Node<F>>,
    pub constraints: Vec<Constraint>,
    pub lookups: Vec<Lookup>,
}

impl<F: Prime> Circuit<F> {
    pub fn node(&mut self, node: Node<F>) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    pub fn leaf(&mut self, leaf: Leaf<F>) -> usize {
        self.node(Node::Leaf(leaf))
    }

    pub fn value<Value: PrimeCharacteristicRing>(
        &self,
        node: usize,
        read: &impl Fn(Leaf<F>) -> Value,
    ) -> Value {
        let value = |operand| self.value(operand, read);
        match self.nodes[node] {
            Node::Leaf(leaf) => read(leaf),
            Node::Add(left, right) => value(left) + value(right),
            Node::Sub(left, right) => value(left) - value(right),
            Node::Mul(left, right) => value(left) * value(right),
            Node::Neg(operand) => -value(operand),
            Node::Pow(base, exponent) => value(base).exp_u64(exponent),
        }
    }

    fn expression<Builder: AirBuilder<F = F>>(
        &self,
        builder: &Builder,
        node: usize,
    ) -> Builder::Expr {
        let (main, fixed) = (builder.main(), builder.preprocessed());
        self.value(node, &|leaf| match leaf {
            Leaf::Constant(value) => value.into(),
            Leaf::Public(index) => builder.public_values()[index].into(),
            Leaf::Periodic(index) => builder.periodic_values()[index].into(),
            Leaf::Column(column, 0) => main.current_slice()[column].into(),
            Leaf::Column(column, _) => main.next_slice()[column].into(),
            Leaf::Preprocessed(column, 0) => fixed.current_slice()[column].into(),
            Leaf::Preprocessed(column, _) => fixed.next_slice()[column].into(),
        })
    }

    fn constrain<Builder: AirBuilder<F = F>>(&self, builder: &mut Builder) {
        for constraint in &self.constraints {
            let left = self.expression(builder, constraint.left);
            let right = self.expression(builder, constraint.right);
            match constraint.selector {
                Some(Selector::First) => builder.when_first_row().assert_eq(left, right),
                Some(Selector::Last) => builder.when_last_row().assert_eq(left, right),
                Some(Selector::Transition) => builder.when_transition().assert_eq(left, right),
                None => builder.assert_eq(left, right),
            }
        }
    }
}

/// `p3-uni-stark`'s builders have no lookups, so its AIRs are another type.
#[derive(Clone)]
pub struct Replay<F, const LOOKUPS: bool>(pub Circuit<F>);

pub type Single<F> = Replay<F, false>;
pub type Linked<F> = Replay<F, true>;

impl<F: Prime, const LOOKUPS: bool> BaseAir<F> for Replay<F, LOOKUPS> {
    fn width(&self) -> usize {
        self.0.columns
    }

    fn num_public_values(&self) -> usize {
        self.0.public_values
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<F>> {
        let rows = self.0.preprocessed.first()?.len();
        Some(RowMajorMatrix::new(self.0.preprocessed.concat(), rows).transpose())
    }

    fn preprocessed_width(&self) -> usize {
        self.0.preprocessed.len()
    }

    fn num_periodic_columns(&self) -> usize {
        self.0.periodic.len()
    }

    fn periodic_columns(&self) -> Cow<'_, [Vec<F>]> {
        Cow::Borrowed(&self.0.periodic)
    }

    fn main_next_row_columns(&self) -> Vec<usize> {
        (0..self.0.columns).filter(|_| self.0.opens_next_row).collect()
    }

    fn preprocessed_next_row_columns(&self) -> Vec<usize> {
        (0..self.0.preprocessed.len()).filter(|_| self.0.opens_next_preprocessed_row).collect()
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        self.0.declared_degree
    }
}

impl<F: Prime, Builder: AirBuilder<F = F>> Air<Builder> for Single<F> {
    fn eval(&self, builder: &mut Builder) {
        self.0.constrain(builder);
    }
}

impl<F: Prime, Builder: InteractionBuilder<F = F>> Air<Builder> for Linked<F> {
    fn eval(&self, builder: &mut Builder) {
        self.0.constrain(builder);
        let replay = |builder: &Builder, one: &Interaction| {
            let tuple = one.tuple.iter().map(|&node| self.0.expression(builder, node));
            let count = Count::bounded(self.0.expression(builder, one.count), one.weight);
            (tuple.collect::<Vec<_>>(), count)
        };
        for lookup in &self.0.lookups {
            match lookup {
                Lookup::Global(bus, one) => {
                    let (tuple, count) = replay(builder, one);
                    builder.push_interaction(bus, tuple, count);
                }
                Lookup::Local(all) => {
                    let all: Vec<_> = all.iter().map(|one| replay(builder, one)).collect();
                    builder.push_local_interaction(all);
                }
                Lookup::Exclusive(bus, all) => {
                    let branches = all.iter().map(|(flag, one)| {
                        let (tuple, count) = replay(builder, one);
                        (self.0.expression(builder, *flag), count, tuple)
                    });
                    builder.push_exclusive_interaction(bus, branches.collect::<Vec<_>>());
                }
            }
        }
    }
}
