//! Finding a modifier's rows. Several of these tables have no index on the column that is searched.

use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use crate::db::{Image, Row};
use crate::model::load::LoadedDb;

pub(super) struct Rows<'a> {
    pub image: &'a Image,
    mods: Option<&'a LoadedDb>,
    own: Mutex<FxHashMap<(&'static str, &'static str), Arc<ByName<'a>>>>,
}

/// The mods' rows of one table, by each name in one column.
type ByName<'a> = FxHashMap<&'a str, Vec<&'a Row>>;

impl<'a> Rows<'a> {
    pub fn new(image: &'a Image, mods: Option<&'a LoadedDb>) -> Self {
        Self { image, mods, own: Mutex::default() }
    }

    /// The row that has `id` as its key.
    pub fn one(&self, table: &'static str, key: &'static str, id: &str) -> Option<Row> {
        self.own(table, key, id)
            .into_iter()
            .find(|row| row.text(key) == Some(id))
            .or_else(|| self.find(table, key, id).pop())
    }

    /// The rows that have the key of `parent` in a column, in the order in which they were written.
    pub fn naming(&self, parent: &Row, table: &'static str, column: &'static str) -> Vec<Row> {
        let Some(id) = parent.table.primary_key.first().and_then(|key| parent.text(key)) else { return Vec::new() };
        if self.is_new(parent) { self.own(table, column, id) } else { self.find(table, column, id) }
    }

    /// Whether the mods under test brought a row, so that only their rows can name it.
    pub fn is_new(&self, row: &Row) -> bool {
        self.mods.and_then(|mods| mods.as_own(row)).is_some_and(|own| own.is_new())
    }

    pub fn find(&self, table: &str, column: &str, name: &str) -> Vec<Row> {
        if self.image.schema().column(table, column).is_none() {
            return Vec::new();
        }
        let mut rows = self.image.find(table, column, name);
        rows.sort_by_key(|row| row.rowid);
        rows
    }

    fn own(&self, table: &'static str, column: &'static str, name: &str) -> Vec<Row> {
        let Some(mods) = self.mods else { return Vec::new() };
        let lock = || self.own.lock().expect("remembering does not panic");
        let known = lock().get(&(table, column)).cloned();
        let by_name = known.unwrap_or_else(|| {
            let mut by_name = ByName::default();
            for row in mods.own_rows(table).map(|own| own.row) {
                let names = row.text(column).into_iter().flat_map(|list| list.split(','));
                names.for_each(|name| by_name.entry(name.trim()).or_default().push(row));
            }
            Arc::clone(lock().entry((table, column)).or_insert(Arc::new(by_name)))
        });
        by_name.get(name).into_iter().flatten().map(|&row| row.clone()).collect()
    }
}
