//! Every row in Markdown, without files and lines.

use std::io::{self, Write};

use itertools::Itertools;

use super::describe::{Report, contents, edits, heading, key, totals};
use crate::report::markdown::{code, plain};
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
