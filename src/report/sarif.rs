//! Diagnostics as SARIF 2.1.0, for code scanning services and editors' SARIF viewers.

use std::path::Path;

use itertools::Itertools;
use serde_json::{Value, json};

use super::root::Root;
use super::terminal::headline;
use super::{Summary, printable};
use crate::rules::Rule;
use crate::syntax::{Diagnostic, Fix, Location, Related, uri};

pub(super) fn log(diagnostics: &[Diagnostic], summary: &Summary) -> Value {
    let root = Root::of(diagnostics);
    let remarks = summary.remarks.iter().map(|remark| json!({ "level": "note", "message": message(remark) }));
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "civmod",
                "version": env!("CARGO_PKG_VERSION"),
                "rules": Rule::all().map(rule).collect_vec(),
            } },
            "invocations": [{ "executionSuccessful": true, "toolExecutionNotifications": remarks.collect_vec() }],
            "columnKind": "unicodeCodePoints",
            "results": diagnostics.iter().map(|diagnostic| result(&root, diagnostic)).collect_vec(),
            "properties": { "game": summary.game, "withheld": summary.withheld },
        }],
    })
}

fn rule(rule: &Rule) -> Value {
    json!({
        "id": rule.name,
        "shortDescription": { "text": rule.what },
        "fullDescription": { "text": rule.why },
        "help": { "text": format!("{} {} `civmod explain {}` shows an example.", rule.what, rule.why, rule.name) },
        "defaultConfiguration": { "level": rule.severity.name() },
    })
}

fn result(root: &Root, diagnostic: &Diagnostic) -> Value {
    let help = diagnostic.help.as_ref().map(|help| format!(" {help}")).unwrap_or_default();
    let related = diagnostic.related.iter().enumerate().map(|(index, related)| related_location(root, index, related));
    json!({
        "ruleId": diagnostic.rule,
        "level": diagnostic.severity.name(),
        "message": message(&format!("{}.{help}", headline(diagnostic))),
        "locations": [{ "physicalLocation": physical_location(root, &diagnostic.location) }],
        "relatedLocations": related.collect_vec(),
        "fixes": diagnostic.fix.iter().map(|offered| fix(root, offered)).collect_vec(),
        "properties": { "ages": diagnostic.ages, "configurations": diagnostic.configurations },
    })
}

/// A service has only the repository's files, so a place in the game or another mod is given in words.
fn related_location(root: &Root, index: usize, related: &Related) -> Value {
    let location = &related.location;
    if root.relative(location.path()).is_none() {
        let words = format!("{} ({}:{})", related.message, root.show(location.path()), location.line());
        return json!({ "id": index + 1, "message": message(&words) });
    }
    json!({ "id": index + 1, "message": message(&related.message), "physicalLocation": physical_location(root, location) })
}

fn fix(root: &Root, fix: &Fix) -> Value {
    let mut changes = Vec::new();
    for (path, edits) in &fix.edits.iter().chunk_by(|edit| edit.location.path()) {
        let replacements = edits
            .map(|edit| json!({ "deletedRegion": region(&edit.location), "insertedContent": { "text": edit.text } }));
        changes.push(json!({ "artifactLocation": artifact(root, path), "replacements": replacements.collect_vec() }));
    }
    json!({ "description": message(&fix.title), "artifactChanges": changes, "properties": { "certain": fix.certain } })
}

fn physical_location(root: &Root, location: &Location) -> Value {
    json!({ "artifactLocation": artifact(root, location.path()), "region": region(location) })
}

fn artifact(root: &Root, path: &Path) -> Value {
    match root.relative(path) {
        Some(relative) => {
            json!({ "uri": uri::escape(&relative), "uriBaseId": "%SRCROOT%" })
        }
        None => json!({ "uri": uri::from_path(path) }),
    }
}

fn region(location: &Location) -> Value {
    let (source, end) = (&location.source, location.span.end);
    json!({
        "startLine": location.line(), "startColumn": location.column(),
        "endLine": source.line(end), "endColumn": source.column(end),
    })
}

/// In a SARIF message `[text](target)` is a link, which a mod's text must not become.
fn message(text: &str) -> Value {
    let text = printable(text);
    if !text.contains("](") {
        return json!({ "text": text });
    }
    json!({ "text": text.replace('\\', r"\\").replace('[', r"\[").replace(']', r"\]") })
}
