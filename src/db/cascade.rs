//! Declared `ON DELETE` actions, applied wherever the schema has no trigger for them.

use rusqlite::Connection;

use super::triggers::{self, Trigger};
use super::{ForeignKey, OnDelete, Schema, Table};
use crate::syntax::ops::StatementFacts;
use crate::syntax::ops::sql::{facts_of, quote};

const PREFIX: &str = "civmod_cascade_";

/// Brings the generated triggers up to date for the tables named.
pub(super) fn install(connection: &Connection, schema: &Schema, redefined: &[String]) -> rusqlite::Result<()> {
    let is_redefined = |name: &str| redefined.iter().any(|changed| changed.eq_ignore_ascii_case(name));
    let generated_for = |name: &'_ str| Some(name.strip_prefix(PREFIX)?.split_once('_')?.1.to_owned());
    for Trigger { name, .. } in listed(connection, PREFIX)? {
        if generated_for(&name).is_some_and(|child| is_redefined(&child)) {
            connection.execute_batch(&format!("DROP TRIGGER {}", quote(&name)))?;
        }
    }
    let children = schema.tables().filter(|table| is_redefined(&table.name));
    let keys = children.flat_map(|child| child.foreign_keys.iter().enumerate().map(move |key| (child, key)));
    let actions: Vec<_> =
        keys.filter_map(|(child, (index, key))| Some((child, index, key, action(schema, child, key)?))).collect();
    if actions.is_empty() {
        return Ok(());
    }
    let (mut existing, mut wanted) = (listed(connection, "")?, Vec::new());
    existing.retain(|trigger| !trigger.name.starts_with(PREFIX));
    existing.iter_mut().for_each(|trigger| trigger.sql.make_ascii_lowercase());
    for (child, index, key, body) in actions {
        // A table may have hundreds of triggers, so only those that have the name in them are parsed.
        let name = child.name.to_ascii_lowercase();
        let mut on_parent = existing.iter().filter(|other| other.table.eq_ignore_ascii_case(&key.parent));
        if !on_parent.any(|other| other.sql.contains(&name) && handles(&facts_of(&other.sql), child, key)) {
            let name = format!("{PREFIX}{index}_{}", child.name);
            let sql =
                format!("CREATE TRIGGER {} AFTER DELETE ON {} BEGIN {body}; END", quote(&name), quote(&key.parent));
            wanted.push(Trigger { name, table: key.parent.clone(), sql });
        }
    }
    triggers::create(connection, &wanted)
}

/// The triggers whose names start with `prefix`.
fn listed(connection: &Connection, prefix: &str) -> rusqlite::Result<Vec<Trigger>> {
    let listing = "SELECT name, tbl_name, sql FROM sqlite_master WHERE type = 'trigger' AND instr(name, ?) = 1";
    let trigger = |row: &rusqlite::Row<'_>| Ok(Trigger { name: row.get(0)?, table: row.get(1)?, sql: row.get(2)? });
    connection.prepare_cached(listing)?.query_map([prefix], trigger)?.collect()
}

/// Whether a trigger on the parent fires on delete, and changes the key's table by the key's column.
fn handles(trigger: &StatementFacts, child: &Table, key: &ForeignKey) -> bool {
    let follows_key = |step: &StatementFacts| {
        step.target.eq_ignore_ascii_case(&child.name)
            && step.column_names().any(|column| column.eq_ignore_ascii_case(&key.columns[0]))
    };
    triggers::fires_on_delete(trigger) && trigger.with_body().skip(1).any(follows_key)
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
