//! Declared `ON DELETE` actions, applied wherever the schema has no trigger for them.

use rusqlite::Connection;

use super::{ForeignKey, OnDelete, Schema, Table};
use crate::ops::sql::{lex, quote};

const PREFIX: &str = "civmod_cascade_";

/// Brings the generated triggers up to date for the tables named.
pub(super) fn install(connection: &Connection, schema: &Schema, redefined: &[String]) -> rusqlite::Result<()> {
    let mut listing =
        connection.prepare_cached("SELECT name, tbl_name, sql FROM sqlite_master WHERE type = 'trigger'")?;
    let triggers: Vec<(String, String, String)> =
        listing.query_map([], |row| row.try_into())?.collect::<rusqlite::Result<_>>()?;
    let is_redefined = |name: &str| redefined.iter().any(|changed| changed.eq_ignore_ascii_case(name));
    let generated_for = |name: &'_ str| Some(name.strip_prefix(PREFIX)?.split_once('_')?.1.to_owned());
    for (name, ..) in triggers.iter().filter(|(name, ..)| generated_for(name).is_some_and(|child| is_redefined(&child)))
    {
        connection.execute_batch(&format!("DROP TRIGGER {}", quote(name)))?;
    }
    let mut wanted = Vec::new();
    for child in schema.tables().filter(|table| is_redefined(&table.name)) {
        for (index, key) in child.foreign_keys.iter().enumerate() {
            let mut on_parent = triggers
                .iter()
                .filter(|(name, table, _)| table.eq_ignore_ascii_case(&key.parent) && !name.starts_with(PREFIX));
            if let Some(body) =
                action(schema, child, key).filter(|_| !on_parent.any(|(_, _, sql)| handles(sql, child, key)))
            {
                let name = format!("{PREFIX}{index}_{}", child.name);
                let sql =
                    format!("CREATE TRIGGER {} AFTER DELETE ON {} BEGIN {body}; END", quote(&name), quote(&key.parent));
                wanted.push([name, key.parent.clone(), sql]);
            }
        }
    }
    create(connection, &wanted)
}

/// Each is a trigger's name, table and definition.
fn create(connection: &Connection, triggers: &[[String; 3]]) -> rusqlite::Result<()> {
    // Every `CREATE TRIGGER` scans the whole schema, so past this many it is quicker to list them and read it once.
    const MANY: usize = 100;
    if triggers.len() < MANY {
        return triggers.iter().try_for_each(|[.., sql]| connection.execute_batch(sql));
    }
    connection.execute_batch("PRAGMA writable_schema = ON")?;
    let listed =
        connection.prepare("INSERT INTO sqlite_master VALUES ('trigger', ?, ?, 0, ?)").and_then(|mut insert| {
            triggers.iter().try_for_each(|trigger| insert.execute(rusqlite::params_from_iter(trigger)).map(drop))
        });
    connection.execute_batch("PRAGMA writable_schema = RESET").and(listed)
}

/// Whether a trigger on the parent fires on delete and names the key's table and column.
fn handles(trigger: &str, child: &Table, key: &ForeignKey) -> bool {
    let mut lexemes = lex(trigger);
    let fires_on_delete = lexemes.by_ref().take_while(|lexeme| !lexeme.is("ON")).any(|lexeme| lexeme.is("DELETE"));
    let mut body = lexemes.skip_while(|lexeme| !lexeme.is("BEGIN"));
    let mut reaches = |name: &str| body.any(|lexeme| lexeme.unquoted().eq_ignore_ascii_case(name));
    fires_on_delete && reaches(&child.name) && reaches(&key.columns[0])
}

fn action(schema: &Schema, child: &Table, key: &ForeignKey) -> Option<String> {
    let (_, parent_columns) = schema.target(key).filter(|(parent, _)| !parent.view)?;
    let pairs =
        key.columns.iter().zip(parent_columns).map(|(own, parent)| format!("{} = OLD.{}", quote(own), quote(parent)));
    let condition = pairs.collect::<Vec<_>>().join(" AND ");
    let reset = |name: &String| {
        let default = child
            .column(name)
            .and_then(|column| column.default.as_deref())
            .filter(|_| key.on_delete == OnDelete::SetDefault);
        format!("{} = {}", quote(name), default.unwrap_or("NULL"))
    };
    match key.on_delete {
        OnDelete::Nothing => None,
        OnDelete::Cascade => Some(format!("DELETE FROM {} WHERE {condition}", quote(&child.name))),
        OnDelete::SetNull | OnDelete::SetDefault => Some(format!(
            "UPDATE {} SET {} WHERE {condition}",
            quote(&child.name),
            key.columns.iter().map(reset).collect::<Vec<_>>().join(", ")
        )),
    }
}
