//! Text in aligned columns.

use std::io::{self, Write};

use comfy_table::{CellAlignment, ColumnConstraint, Table, TableStyle, Width};

use super::text::printable;

/// A longer cell wraps, so that one paragraph of text does not widen every line.
const MAX_WIDTH: u16 = 70;
/// The last column pushes no other aside.
const MAX_LAST_WIDTH: u16 = 2000;
const GAP: u16 = 2;

/// A table for a terminal. Cells are made printable, and a column of numbers is aligned to the right.
#[derive(Default)]
pub struct Grid {
    header: Option<Vec<String>>,
    rows: Vec<Vec<String>>,
}

fn printable_cells(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<String> {
    cells.into_iter().map(|cell| printable(cell.as_ref()).into_owned()).collect()
}

impl Grid {
    pub fn with_header(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self { header: Some(printable_cells(names)), rows: Vec::new() }
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.rows.push(printable_cells(cells));
    }

    /// Writes each line after `indent` spaces.
    pub fn write(&self, out: &mut dyn Write, indent: usize) -> io::Result<()> {
        let mut table = Table::new();
        table.load_style(TableStyle::new());
        if let Some(header) = &self.header {
            table.set_header(header).add_row([""; 0]);
        }
        let widths = table.add_rows(&self.rows).column_max_content_widths();
        if let Some(rule) = table.row_mut(0).filter(|_| self.header.is_some()) {
            widths.iter().for_each(|&width| _ = rule.add_cell("─".repeat(width.min(MAX_WIDTH).into()).into()));
        }
        for (index, column) in table.column_iter_mut().enumerate() {
            let most = if index + 1 == widths.len() { MAX_LAST_WIDTH } else { MAX_WIDTH };
            column.set_padding((0, GAP)).set_constraint(ColumnConstraint::UpperBoundary(Width::Fixed(most + GAP)));
            let cells = self.rows.iter().filter_map(|row| row.get(index));
            let mut filled = cells.filter(|cell| !cell.is_empty() && *cell != "NULL").peekable();
            if filled.peek().is_some() && filled.all(|cell| cell.parse::<f64>().is_ok()) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.lines().try_for_each(|line| writeln!(out, "{}", format!("{:indent$}{line}", "").trim_end_matches(' ')))
    }
}
