//! Findings and their fixes, as the protocol has them.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;
use lsp_types::{
    Code, CodeAction, CodeActionKind, DiagnosticRelatedInformation, DiagnosticSeverity, Message, TextEdit, Uri,
    WorkspaceEdit,
};

use super::documents::{Documents, range};
use crate::report::printable;
use crate::syntax::modinfo::Ages;
use crate::syntax::{Diagnostic, Edit, Location, Severity, Span, wording};

pub const FIX_ALL: &str = "source.fixAll.civmod";

/// `ages` is how many the game has: a finding that occurs in all of them does not list them.
pub fn convert(documents: &Documents, diagnostic: &Diagnostic, ages: usize) -> lsp_types::Diagnostic {
    let in_some_ages = (1..ages).contains(&diagnostic.ages.len());
    let lines = [
        Some(diagnostic.message.clone()),
        diagnostic.help.clone(),
        in_some_ages
            .then(|| format!("In {}.", wording::list(diagnostic.ages.iter().map(|age| Ages::short(age)), "and"))),
        (!diagnostic.configurations.is_empty())
            .then(|| format!("Only when: {}.", diagnostic.configurations.join("; "))),
    ];
    let related = diagnostic.related.iter().map(|related| DiagnosticRelatedInformation {
        location: documents.location(&related.location),
        message: printable(&related.message).into_owned(),
    });
    lsp_types::Diagnostic {
        range: range(&diagnostic.location.source, diagnostic.location.span),
        severity: Some(match diagnostic.severity {
            Severity::Error => DiagnosticSeverity::Error,
            Severity::Warning => DiagnosticSeverity::Warning,
            Severity::Note => DiagnosticSeverity::Information,
        }),
        code: Some(Code::String(diagnostic.rule.to_owned())),
        source: Some("civmod".to_owned()),
        message: Message::String(lines.iter().flatten().map(|line| printable(line)).join("\n")),
        related_information: (!diagnostic.related.is_empty()).then(|| related.collect()),
        ..lsp_types::Diagnostic::default()
    }
}

/// The fixes of the findings that touch `lines`, a span of whole lines.
pub fn quick_fixes(
    documents: &Documents,
    findings: &[Diagnostic],
    ages: usize,
    path: &Path,
    lines: Span,
) -> Vec<CodeAction> {
    let touches = |location: &Location| {
        location.path() == path && location.span.start <= lines.end && lines.start <= location.span.end
    };
    let action = |diagnostic: &Diagnostic| {
        let fix = diagnostic.fix.as_ref()?;
        let is_here = touches(&diagnostic.location) || fix.edits.iter().any(|edit| touches(&edit.location));
        is_here.then(|| CodeAction {
            title: printable(&fix.title).into_owned(),
            kind: Some(CodeActionKind::QuickFix),
            diagnostics: Some(vec![convert(documents, diagnostic, ages)]),
            is_preferred: Some(fix.certain),
            edit: Some(workspace_edit(documents, &fix.edits)),
            ..CodeAction::default()
        })
    };
    findings.iter().filter_map(action).collect()
}

/// Every certain fix that stays inside one file. Editors run it on saving.
pub fn fix_all(documents: &Documents, findings: &[Diagnostic], path: &Path) -> Option<CodeAction> {
    let fixes = findings.iter().filter_map(|diagnostic| diagnostic.fix.as_ref()).filter(|fix| fix.certain);
    let edits = fixes.flat_map(|fix| &fix.edits).filter(|edit| edit.location.path() == path).cloned().collect_vec();
    (!edits.is_empty()).then(|| CodeAction {
        title: "Apply every certain fix in this file".to_owned(),
        kind: Some(CodeActionKind::Custom(FIX_ALL.into())),
        edit: Some(workspace_edit(documents, &edits)),
        ..CodeAction::default()
    })
}

/// Editors refuse edits that overlap, so the later one waits for the next check.
fn workspace_edit(documents: &Documents, edits: &[Edit]) -> WorkspaceEdit {
    let mut changes: HashMap<Uri, Vec<TextEdit>> = HashMap::new();
    for edit in edits.iter().sorted_by_key(|edit| edit.location.key()) {
        let lsp_types::Location { uri, range } = documents.location(&edit.location);
        let in_file = changes.entry(uri).or_default();
        if in_file.last().is_none_or(|last| last.range.end <= range.start && last.range != range) {
            in_file.push(TextEdit { range, new_text: edit.text.clone() });
        }
    }
    WorkspaceEdit { changes: Some(changes), ..WorkspaceEdit::default() }
}
