//! Every row that spells a name, in any column.

use itertools::Itertools;

use super::Reader;
use crate::game::Conventions;
use crate::load::Loaded;
use crate::mirror::{Column, Row, Table};
use crate::ops::Value;
use crate::ops::sql::quote;

/// In table order.
pub(super) fn find(reader: &Reader<'_>, name: &str) -> Vec<Row> {
    let loaded = reader.data;
    let mut rows = Vec::new();
    for table in loaded.schema().tables().filter(|table| !table.view) {
        let tests = table
            .columns
            .iter()
            .filter_map(|column| test(reader.conventions, loaded, table, column, name))
            .join(" OR ");
        if !tests.is_empty() {
            let candidates = loaded.rows_where(&table.name, &tests, &[name.into()]).into_iter();
            rows.extend(
                candidates
                    .filter(|row| row.values.iter().any(|value| spells(value, name)))
                    .sorted_by_key(|row| row.rowid),
            );
        }
    }
    rows
}

/// Whether a value is the name, or a list with it.
pub(super) fn spells(value: &Value, name: &str) -> bool {
    value.as_text().is_some_and(|text| text == name || text.split(',').any(|part| part.trim() == name))
}

/// The SQL that picks a column's candidates. `None` where the game's rows are known to hold no such name.
fn test(conventions: &Conventions, loaded: &Loaded, table: &Table, column: &Column, name: &str) -> Option<String> {
    if column.is_numeric() || column.is_boolean() {
        return None;
    }
    let usage = conventions.column(loaded.database, &table.name, &column.name);
    let is_argument = table.name.ends_with("Arguments") && column.name == "Value";
    if is_argument || usage.is_some_and(|usage| usage.lists) {
        return Some(format!("instr({}, ?1)", quote(&column.name)));
    }
    let is_surveyed = loaded.database.only_scope().is_some()
        && !loaded.schema().partial
        && !loaded.journal().rows.contains_key(table.name.as_str());
    let may_hold = usage.is_some_and(|usage| if name.starts_with("LOC_") { usage.tags > 0 } else { usage.names > 0 });
    (may_hold || !is_surveyed).then(|| format!("{} = ?1", quote(&column.name)))
}
