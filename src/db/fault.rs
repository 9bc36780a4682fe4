//! The ways in which a database refuses an operation.

use std::sync::Arc;

use super::{OpId, Origin, Table};
use crate::syntax::Span;
use crate::syntax::ops::Value;

/// An operation that was refused, and the part of it that is at fault.
#[derive(Clone, Debug)]
pub struct Failure {
    pub op: OpId,
    pub span: Span,
    pub fault: Fault,
}

/// Why an operation was refused.
#[derive(Clone, Debug)]
pub enum Fault {
    UnknownTable(String),
    /// `tables` are those that the operation names.
    UnknownColumn {
        tables: Vec<Arc<Table>>,
        column: String,
    },
    Missing {
        table: Arc<Table>,
        columns: Vec<String>,
    },
    /// `existing` is `None` when one statement makes the row twice.
    Duplicate {
        table: Arc<Table>,
        key: Vec<(String, Value)>,
        existing: Option<Origin>,
    },
    Check(String),
    Syntax(String),
    Forbidden,
    Limit(String),
    /// Anything else, in SQLite's words.
    Refused(String),
}

/// Whether a value stands in for one that a repaired row lacked.
pub fn is_placeholder(value: &Value) -> bool {
    matches!(value, Value::Blob(_))
}

/// SQLite's own words for an error.
pub(super) fn message(error: &rusqlite::Error) -> &str {
    match error {
        rusqlite::Error::SqliteFailure(_, Some(message)) | rusqlite::Error::SqlInputError { msg: message, .. } => {
            message
        }
        _ => "SQLite refused it",
    }
}
