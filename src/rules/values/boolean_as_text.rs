use std::cell::LazyCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::truth_of;
use crate::db::{Column, OpId};
use crate::model::load::{Batch, LoadedDb, Snapshot};
use crate::rules::{Check, Context, Findings, Rule};
use crate::syntax::ops::facts::{Clause, Literal, Operand};
use crate::syntax::ops::{Format, StatementFacts, Value};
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
        let is_truth = |value: &Value| value.as_text().and_then(truth_of).is_some();
        if op.statement().is_none() && !op.fields().iter().any(|field| is_truth(&field.value)) {
            continue;
        }
        let facts = op.facts();
        let finding = |literal: &Literal, truth: bool, usage: Use| {
            let (location, number) = (loaded.journal().at(id, literal.quoted_span()), u8::from(truth).to_string());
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
        let uses =
            LazyCell::new(|| facts.with_body().flat_map(|facts| uses(loaded, facts)).collect::<FxHashMap<_, _>>());
        for literal in &facts.literals {
            let Some((text, truth)) = literal.value.as_text().and_then(|text| Some((text, truth_of(text)?))) else {
                continue;
            };
            let usage = match uses.get(&literal.span) {
                Some(&usage) => usage,
                None => (stored.get(&(id, text)) == Some(&true)).then_some(Use::Computed),
            };
            findings.extend(usage.map(|usage| finding(literal, truth, usage)));
        }
    }
}

/// Each literal that is stored in a column or compared with one, and its use if that column holds figures.
fn uses(loaded: &LoadedDb, facts: &StatementFacts) -> Vec<(Span, Option<Use>)> {
    let (schema, base) = (loaded.schema(), loaded.overlay.base.schema());
    let mut uses = Vec::new();
    for assignment in &facts.assignments {
        let column = schema.table(&facts.target).and_then(|table| match assignment.column.as_str() {
            "" => table.columns.get(assignment.position),
            name => table.column(name),
        });
        let usage = column.is_some_and(is_figure).then_some(Use::Stored);
        uses.extend(assignment.value.literal().map(|literal| (literal.span, usage)));
    }
    let is_number = |value: &Operand| value.literal().is_some_and(|literal| literal.value.as_integer().is_some());
    let filters = facts.conditions.iter().filter(|condition| condition.clause != Clause::Value);
    // One who also writes the number knows, and is allowing for another mod's text or mending it.
    let knowing = filters.filter(|it| it.values.iter().any(is_number)).map(|it| it.column.name.as_str());
    let mending = facts.assignments.iter().filter(|it| is_number(&it.value)).map(|it| it.column.as_str());
    let with_number: FxHashSet<&str> = knowing.chain(mending).collect();
    for condition in &facts.conditions {
        let name = condition.column.name.as_str();
        let table = condition.column.table(|table, column| schema.column(table, column).is_some());
        let is_mistake =
            table.and_then(|table| base.column(table, name)).is_some_and(is_figure) && !with_number.contains(name);
        let literals = condition.values.iter().filter_map(Operand::literal);
        uses.extend(literals.map(|literal| (literal.span, is_mistake.then_some(Use::Compared))));
    }
    uses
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
