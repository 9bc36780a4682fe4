//! Tables and columns that patches after the built-in catalog are known to have added.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;

use super::definition::Definition;
use crate::db::{Column, ForeignKey, Table};
use crate::syntax::modinfo::Database;

type Columns = BTreeMap<String, Vec<String>>;

#[derive(Deserialize)]
pub struct LaterAdditions {
    #[serde(rename = "about")]
    _about: String,
    #[serde(flatten)]
    databases: BTreeMap<Database, Additions>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Additions {
    columns: Columns,
    tables: Columns,
    /// The foreign keys of added columns, by table.
    references: BTreeMap<String, Vec<ForeignKey>>,
    /// Added columns that every row must fill, by the patch that is known to need them.
    required: BTreeMap<String, Columns>,
    /// Columns that a newer game no longer requires.
    optional: Columns,
    /// Columns whose foreign or primary key a newer game dropped or widened.
    relaxed: Columns,
    /// Tables whose shipped rows are no longer those of one age.
    every_age: Vec<String>,
}

impl LaterAdditions {
    pub fn known() -> &'static Self {
        static KNOWN: LazyLock<LaterAdditions> = LazyLock::new(|| {
            serde_json::from_str(include_str!("../../../schemas/later-additions.json"))
                .expect("a test parses this file")
        });
        &KNOWN
    }

    /// Whether a newer game has in every age the rows that the table had in one.
    pub fn spans_ages(&self, database: Database, table: &str) -> bool {
        self.databases.get(&database).is_some_and(|additions| additions.every_age.iter().any(|known| known == table))
    }

    /// Each patch and table, with the added columns that a row must fill from then on.
    pub fn required(&self, database: Database) -> impl Iterator<Item = (&str, &str, &[String])> {
        let patches = self.databases.get(&database).into_iter().flat_map(|additions| &additions.required);
        patches.flat_map(|(patch, tables)| tables.iter().map(move |(table, columns)| (&**patch, &**table, &**columns)))
    }

    pub fn references(&self, database: Database, table: &str) -> &[ForeignKey] {
        self.databases.get(&database).and_then(|additions| additions.references.get(table)).map_or(&[], Vec::as_slice)
    }

    pub fn has_table(&self, database: Database, table: &str) -> bool {
        self.databases.get(&database).is_some_and(|additions| find(&additions.tables, table).is_some())
    }

    pub fn extends(&self, database: Database, table: &str) -> bool {
        self.databases.get(&database).is_some_and(|additions| find(&additions.columns, table).is_some())
    }

    pub fn has_column(&self, database: Database, table: &str, column: &str) -> bool {
        self.databases.get(&database).is_some_and(|additions| lists(&additions.columns, table, column))
    }

    pub fn made_optional(&self, database: Database, table: &str, column: &str) -> bool {
        self.databases.get(&database).is_some_and(|additions| lists(&additions.optional, table, column))
    }

    pub fn relaxed(&self, database: Database, table: &str, column: &str) -> bool {
        self.databases.get(&database).is_some_and(|additions| lists(&additions.relaxed, table, column))
    }

    /// Adds them with no constraints and no known values.
    pub(super) fn extend(&self, database: Database, definition: &mut Definition) {
        let Some(additions) = self.databases.get(&database) else { return };
        let column = |name: &String| Column { name: name.clone(), unknown: true, ..Column::default() };
        for table in &mut definition.tables {
            let added: Vec<Column> = find(&additions.columns, &table.name)
                .into_iter()
                .flatten()
                .filter(|name| table.column(name).is_none())
                .map(column)
                .collect();
            table.columns.extend(added);
            for column in &mut table.columns {
                column.not_null &= !lists(&additions.optional, &table.name, &column.name);
            }
        }
        for (name, columns) in &additions.tables {
            if !definition.tables.iter().any(|table| table.name.eq_ignore_ascii_case(name)) {
                definition.tables.push(Table {
                    name: name.clone(),
                    columns: columns.iter().map(column).collect(),
                    ..Table::default()
                });
            }
        }
    }
}

fn find<'a>(columns: &'a Columns, table: &str) -> Option<&'a Vec<String>> {
    columns.iter().find(|(name, _)| name.eq_ignore_ascii_case(table)).map(|(_, columns)| columns)
}

fn lists(columns: &Columns, table: &str, column: &str) -> bool {
    find(columns, table).is_some_and(|names| names.iter().any(|name| name.eq_ignore_ascii_case(column)))
}
