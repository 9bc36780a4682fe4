//! `doctor`'s two lists of findings, for a terminal.

use std::io::{self, Write};

use super::terminal;
use crate::syntax::Diagnostic;
use crate::tools::Summary;

/// The findings that `check` has alone, and a heading for those that `summary` has from the launch.
pub fn write_before_launch(
    out: &mut dyn Write,
    checked: &[Diagnostic],
    summary: &Summary,
    color: bool,
) -> io::Result<()> {
    if checked.is_empty() {
        return Ok(());
    }
    writeln!(out, "== Found in the mods' files, and not in the logs ==\n")?;
    terminal::full(out, checked, color)?;
    if summary.diagnostics.is_empty() { Ok(()) } else { writeln!(out, "== Found in the game's logs and folders ==\n") }
}
