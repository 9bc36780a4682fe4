//! The rows in which two overlays differ. On a shared base, only the rows that either one touched are read.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cells::default_of;
use super::{Column, History, Image, Journal, OpId, Overlay, Row, Table};
use crate::syntax::ops::Value;
use crate::syntax::ops::sql::quote;

pub enum Delta {
    Added(Row),
    Changed { before: Row, after: Row, columns: Vec<String> },
    Removed(Row),
}

impl Delta {
    /// The row as it last stood.
    pub fn row(&self) -> &Row {
        match self {
            Self::Added(row) | Self::Changed { after: row, .. } | Self::Removed(row) => row,
        }
    }
}

/// The names of the tables on either side, in order.
pub fn table_names<'a>(before: &'a Image, after: &'a Image) -> impl Iterator<Item = &'a str> {
    let dropped = before.schema().tables().filter(|table| after.schema().table(&table.name).is_none());
    after.schema().tables().chain(dropped).map(|table| table.name.as_str())
}

pub fn in_table(before: &Overlay, after: &Overlay, table: &str) -> Vec<Delta> {
    // A catalog has no rows of a table whose every value is unknown, which does not make them new or gone.
    let is_withheld = |side: &Overlay| {
        side.image.schema().table(table).is_some_and(|table| table.columns.iter().all(|column| column.unknown))
    };
    if is_withheld(before) != is_withheld(after) {
        return Vec::new();
    }
    let shares_base = before.base.id() == after.base.id();
    let rowids = shares_base.then(|| Some(&touched(before, table)? | &touched(after, table)?)).flatten();
    pair(read(&before.image, table, rowids.as_ref()), read(&after.image, table, rowids.as_ref()))
}

/// The last operation that assigned a column, or else the last that wrote the row.
pub fn setter(journal: &Journal, table: &str, history: &History, column: &str) -> Option<OpId> {
    let update = history.updated.iter().rfind(|&&op| journal.assigns(op, table, column));
    update.or(history.inserted.as_ref()).or(history.updated.last()).copied()
}

/// The operation of `overlay` that took a row of its base away.
pub fn remover(overlay: &Overlay, deleted: &FxHashMap<i64, OpId>, row: &Row) -> Option<OpId> {
    let (journal, table) = (&overlay.journal, row.table.name.as_str());
    let rekeyed = || journal.history(table, row.rowid)?.writers().next();
    deleted.get(&row.rowid).copied().or_else(rekeyed).or_else(|| journal.replaced.get(table).copied())
}

/// The first deletion of each rowid, since a later row may take the rowid over.
pub fn deletions(overlay: &Overlay, table: &str) -> FxHashMap<i64, OpId> {
    let deletions = overlay.journal.deletions.get(table).into_iter().flatten();
    deletions.rev().map(|deletion| (deletion.rowid, deletion.by)).collect()
}

/// The rowids under which an overlay may differ from its base. `None` if the table itself was redefined.
fn touched(overlay: &Overlay, table: &str) -> Option<BTreeSet<i64>> {
    if !Arc::ptr_eq(overlay.base.schema().table(table)?, overlay.image.schema().table(table)?) {
        return None;
    }
    let Some(written) = overlay.journal.rows.get(table) else { return Some(BTreeSet::new()) };
    let deleted = overlay.journal.deletions.get(table).into_iter().flatten().map(|deletion| deletion.rowid);
    let mut rowids: BTreeSet<i64> = written.keys().copied().chain(deleted).collect();
    // No hook tells of a row that a replace displaced, but the count does.
    if count_outside(&overlay.base, table, &rowids) != count_outside(&overlay.image, table, &rowids) {
        let listing = format!("SELECT _rowid_ FROM {}", quote(table));
        let list = |image: &Image| -> FxHashSet<i64> {
            image.select(&listing, &[]).iter().filter_map(|row| row[0].as_integer()).collect()
        };
        rowids.extend(list(&overlay.base).difference(&list(&overlay.image)));
    }
    Some(rowids)
}

pub fn count(image: &Image, table: &str) -> i64 {
    number(image, &format!("SELECT count(*) FROM {}", quote(table)), &[])
}

fn count_outside(image: &Image, table: &str, rowids: &BTreeSet<i64>) -> i64 {
    let between = format!("SELECT count(*) FROM {} WHERE _rowid_ BETWEEN ? AND ?", quote(table));
    count(image, table) - runs(rowids).map(|bounds| number(image, &between, &bounds)).sum::<i64>()
}

fn number(image: &Image, sql: &str, parameters: &[Value]) -> i64 {
    image.select(sql, parameters).pop().and_then(|row| row[0].as_integer()).unwrap_or(0)
}

