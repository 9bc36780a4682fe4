//! A database's tables and what its triggers do, as facts rather than SQL.

use std::sync::Arc;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::db::{Hashing, Image, OnDelete, Table};
use crate::syntax::ops::sql::{Kind, capture, lex, quote, string};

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
            .filter(|row| definition.describe(&row[1].to_string()).is_none())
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

    fn describe(&mut self, sql: &str) -> Option<()> {
        let words: Vec<String> =
            lex(sql).filter(|word| word.kind != Kind::Symbol).map(|word| word.unquoted().into_owned()).collect();
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if words.get(1)?.eq_ignore_ascii_case("VIEW") {
            let [table, column, value] = capture(&words[words.len().checked_sub(5)?..], "FROM ? WHERE ? ?")?;
            self.behaviours.push(Behaviour::Narrows { view: words[2].to_owned(), table, column, value });
            return Some(());
        }
        let body_start = words.iter().position(|word| word.eq_ignore_ascii_case("BEGIN"))?;
        let (head, body) = (words.get(3..body_start)?, &words[body_start + 1..]);
        let head = head
            .iter()
            .copied()
            .filter(|word| !["FOR", "EACH", "ROW"].iter().any(|noise| word.eq_ignore_ascii_case(noise)))
            .collect_vec();
        if let Some([table]) = capture(&head, "AFTER DELETE ON ?") {
            if let Some([child, own, _, _]) = capture(body, "UPDATE ? SET ? NULL WHERE ? OLD ? END") {
                return self.set_action(&child, &own, &table, OnDelete::SetNull);
            }
            let [other, other_column, column] = capture(body, "DELETE FROM ? WHERE ? OLD ? END")?;
            if self.set_action(&other, &other_column, &table, OnDelete::Cascade).is_none() {
                self.behaviours.push(Behaviour::AlsoDeletes { table, column, other, other_column });
            }
        } else if let Some(Hashing { table, column, source, .. }) = Hashing::of(sql) {
            self.behaviours.push(Behaviour::Hashes { table, column, source });
        } else if let Some([table]) = capture(&head, "BEFORE INSERT ON ?") {
            let [other] = capture(body.get(..6)?, "INSERT OR IGNORE INTO ? VALUES")?;
            let columns = body[6..body.len() - 1]
                .chunks(2)
                .map(|pair| capture(pair, "NEW ?").map(|[column]| column))
                .collect::<Option<_>>()?;
            self.behaviours.push(Behaviour::AlsoInserts { table, columns, other });
        } else {
            let [on] = capture(&head, "INSTEAD OF INSERT ON ?")?;
            self.behaviours
                .iter()
                .find(|behaviour| matches!(behaviour, Behaviour::Narrows { view, .. } if *view == on))?;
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
