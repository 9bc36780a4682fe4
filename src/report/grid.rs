//! Text in aligned columns.

use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

use super::printable;

/// A longer cell sticks out, so that one paragraph of text does not widen every line.
const MAX_PADDED_WIDTH: usize = 70;
const GAP: usize = 2;

/// A table for a terminal. Cells are made printable, and a column of numbers is aligned to the right.
#[derive(Default)]
pub struct Grid {
    has_header: bool,
    rows: Vec<Vec<String>>,
}

impl Grid {
    pub fn with_header(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut grid = Self { has_header: true, rows: Vec::new() };
        grid.row(names);
        grid
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) {
        self.rows.push(cells.into_iter().map(|cell| printable(cell.as_ref()).into_owned()).collect());
    }

    /// Writes each line after `indent` spaces.
    pub fn write(&self, out: &mut dyn Write, indent: usize) -> io::Result<()> {
        let count = self.rows.iter().map(Vec::len).max().unwrap_or(0);
        let columns: Vec<Layout> = (0..count).map(|column| self.layout(column)).collect();
        for (index, row) in self.rows.iter().enumerate() {
            write_line(out, indent, &columns, row)?;
            if index == 0 && self.has_header {
                let rules: Vec<String> = columns.iter().map(|column| "─".repeat(column.width)).collect();
                write_line(out, indent, &columns, &rules)?;
            }
        }
        Ok(())
    }

    fn layout(&self, column: usize) -> Layout {
        let cells = || self.rows.iter().filter_map(|row| row.get(column));
        let body = cells().skip(usize::from(self.has_header));
        let mut filled = body.filter(|cell| !cell.is_empty() && *cell != "NULL").peekable();
        Layout {
            width: cells().map(|cell| cell.width()).max().unwrap_or(0).min(MAX_PADDED_WIDTH),
            numeric: filled.peek().is_some() && filled.all(|cell| cell.parse::<f64>().is_ok()),
        }
    }
}

struct Layout {
    width: usize,
    numeric: bool,
}

fn write_line(out: &mut dyn Write, indent: usize, columns: &[Layout], cells: &[String]) -> io::Result<()> {
    let mut line = " ".repeat(indent);
    for (cell, column) in cells.iter().zip(columns) {
        let padding = column.width.saturating_sub(cell.width());
        let before = if column.numeric { padding } else { 0 };
        line.extend(std::iter::repeat_n(' ', before));
        line.push_str(cell);
        line.extend(std::iter::repeat_n(' ', padding - before + GAP));
    }
    writeln!(out, "{}", line.trim_end_matches(' '))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn aligns_wide_letters_and_numbers_and_escapes_control_codes() {
        let mut grid = Grid::with_header(["Name", "Cost"]);
        grid.row(["図書館", "90"]);
        grid.row(["a\tb", "5"]);
        let mut out = Vec::new();
        grid.write(&mut out, 0).unwrap();
        assert_eq!(String::from_utf8(out).unwrap(), "Name    Cost\n──────  ────\n図書館    90\na\\tb       5\n");
    }
}
