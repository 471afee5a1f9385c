//! From a recording to the text format.

use std::ffi::CStr;
use std::fmt::{self, Write};

use super::table::{Interaction, Lookup, Node, Recording, Table};
use crate::{Error, Result, sys};

const VALUES_PER_LINE: usize = 16;

fn spell(table: &Table, node: usize) -> String {
    let prime = |next| if next { "'" } else { "" };
    match table.nodes[node] {
        Node::Constant(value) => value.to_string(),
        Node::Public(index) => format!("value[{index}]"),
        Node::Periodic(index) => format!("cycle{index}"),
        Node::Column { index, next } => format!("main[{index}]{}", prime(next)),
        Node::Preprocessed { index, next } => format!("fixed{index}{}", prime(next)),
        Node::Selector(sys::WEFT_FIRST) => "is_first".into(),
        Node::Selector(sys::WEFT_LAST) => "is_last".into(),
        Node::Selector(_) => "is_transition".into(),
        _ => format!("n{node}"),
    }
}

fn write_values<'a>(
    text: &mut String,
    declaration: &str,
    values: impl Iterator<Item = &'a u32>,
) -> fmt::Result {
    write!(text, "{declaration} = (")?;
    for (index, value) in values.enumerate() {
        let space = if index % VALUES_PER_LINE == 0 { "\n    " } else { " " };
        write!(text, "{space}{value}")?;
    }
    writeln!(text, ")")
}

fn write_declarations(text: &mut String, table: &Table) -> fmt::Result {
    writeln!(text, "columns main[{}]", table.columns)?;
    if table.public_values > 0 {
        writeln!(text, "public value[{}]", table.public_values)?;
    }
    for index in 0..table.preprocessed_columns {
        let values = table.preprocessed.iter().skip(index).step_by(table.preprocessed_columns);
        write_values(text, &format!("preprocessed fixed{index}"), values)?;
    }
    for (index, values) in table.periodic.iter().enumerate() {
        write_values(text, &format!("periodic cycle{index}"), values.iter())?;
    }
    if let Some(degree) = table.degree {
        writeln!(text, "degree {degree}")?;
    }
    if let Some(degree) = table.lookup_degree {
        writeln!(text, "lookup degree {degree}")?;
    }
    if table.opens_next_row {
        writeln!(text, "open next")?;
    }
    if table.opens_next_preprocessed_row {
        writeln!(text, "open preprocessed next")?;
    }
    Ok(())
}

fn interaction(table: &Table, bus: &str, one: &Interaction) -> String {
    let tuple: Vec<_> = one.tuple.iter().map(|&node| spell(table, node)).collect();
    let counted = format!("{bus}({}) * {}", tuple.join(", "), spell(table, one.count));
    let flag = one.flag.map_or_else(String::new, |flag| format!(" if {}", spell(table, flag)));
    match one.bound {
        0 => format!("provide {counted}{flag}"),
        bound => format!("send {counted} max {bound}{flag}"),
    }
}

fn write_table(text: &mut String, table: &Table) -> fmt::Result {
    write_declarations(text, table)?;
    let spell = |node| spell(table, node);
    for (index, &node) in table.nodes.iter().enumerate() {
        let definition = match node {
            Node::Add(left, right) => format!("{} + {}", spell(left), spell(right)),
            Node::Sub(left, right) => format!("{} - {}", spell(left), spell(right)),
            Node::Mul(left, right) => format!("{} * {}", spell(left), spell(right)),
            Node::Neg(operand) => format!("-{}", spell(operand)),
            _ => continue,
        };
        writeln!(text, "let n{index} = {definition}")?;
    }
    for &constraint in &table.constraints {
        writeln!(text, "every: {} = 0", spell(constraint))?;
    }
    let list = |all: &[Interaction]| {
        all.iter().map(|one| interaction(table, "", one)).collect::<Vec<_>>().join("; ")
    };
    table.lookups.iter().try_for_each(|lookup| match lookup {
        Lookup::Local(all) => writeln!(text, "local: {}", list(all)),
        Lookup::Global(bus, one) => {
            writeln!(text, "{}", interaction(table, &format!("\"{bus}\" "), one))
        }
        Lookup::Exclusive(bus, all) => {
            writeln!(text, "exclusive \"{bus}\" unchecked: {}", list(all))
        }
    })
}

impl Recording {
    pub fn text(&self) -> Result<String> {
        let can_be_quoted = |letter: char| matches!(letter, ' '..='~') && letter != '"';
        let mut buses = self.tables.iter().flat_map(Table::buses);
        if let Some(bus) = buses.find(|bus| !bus.chars().all(can_be_quoted)) {
            return Err(Error::invalid(format!(
                "the text format cannot name the bus {bus:?}: it takes printable ASCII without `\"`"
            )));
        }
        let mut text = String::new();
        self.write(&mut text).expect("a string takes any text");
        Ok(text)
    }

    fn write(&self, text: &mut String) -> fmt::Result {
        // SAFETY: a known field has a constant description.
        let field = unsafe { CStr::from_ptr((*sys::weft_field_describe(self.field)).name) };
        writeln!(text, "field {}", field.to_string_lossy())?;
        if !self.hiding {
            writeln!(text, "witness public")?;
        }
        for (index, table) in self.tables.iter().enumerate() {
            if self.batched {
                writeln!(text, "\ntable air{index}")?;
            }
            write_table(text, table)?;
        }
        Ok(())
    }
}
