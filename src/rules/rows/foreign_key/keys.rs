//! What both sides of a broken foreign key ask.

use crate::db::{Row, Table, is_placeholder};
use crate::model::load::LoadedDb;
use crate::model::names::Namespace;
use crate::syntax::Severity;
use crate::syntax::ops::Value;

/// Whether the game validates the smaller databases is not known.
pub(super) fn ceiling(loaded: &LoadedDb) -> Severity {
    if loaded.database.only_scope().is_some() { Severity::Error } else { Severity::Warning }
}

/// A parent's key as a name: its last value, among the rows that have the others.
pub(super) fn parent_key<'n>(
    loaded: &LoadedDb,
    parent: &'n Table,
    columns: &'n [String],
    values: &[Value],
) -> (Namespace<'n>, String) {
    let last = columns.len() - 1;
    let names = Namespace::of(loaded.database, &parent.name, &columns[last]);
    let names =
        columns[..last].iter().zip(values).fold(names, |names, (column, value)| names.within(column, value.clone()));
    (names, values[last].to_string())
}

pub(super) fn key_values(row: &Row, columns: &[String]) -> Option<Vec<Value>> {
    columns
        .iter()
        .map(|column| Some(row.get(column).clone()).filter(|value| !value.is_null() && !is_placeholder(value)))
        .collect()
}
