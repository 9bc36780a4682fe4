//! The engine's tables in the game's dump of its gameplay database, and which of their rows are the engine's own.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;
use rusqlite::{Connection, Row};

use super::facts::{Argument, Facts};
use super::writes::{EngineTable, Writes};
use crate::db::read_foreign;
use crate::game::catalog::LaterAdditions;
use crate::syntax::Source;
use crate::syntax::modinfo::Database;
use crate::syntax::ops::DataFile;
use crate::syntax::ops::facts::{SchemaAction, SchemaObject};

/// The rows of each table, in the order in which they were written.
pub(super) struct Dump {
    /// Each table's columns, all in lower case.
    columns: BTreeMap<String, BTreeSet<String>>,
    /// Each name with its kind.
    types: Vec<(String, String)>,
    effects: BTreeSet<String>,
    arguments: BTreeMap<String, BTreeMap<String, Argument>>,
    parameters: Vec<(String, String)>,
}

/// What besides the engine wrote to a dump.
pub(super) struct OtherWriters<'a> {
    pub writes: &'a Writes,
    /// No mod has changed since, so `writes` has all that they wrote.
    pub are_all_known: bool,
}

impl Dump {
    pub fn read(path: &Path) -> Result<Self> {
        read_foreign(path, |connection| {
            let sql = "SELECT lower(t.name), lower(c.name) FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table'";
            let mut columns: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
            for (table, column) in rows(connection, Some(sql.to_owned()), pair)? {
                columns.entry(table).or_default().insert(column);
            }
            let select = |table: EngineTable, wanted: &[&str]| {
                let texts =
                    wanted.iter().map(|column| format!("CAST({column} AS TEXT)")).collect::<Vec<_>>().join(", ");
                let sql = format!("SELECT {texts} FROM {} ORDER BY rowid", table.name());
                columns.contains_key(&table.name().to_lowercase()).then_some(sql)
            };
            let types = rows(connection, select(EngineTable::Types, &["Type", "Kind"]), pair)?;
            let effects = rows(connection, select(EngineTable::Effects, &["Type"]), |row| text(row, 0))?;
            let parameters = rows(connection, select(EngineTable::Parameters, &["Name", "Value"]), pair)?;
            let wanted =
                ["Type", "Name", "ArgumentType", "DatabaseKind", "DefaultValue", "MinValue", "MaxValue", "Required"];
            let mut arguments: BTreeMap<String, BTreeMap<String, Argument>> = BTreeMap::new();
            for ((owner, name), argument) in rows(connection, select(EngineTable::Arguments, &wanted), argument)? {
                arguments.entry(owner).or_default().insert(name, argument);
            }
            Ok(Self { columns, types, effects: effects.into_iter().collect(), arguments, parameters })
        })
    }

    /// Whether its tables are those that an install's schema files make. Mods may have added to them.
    pub fn fits(&self, schema_files: &[PathBuf]) -> bool {
        let mut declared = BTreeSet::new();
        for file in schema_files.iter().filter_map(|path| Source::read(path).ok()).map(DataFile::parse) {
            for facts in file.ops.iter().map(|op| op.facts()) {
                let created = facts.table_definition(SchemaAction::Create);
                let Some(table) = created.filter(|made| made.object == SchemaObject::Table) else { continue };
                let Some(dumped) = self.columns.get(&table.name.to_lowercase()) else { return false };
                if !table.columns.iter().all(|column| dumped.contains(&column.name.to_lowercase())) {
                    return false;
                }
                declared.insert(table.name.to_lowercase());
            }
        }
        let is_later = |table: &String| LaterAdditions::known().has_table(Database::Gameplay, table);
        self.columns.keys().all(|table| declared.contains(table) || !is_later(table))
    }

