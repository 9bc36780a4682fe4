//! The values that an update or delete asks for.

use crate::db::{Image, OpId, Table};
use crate::model::load::LoadedDb;
use crate::rules::Context;
use crate::syntax::Span;
use crate::syntax::ops::facts::{Literal, Operand};
use crate::syntax::ops::{StatementFacts, Value};

pub(super) const NEEDS_LIKE: &str = "A pattern needs `LIKE` in SQL, not `=`.";

/// Whether the operation may be written for another mod's rows, or a newer game's.
pub(super) fn may_mean_others(context: &Context<'_>, loaded: &LoadedDb, id: OpId) -> bool {
    let references = &loaded.step(id).module().references;
    references.iter().any(|id| context.game.module(id).is_none()) || context.targets_newer_game()
}

/// The literal that an operand is. A name in double quotes is one only if no table here has such a column.
pub(super) fn text_of<'a>(loaded: &LoadedDb, facts: &StatementFacts, operand: &'a Operand) -> Option<&'a Literal> {
    let is_column = |name: &str| facts.tables().any(|table| loaded.schema().column(table, name).is_some());
    operand.literal().filter(|literal| !(literal.may_be_column && literal.value.as_text().is_some_and(is_column)))
}

/// A column, the text that it must equal, and where that is written.
pub(super) type Equality = (String, String, Span);

/// Empty unless the whole condition is equalities joined by AND.
pub(super) fn conditions(loaded: &LoadedDb, id: OpId) -> Vec<Equality> {
    let facts = loaded.journal().op(id).facts();
    let equalities = facts.equalities().map(|(column, operand)| {
        let is_own = column.tables.first().is_some_and(|table| table.span == facts.target.span);
        let literal = text_of(loaded, &facts, operand).filter(|literal| is_own && !literal.value.is_null())?;
        Some((column.name.to_string(), literal.value.to_string(), literal.span))
    });
    equalities.collect::<Option<_>>().unwrap_or_default()
}

pub(super) fn has_match(image: &Image, table: &Table, conditions: &[Equality]) -> bool {
    let (columns, values): (Vec<&String>, Vec<Value>) =
        conditions.iter().map(|(column, value, _)| (column, value.as_str().into())).unzip();
    !conditions.is_empty() && image.has_all(&table.name, &columns, &values)
}
