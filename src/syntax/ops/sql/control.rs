//! Statements that steer the engine and change no rows: transactions, pragmas, and what civmod will not run.

use syntaqlite_syntax::nodes::{SavepointOp, Stmt, TransactionOp};

use super::UNSAFE_RULE;
use super::tree::Tree;
use crate::syntax::ops::DataFile;
use crate::syntax::{Diagnostic, Severity, Span};

/// These pragmas change what later statements do, and so are run. Each is off unless a file sets it.
pub const SWITCHES: [&str; 5] = [
    "legacy_alter_table",
    "case_sensitive_like",
    "recursive_triggers",
    "ignore_check_constraints",
    "reverse_unordered_selects",
];

/// Setting one of these can damage the database, lock it or move its files. Other pragmas leave the rows alone.
const HARMFUL_PRAGMAS: [&str; 7] = [
    "writable_schema",
    "schema_version",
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

/// A transaction or savepoint that a file has begun and not ended.
struct Savepoint {
    name: Option<String>,
    head: Span,
    /// How many operations came before it.
    ops: usize,
}

/// One file's open transactions. A load is one transaction, so they are played out here and never run.
#[derive(Default)]
pub(super) struct Transactions(Vec<Savepoint>);

impl Transactions {
    pub fn follow(&mut self, data_file: &mut DataFile, control: Control, head: Span) {
        let open = &mut self.0;
        let place = |name: &Option<String>| match name {
            None => (!open.is_empty()).then_some(0),
            Some(_) => open.iter().rposition(|savepoint| savepoint.name == *name),
        };
        let (span, message) = match control {
            Control::Begin(name) => return open.push(Savepoint { name, head, ops: data_file.ops.len() }),
            Control::Commit(name) => return open.truncate(place(&name).unwrap_or(0)),
            Control::Rollback(name) => match place(&name) {
                Some(place) => {
                    data_file.ops.truncate(open[place].ops);
                    return open.truncate(place + usize::from(name.is_some()));
                }
                None => {
                    open.clear();
                    (head, "`ROLLBACK` would undo other files' rows too".to_owned())
                }
            },
            Control::Harmless => return,
            Control::Unsafe(span, why) => (span.unwrap_or(head), why),
        };
        let help = "civmod did not run this statement. A mod has no need of it: delete it.";
        data_file.problems.push(Diagnostic::error(UNSAFE_RULE, data_file.at(span), message).help(help));
    }

    pub fn check_ended(self, data_file: &mut DataFile) {
        let Some(first) = self.0.first() else { return };
        let message = "this transaction is never committed";
        let finding = Diagnostic::new(UNSAFE_RULE, Severity::Warning, data_file.at(first.head), message);
        data_file.problems.push(finding.help("The game manages its own transactions. Delete this line."));
    }
}
