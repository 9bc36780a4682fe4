//! Long runs of literal rows, inserted with their hashes in place of the trigger that fills those in.
//!
//! That trigger makes a row of `Types` cost four times what another does. A row that goes in this way without
//! a conflict ends up as the trigger would leave it. Any other ends the run, and runs as written.

use rusqlite::Connection;
use rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER as TRIGGERS;
use rusqlite::hooks::Action;

use crate::db::hooks::RowChange;
use crate::db::triggers::{Hashing, fires_on_delete};
use crate::db::{Schema, make_hash};
use crate::syntax::ops::Field;
use crate::syntax::ops::sql::{facts_of, quote};

/// Switching triggers has SQLite prepare every statement again, which fewer hashed rows than this do not repay.
const MIN_ROWS: usize = 1000;

/// The run of literal rows that a session is in.
#[derive(Default)]
pub struct BulkInsert {
    /// The hashed rows since triggers were last switched.
    rows: usize,
    /// Each run that ended too soon to repay the switch doubles what the next must reach.
    short_runs: u32,
    /// While triggers are off, the tables that have any for inserts or updates, with the hashing if that is all.
    triggered: Option<Vec<(String, Option<Hashing>)>>,
}

/// How a row goes in while triggers are off.
pub enum Shortcut<'a> {
    AsWritten,
    WithHash { column: &'a str, hash: i32 },
}

impl BulkInsert {
    pub fn has_triggers_off(&self) -> bool {
        self.triggered.is_some()
    }

    /// `None` if the row needs triggers, or they are on.
    pub fn shortcut(&mut self, table: &str, fields: &[Field]) -> Option<Shortcut<'_>> {
        let mut triggered = self.triggered.as_ref()?.iter();
        let Some((_, hashing)) = triggered.find(|(name, _)| name.eq_ignore_ascii_case(table)) else {
            return Some(Shortcut::AsWritten);
        };
        let Hashing { column, source, .. } = hashing.as_ref()?;
        let given = |name: &str| fields.iter().find(|field| field.name.eq_ignore_ascii_case(name));
        let hash = make_hash(given(source)?.value.as_text()?.as_bytes());
        self.rows += 1;
        // A row with the default hash is in the way of every later one.
        (hash != 0 && given(column).is_none()).then_some(Shortcut::WithHash { column, hash })
    }

    /// Counts a row that went in with triggers on, and says whether it is time to switch them off.
    pub fn count(&mut self, changes: &[RowChange]) -> bool {
        self.rows += usize::from(changes.last().is_some_and(|change| change.action == Action::SQLITE_UPDATE));
        self.rows >= MIN_ROWS << self.short_runs
    }

    pub fn switch_triggers_off(&mut self, connection: &Connection, schema: &Schema) -> rusqlite::Result<()> {
        (self.rows, self.triggered) = (0, Some(triggered_tables(connection, schema)?));
        connection.set_db_config(TRIGGERS, false).map(drop)
    }

    pub fn end(&mut self, connection: &Connection) -> rusqlite::Result<()> {
        let rows = std::mem::take(&mut self.rows);
        if self.triggered.take().is_some() {
            self.short_runs += u32::from(rows < MIN_ROWS);
            connection.set_db_config(TRIGGERS, true)?;
        }
        Ok(())
    }
}

fn triggered_tables(connection: &Connection, schema: &Schema) -> rusqlite::Result<Vec<(String, Option<Hashing>)>> {
    // Most triggers have neither word, and need not be parsed. A temporary table may hide one of the same name.
    let listing = "SELECT tbl_name, sql FROM sqlite_master
        WHERE type = 'trigger' AND (sql LIKE '%INSERT%' OR sql LIKE '%UPDATE%')
        UNION ALL SELECT tbl_name, coalesce(sql, '') FROM sqlite_temp_master";
    let mut triggered: Vec<(String, Option<Hashing>)> = Vec::new();
    let mut statement = connection.prepare(listing)?;
    let mut rows = statement.query([])?;
    while let Some(row) = rows.next()? {
        let (table, trigger) = (row.get_ref(0)?.as_str()?, facts_of(row.get_ref(1)?.as_str()?));
        if fires_on_delete(&trigger) {
            continue;
        }
        match triggered.iter_mut().find(|(name, _)| name.eq_ignore_ascii_case(table)) {
            Some((_, hashing)) => *hashing = None,
            None => {
                let hashing = Hashing::of(&trigger).filter(|hashing| fills_one_row(hashing, connection, schema));
                triggered.push((table.to_owned(), hashing));
            }
        }
    }
    Ok(triggered)
}

/// Whether the trigger changes only the new row, and nothing would stop that row on its way in with the default hash.
fn fills_one_row(hashing: &Hashing, connection: &Connection, schema: &Schema) -> bool {
    let Hashing { table, column, source, matched } = hashing;
    let Some(table) = schema.table(table) else { return false };
    let holds_text = table.column(source).is_some_and(|source| source.declared_type.eq_ignore_ascii_case("TEXT"));
    let starts_at_zero = table.column(column).is_some_and(|column| column.default.as_deref() == Some("0"));
    let obstacles = format!(
        "SELECT 1 FROM {} WHERE {} = 0 UNION ALL SELECT 1 FROM sqlite_master WHERE name = ? AND sql LIKE '%CHECK%'",
        quote(&table.name),
        quote(column)
    );
    holds_text
        && starts_at_zero
        && table.is_whole_key(source)
        && (table.is_whole_key(matched) || matched.eq_ignore_ascii_case("rowid") && table.column(matched).is_none())
        && connection.prepare(&obstacles).and_then(|mut query| query.exists([&table.name])).is_ok_and(|any| !any)
}
