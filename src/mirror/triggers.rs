//! Creating hundreds of triggers at once.

use rusqlite::Connection;

use crate::ops::sql::{Kind, lex};

/// Every `CREATE TRIGGER` scans the whole schema, so from this many on it is quicker to list them and read it once.
pub const MANY: usize = 100;

/// As `sqlite_master` lists it.
pub struct Trigger {
    pub name: String,
    pub table: String,
    pub sql: String,
}

impl Trigger {
    /// Only the form that nearly all of the game's have: `CREATE TRIGGER name AFTER DELETE ON table FOR EACH ROW …`.
    pub fn on_delete(sql: &str) -> Option<Self> {
        const FORM: [&str; 8] = ["CREATE", "TRIGGER", "", "AFTER", "DELETE", "ON", "", "FOR"];
        let head: Vec<_> = lex(sql).take(FORM.len()).collect();
        let fits =
            head.iter().zip(FORM).all(|(word, form)| word.kind == Kind::Word && (form.is_empty() || word.is(form)));
        let [_, _, name, _, _, _, table, _] = &head[..] else { return None };
        let definition = fits.then(|| sql[name.start..].trim_end_matches(';').trim_ascii_end())?;
        Some(Self { name: name.text.into(), table: table.text.into(), sql: format!("CREATE TRIGGER {definition}") })
    }
}

/// SQLite must accept each of them, since a schema that it cannot read leaves the database unusable.
pub fn create(connection: &Connection, triggers: &[Trigger]) -> rusqlite::Result<()> {
    if triggers.len() < MANY {
        return triggers.iter().try_for_each(|trigger| connection.execute_batch(&trigger.sql));
    }
    connection.execute_batch("PRAGMA writable_schema = ON")?;
    let listed =
        connection.prepare("INSERT INTO sqlite_master VALUES ('trigger', ?, ?, 0, ?)").and_then(|mut insert| {
            triggers.iter().try_for_each(|Trigger { name, table, sql }| insert.execute([name, table, sql]).map(drop))
        });
    connection.execute_batch("PRAGMA writable_schema = RESET").and(listed)
}
