//! The parts that a word can play in a mod's files.

use std::sync::Arc;

use crate::db::Table;
use crate::syntax::Span;

/// The word at the cursor, and the part that it plays.
#[derive(Debug, PartialEq)]
pub struct CursorContext {
    /// The word that a completion replaces. It may be empty.
    pub span: Span,
    pub role: Role,
    pub form: Form,
    /// In a closing tag, the element that is open.
    pub closes: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Role {
    Table,
    /// A column of any of `tables`. `given` are those that the row already has.
    Column {
        tables: Vec<String>,
        given: Vec<String>,
    },
    Value(Cell),
    /// One of a fixed set of words.
    Keyword(Vec<&'static str>),
    File,
    Criteria,
    Module,
}

/// The place of a value. The table and column are empty when they cannot be told.
#[derive(Debug, Default, PartialEq)]
pub struct Cell {
    pub table: String,
    pub column: String,
    /// The other columns and values of its row.
    pub row: Vec<(String, String)>,
    /// It picks out rows that exist, as in a `Where`.
    pub selects: bool,
}

/// What must be written around a completed word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Bare,
    /// An attribute's name that has no `="…"` yet.
    Attribute,
    /// An SQL value that has no quotes yet.
    SqlLiteral,
}

pub type Tables<'a> = &'a dyn Fn(&str) -> Option<Arc<Table>>;

impl Cell {
    pub fn is(&self, column: &str) -> bool {
        self.column.eq_ignore_ascii_case(column)
    }

    pub fn sibling(&self, column: &str) -> Option<&str> {
        self.row.iter().find(|(name, _)| name.eq_ignore_ascii_case(column)).map(|(_, value)| value.as_str())
    }
}
