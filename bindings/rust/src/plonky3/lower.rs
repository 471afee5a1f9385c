//! From a recording to the library's AIR, through its builder.

use std::ffi::CString;

use super::table::{Interaction, Lookup, Node, Recording, Table};
use crate::sys::{self, Owned, weft_air_builder, weft_expr};
use crate::{Error, Result};

fn name(stem: &str, index: usize) -> CString {
    CString::new(format!("{stem}[{index}]")).expect("a stem has no NUL")
}

fn unsigned(value: usize) -> u32 {
    u32::try_from(value).unwrap_or(u32::MAX)
}

/// Declares the table's variables, and returns the expression of each node.
unsafe fn lower_nodes(builder: *mut weft_air_builder, table: &Table) -> Vec<weft_expr> {
    unsafe {
        let declare = |declare: unsafe extern "C" fn(_, _) -> _, stem, count| -> Vec<weft_expr> {
            (0..count).map(|index| declare(builder, name(stem, index).as_ptr())).collect()
        };
        let columns = declare(sys::weft_air_column, "main", table.columns);
        let public = declare(sys::weft_air_public, "value", table.public_values);
        let fixed = declare(sys::weft_air_preprocessed, "fixed", table.preprocessed_columns);
        if !fixed.is_empty() {
            let values = sys::weft_trace {
                values: table.preprocessed.as_ptr(),
                rows: table.preprocessed.len() / fixed.len(),
                columns: fixed.len(),
                ..Default::default()
            };
            sys::weft_air_fill_preprocessed(builder, &values);
        }
        let periodic = table.periodic.iter().enumerate().map(|(index, values)| {
            let name = name("cycle", index);
            sys::weft_air_periodic(builder, name.as_ptr(), values.as_ptr(), values.len())
        });
        let periodic: Vec<_> = periodic.collect();
        let on_row = |column, next| if next { sys::weft_air_next(builder, column) } else { column };

        let mut made: Vec<weft_expr> = Vec::with_capacity(table.nodes.len());
        for &node in &table.nodes {
            made.push(match node {
                Node::Constant(value) => sys::weft_air_constant(builder, value),
                Node::Public(index) => public[index],
                Node::Periodic(index) => periodic[index],
                Node::Column { index, next } => on_row(columns[index], next),
                Node::Preprocessed { index, next } => on_row(fixed[index], next),
                Node::Selector(selector) => sys::weft_air_selector(builder, selector),
                Node::Add(left, right) => sys::weft_air_add(builder, made[left], made[right]),
                Node::Sub(left, right) => sys::weft_air_sub(builder, made[left], made[right]),
                Node::Mul(left, right) => sys::weft_air_mul(builder, made[left], made[right]),
                Node::Neg(operand) => sys::weft_air_neg(builder, made[operand]),
            });
        }
        made
    }
}

unsafe fn lower_lookup(
    builder: *mut weft_air_builder,
    lookup: &Lookup,
    made: &[weft_expr],
) -> Result<()> {
    let (bus, interactions) = match lookup {
        Lookup::Local(all) => ("", &all[..]),
        Lookup::Global(bus, one) => (bus.as_str(), std::slice::from_ref(one)),
        Lookup::Exclusive(bus, all) => (bus.as_str(), &all[..]),
    };
    let bus = CString::new(bus).map_err(|_| Error::invalid("the name of a bus has a NUL"))?;
    let tuple = |one: &Interaction| one.tuple.iter().map(|&node| made[node]).collect();
    let tuples: Vec<Vec<_>> = interactions.iter().map(tuple).collect();
    let lowered = interactions.iter().zip(&tuples).map(|(one, tuple)| sys::weft_interaction {
        role: if one.bound == 0 { sys::WEFT_PROVIDE } else { sys::WEFT_SEND },
        tuple: tuple.as_ptr(),
        width: tuple.len(),
        count: made[one.count],
        bound: one.bound,
        flag: one.flag.map_or_else(weft_expr::default, |flag| made[flag]),
    });
    let lowered: Vec<_> = lowered.collect();
    let (bus, first, count) = (bus.as_ptr(), lowered.as_ptr(), lowered.len());
    unsafe {
        match lookup {
            Lookup::Local(_) => sys::weft_air_local_lookup(builder, first, count),
            Lookup::Global(..) => sys::weft_air_lookup(builder, bus, first),
            Lookup::Exclusive(..) => {
                sys::weft_air_exclusive_lookup(builder, bus, first, count, true);
            }
        }
    }
    Ok(())
}

unsafe fn lower_table(builder: *mut weft_air_builder, table: &Table) -> Result<()> {
    unsafe {
        let made = lower_nodes(builder, table);
        if let Some(degree) = table.degree {
            sys::weft_air_set_degree(builder, unsigned(degree));
        }
        if let Some(degree) = table.lookup_degree {
            sys::weft_air_set_lookup_degree(builder, unsigned(degree));
        }
        if table.opens_next_row {
            sys::weft_air_open_next_row(builder);
        }
        if table.opens_next_preprocessed_row {
            sys::weft_air_open_next_preprocessed_row(builder);
        }
        for &constraint in &table.constraints {
            sys::weft_air_assert(builder, sys::WEFT_EVERY, made[constraint], weft_expr::default());
        }
        table.lookups.iter().try_for_each(|lookup| lower_lookup(builder, lookup, &made))
    }
}

impl Recording {
    pub fn lower(&self) -> Result<Owned<sys::weft_air>> {
        // SAFETY: the builder copies all that it is given, may be NULL, and is always finished.
        unsafe {
            let builder = sys::weft_air_begin(self.field);
            if !self.hiding {
                sys::weft_air_set_witness_public(builder);
            }
            let lowered = self.tables.iter().enumerate().try_for_each(|(index, table)| {
                if self.batched {
                    let name = CString::new(format!("air{index}")).expect("it has no NUL");
                    sys::weft_air_begin_table(builder, name.as_ptr());
                }
                lower_table(builder, table)
            });
            let finish = |air, error| sys::weft_air_finish(air, builder, error);
            lowered.and(Owned::create(finish, sys::weft_air_destroy))
        }
    }
}
