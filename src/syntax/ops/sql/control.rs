//! Statements that steer the engine and change no rows: transactions, pragmas, and what civmod will not run.

use syntaqlite_syntax::nodes::{SavepointOp, Stmt, TransactionOp};

use super::tree::Tree;
use crate::syntax::Span;

/// These pragmas change what later statements do, and so are run. Each is off unless a file sets it.
pub const SWITCHES: [&str; 5] = [
    "legacy_alter_table",
    "case_sensitive_like",
    "recursive_triggers",
    "ignore_check_constraints",
    "reverse_unordered_selects",
];

/// Setting one of these can damage the database, lock it or move its files. Other pragmas leave the rows alone.
const HARMFUL_PRAGMAS: [&str; 6] = [
    "writable_schema",
    "query_only",
    "max_page_count",
    "hard_heap_limit",
    "temp_store_directory",
    "data_store_directory",
];

/// A statement that is not passed to SQLite.
pub(super) enum Control {
    /// With the savepoint's name in lower case, or none for the whole transaction.
    Begin(Option<String>),
    Commit(Option<String>),
    Rollback(Option<String>),
    Harmless,
    /// Where in the statement, unless at its first word, and why.
    Unsafe(Option<Span>, String),
}

impl Control {
    pub fn of<'a>(tree: Tree<'a>, statement: Stmt<'a>) -> Option<Self> {
        let outside = |verb: &str| Self::Unsafe(None, format!("`{verb}` reaches files outside the database"));
        Some(match statement {
            Stmt::TransactionStmt(transaction) => match transaction.op() {
                TransactionOp::Begin => Self::Begin(None),
                TransactionOp::Commit | TransactionOp::End => Self::Commit(None),
                TransactionOp::Rollback => Self::Rollback(None),
            },
            Stmt::SavepointStmt(savepoint) => {
                let name = Some(tree.name(savepoint.savepoint_name()).to_lowercase());
                match savepoint.op() {
                    SavepointOp::Savepoint => Self::Begin(name),
                    SavepointOp::Release => Self::Commit(name),
                    SavepointOp::RollbackTo => Self::Rollback(name),
                }
            }
            Stmt::AttachStmt(_) => outside("ATTACH"),
            Stmt::DetachStmt(_) => outside("DETACH"),
            Stmt::VacuumStmt(_) => outside("VACUUM"),
            Stmt::PragmaStmt(pragma) => {
                let (name, value) = (tree.token(pragma.pragma_name()), tree.token(pragma.value()).to_lowercase());
                let is_among = |pragmas: &[&str]| pragmas.iter().any(|pragma| name.eq_ignore_ascii_case(pragma));
                let is_set = !["", "0", "off", "false", "no"].contains(&value.as_str());
                if is_among(&SWITCHES) {
                    return None;
                } else if is_among(&HARMFUL_PRAGMAS) && is_set || is_among(&["journal_mode"]) && value == "wal" {
                    let why = format!("`PRAGMA {name}` changes the database engine, not the game's data");
                    Self::Unsafe(Some(name.span), why)
                } else {
                    Self::Harmless
                }
            }
            _ => return None,
        })
    }
}

pub const UNSAFE_RULE: &str = "unsafe-sql";
