use std::cell::LazyCell;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::truth_of;
use crate::db::{Column, OpId};
use crate::model::load::{Batch, LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::ops::Format;
use crate::syntax::ops::sql::{Kind, Lexeme};
use crate::syntax::{Severity, Span};

pub static RULE: Rule = Rule {
    name: "boolean-as-text",
    severity: Severity::Warning,
    what: "`'true'` or `'false'` in quotes in SQL, for a boolean or number column.",
    why: "Only XML turns these words into 1 and 0. In SQL they stay text, which the game reads as false and which equals no stored value.",
    bad: r#"--- data/example.sql
UPDATE Constructibles SET NoRiver = 'true' WHERE ConstructibleType = 'BUILDING_GRANARY';
"#,
    good: r#"--- data/example.sql
UPDATE Constructibles SET NoRiver = 1 WHERE ConstructibleType = 'BUILDING_GRANARY';
"#,
    check: Check::Database(check),
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Stored,
    Compared,
    /// Somewhere in a query or a `CASE`, where another like it may be the one that is stored.
    Computed,
}

fn check(_: &Context<'_>, _: &Snapshot, loaded: &LoadedDb, findings: &mut Findings) {
    let stored = LazyCell::new(|| is_stored_only_in_figures(loaded));
    for (id, op) in loaded.own_ops().filter(|(id, _)| loaded.journal().data_file(*id).format == Format::Sql) {
        let finding = |span: Span, truth: bool, usage: Use| {
            let (location, number) = (loaded.journal().at(id, span), u8::from(truth).to_string());
            let finding = RULE
                .at(location.clone(), format!("{} is text in SQL, not a boolean", location.text()))
                .help(format!("Write `{number}`."))
                .cause(format!("{:?} {truth} {}", location.source, usage == Use::Compared));
            let title = format!("Change to {number}");
            let finding = if usage == Use::Computed {
                finding.offer(title, location, number)
            } else {
                finding.repair(title, location, number)
            };
            // Text is read as false, so storing `'false'` happens to work.
            if truth || usage == Use::Compared { finding } else { finding.at_most(Severity::Note) }
        };
        let Some(statement) = op.statement() else {
            let Some(table) = loaded.schema().table(&op.table) else { continue };
            for (index, field) in op.fields().iter().enumerate() {
                let column = if field.name.is_empty() { table.columns.get(index) } else { table.column(&field.name) };
                if let Some(truth) = field.value.as_text().and_then(truth_of).filter(|_| column.is_some_and(is_figure))
                {
                    findings.push(finding(
                        Span { start: field.span.start - 1, end: field.span.end + 1 },
                        truth,
                        Use::Stored,
                    ));
                }
            }
            continue;
        };
        let lexemes = statement.lexemes().filter(|_| !statement.generated).collect_vec();
        for (at, literal) in lexemes.iter().enumerate().filter(|(_, word)| word.kind == Kind::String) {
            let Some(truth) = truth_of(&literal.unquoted()) else { continue };
            let span = op.in_file(literal.span());
            let compares = lexemes[..at].iter().any(|word| word.is("WHERE"));
            let mut before = lexemes[..at].iter().rev().peekable();
            let has_operator =
                before.peeking_take_while(|word| ["=", "==", "!", "!=", "<", ">", "<>"].contains(&word.text)).count()
                    > 0;
            let Some(name) = before.next().filter(|_| has_operator).map(Lexeme::unquoted) else {
                if !compares && stored.get(&(id, &*literal.unquoted())) == Some(&true) {
                    findings.push(finding(span, truth, Use::Computed));
                }
                continue;
            };
            let base = loaded.overlay.base.schema();
            let mut columns = lexemes.iter().filter_map(|word| base.column(&word.unquoted(), &name)).peekable();
            // One who also writes the number knows, and is allowing for another mod's text or mending it.
            let has_number_too = lexemes.iter().tuple_windows().any(|(column, equals, number)| {
                column.unquoted() == name && equals.is("=") && number.is(if truth { "1" } else { "0" })
            });
            if columns.peek().is_some() && columns.all(is_figure) && !(compares && has_number_too) {
                findings.push(finding(span, truth, if compares { Use::Compared } else { Use::Stored }));
            }
        }
    }
}

fn is_figure(column: &Column) -> bool {
    column.is_boolean() || column.is_numeric()
}

/// By operation and text. Where a query or a `CASE` has the text, only the rows that it wrote show which column that is for.
fn is_stored_only_in_figures(loaded: &LoadedDb) -> FxHashMap<(OpId, &str), bool> {
    let mut stored = FxHashMap::default();
    for row in loaded.novel_batches().flat_map(Batch::rows) {
        for (column, value) in row.row.columns() {
            let Some(text) = value.as_text().filter(|text| truth_of(text).is_some()) else { continue };
            row.history.writers().for_each(|op| *stored.entry((op, text)).or_insert(true) &= is_figure(column));
        }
    }
    stored
}
