//! One page. Every row is in the markup, so it reads without scripts; the script only hides rows.

use maud::{Markup, html};

use super::describe::{Report, contents, edits, heading, key, totals};
use crate::report::html::{Page, with_code};
use crate::report::origin;
use crate::syntax::Diagnostic;
use crate::syntax::modinfo::Ages;
use crate::tools::diff::{Change, Kind};

pub(super) fn page(report: &Report<'_>) -> String {
    let (diff, title) = (report.diff, report.summary.subject.replace('`', ""));
    let counts = diff.tables().filter(|_| report.counts_only);
    Page { title: &title, style: include_str!("page.css"), script: include_str!("page.js") }.around(html! {
        p { "In all: " (totals(&diff.changes)) "." }
        @for remark in &report.summary.remarks { p.faint { (with_code(remark)) } }
        (list("Newly broken", diff.broken.iter().map(finding)))
        (list("No longer found", diff.mended.iter().map(finding)))
        (list("Tables and columns", diff.redefinitions.iter().map(|found| html! { (badge(found.kind)) " " (found) })))
        (list("Rows", counts.map(|changes| html! { (heading(changes)) ": " (totals(changes)) })))
        (controls(report))
        @for changes in report.listed() {
            section data-table=(heading(changes)) {
                h2 { (heading(changes)) " " small { (totals(changes)) } }
                table {
                    thead { tr { th { "Change" } th { "Row" } th { "Values" } th { "Where" } } }
                    tbody { @for change in changes { (row(report, change)) "\n" } }
                }
            }
        }
    })
}

fn finding(finding: &Diagnostic) -> Markup {
    let (severity, location) = (finding.severity.name(), &finding.location);
    html! {
        b class=(severity) { (severity) } " " (with_code(&finding.message)) " "
        span.faint {
            (location.path().file_name().unwrap_or_default().display()) ":" (location.line())
            @if let Some(help) = &finding.help { br; (with_code(help)) }
        }
    }
}

/// Nothing if there are no items.
fn list(title: &str, items: impl Iterator<Item = Markup>) -> Markup {
    let mut items = items.peekable();
    html! { @if items.peek().is_some() { h2 { (title) } ul { @for item in items { li { (item) } } } } }
}

fn controls(report: &Report<'_>) -> Markup {
    html! {
        search #controls hidden {
            input #words type="search" placeholder="Search names, values, ages, files" aria-label="Search";
            select #table aria-label="Table" {
                option value="" { "All tables" }
                @for changes in report.listed() { option value=(heading(changes)) { (heading(changes)) ": " (changes.len()) } }
            }
            @for kind in Kind::ALL { label { input type="checkbox" value=(kind.name()) checked; " " (badge(kind)) } }
            output #shown .faint {}
        }
    }
}

fn badge(kind: Kind) -> Markup {
    html! { b class=(kind.name()) { (kind.name()) } }
}

/// The spaces keep words apart for the search, which reads a row's text.
fn row(report: &Report<'_>, change: &Change) -> Markup {
    let everywhere = if change.ages.is_empty() { "menus" } else { "every age" };
    let extent = report.extent(change).filter(|_| report.ages > 1);
    let lone_age = change.ages.first().filter(|_| report.ages == 1).map(|age| Ages::short(age));
    html! {
        tr data-kind=(change.kind.name()) {
            td { (badge(change.kind)) } " "
            td { @if let Some(label) = &change.label { div { (label) } " " } code { (key(change)) } } " "
            td {
                @for (column, value) in &contents(change).0 { div { i { (column) } " " code { (value) } } " " }
                @for (column, old, new) in edits(change) { div { i { (column) } " " del { (old) } " → " ins { (new) } } " " }
            } " "
            td {
                div { (extent.or(lone_age).as_deref().unwrap_or(everywhere)) } " "
                @if let Some(written) = &change.origin {
                    small { @if change.cascade { "by cascade from " } (origin::within_module(written)) }
                }
            }
        }
    }
}
