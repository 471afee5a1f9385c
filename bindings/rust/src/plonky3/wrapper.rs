//! AIRs that stand in for others.

use p3_air::{Air, AirBuilder, BaseAir};

/// All of `BaseAir` that comes from `self.inner`, except for the width and the preprocessed trace.
macro_rules! forward_to_inner {
    ($field:ident) => {
        fn preprocessed_width(&self) -> usize {
            self.inner.preprocessed_width()
        }

        fn num_periodic_columns(&self) -> usize {
            self.inner.num_periodic_columns()
        }

        fn periodic_columns(&self) -> std::borrow::Cow<'_, [Vec<$field>]>
        where
            $field: Clone,
        {
            self.inner.periodic_columns()
        }

        fn main_next_row_columns(&self) -> Vec<usize> {
            self.inner.main_next_row_columns()
        }

        fn preprocessed_next_row_columns(&self) -> Vec<usize> {
            self.inner.preprocessed_next_row_columns()
        }

        fn num_constraints(&self) -> Option<usize> {
            self.inner.num_constraints()
        }

        fn max_constraint_degree(&self) -> Option<usize> {
            self.inner.max_constraint_degree()
        }

        fn num_public_values(&self) -> usize {
            self.inner.num_public_values()
        }

        fn public_boundary_io(&self) -> &[p3_air::BoundaryPublic] {
            self.inner.public_boundary_io()
        }

        fn assumes_boolean_trace(&self) -> bool {
            self.inner.assumes_boolean_trace()
        }
    };
}
pub(super) use forward_to_inner;

/// Withholds the preprocessed trace, so that Plonky3 packs the lookups and commits to nothing.
pub struct Uncommitted<'a, A> {
    pub inner: &'a A,
}

impl<F, A: BaseAir<F>> BaseAir<F> for Uncommitted<'_, A> {
    fn width(&self) -> usize {
        self.inner.width()
    }

    forward_to_inner!(F);
}

impl<Builder: AirBuilder, A: Air<Builder>> Air<Builder> for Uncommitted<'_, A> {
    fn eval(&self, builder: &mut Builder) {
        self.inner.eval(builder);
    }
}
