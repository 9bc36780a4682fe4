//! Release notes: what a player would care about, without files and lines.

use std::io::{self, Write};

use itertools::Itertools;

use super::describe::{Report, contents, edits, heading, key, totals};
use crate::report::printable;
use crate::syntax::Diagnostic;
use crate::tools::diff::{Change, Kind};

pub(super) fn write(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    let diff = report.diff;
    writeln!(out, "# {}\n\nIn all: {}.", plain(&report.summary.subject.replace('`', "")), totals(&diff.changes))?;
    for remark in &report.summary.remarks {
        writeln!(out, "\n> {}", plain(&remark.replace('`', "")))?;
    }
    write_findings(out, "Newly broken", &diff.broken)?;
    write_findings(out, "No longer found", &diff.mended)?;
    if !diff.redefinitions.is_empty() {
        writeln!(out, "\n## Tables and columns\n")?;
        for redefinition in &diff.redefinitions {
            writeln!(out, "- {} {}", verb(redefinition.kind), plain(&redefinition.to_string()))?;
        }
    }
    for changes in diff.tables() {
        writeln!(out, "\n## {}\n", plain(&heading(changes)))?;
        if report.counts_only {
            writeln!(out, "{}.", totals(changes))?;
        } else {
            changes.iter().try_for_each(|change| writeln!(out, "- {}", item(report, change)))?;
        }
    }
    Ok(())
}

fn write_findings(out: &mut dyn Write, title: &str, findings: &[Diagnostic]) -> io::Result<()> {
    if !findings.is_empty() {
        writeln!(out, "\n## {title}\n")?;
    }
    for finding in findings {
        writeln!(
            out,
            "- {} ({}): {}",
            finding.severity.name(),
            finding.rule,
            plain(&finding.message.replace('`', ""))
        )?;
    }
    Ok(())
}

fn item(report: &Report<'_>, change: &Change) -> String {
    let label = change.label.as_ref().map(|label| format!("**{}** ", plain(label.trim()))).unwrap_or_default();
    let values = contents(change)
        .0
        .into_iter()
        .map(|(column, value)| format!("{} {}", plain(&column), code(&value.to_string())));
    let edits = edits(change).map(|(column, old, new)| format!("{} {} → {}", plain(column), code(&old), code(&new)));
    let details = values.filter(|_| change.kind == Kind::Added).chain(edits).join(", ");
    let extent = report.extent(change).map(|extent| format!(" ({})", plain(&extent))).unwrap_or_default();
    let colon = if details.is_empty() { "" } else { ": " };
    format!("{} {label}{}{extent}{colon}{details}", verb(change.kind), code(&key(change)))
}

fn verb(kind: Kind) -> &'static str {
    match kind {
        Kind::Added => "Added",
        Kind::Changed => "Changed",
        Kind::Removed => "Removed",
    }
}

/// Text in which no character is markup. An underscore inside a word never is.
fn plain(text: &str) -> String {
    let letters = printable(text).chars().collect_vec();
    let mut escaped = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_word = |at: usize| letters.get(at).is_some_and(|letter| letter.is_alphanumeric());
        if "\\`*[]<>&#|~$@!".contains(letter) || letter == '_' && !(is_word(at.wrapping_sub(1)) && is_word(at + 1)) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

/// A code span, fenced by more backticks than the text has in a row.
fn code(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, room) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{room}{}{room}{fence}", printable(text))
}
