//! A page as plain data: a tree of lines, each of which may stand for a row.

use crate::db::{Cells, Origin};
use crate::syntax::modinfo::Database;

pub struct Page {
    pub name: String,
    /// What it is, such as `building` or `table`.
    pub kind: String,
    /// Its English name.
    pub title: Option<String>,
    pub database: Database,
    /// The age whose rows are shown. `None` for the menus.
    pub age: Option<String>,
    /// Every age that has it.
    pub ages: Vec<String>,
    pub sections: Vec<Entry>,
}

impl Page {
    /// A page that does not yet say where it was read.
    pub(super) fn new(name: &str, kind: impl Into<String>, sections: Vec<Entry>) -> Self {
        let (name, kind) = (name.to_owned(), kind.into());
        Self { name, kind, title: None, database: Database::Gameplay, age: None, ages: Vec::new(), sections }
    }
}

#[derive(Default)]
pub struct Entry {
    pub text: String,
    /// The table and values behind the text.
    pub row: Option<(String, Cells)>,
    pub origin: Option<Origin>,
    pub entries: Vec<Entry>,
    /// How many more entries there are.
    pub omitted: usize,
}

impl Entry {
    pub(super) fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub(super) fn with(mut self, entries: impl IntoIterator<Item = Self>) -> Self {
        self.entries.extend(entries);
        self
    }
}
