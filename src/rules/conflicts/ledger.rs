//! Who set each value on the way to the merged database.
//!
//! The merged database has only the last value, so the files are applied again, one mod at a time, and each
//! step is compared with the one before.

use std::collections::BTreeMap;

use anyhow::Result;
use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::db::delta::{self, Delta};
use crate::db::{Cells, History, OpId, Overlay, Recovery, Row, default_of};
use crate::model::load::LoadedDb;
use crate::syntax::ops::Value;

pub(super) type Entries = IndexMap<Cells, Entry, FxBuildHasher>;

/// By table and key.
#[derive(Default)]
pub(super) struct Ledger(pub BTreeMap<String, Entries>);

#[derive(Default)]
pub(super) struct Entry {
    /// `None` for a row of the game's.
    pub creator: Option<OpId>,
    /// The values that each column was given, in order. Only columns that were changed are here.
    pub settings: BTreeMap<String, Vec<(OpId, Value)>>,
    /// The operation that took it away for good, and the row as it was.
    pub removal: Option<(OpId, Row)>,
}

impl Ledger {
    pub fn replay(loaded: &LoadedDb) -> Result<Self> {
        let (tables, inputs) = (contested_tables(loaded), &loaded.journal().inputs);
        let mut ledger = Self::default();
        let (mut image, mut first) = (loaded.overlay.base.clone(), 0);
        let runs = loaded.steps.chunk_by(|a, b| a.module() == b.module());
        for run in runs.filter(|_| !tables.is_empty()) {
            let before = Overlay::new(image);
            let after = before.apply(&inputs[first..first + run.len()], Recovery::LeaveOut)?;
            for table in tables.iter().filter(|table| after.journal.rows.contains_key(**table)) {
                let entries = ledger.0.entry((*table).to_owned()).or_default();
                record(entries, &before, &after, table, first as u32);
            }
            (image, first) = (after.image, first + run.len());
        }
        Ok(ledger)
    }
}

/// The tables in which anything happened to a row once it was there.
fn contested_tables(loaded: &LoadedDb) -> Vec<&str> {
    let journal = loaded.journal();
    let lost_rows = |table: &str| {
        let deletions = journal.deletions.get(table).into_iter().flatten();
        journal.replaced.contains_key(table) || deletions.into_iter().any(|deletion| loaded.is_own(deletion.by))
    };
    let is_rewritten = |history: &History| !history.writers().map(|op| &loaded.step(op).module().id).all_equal();
    let is_shared = |rows: &BTreeMap<i64, History>| {
        let is_update = |history: &History| history.inserted.is_none() || is_rewritten(history);
        rows.values().any(is_update)
    };
    let tables =
        journal.rows.iter().filter(|(table, rows)| lost_rows(table) || is_shared(rows) || displaced(loaded, table));
    tables.map(|(table, _)| table.as_str()).sorted().collect()
}

/// Whether a trigger replaced rows, which the journal does not note.
fn displaced(loaded: &LoadedDb, table: &str) -> bool {
    let inserted = loaded.journal().rows[table].values().filter(|history| history.inserted.is_some()).count();
    delta::count(loaded, table) < delta::count(&loaded.overlay.base, table) + inserted as i64
}

/// `first` is where the step's files start among all of them.
fn record(entries: &mut Entries, before: &Overlay, after: &Overlay, table: &str, first: u32) {
    let overall = |op: OpId| OpId { input: op.input + first, ..op };
    let deleted = delta::deletions(after, table);
    for delta in delta::in_table(before, after, table) {
        let entry = entries.entry(Cells::key(delta.row())).or_default();
        let history = after.journal.history(table, delta.row().rowid);
        match delta {
            Delta::Added(_) => {
                *entry = Entry {
                    creator: history.and_then(|history| history.writers().last()).map(overall),
                    ..Entry::default()
                };
            }
            Delta::Removed(row) => entry.removal = delta::remover(after, &deleted, &row).map(|op| (overall(op), row)),
            Delta::Changed { before: old, after: new, columns } => {
                for column in columns {
                    let Some(setter) =
                        history.and_then(|history| delta::setter(&after.journal, table, history, &column))
                    else {
                        continue;
                    };
                    let is_chosen =
                        old.table.column(&column).is_some_and(|known| default_of(known) != *old.get(&column));
                    let original = entry.creator.filter(|_| is_chosen).map(|op| (op, old.get(&column).clone()));
                    let value = new.get(&column).clone();
                    entry
                        .settings
                        .entry(column)
                        .or_insert_with(|| Vec::from_iter(original))
                        .push((overall(setter), value));
                }
            }
        }
    }
}
