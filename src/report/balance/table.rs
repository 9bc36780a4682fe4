//! A survey for the terminal.

use std::io::{self, Write};

use super::wording::{
    MEASURE, TERRAIN, accusation, cells, columns, heading, not_counted, notes, shipped_range, verdict,
};
use crate::report::{Grid, printable};
use crate::sim::balance::Survey;

/// With `peers`, each shipped one has a row too.
pub fn write_table(out: &mut dyn Write, survey: &Survey, peers: bool) -> io::Result<()> {
    for group in &survey.comparisons {
        writeln!(out, "== {} ==\n", printable(&heading(group)))?;
        let mut grid = Grid::with_header(columns(group));
        for subject in &group.subjects {
            grid.row(cells(group, &subject.measured.name, &subject.measured, verdict(subject.finding)));
            subject.before.iter().for_each(|before| grid.row(cells(group, "  without the mod", before, "")));
        }
        group.shipped.iter().filter(|_| peers).for_each(|peer| grid.row(cells(group, &peer.name, peer, "shipped")));
        grid.write(out, 0)?;
        writeln!(out)?;
        shipped_range(group).iter().try_for_each(|range| writeln!(out, "{range}"))?;
        for subject in group.subjects.iter().filter(|subject| !notes(subject).is_empty()) {
            writeln!(out, "{}", printable(&subject.measured.name))?;
            notes(subject).iter().try_for_each(|note| writeln!(out, "  {}", printable(note)))?;
        }
        writeln!(out)?;
    }
    for (group, subject) in survey.outliers() {
        writeln!(out, "Outlier: {}", printable(&accusation(group, subject)))?;
    }
    if survey.outliers().next().is_some() {
        writeln!(out)?;
    }
    if survey.comparisons.is_empty() {
        return Ok(());
    }
    writeln!(out, "{}\n{TERRAIN}\n{}\n", textwrap::fill(MEASURE, 110), textwrap::fill(&not_counted(), 110))
}
