//! The forms that the game's triggers take, and creating hundreds of them at once.

use rusqlite::Connection;

use crate::syntax::ops::sql::{Kind, capture, lex};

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

/// A trigger that sets `column` to the hash of `source`, in the rows that have the new row's `matched`.
pub struct Hashing {
    pub table: String,
    pub column: String,
    pub source: String,
    pub matched: String,
}

impl Hashing {
    pub fn of(trigger: &str) -> Option<Self> {
        const FORM: &str = "AFTER INSERT ON ? BEGIN UPDATE ? SET ? = Make_Hash ( ? ) WHERE ? = NEW . ? ; END";
        let lexemes = lex(trigger).skip(3).filter(|word| !["FOR", "EACH", "ROW"].iter().any(|noise| word.is(noise)));
        let words: Vec<_> = lexemes.map(|word| word.unquoted()).collect();
        let [table, updated, column, source, matched, new] = capture(&words, FORM)?;
        let is_about_new_row = table.eq_ignore_ascii_case(&updated) && matched.eq_ignore_ascii_case(&new);
        is_about_new_row.then_some(Self { table, column, source, matched })
    }
}

pub fn fires_on_delete(trigger: &str) -> bool {
    lex(trigger).take_while(|lexeme| !lexeme.is("ON")).any(|lexeme| lexeme.is("DELETE"))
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
