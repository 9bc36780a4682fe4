//! One page. Every row is in the markup, so it reads without scripts; the script only hides rows.

use std::io::{self, Write};

use super::{Report, contents, edits, heading, key, totals};
use crate::report::html::{Escaped, Page};
use crate::report::origin;
use crate::syntax::Diagnostic;
use crate::tools::diff::{Change, Kind};

pub(super) fn write(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    let (diff, title) = (report.diff, report.summary.subject.replace('`', ""));
    let page = Page { title: &title, style: include_str!("page.css"), script: include_str!("page.js") };
    page.write(out, |out| {
        writeln!(out, "<p>In all: {}.</p>", totals(&diff.changes))?;
        for remark in &report.summary.remarks {
            writeln!(out, "<p class=\"faint\">{}</p>", with_code(remark))?;
        }
        write_findings(out, "Newly broken", &diff.broken)?;
        write_findings(out, "No longer found", &diff.mended)?;
        let redefinitions = diff.redefinitions.iter().map(|found| format!("{} {}", badge(found.kind), Escaped(found)));
        write_list(out, "Tables and columns", redefinitions.collect())?;
        if report.counts_only {
            let counts = diff.tables().map(|changes| format!("{}: {}", Escaped(heading(changes)), totals(changes)));
            write_list(out, "Rows", counts.collect())?;
        }
        write_controls(out, report)?;
        report.listed().try_for_each(|changes| write_table(out, report, changes))
    })
}

/// A message, with the names in its backticks as code.
fn with_code(message: &str) -> String {
    let part = |(index, text)| match index % 2 {
        0 => Escaped(text).to_string(),
        _ => format!("<code>{}</code>", Escaped(text)),
    };
    message.split('`').enumerate().map(part).collect()
}

fn write_findings(out: &mut dyn Write, title: &str, findings: &[Diagnostic]) -> io::Result<()> {
    let item = |finding: &Diagnostic| {
        let (severity, file) = (finding.severity.name(), finding.location.path().file_name().unwrap_or_default());
        let help = finding.help.as_ref().map(|help| format!("<br>{}", with_code(help))).unwrap_or_default();
        format!(
            "<b class=\"{severity}\">{severity}</b> {} <span class=\"faint\">{}:{}{help}</span>",
            with_code(&finding.message),
            Escaped(file.display()),
            finding.location.line()
        )
    };
    write_list(out, title, findings.iter().map(item).collect())
}

/// The items are markup.
fn write_list(out: &mut dyn Write, title: &str, items: Vec<String>) -> io::Result<()> {
    if items.is_empty() {
        return Ok(());
    }
    writeln!(out, "<h2>{title}</h2>\n<ul>\n<li>{}</li>\n</ul>", items.join("</li>\n<li>"))
}

fn write_controls(out: &mut dyn Write, report: &Report<'_>) -> io::Result<()> {
    writeln!(out, "<search id=\"controls\" hidden>")?;
    writeln!(
        out,
        "<input id=\"words\" type=\"search\" placeholder=\"Search names, values, ages, files\" aria-label=\"Search\">"
    )?;
    writeln!(out, "<select id=\"table\" aria-label=\"Table\"><option value=\"\">All tables</option>")?;
    for changes in report.listed() {
        writeln!(out, "<option value=\"{0}\">{0}: {1}</option>", Escaped(heading(changes)), changes.len())?;
    }
    writeln!(out, "</select>")?;
    for kind in Kind::ALL {
        writeln!(out, "<label><input type=\"checkbox\" value=\"{}\" checked> {}</label>", kind.name(), badge(kind))?;
    }
    writeln!(out, "<output id=\"shown\" class=\"faint\"></output>\n</search>")
}

fn badge(kind: Kind) -> String {
    format!("<b class=\"{0}\">{0}</b>", kind.name())
}

fn write_table(out: &mut dyn Write, report: &Report<'_>, changes: &[Change]) -> io::Result<()> {
    writeln!(
        out,
        "<section data-table=\"{0}\">\n<h2>{0} <small>{1}</small></h2>",
        Escaped(heading(changes)),
        totals(changes)
    )?;
    writeln!(
        out,
        "<table>\n<thead><tr><th>Change</th><th>Row</th><th>Values</th><th>Where</th></tr></thead>\n<tbody>"
    )?;
    changes.iter().try_for_each(|change| write_row(out, report, change))?;
    writeln!(out, "</tbody>\n</table>\n</section>")
}

fn write_row(out: &mut dyn Write, report: &Report<'_>, change: &Change) -> io::Result<()> {
    write!(out, "<tr data-kind=\"{}\"><td>{}</td> <td>", change.kind.name(), badge(change.kind))?;
    if let Some(label) = &change.label {
        write!(out, "<div>{}</div> ", Escaped(label))?;
    }
    write!(out, "<code>{}</code></td> <td>", Escaped(key(change)))?;
    for (column, value) in &contents(change).0 {
        write!(out, "<div><i>{}</i> <code>{}</code></div> ", Escaped(column), Escaped(value))?;
    }
    for (column, old, new) in edits(change) {
        write!(
            out,
            "<div><i>{}</i> <del>{}</del> → <ins>{}</ins></div> ",
            Escaped(column),
            Escaped(old),
            Escaped(new)
        )?;
    }
    let everywhere = if change.ages.is_empty() { "menus" } else { "every age" };
    let extent = report.extent(change).filter(|_| report.ages > 1);
    let lone_age = change.ages.first().filter(|_| report.ages == 1).map(|age| crate::syntax::modinfo::Ages::short(age));
    write!(out, "</td> <td><div>{}</div> ", Escaped(extent.or(lone_age).as_deref().unwrap_or(everywhere)))?;
    if let Some(place) = change.origin.as_ref().map(origin::within_module) {
        let lead = if change.cascade { "by cascade from " } else { "" };
        write!(out, "<small>{lead}{}</small>", Escaped(place))?;
    }
    writeln!(out, "</td></tr>")
}
