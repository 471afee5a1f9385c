//! AIRs as plain data, recorded from Plonky3's symbolic builders.

use std::collections::HashMap;
use std::sync::Arc;

use p3_air::symbolic::{
    AirLayout, BaseEntry, BaseLeaf, SymbolicAirBuilder, SymbolicExpr, SymbolicExpression,
};
use p3_air::{Air, BaseAir};
use p3_field::ExtensionField;
use p3_lookup::InteractionSymbolicBuilder;

use super::blinding;
use super::field::{Field, canonical, trace_of};
use crate::{Error, Result, sys};

/// Operands are the indices of earlier nodes, and constants are canonical.
#[derive(Clone, Copy)]
pub enum Node {
    Constant(u32),
    Public(usize),
    Periodic(usize),
    Column { index: usize, next: bool },
    Preprocessed { index: usize, next: bool },
    Selector(sys::weft_selector),
    Add(usize, usize),
    Sub(usize, usize),
    Mul(usize, usize),
    Neg(usize),
}

/// Sent `count` times, which is at most `bound`; or provided, where that is 0.
pub struct Interaction {
    pub tuple: Vec<usize>,
    pub count: usize,
    pub bound: u32,
    pub flag: Option<usize>,
}

pub enum Lookup {
    Local(Vec<Interaction>),
    Global(String, Interaction),
    Exclusive(String, Vec<Interaction>),
}

#[derive(Default)]
pub struct Table {
    pub columns: usize,
    pub public_values: usize,
    pub preprocessed_columns: usize,
    /// Canonical, row after row.
    pub preprocessed: Vec<u32>,
    pub periodic: Vec<Vec<u32>>,
    pub degree: Option<usize>,
    pub lookup_degree: Option<usize>,
    pub opens_next_row: bool,
    pub opens_next_preprocessed_row: bool,
    pub nodes: Vec<Node>,
    pub constraints: Vec<usize>,
    pub lookups: Vec<Lookup>,
    /// The AIR has the blinding columns and bus. They are left out here, since Weft adds them.
    pub blinded: bool,
}

pub struct Recording {
    pub field: sys::weft_field,
    pub hiding: bool,
    pub batched: bool,
    pub tables: Vec<Table>,
}

fn refuse_if(wrong: bool, cause: &str) -> Result<()> {
    if wrong { Err(Error::invalid(cause)) } else { Ok(()) }
}

const EXTENSION_CONSTRAINTS: &str =
    "Weft has no constraints over the extension, besides those of lookups";

/// Plonky3 shares subexpressions by pointer; following each anew would take exponential time. The
/// expressions must outlive this, so that no address comes twice.
#[derive(Default)]
struct Recorder<F> {
    nodes: Vec<Node>,
    shared: HashMap<*const SymbolicExpression<F>, usize>,
}

