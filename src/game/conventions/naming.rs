//! Which columns of a table name things, and which of them says what a row is about.

use itertools::Itertools;

use super::Conventions;
use crate::db::{Column, Row, Table};
use crate::syntax::modinfo::Database;

/// By the start of their names, the tables whose own names point at another column than their rows are about.
const SUBJECTS: [(&str, &[&str]); 3] = [
    ("StartBias", &["CivilizationType", "LeaderType"]),
    ("AiFavoredItems", &["ListType"]),
    ("VisualRemaps", &["From"]),
];

impl Conventions {
    /// The key of a gameplay table whose rows define things, unlike one that adds to things defined elsewhere.
    pub fn defining_column<'a>(&self, table: &'a Table) -> Option<&'a str> {
        let [key] = &table.primary_key[..] else { return None };
        let is_text = table.column(key).is_some_and(|column| !column.is_numeric());
        let extends = table.foreign_key_on(key).is_some_and(|key| key.parent != "Types");
        (is_text && !extends && table.name != "Types").then_some(key)
    }

    /// The tables whose keys a gameplay column holds.
    pub fn targets<'a>(&'a self, table: &'a Table, column: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let learnt = self.column(Database::Gameplay, &table.name, column).map(|usage| &usage.targets);
        let declared = table.foreign_key_on(column).map(|key| &key.parent);
        learnt.into_iter().flatten().chain(declared).map(String::as_str)
    }

    /// The columns that may hold the name of a thing.
    pub fn naming_columns<'a>(&self, database: Database, table: &'a Table) -> impl Iterator<Item = &'a str> {
        let names = move |column: &&Column| {
            let name = column.name.as_str();
            !column.is_numeric()
                && match database {
                    Database::Gameplay => table.primary_key == [name] || self.targets(table, name).next().is_some(),
                    // The shell declares few references, and many of its tables have no key.
                    Database::Frontend => {
                        name.ends_with("Type") || table.is_key_column(name) && !name.ends_with("Domain")
                    }
                    Database::Text => name == "Tag",
                    Database::Icons => name == "ID",
                    Database::Colors => name == "Type",
                    Database::VisualRemaps => ["From", "To"].contains(&name),
                }
        };
        table.columns.iter().filter(names).map(|column| column.name.as_str())
    }

    /// The columns that may say what a table's rows are about, the likeliest first.
    pub fn subject_columns<'a>(&self, database: Database, table: &'a Table) -> Vec<&'a str> {
        if let Some((_, columns)) = SUBJECTS.iter().find(|(start, _)| table.name.starts_with(start)) {
            return columns.iter().copied().filter(|column| table.column(column).is_some()).collect();
        }
        // `TraitModifiers` is about its `TraitType`, which its name has before `Modifier`.
        let rank = |column: &&str| {
            let stem =
                ["Type", "Id", "ID"].iter().find_map(|end| column.strip_suffix(end).filter(|stem| !stem.is_empty()));
            let stem = stem.unwrap_or(column);
            let place = table.name.find(stem).map_or((usize::MAX, 0), |at| (at, usize::MAX - stem.len()));
            (table.primary_key != [*column], place, !table.is_key_column(column))
        };
        self.naming_columns(database, table).sorted_by_key(rank).collect()
    }

    /// The name of what a row is about: the unit of a `Unit_Stats` row, the modifier of an argument.
    pub fn subject_of<'a>(&self, database: Database, row: &'a Row) -> Option<&'a str> {
        self.subject_columns(database, &row.table).into_iter().find_map(|column| row.text(column))
    }
}