    /// The engine's own rows. What a file may have written stays as in `known`.
    pub fn facts(&self, known: &Facts, others: &OtherWriters<'_>) -> Facts {
        let mut facts = self.types(known, others);
        for owner in facts.types.values().flatten() {
            let is_untouched = !others.writes.may_touch(EngineTable::Arguments, owner)
                && (others.are_all_known || !known.has_type(owner))
                && self.has(EngineTable::Arguments);
            let arguments = if is_untouched { &self.arguments } else { &known.arguments };
            facts.arguments.extend(arguments.get(owner).map(|arguments| (owner.clone(), arguments.clone())));
        }
        facts.parameters = self.parameters(known, others);
        facts
    }

    fn has(&self, table: EngineTable) -> bool {
        self.columns.contains_key(&table.name().to_lowercase())
    }

    /// A mod may declare an effect in `Types`, but the engine also lists each of its own in `GameEffects`.
    fn types(&self, known: &Facts, others: &OtherWriters<'_>) -> Facts {
        let register = if self.has(EngineTable::Effects) { EngineTable::Effects } else { EngineTable::Types };
        let is_engines_kind = |kind: &String| known.types.contains_key(kind);
        let before_any_file = self.types.iter().take_while(|(_, kind)| is_engines_kind(kind)).count();
        let mut facts = Facts::default();
        for (position, (name, kind)) in self.types.iter().enumerate().filter(|(_, (_, kind))| is_engines_kind(kind)) {
            let is_registered = register == EngineTable::Types || self.effects.contains(name);
            let is_from_no_file =
                (others.are_all_known || position < before_any_file) && !others.writes.may_add(register, name);
            if known.has_type(name) || is_registered && is_from_no_file {
                facts.types.entry(kind.clone()).or_default().insert(name.clone());
                facts.unconfirmed.extend((!is_registered).then(|| name.clone()));
            }
        }
        facts
    }

    /// A new parameter whose default a file may have changed is kept with an empty value.
    fn parameters(&self, known: &Facts, others: &OtherWriters<'_>) -> BTreeMap<String, String> {
        let is_touched = |name: &str| others.writes.may_touch(EngineTable::Parameters, name);
        let is_default = |name: &str| others.are_all_known && !is_touched(name) && self.has(EngineTable::Parameters);
        let mut parameters = known.parameters.clone();
        parameters.retain(|name, _| !is_default(name));
        let last_known =
            self.parameters.iter().rposition(|(name, _)| known.parameters.contains_key(name) && !is_touched(name));
        for (position, (name, value)) in self.parameters.iter().enumerate() {
            let precedes_files = Some(position) < last_known;
            if is_default(name) {
                parameters.insert(name.clone(), value.clone());
            } else if (others.are_all_known || precedes_files) && !others.writes.may_add(EngineTable::Parameters, name)
            {
                parameters.entry(name.clone()).or_default();
            }
        }
        parameters
    }
}

/// No query gives no rows.
fn rows<T>(
    connection: &Connection,
    sql: Option<String>,
    read: fn(&Row<'_>) -> rusqlite::Result<T>,
) -> rusqlite::Result<Vec<T>> {
    let Some(sql) = sql else { return Ok(Vec::new()) };
    connection.prepare(&sql)?.query_map([], read)?.collect()
}

fn text(row: &Row<'_>, column: usize) -> rusqlite::Result<String> {
    Ok(row.get::<_, Option<String>>(column)?.unwrap_or_default())
}

fn pair(row: &Row<'_>) -> rusqlite::Result<(String, String)> {
    Ok((text(row, 0)?, text(row, 1)?))
}

fn argument(row: &Row<'_>) -> rusqlite::Result<((String, String), Argument)> {
    let given = |column| text(row, column).map(|text| Some(text).filter(|text| !text.is_empty()));
    let (r#type, kind, default, min, max) = (given(2)?, given(3)?, given(4)?, given(5)?, given(6)?);
    Ok((pair(row)?, Argument { r#type, kind, default, min, max, required: text(row, 7)? == "1" }))
}
