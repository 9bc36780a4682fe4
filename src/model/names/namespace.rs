//! Where a sort of name is defined.

use crate::db::{Image, Row};
use crate::game::ENGLISH;
use crate::syntax::modinfo::Database;
use crate::syntax::ops::Value;

/// The columns of one database that define a sort of name. A name is defined if any of them has it.
#[derive(Clone)]
pub struct Namespace<'n> {
    pub database: Database,
    /// Each table with its column.
    pub(super) keys: Vec<(&'n str, &'n str)>,
    /// The other columns of a wider key, with the values that they must have.
    pub(super) within: Vec<(&'n str, Value)>,
}

impl<'n> Namespace<'n> {
    pub fn of(database: Database, table: &'n str, column: &'n str) -> Self {
        Self { database, keys: vec![(table, column)], within: Vec::new() }
    }

    /// The keys that have English text, which every other language falls back to.
    pub fn text() -> Self {
        Self::of(Database::Text, "LocalizedText", "Tag").within("Language", ENGLISH.into())
    }

    pub fn icons() -> Self {
        Self::of(Database::Icons, "IconDefinitions", "ID").or("IconAliases", "ID")
    }

    pub fn colors() -> Self {
        Self::of(Database::Colors, "Colors", "Type")
    }

    pub fn or(mut self, table: &'n str, column: &'n str) -> Self {
        self.keys.push((table, column));
        self
    }

    pub fn within(mut self, column: &'n str, value: Value) -> Self {
        self.within.push((column, value));
        self
    }

    pub fn has(&self, image: &Image, name: &str) -> bool {
        self.searches(image, name).any(|(table, columns, values)| image.has_all(table, &columns, &values))
    }

    /// A row that defines the name.
    pub fn row(&self, image: &Image, name: &str) -> Option<Row> {
        self.searches(image, name).find_map(|(table, columns, values)| image.matching(table, &columns, &values).pop())
    }

    /// Those of the keys that this version of the game has.
    pub(super) fn keys_in(&self, image: &Image) -> impl Iterator<Item = (&'n str, &'n str)> {
        self.keys.iter().copied().filter(|(table, column)| image.schema().column(table, column).is_some())
    }

    fn searches(&self, image: &Image, name: &str) -> impl Iterator<Item = (&'n str, Vec<&'n str>, Vec<Value>)> {
        self.keys_in(image).map(move |(table, column)| {
            let (columns, values) = self.within.iter().cloned().chain([(column, name.into())]).unzip();
            (table, columns, values)
        })
    }
}