/// The first and last of each unbroken run.
fn runs(rowids: &BTreeSet<i64>) -> impl Iterator<Item = [Value; 2]> {
    let singles = rowids.iter().map(|&rowid| [rowid, rowid]);
    let joined =
        singles.coalesce(|run, next| if next[0] - 1 == run[1] { Ok([run[0], next[1]]) } else { Err((run, next)) });
    joined.map(|bounds| bounds.map(Value::from))
}

fn read(image: &Image, table: &str, rowids: Option<&BTreeSet<i64>>) -> Vec<Row> {
    if let Some(rowids) = rowids {
        return runs(rowids).flat_map(|bounds| image.rows_where(table, "_rowid_ BETWEEN ? AND ?", &bounds)).collect();
    }
    image.all(table)
}

/// Cancels equal rows, and matches the rest by key. Rows of a table with no key are only added or removed.
pub fn pair(before: Vec<Row>, after: Vec<Row>) -> Vec<Delta> {
    let (Some(old), Some(new)) = (before.first(), after.first()) else {
        return before.into_iter().map(Delta::Removed).chain(after.into_iter().map(Delta::Added)).collect();
    };
    let (old, new) = (Arc::clone(&old.table), Arc::clone(&new.table));
    let columns = comparable_columns(&old, &new);
    if columns.is_empty() {
        return Vec::new();
    }
    let (from_old, from_new) = (Projection::new(&old, &columns), Projection::new(&new, &columns));
    let (before, after) = cancel(before, after, &from_old, &from_new);
    let key = new.keys().next().unwrap_or_default().iter().filter_map(|name| new.column(name)).collect_vec();
    let (old_key, new_key) = (Projection::new(&old, &key), Projection::new(&new, &key));
    let mut unmatched = old_key.index(&before);
    unmatched.retain(|_, _| !key.is_empty());
    let counterparts = after.iter().map(|row| unmatched.get_mut(&new_key.of(row))?.pop_front()).collect_vec();
    let mut before = before.into_iter().map(Some).collect_vec();
    let mut deltas = Vec::new();
    for (after, counterpart) in after.into_iter().zip(counterparts) {
        deltas.push(match counterpart.and_then(|at| before[at].take()) {
            None => Delta::Added(after),
            Some(before) => {
                let pairs = columns.iter().zip(from_old.of(&before)).zip(from_new.of(&after));
                let differing = pairs.filter(|((_, old), new)| old != new).map(|((column, _), _)| column.name.clone());
                Delta::Changed { columns: differing.collect(), before, after }
            }
        });
    }
    before.into_iter().flatten().map(Delta::Removed).chain(deltas).collect()
}

fn cancel(before: Vec<Row>, after: Vec<Row>, from_old: &Projection, from_new: &Projection) -> (Vec<Row>, Vec<Row>) {
    let mut unmatched = from_old.index(&before);
    let equals = after.iter().map(|row| unmatched.get_mut(&from_new.of(row))?.pop_front()).collect_vec();
    let cancelled: FxHashSet<usize> = equals.iter().flatten().copied().collect();
    let before = before.into_iter().enumerate().filter(|(at, _)| !cancelled.contains(at)).map(|(_, row)| row);
    let after = after.into_iter().zip(equals).filter(|(_, equal)| equal.is_none()).map(|(row, _)| row);
    (before.collect(), after.collect())
}

/// The columns of either side, but for those whose values only one side knows.
fn comparable_columns<'a>(old: &'a Table, new: &'a Table) -> Vec<&'a Column> {
    let is_unknown = |table: &Table, name: &str| table.column(name).is_some_and(|column| column.unknown);
    let dropped = old.columns.iter().filter(|column| new.column(&column.name).is_none());
    let all = new.columns.iter().chain(dropped);
    all.filter(|column| is_unknown(old, &column.name) == is_unknown(new, &column.name)).collect()
}

/// Reads given columns from one table's rows. A column that the table lacks reads as its default.
struct Projection(Vec<Result<usize, Value>>);

impl Projection {
    fn new(table: &Table, columns: &[&Column]) -> Self {
        Self(columns.iter().map(|column| table.position(&column.name).ok_or_else(|| default_of(column))).collect())
    }

    fn of<'a>(&'a self, row: &'a Row) -> Vec<&'a Value> {
        self.0.iter().map(|source| source.as_ref().map_or_else(|default| default, |&at| &row.values[at])).collect()
    }

    fn index<'a>(&'a self, rows: &'a [Row]) -> FxHashMap<Vec<&'a Value>, VecDeque<usize>> {
        let mut index: FxHashMap<_, VecDeque<usize>> = FxHashMap::default();
        for (at, row) in rows.iter().enumerate() {
            index.entry(self.of(row)).or_default().push_back(at);
        }
        index
    }
}
