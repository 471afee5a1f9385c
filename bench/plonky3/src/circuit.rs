//! An AIR as data. It is recorded from any Plonky3 AIR, written in Weft's text format, and replayed
//! to Plonky3, so that one compiled prover serves every AIR of the tests.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use p3_air::symbolic::{
    AirLayout, BaseEntry, BaseLeaf, SymbolicAirBuilder, SymbolicExpr, SymbolicExpression,
    get_symbolic_constraints,
};
use p3_air::{Air, AirBuilder, BaseAir, WindowAccess};
use p3_field::PrimeCharacteristicRing;

use crate::field::Prime;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Selector {
    First,
    Last,
    Transition,
}

impl Selector {
    fn name(self) -> &'static str {
        match self {
            Self::First => "first",
            Self::Last => "last",
            Self::Transition => "transition",
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Leaf<F> {
    Constant(F),
    Public(usize),
    Column(usize),
    Next(usize),
    Selector(Selector),
}

/// Operands are the indices of earlier nodes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Node<F> {
    Leaf(Leaf<F>),
    Add(usize, usize),
    Sub(usize, usize),
    Mul(usize, usize),
    Neg(usize),
    Pow(usize, u64),
}

/// selector * (left - right) = 0.
pub struct Constraint {
    pub selector: Option<Selector>,
    pub left: usize,
    pub right: usize,
}

#[derive(Default)]
pub struct Circuit<F> {
    pub columns: usize,
    pub public_values: usize,
    pub opens_next_row: bool,
    pub declared_degree: Option<usize>,
    pub constraints: Vec<Constraint>,
    nodes: Vec<Node<F>>,
    indices: HashMap<Node<F>, usize>,
}

/// Plonky3 shares subexpressions by pointer; following each anew would take exponential time.
type Visited<F> = HashMap<*const SymbolicExpression<F>, usize>;

impl<F: Prime> Circuit<F> {
    pub fn record(air: &impl Air<SymbolicAirBuilder<F>>) -> Self {
        let mut circuit = Self {
            columns: air.width(),
            public_values: air.num_public_values(),
            opens_next_row: !air.main_next_row_columns().is_empty(),
            declared_degree: air.max_constraint_degree(),
            ..Self::default()
        };
        let zero = circuit.leaf(Leaf::Constant(F::ZERO));
        let mut visited = Visited::new();
        for expression in &get_symbolic_constraints(air, AirLayout::from_air::<F>(air)) {
            let left = circuit.record_expression(expression, &mut visited);
            circuit.constraints.push(Constraint { selector: None, left, right: zero });
        }
        circuit
    }

    fn record_expression(
        &mut self,
        expression: &SymbolicExpression<F>,
        visited: &mut Visited<F>,
    ) -> usize {
        let mut operand = |shared: &Arc<SymbolicExpression<F>>| {
            if let Some(&index) = visited.get(&Arc::as_ptr(shared)) {
                return index;
            }
            let index = self.record_expression(shared, visited);
            visited.insert(Arc::as_ptr(shared), index);
            index
        };
        let node = match expression {
            SymbolicExpr::Leaf(leaf) => Node::Leaf(translate(leaf)),
            SymbolicExpr::Add { x, y, .. } => Node::Add(operand(x), operand(y)),
            SymbolicExpr::Sub { x, y, .. } => Node::Sub(operand(x), operand(y)),
            SymbolicExpr::Mul { x, y, .. } => Node::Mul(operand(x), operand(y)),
            SymbolicExpr::Neg { x, .. } => Node::Neg(operand(x)),
        };
        self.node(node)
    }

    /// The node's index; it is added unless it exists.
    pub fn node(&mut self, node: Node<F>) -> usize {
        *self.indices.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            self.nodes.len() - 1
        })
    }

    pub fn leaf(&mut self, leaf: Leaf<F>) -> usize {
        self.node(Node::Leaf(leaf))
    }

    pub fn reads_next_row(&self) -> bool {
        self.nodes.iter().any(|node| matches!(node, Node::Leaf(Leaf::Next(_))))
    }

    /// The value of every node.
    pub fn evaluate<Value: PrimeCharacteristicRing>(
        &self,
        read: impl Fn(Leaf<F>) -> Value,
    ) -> Vec<Value> {
        let mut values: Vec<Value> = Vec::with_capacity(self.nodes.len());
        for &node in &self.nodes {
            let value = |index: usize| values[index].clone();
            values.push(match node {
                Node::Leaf(leaf) => read(leaf),
                Node::Add(left, right) => value(left) + value(right),
                Node::Sub(left, right) => value(left) - value(right),
                Node::Mul(left, right) => value(left) * value(right),
                Node::Neg(operand) => -value(operand),
                Node::Pow(base, exponent) => value(base).exp_u64(exponent),
            });
        }
        values
    }

    fn spell(&self, index: usize) -> String {
        match self.nodes[index] {
            Node::Leaf(Leaf::Constant(value)) => value.as_canonical_u32().to_string(),
            Node::Leaf(Leaf::Public(public)) => format!("p[{public}]"),
            Node::Leaf(Leaf::Column(column)) => format!("c[{column}]"),
            Node::Leaf(Leaf::Next(column)) => format!("c[{column}]'"),
            Node::Leaf(Leaf::Selector(selector)) => format!("is_{}", selector.name()),
            _ => format!("n{index}"),
        }
    }
}

