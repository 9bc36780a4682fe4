//! Following a file's transactions, which civmod does not pass to SQLite.

use super::control::{Control, UNSAFE_RULE};
use crate::syntax::ops::DataFile;
use crate::syntax::{Diagnostic, Severity, Span};

/// A transaction or savepoint that a file has begun and not ended.
pub(super) struct Savepoint {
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
