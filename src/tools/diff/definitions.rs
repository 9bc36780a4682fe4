//! Tables and columns that only one side has.

use std::fmt;

use serde::Serialize;

use super::Kind;
use crate::db::Table;
use crate::db::delta::table_names;
use crate::game::catalog::LaterAdditions;
use crate::model::load::LoadedDb;
use crate::syntax::modinfo::Database;

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Redefinition {
    pub database: Database,
    pub table: String,
    /// `None` when it is the whole table.
    pub column: Option<String>,
    #[serde(rename = "change")]
    pub kind: Kind,
}

impl fmt::Display for Redefinition {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.column {
            Some(column) => write!(formatter, "column {}.{column}", self.table),
            None => write!(formatter, "table {}", self.table),
        }
    }
}

pub(super) fn compare(old: &LoadedDb, new: &LoadedDb) -> Vec<Redefinition> {
    let mut found = Vec::new();
    for name in table_names(old, new) {
        let mut note = |kind, column: Option<&str>| {
            // A catalog allows for later patches' tables and columns, which says nothing about its own game.
            let later = LaterAdditions::known();
            let is_later = match column {
                Some(column) => later.has_column(new.database, name, column),
                None => later.has_table(new.database, name),
            };
            let holder = if kind == Kind::Added { new } else { old };
            if is_later && holder.schema().partial {
                return;
            }
            let (table, column) = (name.to_owned(), column.map(str::to_owned));
            found.push(Redefinition { database: new.database, table, column, kind });
        };
        match (old.schema().table(name), new.schema().table(name)) {
            (Some(before), Some(after)) if before.columns == after.columns => {}
            (Some(before), Some(after)) => {
                only_in(after, before).for_each(|column| note(Kind::Added, Some(column)));
                only_in(before, after).for_each(|column| note(Kind::Removed, Some(column)));
            }
            (None, _) => note(Kind::Added, None),
            (_, None) => note(Kind::Removed, None),
        }
    }
    found
}

fn only_in<'a>(table: &'a Table, other: &'a Table) -> impl Iterator<Item = &'a str> {
    table.column_names().filter(|name| other.column(name).is_none())
}
