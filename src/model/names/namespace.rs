//! Where a sort of name is defined.

use std::cmp::Reverse;

use itertools::Itertools;

use crate::db::{Image, Row, Schema, Table};
use crate::game::ENGLISH;
use crate::syntax::modinfo::Database;
use crate::syntax::ops::Value;

/// Tables that define things and have more than the name in their key.
const WIDER_KEYS: [(&str, &str); 3] =
    [("IconDefinitions", "ID"), ("Parameters", "ParameterID"), ("Civilizations", "CivilizationType")];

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

    /// Every column that names things, the most telling first: wide tables, those that only add to another's rows,
    /// and last the bare declarations in `Types`.
    pub fn all_in(database: Database, schema: &'n Schema) -> Self {
        if database == Database::Text {
            return Self::text();
        }
        let rank = |&(table, column): &(&Table, &str)| {
            let extends = table.foreign_key_on(column).is_some_and(|key| key.parent != "Types");
            (table.name == "Types", extends, Reverse(table.columns.len()))
        };
        let named = schema.tables().filter_map(|table| Some((&**table, naming_column(table)?))).sorted_by_key(rank);
        Self {
            database,
            keys: named.map(|(table, column)| (table.name.as_str(), column)).collect(),
            within: Vec::new(),
        }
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

    /// Each table with its column.
    pub fn keys(&self) -> impl Iterator<Item = (&'n str, &'n str)> {
        self.keys.iter().copied()
    }

    /// Every name that it defines.
    pub fn names(&self, image: &Image) -> impl Iterator<Item = String> {
        self.keys_in(image).flat_map(|(table, column)| image.distinct(table, column))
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

/// The column that names a table's rows, if they have names of their own.
pub fn naming_column(table: &Table) -> Option<&str> {
    let wider = WIDER_KEYS.iter().find(|(name, column)| *name == table.name && table.column(column).is_some());
    // The setup menus list each leader, civilization or map once in every domain that offers it.
    let key = table.primary_key.iter().filter(|column| *column != "Domain" || table.primary_key.len() == 1);
    match key.collect::<Vec<_>>()[..] {
        [only] if table.column(only).is_some_and(|column| !column.is_numeric()) => Some(only),
        _ => wider.map(|(_, column)| *column),
    }
}
