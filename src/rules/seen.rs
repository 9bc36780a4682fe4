//! Telling which own rows an earlier configuration had too.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::db::{History, OpId};
use crate::model::load::{Batch, LoadedDb, OwnRow};
use crate::syntax::FileId;
use crate::syntax::modinfo::Database;
use crate::syntax::ops::Value;

/// A file, and a table that it writes.
type Place<'a> = (FileId, Database, &'a str);

#[derive(Default)]
pub(super) struct Seen<'a> {
    /// A bit for each of the file's operations. An insert of literals gives the same row wherever it runs.
    literals: FxHashMap<Place<'a>, Vec<u64>>,
    computed: FxHashSet<(Place<'a>, u32, &'a [Value])>,
}

impl<'a> Seen<'a> {
    /// Whether the row is new.
    pub fn insert(&mut self, loaded: &LoadedDb, own: OwnRow<'a>) -> bool {
        let Some(op) = loaded.own_writer(own.history) else { return false };
        let place = place(loaded, op, &own.row.table.name);
        if !is_literal(loaded, own.history, op) {
            return self.computed.insert((place, op.op, &own.row.values));
        }
        let (bits, (word, bit)) = (self.literals.entry(place).or_default(), bit_of(op));
        bits.resize(bits.len().max(word + 1), 0);
        let is_new = bits[word] & bit == 0;
        bits[word] |= bit;
        is_new
    }

    /// True only if that is certain without reading the rows.
    pub fn has_all(&self, loaded: &LoadedDb, batch: Batch<'_>) -> bool {
        let has = |op: OpId| {
            let (bits, (word, bit)) = (self.literals.get(&place(loaded, op, batch.table)), bit_of(op));
            bits.and_then(|bits| bits.get(word)).is_some_and(|word| word & bit != 0)
        };
        batch
            .histories()
            .all(|history| loaded.own_writer(history).is_none_or(|op| is_literal(loaded, history, op) && has(op)))
    }
}

fn is_literal(loaded: &LoadedDb, history: &History, op: OpId) -> bool {
    history.updated.is_empty() && loaded.journal().op(op).statement().is_none()
}

fn place<'a>(loaded: &LoadedDb, op: OpId, table: &'a str) -> Place<'a> {
    (loaded.journal().data_file(op).id, loaded.database, table)
}

fn bit_of(op: OpId) -> (usize, u64) {
    ((op.op / u64::BITS) as usize, 1 << (op.op % u64::BITS))
}
