//! One line a row, then the numbers, then what broke: the end is where the reader's eye is.

use std::io::{self, Write};

use super::describe::{Report, contents, counts, edits, heading, key, totals};
use crate::report::style::{BOLD, FAINT, GREEN, Painter, RED, YELLOW};
use crate::report::{Grid, origin, printable, terminal};
use crate::tools::diff::{Change, Kind};

pub(super) fn write(out: &mut dyn Write, report: &Report<'_>, color: bool) -> io::Result<()> {
    let (diff, painter) = (report.diff, Painter { color });
    if !diff.redefinitions.is_empty() {
        writeln!(out, "{}", painter.paint(BOLD, "Tables and columns"))?;
        for redefinition in &diff.redefinitions {
            writeln!(out, "{}", marked(painter, redefinition.kind, &redefinition.to_string()))?;
        }
        writeln!(out)?;
    }
    for changes in report.listed() {
        writeln!(out, "{}", painter.paint(BOLD, &heading(changes)))?;
        changes.iter().try_for_each(|change| write_change(out, report, painter, change))?;
        writeln!(out)?;
    }
    if !diff.changes.is_empty() {
        write_counts(out, report)?;
    }
    if !diff.mended.is_empty() {
        writeln!(out, "{}", painter.paint(BOLD, "No longer found"))?;
        diff.mended.iter().try_for_each(|mended| terminal::short(out, mended))?;
        writeln!(out)?;
    }
    if !diff.broken.is_empty() {
        writeln!(out, "{}", painter.paint(BOLD, "Newly broken"))?;
        terminal::full(out, &diff.broken, color)?;
    }
    writeln!(out, "{}: {}.", printable(&report.summary.subject), totals(&diff.changes))?;
    report.summary.write_remarks(out)
}

fn marked(painter: Painter, kind: Kind, text: &str) -> String {
    let (style, mark) = match kind {
        Kind::Added => (GREEN, '+'),
        Kind::Changed => (YELLOW, '~'),
        Kind::Removed => (RED, '-'),
    };
    painter.paint(style, &format!("  {mark} {text}"))
}

fn write_change(out: &mut dyn Write, report: &Report<'_>, painter: Painter, change: &Change) -> io::Result<()> {
    write!(out, "{}", marked(painter, change.kind, &key(change)))?;
    let contents = contents(change);
    if !contents.0.is_empty() {
        write!(out, "  {}", printable(&contents.to_string()))?;
    }
    if let Some(extent) = report.extent(change) {
        write!(out, "  [{}]", printable(&extent))?;
    }
    if let Some(place) = change.origin.as_ref().map(origin::for_terminal) {
        let place = if change.cascade { format!("by cascade from {place}") } else { place };
        write!(out, "  {}", painter.paint(FAINT, &place))?;
    }
    writeln!(out)?;
    for (column, old, new) in edits(change) {
        writeln!(out, "      {}: {} → {}", printable(column), painter.paint(RED, &old), painter.paint(GREEN, &new))?;
    }
    Ok(())
}

fn write_counts(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    let mut grid = Grid::with_header(["Table", "Added", "Changed", "Removed"]);
    for changes in report.diff.tables() {
        let numbers = counts(changes).map(|number| if number == 0 { String::new() } else { number.to_string() });
        grid.row(std::iter::once(heading(changes)).chain(numbers));
    }
    grid.write(out, 0)?;
    writeln!(out)
}
