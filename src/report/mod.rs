//! Rendering results. Knows nothing of how a finding was made.

pub mod balance;
pub mod civ6;
mod csv;
pub mod diff;
pub mod eval;
pub mod generate;
mod github;
mod grid;
pub mod html;
mod json;
mod origin;
mod patch;
pub mod plan;
pub mod query;
mod root;
mod rules;
mod sarif;
pub mod show;
mod snippet;
mod style;
mod summary;
mod terminal;
mod text;

use std::io::{self, Write};

pub use csv::write_csv;
pub use grid::Grid;
pub use json::diagnostics_json;
pub use patch::write_patch;
pub use rules::{explain_rule, rule_reference};
pub use summary::Summary;
pub use terminal::is_old_console;
pub use text::{display_path, printable};

use crate::syntax::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Snippets with help
    #[default]
    #[value(alias = "text")]
    Full,
    /// One line each
    Short,
    Json,
    /// Annotations for GitHub Actions
    Github,
    /// SARIF 2.1.0, for code scanning
    Sarif,
}

/// Writes diagnostics and their summary. `color` says whether `out` shows colours.
pub fn write(
    out: &mut dyn Write,
    format: Format,
    diagnostics: &[Diagnostic],
    summary: &Summary,
    color: bool,
) -> io::Result<()> {
    match format {
        Format::Full => terminal::full(out, diagnostics, color)?,
        Format::Short => diagnostics.iter().try_for_each(|diagnostic| terminal::short(out, diagnostic))?,
        Format::Json => return write_json(out, &json::Report { diagnostics: diagnostics_json(diagnostics), summary }),
        Format::Github => return github::write(out, diagnostics, summary),
        Format::Sarif => return write_json(out, &sarif::log(diagnostics, summary)),
    }
    summary.write(out)
}

pub fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}
