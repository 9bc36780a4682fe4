//! The closing lines of a report.

use std::io::{self, Write};

use serde::Serialize;

use super::printable;
use crate::syntax::wording::{count, list};
use crate::syntax::{Diagnostic, Severity};

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    /// What was done, as in "Checked my-mod in Antiquity".
    pub subject: String,
    pub game: String,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    /// Possible findings that could not be judged.
    pub withheld: usize,
    /// Sentences on what was left out, and what to do about it.
    pub remarks: Vec<String>,
}

impl Summary {
    pub fn new(subject: String, game: String, diagnostics: &[Diagnostic]) -> Self {
        let of = |severity| diagnostics.iter().filter(|diagnostic| diagnostic.severity == severity).count();
        Self {
            subject,
            game,
            errors: of(Severity::Error),
            warnings: of(Severity::Warning),
            notes: of(Severity::Note),
            ..Self::default()
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let counts = [(self.errors, "error"), (self.warnings, "warning"), (self.notes, "note")];
        let found =
            list(counts.iter().filter(|(number, _)| *number > 0).map(|&(number, noun)| count(number, noun)), "and");
        let verdict = if found.is_empty() { "no problems" } else { &found };
        writeln!(out, "{}: {verdict}.", printable(&self.subject))?;
        self.write_remarks(out)
    }

    /// For a command that looks at the data and does not judge it.
    pub fn write_without_verdict(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{}.", printable(&self.subject))?;
        self.write_remarks(out)
    }

    pub fn write_remarks(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "Game data: {}.", printable(&self.game))?;
        self.remarks.iter().try_for_each(|remark| writeln!(out, "{}", printable(remark)))
    }
}
