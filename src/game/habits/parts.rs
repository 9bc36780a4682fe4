//! The parts that shipped things of each sort have.

use serde::{Deserialize, Serialize};

use crate::db::Row;
use crate::syntax::modinfo::Database;

/// What was learnt of each sort of thing.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Habits(pub Vec<SortHabits>);

/// The parts of one sort's things.
#[derive(Debug, Serialize, Deserialize)]
pub struct SortHabits {
    /// The name of a [`Sort`], or else the table, all of whose rows are then one sort.
    pub sort: String,
    /// The gameplay table whose keys are the things.
    pub table: String,
    /// For a sort whose parts differ between ages, the age.
    pub age: Option<String>,
    /// How many the game has.
    pub things: u32,
    pub habits: Vec<Habit>,
}

/// A part that most things of a sort have.
#[derive(Debug, Serialize, Deserialize)]
pub struct Habit {
    pub part: Part,
    /// How many have it.
    pub things: u32,
    /// The first that has it.
    pub example: String,
}

/// A row that has a thing's name in `column`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Part<S = String> {
    pub database: Database,
    pub table: S,
    pub column: S,
    pub detail: Detail<S>,
}

/// What else a part's row must have.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail<S = String> {
    None,
    /// This column is neither empty nor 0.
    Set(S),
    /// This column has this value.
    Value(S, S),
}

impl<S: AsRef<str>> Detail<S> {
    pub fn holds_in(&self, row: &Row) -> bool {
        match self {
            Self::None => true,
            Self::Set(column) => {
                let value = row.get(column.as_ref());
                !value.is_null() && value.as_text() != Some("") && value.as_number() != Some(0.0)
            }
            Self::Value(column, value) => row.text(column.as_ref()) == Some(value.as_ref()),
        }
    }
}
