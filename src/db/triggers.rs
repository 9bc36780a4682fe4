//! The forms that the game's triggers take, and creating hundreds of them at once.

use itertools::Itertools;
use rusqlite::Connection;

use crate::syntax::ops::facts::{Operand, Timing};
use crate::syntax::ops::sql::Statement;
use crate::syntax::ops::{Conflict, StatementFacts, Verb};

/// Every `CREATE TRIGGER` scans the whole schema, so from this many on it is quicker to list them and read it once.
pub const MANY: usize = 100;

/// As `sqlite_master` lists it.
pub struct Trigger {
    pub name: String,
    pub table: String,
    pub sql: String,
}

impl Trigger {
    /// Only a trigger that is written as `sqlite_master` would list it: not temporary, qualified or optional.
    pub fn listed_as_written(statement: &Statement) -> Option<Self> {
        let facts = &statement.facts;
        let name = facts.trigger().and(facts.definition.as_ref())?.name.as_str();
        let is_plain = statement.text.strip_prefix("CREATE TRIGGER ")?.strip_prefix(name)?.starts_with(' ');
        is_plain.then(|| Self { name: name.into(), table: facts.target.to_string(), sql: statement.runnable().into() })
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
    pub fn of(trigger: &StatementFacts) -> Option<Self> {
        let update = trigger.only_step(Timing::After, Verb::Insert)?;
        let assignment = update.assignments.iter().exactly_one().ok()?;
        let (matched, new) = update.equalities().exactly_one().ok()?;
        let Operand::Call(function, source) = &assignment.value else { return None };
        let is_hashing = (update.verb, update.conflict) == (Verb::Update, Conflict::Abort)
            && update.target.eq_ignore_ascii_case(&trigger.target)
            && update.reads.is_empty()
            && function.eq_ignore_ascii_case("Make_Hash")
            && matched.qualifier.is_empty()
            && matched.name.eq_ignore_ascii_case(new.column_of("NEW")?);
        is_hashing.then(|| Self {
            table: trigger.target.to_string(),
            column: assignment.column.to_string(),
            source: source.name.to_string(),
            matched: matched.name.to_string(),
        })
    }
}

pub fn fires_on_delete(trigger: &StatementFacts) -> bool {
    trigger.trigger().is_some_and(|trigger| trigger.event == Verb::Delete)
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