enum Step<'a, F> {
    Enter(&'a Arc<SymbolicExpression<F>>),
    /// Its operands are done.
    Leave(&'a Arc<SymbolicExpression<F>>),
}

fn operands<F>(
    expression: &SymbolicExpression<F>,
) -> impl Iterator<Item = &Arc<SymbolicExpression<F>>> {
    let right_first = match expression {
        SymbolicExpr::Leaf(_) => [None, None],
        SymbolicExpr::Neg { x, .. } => [None, Some(x)],
        SymbolicExpr::Add { x, y, .. }
        | SymbolicExpr::Sub { x, y, .. }
        | SymbolicExpr::Mul { x, y, .. } => [Some(y), Some(x)],
    };
    right_first.into_iter().flatten()
}

fn leaf_node<F: Field>(leaf: &BaseLeaf<F>) -> Node {
    match leaf {
        BaseLeaf::Constant(value) => Node::Constant(value.as_canonical_u32()),
        BaseLeaf::IsFirstRow => Node::Selector(sys::WEFT_FIRST),
        BaseLeaf::IsLastRow => Node::Selector(sys::WEFT_LAST),
        BaseLeaf::IsTransition => Node::Selector(sys::WEFT_TRANSITION),
        BaseLeaf::Variable(variable) => {
            let index = variable.index;
            match variable.entry {
                BaseEntry::Main { offset } => Node::Column { index, next: offset > 0 },
                BaseEntry::Preprocessed { offset } => {
                    Node::Preprocessed { index, next: offset > 0 }
                }
                BaseEntry::Periodic => Node::Periodic(index),
                BaseEntry::Public => Node::Public(index),
            }
        }
    }
}

impl<F: Field> Recorder<F> {
    fn push(&mut self, node: Node) -> usize {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    /// Takes the expression's operands off the end of `done`.
    fn join(&mut self, expression: &SymbolicExpression<F>, done: &mut Vec<usize>) -> usize {
        let mut take = || done.pop().expect("operands come first");
        let binary = match expression {
            SymbolicExpr::Leaf(leaf) => return self.push(leaf_node(leaf)),
            SymbolicExpr::Neg { .. } => return self.push(Node::Neg(take())),
            SymbolicExpr::Add { .. } => Node::Add,
            SymbolicExpr::Sub { .. } => Node::Sub,
            SymbolicExpr::Mul { .. } => Node::Mul,
        };
        let right = take();
        self.push(binary(take(), right))
    }

    /// Without recursion, since a sum is as deep as it is long.
    fn expression(&mut self, root: &SymbolicExpression<F>) -> usize {
        let mut steps: Vec<_> = operands(root).map(Step::Enter).collect();
        let mut done = Vec::new();
        while let Some(step) = steps.pop() {
            let (Step::Enter(part) | Step::Leave(part)) = step;
            let address = (Arc::strong_count(part) > 1).then_some(Arc::as_ptr(part));
            if let Step::Leave(_) = step {
                let node = self.join(part, &mut done);
                self.shared.extend(address.map(|address| (address, node)));
                done.push(node);
            } else if let Some(&node) = address.and_then(|address| self.shared.get(&address)) {
                done.push(node);
            } else {
                steps.push(Step::Leave(part));
                steps.extend(operands(part).map(Step::Enter));
            }
        }
        self.join(root, &mut done)
    }

    fn expressions(&mut self, roots: &[SymbolicExpression<F>]) -> Vec<usize> {
        roots.iter().map(|root| self.expression(root)).collect()
    }

    fn interaction(
        &mut self,
        tuple: &[SymbolicExpression<F>],
        count: &SymbolicExpression<F>,
        bound: u32,
    ) -> Interaction {
        let sent = self.expression(count);
        let count = if bound == 0 { self.push(Node::Neg(sent)) } else { sent };
        Interaction { tuple: self.expressions(tuple), count, bound, flag: None }
    }
}

impl Table {
    /// All but the expressions.
    fn outline<F: Field>(air: &impl BaseAir<F>) -> Result<Self> {
        refuse_if(
            !air.public_boundary_io().is_empty(),
            "neither Weft nor Plonky3's STARKs bind `public_boundary_io`; use constraints",
        )?;
        let preprocessed = air.preprocessed_trace().filter(|matrix| matrix.width > 0);
        let preprocessed_columns = air.preprocessed_width();
        refuse_if(
            preprocessed.as_ref().map_or(0, |matrix| matrix.width) != preprocessed_columns,
            "the AIR's `preprocessed_trace` does not have its `preprocessed_width`",
        )?;
        preprocessed.as_ref().map(trace_of).transpose()?;
        let periodic: Vec<_> = air.periodic_columns().iter().map(|one| canonical(one)).collect();
        refuse_if(
            periodic.len() != air.num_periodic_columns(),
            "the AIR's `periodic_columns` are not as many as its `num_periodic_columns`",
        )?;
        Ok(Self {
            columns: air.width(),
            public_values: air.num_public_values(),
            preprocessed_columns,
            preprocessed: preprocessed.map_or_else(Vec::new, |matrix| canonical(&matrix.values)),
            periodic,
            degree: air.max_constraint_degree().filter(|&degree| degree > 0),
            opens_next_row: !air.main_next_row_columns().is_empty(),
            opens_next_preprocessed_row: preprocessed_columns > 0
                && !air.preprocessed_next_row_columns().is_empty(),
            ..Self::default()
        })
    }

    fn with_nodes(self, nodes: Vec<Node>) -> Result<Self> {
        for &node in &nodes {
            let (index, count) = match node {
                Node::Column { index, next } => {
                    refuse_if(
                        next && !self.opens_next_row,
                        "the AIR reads the next row, but its `main_next_row_columns` is empty",
                    )?;
                    (index, self.columns)
                }
                Node::Preprocessed { index, next } => {
                    refuse_if(
                        next && !self.opens_next_preprocessed_row,
                        "the AIR reads the next row, but its `preprocessed_next_row_columns` is empty",
                    )?;
                    (index, self.preprocessed_columns)
                }
                Node::Public(index) => (index, self.public_values),
                Node::Periodic(index) => (index, self.periodic.len()),
                _ => continue,
            };
            refuse_if(index >= count, "the AIR reads a variable that it does not declare")?;
        }
        Ok(Self { nodes, ..self })
    }

    pub fn with_lookups<F: Field, Challenge: ExtensionField<F>>(
        air: &impl Air<InteractionSymbolicBuilder<F, Challenge>>,
    ) -> Result<Self> {
        let outline = Self::outline(air)?;
        outline.fill(&InteractionSymbolicBuilder::from_air(air, AirLayout::from_air(air)))
    }

    fn fill<F: Field, Challenge: ExtensionField<F>>(
        mut self,
        builder: &InteractionSymbolicBuilder<F, Challenge>,
    ) -> Result<Self> {
        refuse_if(!builder.extension_constraints().is_empty(), EXTENSION_CONSTRAINTS)?;
        refuse_if(
            !builder.indexed_reads().is_empty() || !builder.indexed_tables().is_empty(),
            "neither Weft nor p3-batch-stark proves indexed lookups",
        )?;
        let mut recorder = Recorder::default();
        self.constraints = recorder.expressions(&builder.base_constraints());
        for local in builder.local_interactions() {
            let interactions = local.tuples.iter().map(|(tuple, count)| {
                let (count, bound) = count.clone().into_parts();
                recorder.interaction(tuple, &count, bound)
            });
            self.lookups.push(Lookup::Local(interactions.collect()));
        }
        let mut globals = builder.global_interactions();
        if let Some((last, others)) = globals.split_last()
            && blinding::is_wrappers(last, self.columns)
        {
            (globals, self.blinded) = (others, true);
            self.columns -= blinding::COLUMNS;
        }
        for global in globals {
            let made = recorder.interaction(&global.fields, &global.count, global.count_weight);
            self.lookups.push(Lookup::Global(global.bus_name.clone(), made));
        }
        for exclusive in builder.exclusive_interactions() {
            let branches = exclusive.branches.iter().map(|branch| Interaction {
                flag: Some(recorder.expression(&branch.flag)),
                ..recorder.interaction(&branch.fields, &branch.count, branch.count_weight)
            });
            self.lookups.push(Lookup::Exclusive(exclusive.bus_name.clone(), branches.collect()));
        }
        self.with_nodes(recorder.nodes)
    }

    /// The width and the height.
    pub fn preprocessed_shape(&self) -> Option<(usize, usize)> {
        let width = self.preprocessed_columns;
        Some((width, self.preprocessed.len().checked_div(width)?))
    }

    pub fn buses(&self) -> Vec<&str> {
        let named = self.lookups.iter().filter_map(|lookup| match lookup {
            Lookup::Local(_) => None,
            Lookup::Global(bus, _) | Lookup::Exclusive(bus, _) => Some(bus.as_str()),
        });
        named.collect()
    }
}

impl Recording {
    pub fn single<F: Field>(air: &impl Air<SymbolicAirBuilder<F>>, hiding: bool) -> Result<Self> {
        let mut table = Table::outline(air)?;
        let mut builder = SymbolicAirBuilder::<F>::new(AirLayout::from_air(air));
        air.eval(&mut builder);
        refuse_if(!builder.extension_constraints().is_empty(), EXTENSION_CONSTRAINTS)?;
        let mut recorder = Recorder::default();
        table.constraints = recorder.expressions(&builder.base_constraints());
        let tables = vec![table.with_nodes(recorder.nodes)?];
        Ok(Self { field: F::ID, hiding, batched: false, tables })
    }

    pub fn batch(
        field: sys::weft_field,
        mut tables: Vec<Table>,
        hiding: bool,
        lookup_budgets: Option<&[usize]>,
    ) -> Result<Self> {
        refuse_if(tables.is_empty(), "a batch needs at least one table")?;
        if let Some(budgets) = lookup_budgets {
            refuse_if(budgets.len() != tables.len(), "each table needs one lookup budget")?;
            for (table, &budget) in tables.iter_mut().zip(budgets) {
                table.lookup_degree = (budget > 0).then_some(budget);
            }
        }
        let buses: Vec<_> = tables.iter().map(Table::buses).collect();
        refuse_if(
            buses.iter().flatten().any(|&bus| bus == blinding::BUS),
            "the bus `weft blinding` belongs to `weft::Blinded`, which wraps each AIR once",
        )?;
        for (index, (table, needed)) in tables.iter().zip(blinding::needed(&buses)).enumerate() {
            let cause = match (table.blinded, hiding && needed) {
                (false, true) => {
                    "shares lookups with another, so the proof would reveal its lookup sum; prove \
                     and verify the AIRs that `weft::Blinded::all` returns"
                }
                (true, false) if hiding => "was blinded for another batch than this",
                (true, false) => "is blinded, but the configuration does not hide",
                _ => continue,
            };
            return Err(Error::invalid(format!("table {index} {cause}")));
        }
        Ok(Self { field, hiding, batched: true, tables })
    }
}
