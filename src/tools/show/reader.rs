//! Turning the rows of one database into the entries of a page.

use std::cell::RefCell;

use rustc_hash::FxHashSet;

use super::Entry;
use crate::db::{Cells, Row};
use crate::game::{Conventions, english_row};
use crate::model::load::LoadedDb;
use crate::model::modifiers::Modifiers;
use crate::syntax::ops::Value;
use crate::syntax::wording;
use crate::tools::english;

/// Reads entries from one database.
pub(super) struct Reader<'a> {
    pub conventions: &'a Conventions,
    pub data: &'a LoadedDb,
    pub text: &'a LoadedDb,
    pub modifiers: Modifiers<'a>,
    pub limit: usize,
    /// The modifiers and requirement sets already spelt out. They may refer to each other in a circle.
    pub expanded: RefCell<FxHashSet<(String, i64)>>,
}

impl Reader<'_> {
    /// The same, for another database of the age.
    pub(super) fn on<'b>(&'b self, data: &'b LoadedDb) -> Reader<'b> {
        Reader { data, modifiers: Modifiers::new(data), expanded: RefCell::default(), ..*self }
    }

    /// Some words, backed by a row.
    pub(super) fn entry(&self, row: &Row, text: impl Into<String>) -> Entry {
        Entry {
            row: Some((row.table.name.clone(), Cells::all(row))),
            origin: self.data.overlay.origin(&row.table.name, row.rowid),
            ..Entry::new(text)
        }
    }

    /// A row as its author would have written it, but for the cells that only repeat `name`.
    pub(super) fn row(&self, row: &Row, name: &str) -> Entry {
        let is_repeat = |column: &str, value: &Value| value.as_text() == Some(name) && row.table.is_key_column(column);
        let cells = Cells::all(row).written(&row.table);
        let rest = cells.clone().without(is_repeat);
        self.entry(row, if rest.0.is_empty() { cells } else { rest }.to_string())
    }

    /// A row with one column to a line.
    pub(super) fn row_in_full(&self, row: &Row, name: &str) -> Entry {
        let cells = Cells::all(row).written(&row.table).without(|_, value| value.as_text() == Some(name));
        let lines = cells.0.iter().map(|(column, value)| Entry::new(format!("{column} = {}", self.value(value))));
        self.entry(row, &row.table.name).with(lines)
    }

    /// A value, with its English text if it is a tag.
    pub(super) fn value(&self, value: &Value) -> String {
        match value.as_text().filter(|tag| tag.starts_with("LOC_")) {
            _ if value.is_null() && self.data.schema().partial => "(not in the catalog)".to_owned(),
            Some(tag) => match english_row(self.text, tag).map(|row| row.get("Text").clone()) {
                Some(Value::Null) => tag.to_owned(),
                Some(text) => format!("{tag} “{text}”"),
                None => format!("{tag} (no English text)"),
            },
            None => value.to_string(),
        }
    }

    pub(super) fn english(&self, tag: &str) -> Option<String> {
        english(self.text, tag)
    }

    /// A heading over as many of `items` as the limit allows.
    pub(super) fn list<T>(&self, heading: impl Into<String>, items: Vec<T>, describe: impl FnMut(T) -> Entry) -> Entry {
        let omitted = items.len().saturating_sub(self.limit);
        Entry { omitted, ..Entry::new(heading).with(items.into_iter().take(self.limit).map(describe)) }
    }

    /// Rows under their tables' names.
    pub(super) fn by_table(&self, heading: &str, rows: Vec<Row>, describe: impl Fn(&Row) -> Entry) -> Entry {
        let tables = rows.chunk_by(|a, b| a.table.name == b.table.name).map(|rows| {
            let name = &rows[0].table.name;
            let heading = if rows.len() > self.limit {
                format!("{name} ({})", wording::count(rows.len(), "row"))
            } else {
                name.clone()
            };
            self.list(heading, rows.iter().collect(), &describe)
        });
        Entry::new(heading).with(tables)
    }
}
