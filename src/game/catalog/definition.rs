//! A database's tables and what its triggers do, as facts rather than SQL.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::db::{Hashing, Image, OnDelete, Table};
use crate::syntax::ops::facts::{SchemaAction, Timing};
use crate::syntax::ops::sql::{facts_of, quote, string};
use crate::syntax::ops::{Conflict, StatementFacts, Verb};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Definition {
    /// A foreign key's `on_delete` is what really happens, by trigger or by declaration.
    pub tables: Vec<Table>,
    pub behaviours: Vec<Behaviour>,
    pub lacks_files: bool,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Behaviour {
    /// Inserting sets `column` to the hash of `source`.
    Hashes { table: String, column: String, source: String },
    /// Deleting also deletes the rows of `other` whose `other_column` equals `column`.
    AlsoDeletes { table: String, column: String, other: String, other_column: String },
    /// Inserting first makes sure that `other` has a row of these columns.
    AlsoInserts { table: String, columns: Vec<String>, other: String },
    /// The view shows, and inserts, the rows of `table` that have `value` in `column`.
    Narrows { view: String, table: String, column: String, value: String },
}

impl Definition {
    /// The definition, and the names of the triggers and views that it cannot describe.
    pub fn of(image: &Image) -> (Self, Vec<String>) {
        let tables = image.schema().tables().map(|table| Table::clone(table)).collect();
        let mut definition = Self { tables, behaviours: Vec::new(), lacks_files: image.lacks_files() };
        let listing = image.select("SELECT name, sql FROM sqlite_master WHERE type IN ('view', 'trigger') AND name NOT LIKE 'civmod%' ORDER BY type DESC, rowid", &[]);
        let opaque = listing
            .iter()
            .filter(|row| definition.describe(&facts_of(&row[1].to_string())).is_none())
            .map(|row| row[0].to_string())
            .collect();
        let described = |name: &str| {
            definition
                .behaviours
                .iter()
                .any(|behaviour| matches!(behaviour, Behaviour::Narrows { view, .. } if view == name))
        };
        definition.tables =
            definition.tables.iter().filter(|table| !table.view || described(&table.name)).cloned().collect();
        (definition, opaque)
    }

    fn describe(&mut self, facts: &StatementFacts) -> Option<()> {
        let table = facts.target.to_string();
        if facts.table_definition(SchemaAction::Create).is_some() {
            let (column, value) = facts.equalities().exactly_one().ok()?;
            let (column, value) = (column.name.to_string(), value.literal()?.value.to_string());
            let narrowed = facts.reads.iter().exactly_one().ok()?.to_string();
            self.behaviours.push(Behaviour::Narrows { view: table, table: narrowed, column, value });
        } else if let Some(step) = facts.only_step(Timing::After, Verb::Delete) {
            let (other_column, old) = step.equalities().exactly_one().ok()?;
            let (other, other_column) = (step.target.to_string(), other_column.name.to_string());
            let column = old.column_of("OLD")?.to_string();
            if step.verb != Verb::Delete {
                let cleared = step.assignments.iter().exactly_one().ok()?;
                cleared.value.literal().filter(|literal| literal.value.is_null())?;
                return self.set_action(&other, &cleared.column, &table, OnDelete::SetNull);
            }
            if self.set_action(&other, &other_column, &table, OnDelete::Cascade).is_none() {
                self.behaviours.push(Behaviour::AlsoDeletes { table, column, other, other_column });
            }
        } else if let Some(Hashing { table, column, source, .. }) = Hashing::of(facts) {
            self.behaviours.push(Behaviour::Hashes { table, column, source });
        } else if let Some(step) = facts.only_step(Timing::Before, Verb::Insert) {
            let is_plain = (step.verb, step.conflict) == (Verb::Insert, Conflict::Ignore) && !step.has_query;
            let by_position = step.assignments.iter().map(|assignment| {
                assignment.value.column_of("NEW").filter(|_| is_plain && assignment.column.is_empty())
            });
            let columns = by_position.map(|column| column.map(ToString::to_string)).collect::<Option<_>>()?;
            self.behaviours.push(Behaviour::AlsoInserts { table, columns, other: step.target.to_string() });
        } else {
            facts.only_step(Timing::InsteadOf, Verb::Insert)?;
            self.behaviours
                .iter()
                .find(|behaviour| matches!(behaviour, Behaviour::Narrows { view, .. } if *view == table))?;
        }
        Some(())
    }

    fn set_action(&mut self, child: &str, column: &str, parent: &str, action: OnDelete) -> Option<()> {
        let keys = &mut self.tables.iter_mut().find(|table| table.name.eq_ignore_ascii_case(child))?.foreign_keys;
        let is_on_column = |columns: &[String]| matches!(columns, [only] if only.eq_ignore_ascii_case(column));
        keys.iter_mut().find(|key| key.parent.eq_ignore_ascii_case(parent) && is_on_column(&key.columns))?.on_delete =
            action;
        Some(())
    }

    pub fn tables(&self) -> Vec<Arc<Table>> {
        self.tables.iter().cloned().map(Arc::new).collect()
    }

    pub fn statements(&self) -> Vec<String> {
        let tables = self.tables.iter().filter(|table| !table.view).map(create_table);
        tables
            .chain(self.behaviours.iter().enumerate().flat_map(|(number, behaviour)| self.implement(number, behaviour)))
            .collect()
    }

    fn implement(&self, number: usize, behaviour: &Behaviour) -> Vec<String> {
        let trigger = |event: &str, table: &str, body: String| {
            format!("CREATE TRIGGER behaviour_{number} {event} ON {} BEGIN {body}; END", quote(table))
        };
        let new = |columns: &[String]| columns.iter().map(|column| format!("NEW.{}", quote(column))).join(",");
        match behaviour {
            Behaviour::Hashes { table, column, source } => {
                vec![trigger(
                    "AFTER INSERT",
                    table,
                    format!(
                        "UPDATE {} SET {} = Make_Hash({}) WHERE rowid = NEW.rowid",
                        quote(table),
                        quote(column),
                        quote(source)
                    ),
                )]
            }
            Behaviour::AlsoDeletes { table, column, other, other_column } => {
                vec![trigger(
                    "AFTER DELETE",
                    table,
                    format!("DELETE FROM {} WHERE {} = OLD.{}", quote(other), quote(other_column), quote(column)),
                )]
            }
            Behaviour::AlsoInserts { table, columns, other } => vec![trigger(
                "BEFORE INSERT",
                table,
                format!("INSERT OR IGNORE INTO {} VALUES ({})", quote(other), new(columns)),
            )],
            Behaviour::Narrows { view, table, column, value } => {
                let shown = self
                    .tables
                    .iter()
                    .filter(|table| table.name == *view)
                    .flat_map(|view| view.column_names().map(str::to_owned))
                    .collect_vec();
                let (table, column, value, names) = (quote(table), quote(column), string(value), names(&shown));
                vec![
                    format!("CREATE VIEW {} AS SELECT {names} FROM {table} WHERE {column} = {value}", quote(view)),
                    trigger(
                        "INSTEAD OF INSERT",
                        view,
                        format!("INSERT INTO {table} ({column},{names}) VALUES ({value},{})", new(&shown)),
                    ),
                ]
            }
        }
    }
}

fn names(columns: &[String]) -> String {
    columns.iter().map(|column| quote(column)).join(",")
}

fn create_table(table: &Table) -> String {
    let columns = table.columns.iter().map(|column| {
        let declared_type = column.declared_type.replace(|letter: char| !letter.is_ascii_alphanumeric(), "");
        let not_null = if column.not_null && !column.unknown { " NOT NULL" } else { "" };
        let default = column.default.as_ref().map(|default| format!(" DEFAULT {default}")).unwrap_or_default();
        format!("{} {declared_type}{not_null}{default}", quote(&column.name))
    });
    let primary = (!table.primary_key.is_empty()).then(|| format!("PRIMARY KEY({})", names(&table.primary_key)));
    let unique = table.unique.iter().rev().map(|key| format!("UNIQUE({})", names(key)));
    let foreign = table.foreign_keys.iter().rev().map(|key| {
        let referenced =
            if key.parent_columns.is_empty() { String::new() } else { format!("({})", names(&key.parent_columns)) };
        format!("FOREIGN KEY({}) REFERENCES {}{referenced}", names(&key.columns), quote(&key.parent))
    });
    format!("CREATE TABLE {} ({})", quote(&table.name), columns.chain(unique).chain(primary).chain(foreign).join(","))
}
