//! What the files applied on top of the base did, and failed to do.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use arcstr::ArcStr;
use itertools::Itertools;
use rusqlite::hooks::Action;
use rustc_hash::FxHashMap;
use thin_vec::ThinVec;

use super::hooks::RowChange;
use super::limits::HeldMemory;
use super::{Failure, OpId, Origin, OriginFile};
use crate::syntax::ops::{DataFile, Op};
use crate::syntax::{Location, Span};

/// A file to apply.
#[derive(Clone, Debug)]
pub struct Input {
    pub file: Arc<OriginFile>,
    pub data_file: Arc<DataFile>,
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.data_file.id == other.data_file.id
    }
}

/// The operations that wrote one row.
#[derive(Clone, Debug, Default)]
pub struct History {
    /// `None` for a row of the base.
    pub inserted: Option<OpId>,
    /// Thin, since every row has one and nearly all are empty.
    pub updated: ThinVec<OpId>,
}

impl History {
    /// The operations that wrote the row, latest first.
    pub fn writers(&self) -> impl Iterator<Item = OpId> {
        self.updated.iter().rev().chain(&self.inserted).copied()
    }
}

/// A row that an operation deleted.
#[derive(Clone, Debug)]
pub struct Deletion {
    pub rowid: i64,
    pub by: OpId,
    /// `None` for a row of the base.
    pub inserted: Option<OpId>,
}

/// The record of the files that were applied on a base.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub inputs: Vec<Input>,
    /// By table and rowid. A row that a replace displaced stays here, though it is gone.
    pub rows: FxHashMap<ArcStr, BTreeMap<i64, History>>,
    pub deletions: FxHashMap<ArcStr, Vec<Deletion>>,
    /// The last operation that may have displaced rows, by table.
    pub replaced: FxHashMap<ArcStr, OpId>,
    /// The tables and columns that each SQL update assigns.
    pub assigned: FxHashMap<OpId, Vec<(String, String)>>,
    /// Updates and deletes that ran and matched no row, in order.
    pub matched_nothing: Vec<OpId>,
    /// Queries that ran and inserted no row.
    pub inserted_nothing: Vec<OpId>,
    pub failures: Vec<Failure>,
    /// Operations not run because they depend on values that the base lacks.
    pub unjudged: Vec<OpId>,
    /// Operations whose rows are absent, failed or unjudged.
    pub lost: Vec<OpId>,
    /// Tables, in lower case, that may lack rows for which no name can be given.
    pub incomplete: BTreeSet<String>,
    /// Tables, in lower case, that may hold rows that should have been deleted.
    pub overfull: BTreeSet<String>,
    /// Columns, as lower-case `table.column`, that an unjudged update would have set.
    pub stale: BTreeSet<String>,
    /// Loading stopped at a limit, and the image is the base.
    pub aborted: bool,
    /// For the rows that statements and triggers made, of which a short file can make millions.
    pub(super) memory: HeldMemory,
}

impl Journal {
    pub fn data_file(&self, id: OpId) -> &Arc<DataFile> {
        &self.inputs[id.input as usize].data_file
    }

    pub fn op(&self, id: OpId) -> &Op {
        &self.data_file(id).ops[id.op as usize]
    }

    pub fn at(&self, id: OpId, span: Span) -> Location {
        self.data_file(id).at(span)
    }

    pub fn head(&self, id: OpId) -> Location {
        self.at(id, self.op(id).head)
    }

    pub fn origin(&self, id: OpId) -> Origin {
        let head = self.head(id);
        Origin {
            file: Arc::clone(&self.inputs[id.input as usize].file),
            span: head.span,
            line: head.line(),
            op: Some(id),
        }
    }

    pub fn history(&self, table: &str, rowid: i64) -> Option<&History> {
        self.rows.get(table)?.get(&rowid)
    }

    /// Whether an update assigns a column. A delete's cascade counts as assigning none.
    pub fn assigns(&self, id: OpId, table: &str, column: &str) -> bool {
        match self.assigned.get(&id) {
            Some(assigned) => {
                assigned.iter().any(|(on, name)| on.eq_ignore_ascii_case(table) && name.eq_ignore_ascii_case(column))
            }
            None => self.op(id).field(column).is_some(),
        }
    }

    /// Follows the rows of a table that an operation renamed.
    pub(super) fn rename(&mut self, old: &str, new: &str) {
        if let Some(rows) = self.rows.remove(old) {
            self.rows.insert(new.into(), rows);
        }
    }

    pub(super) fn record(&mut self, by: OpId, changes: &[RowChange]) {
        // A trigger that fills in the row just inserted, as for each type's hash, adds nothing to its history.
        let fills_in = |before: &&RowChange, change: &&RowChange| {
            before.action == Action::SQLITE_INSERT
                && change.action == Action::SQLITE_UPDATE
                && (before.rowid, &before.table) == (change.rowid, &change.table)
        };
        for RowChange { action, table, rowid } in changes.iter().dedup_by(fills_in) {
            let rows = match self.rows.get_mut(table) {
                Some(rows) => rows,
                None => self.rows.entry(table.clone()).or_default(),
            };
            match action {
                Action::SQLITE_INSERT => {
                    drop(rows.insert(*rowid, History { inserted: Some(by), updated: ThinVec::new() }))
                }
                Action::SQLITE_DELETE => {
                    let inserted = rows.remove(rowid).and_then(|history| history.inserted);
                    self.deletions.entry(table.clone()).or_default().push(Deletion { rowid: *rowid, by, inserted });
                }
                _ => {
                    let history = rows.entry(*rowid).or_default();
                    if history.writers().next() != Some(by) {
                        history.updated.push(by);
                    }
                }
            }
        }
    }
}