fn translate<F: Prime>(leaf: &BaseLeaf<F>) -> Leaf<F> {
    match leaf {
        BaseLeaf::Constant(value) => Leaf::Constant(*value),
        BaseLeaf::IsFirstRow => Leaf::Selector(Selector::First),
        BaseLeaf::IsLastRow => Leaf::Selector(Selector::Last),
        BaseLeaf::IsTransition => Leaf::Selector(Selector::Transition),
        BaseLeaf::Variable(variable) => match variable.entry {
            BaseEntry::Main { offset: 0 } => Leaf::Column(variable.index),
            BaseEntry::Main { offset: 1 } => Leaf::Next(variable.index),
            BaseEntry::Public => Leaf::Public(variable.index),
            other => panic!("a single table has no {other:?} column"),
        },
    }
}

/// Weft's text format.
impl<F: Prime> fmt::Display for Circuit<F> {
    fn fmt(&self, text: &mut fmt::Formatter) -> fmt::Result {
        writeln!(text, "field {}\nwitness public", F::NAME)?;
        writeln!(text, "columns c[{}]", self.columns)?;
        if self.public_values > 0 {
            writeln!(text, "public p[{}]", self.public_values)?;
        }
        if let Some(degree) = self.declared_degree {
            writeln!(text, "degree {degree}")?;
        }
        if self.opens_next_row {
            writeln!(text, "open next")?;
        }
        let spell = |index| self.spell(index);
        for (index, &node) in self.nodes.iter().enumerate() {
            let definition = match node {
                Node::Leaf(_) => continue,
                Node::Add(left, right) => format!("{} + {}", spell(left), spell(right)),
                Node::Sub(left, right) => format!("{} - {}", spell(left), spell(right)),
                Node::Mul(left, right) => format!("{} * {}", spell(left), spell(right)),
                Node::Neg(operand) => format!("-{}", spell(operand)),
                Node::Pow(base, exponent) => format!("{}^{exponent}", spell(base)),
            };
            writeln!(text, "let {} = {definition}", spell(index))?;
        }
        for constraint in &self.constraints {
            let rows = constraint.selector.map_or("every", Selector::name);
            let (left, right) = (spell(constraint.left), spell(constraint.right));
            writeln!(text, "{rows}: {left} = {right}")?;
        }
        Ok(())
    }
}

impl<F: Prime> BaseAir<F> for Circuit<F> {
    fn width(&self) -> usize {
        self.columns
    }

    fn num_public_values(&self) -> usize {
        self.public_values
    }

    fn main_next_row_columns(&self) -> Vec<usize> {
        (0..self.columns).filter(|_| self.opens_next_row).collect()
    }

    fn max_constraint_degree(&self) -> Option<usize> {
        self.declared_degree
    }
}

impl<F: Prime, Builder: AirBuilder<F = F>> Air<Builder> for Circuit<F> {
    fn eval(&self, builder: &mut Builder) {
        let main = builder.main();
        let select = |builder: &Builder, selector| match selector {
            Selector::First => builder.is_first_row(),
            Selector::Last => builder.is_last_row(),
            Selector::Transition => builder.is_transition(),
        };
        let values = self.evaluate::<Builder::Expr>(|leaf| match leaf {
            Leaf::Constant(value) => value.into(),
            Leaf::Public(index) => builder.public_values()[index].into(),
            Leaf::Column(column) => main.current_slice()[column].into(),
            Leaf::Next(column) => main.next_slice()[column].into(),
            Leaf::Selector(selector) => select(builder, selector),
        });
        for constraint in &self.constraints {
            let left = values[constraint.left].clone();
            let right = values[constraint.right].clone();
            match constraint.selector {
                Some(rows) => builder.when(select(builder, rows)).assert_eq(left, right),
                None => builder.assert_eq(left, right),
            }
        }
    }
}
