//! The bus that hides each table's lookup sum, as Plonky3's verifier must see it.

use std::collections::HashMap;

use p3_air::symbolic::{AirLayout, BaseEntry, BaseLeaf, SymbolicExpr};
use p3_air::{Air, AirBuilder, BaseAir, WindowAccess};
use p3_field::ExtensionField;
use p3_lookup::{Count, InteractionBuilder, InteractionSymbolicBuilder, SymbolicInteraction};
use p3_matrix::dense::RowMajorMatrix;

use super::Field;
use super::wrapper::forward_to_inner;

pub const BUS: &str = "weft blinding";

/// A tuple, and its count.
pub const COLUMNS: usize = 6;

/// An AIR whose lookup sum reveals nothing.
///
/// A batch proof shows each table's sum in clear, even when it is hiding, which lets anyone test a
/// guess at the witness. So each table with lookups between tables gets six more columns, in which
/// it passes a random tuple to the next one, on a bus of their own. Weft fills them afresh for each
/// proof: the traces stay as they are. The verifier must use these AIRs too.
#[derive(Clone, Debug)]
pub struct Blinded<A> {
    inner: A,
    active: bool,
}

/// Which tables need blinding, given the buses of each. If none is shared, every sum is zero.
pub fn needed(buses: &[Vec<&str>]) -> Vec<bool> {
    let mut first_user = HashMap::new();
    let mut is_shared = |table, bus| *first_user.entry(bus).or_insert(table) != table;
    let mut tables = buses.iter().enumerate();
    let any = tables.any(|(table, own)| own.iter().any(|&bus| is_shared(table, bus)));
    buses.iter().map(|own| any && !own.is_empty()).collect()
}

/// Whether this is the interaction that `Blinded` adds to an AIR, which then has this width.
pub fn is_wrappers<F>(interaction: &SymbolicInteraction<F>, width: usize) -> bool {
    let column = |expression: &_| match expression {
        SymbolicExpr::Leaf(BaseLeaf::Variable(variable)) => {
            (variable.entry == BaseEntry::Main { offset: 0 }).then_some(variable.index)
        }
        _ => None,
    };
    let read = interaction.fields.iter().chain([&interaction.count]).map(column);
    interaction.bus_name == BUS
        && interaction.count_weight == 0
        && width >= COLUMNS
        && read.eq((width - COLUMNS..width).map(Some))
}

impl<A> Blinded<A> {
    /// Wraps all the AIRs of a batch, for the Plonky3 configuration with this field and extension.
    pub fn all<F: Field, Challenge: ExtensionField<F>>(airs: Vec<A>) -> Vec<Self>
    where
        A: Air<InteractionSymbolicBuilder<F, Challenge>>,
    {
        let record = |air| InteractionSymbolicBuilder::from_air(air, AirLayout::from_air(air));
        let builders: Vec<_> = airs.iter().map(record).collect();
        let buses = builders.iter().map(|builder| {
            let global = builder.global_interactions().iter().map(|one| one.bus_name.as_str());
            let exclusive =
                builder.exclusive_interactions().iter().map(|one| one.bus_name.as_str());
            global.chain(exclusive).collect()
        });
        let needed = needed(&buses.collect::<Vec<_>>());
        airs.into_iter().zip(needed).map(|(inner, active)| Self { inner, active }).collect()
    }

    pub fn inner(&self) -> &A {
        &self.inner
    }
}

impl<F, A: BaseAir<F>> BaseAir<F> for Blinded<A> {
    fn width(&self) -> usize {
        self.inner.width() + if self.active { COLUMNS } else { 0 }
    }

    fn preprocessed_trace(&self) -> Option<RowMajorMatrix<F>> {
        self.inner.preprocessed_trace()
    }

    forward_to_inner!(F);
}

impl<Builder, A> Air<Builder> for Blinded<A>
where
    Builder: InteractionBuilder,
    A: BaseAir<Builder::F> + for<'a> Air<Narrowed<'a, Builder>>,
{
    fn eval(&self, builder: &mut Builder) {
        let width = BaseAir::<Builder::F>::width(&self.inner);
        self.inner.eval(&mut Narrowed { inner: builder, width });
        if self.active {
            let main = builder.main();
            let (&count, tuple) = main.current_slice()[width..].split_last().expect("six columns");
            builder.push_interaction(BUS, tuple.iter().copied(), Count::provided(count.into()));
        }
    }
}

/// A builder, or its window, without the blinding columns.
#[derive(Clone)]
pub struct Narrow<Inner> {
    inner: Inner,
    width: usize,
}

pub type Narrowed<'a, Builder> = Narrow<&'a mut Builder>;

impl<T, Window: WindowAccess<T>> WindowAccess<T> for Narrow<Window> {
    fn current_slice(&self) -> &[T] {
        &self.inner.current_slice()[..self.width]
    }

    fn next_slice(&self) -> &[T] {
        &self.inner.next_slice()[..self.width]
    }
}

impl<Builder: AirBuilder> AirBuilder for Narrowed<'_, Builder> {
    type F = Builder::F;
    type Expr = Builder::Expr;
    type Var = Builder::Var;
    type PreprocessedWindow = Builder::PreprocessedWindow;
    type MainWindow = Narrow<Builder::MainWindow>;
    type PublicVar = Builder::PublicVar;
    type PeriodicVar = Builder::PeriodicVar;

    fn main(&self) -> Self::MainWindow {
        Narrow { inner: self.inner.main(), width: self.width }
    }

    fn preprocessed(&self) -> &Self::PreprocessedWindow {
        self.inner.preprocessed()
    }

    fn is_first_row(&self) -> Self::Expr {
        self.inner.is_first_row()
    }

    fn is_last_row(&self) -> Self::Expr {
        self.inner.is_last_row()
    }

    fn is_transition(&self) -> Self::Expr {
        self.inner.is_transition()
    }

    fn assert_zero<I: Into<Self::Expr>>(&mut self, value: I) {
        self.inner.assert_zero(value);
    }

    fn public_values(&self) -> &[Self::PublicVar] {
        self.inner.public_values()
    }

    fn periodic_values(&self) -> &[Self::PeriodicVar] {
        self.inner.periodic_values()
    }
}

impl<Builder: InteractionBuilder> InteractionBuilder for Narrowed<'_, Builder> {
    fn push_interaction<E: Into<Self::Expr>>(
        &mut self,
        bus: &str,
        tuple: impl IntoIterator<Item = E>,
        count: impl Into<Count<Self::Expr>>,
    ) {
        self.inner.push_interaction(bus, tuple, count);
    }

    fn push_local_interaction(
        &mut self,
        tuples: impl IntoIterator<Item = (Vec<Self::Expr>, Count<Self::Expr>)>,
    ) {
        self.inner.push_local_interaction(tuples);
    }

    fn push_exclusive_interaction(
        &mut self,
        bus: &str,
        branches: impl IntoIterator<Item = (Self::Expr, Count<Self::Expr>, Vec<Self::Expr>)>,
    ) {
        self.inner.push_exclusive_interaction(bus, branches);
    }

    fn num_global_interactions(&self) -> usize {
        self.inner.num_global_interactions()
    }

    fn num_local_interactions(&self) -> usize {
        self.inner.num_local_interactions()
    }

    fn num_exclusive_interactions(&self) -> usize {
        self.inner.num_exclusive_interactions()
    }
}
