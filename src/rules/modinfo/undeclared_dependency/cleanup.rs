//! Deletes that take a mod's rows away again where what they refer to is absent.

use rustc_hash::FxHashSet;

use crate::db::OpId;
use crate::rules::{Context, ModRow};
use crate::syntax::ops::facts::Test;
use crate::syntax::ops::{Change, Op, Verb};

/// For one column of one table.
#[derive(Default)]
pub(super) struct Cleanup {
    /// The last delete of all the rows that dangle.
    last_sweep: Option<OpId>,
    /// Only another setup has such a delete.
    sweeps_elsewhere: bool,
    /// What only another setup deletes by name.
    names: FxHashSet<String>,
}

impl Cleanup {
    pub fn of(context: &Context<'_>, row: &ModRow<'_>, column: &str) -> Self {
        let (mut cleanup, here) = (Self::default(), row.loaded);
        for loaded in context.versions(here.database) {
            let deletes = loaded.own_ops().filter(|(_, op)| op.verb() == Verb::Delete || sweeps(op, column));
            for (id, op) in
                deletes.filter(|(_, op)| loaded.target(op).is_some_and(|table| table.name == row.table.name))
            {
                if loaded == here && sweeps(op, column) {
                    cleanup.last_sweep = Some(id);
                } else if !here.has_own_file(&loaded.journal().data_file(id).source.path) {
                    cleanup.sweeps_elsewhere |= sweeps(op, column);
                    cleanup.names.extend(op.facts().literals.iter().map(|literal| literal.value.to_string()));
                }
            }
        }
        cleanup
    }

    pub fn removes(&self, written_by: OpId, name: &str) -> bool {
        self.last_sweep > Some(written_by) || self.sweeps_elsewhere || self.names.contains(name)
    }
}

/// Whether it deletes the rows whose value in the column some other table lacks.
fn sweeps(op: &Op, column: &str) -> bool {
    match &op.change {
        Change::DeleteDangling { column: checked } => checked.eq_ignore_ascii_case(column),
        Change::Statement(statement) if op.verb() == Verb::Delete && statement.facts.tests_absence => {
            // A `NOT IN` must be about this column. `NOT EXISTS` may be about any.
            let mut excluded = statement
                .facts
                .conditions
                .iter()
                .filter(|it| it.test == Test::NoneOf && it.values.iter().all(|value| value.literal().is_none()))
                .peekable();
            excluded.peek().is_none() || excluded.any(|condition| condition.column.name.eq_ignore_ascii_case(column))
        }
        _ => false,
    }
}
