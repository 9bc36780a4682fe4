//! Indexes for the columns that an image is often searched by and that SQLite has none for.
//! Without them, a rule that looks up each of a mod's rows reads the whole table each time.

use std::hash::Hasher;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHasher};

use super::Table;
use crate::syntax::ops::Value;

/// Making an index takes about as long as this many scans.
const SCANS_BEFORE_INDEXING: usize = 6;

/// One image's indexes, by the table's address and the column's position.
#[derive(Default)]
pub struct SideIndexes(Mutex<FxHashMap<(usize, usize), Arc<SideIndex>>>);

#[derive(Default)]
struct SideIndex {
    scans: AtomicUsize,
    index: OnceLock<Vec<(u64, i64)>>,
}

/// The hash of each text in a column, with its rowid.
#[derive(Default)]
pub struct ScannedRows(Vec<(u64, i64)>);

impl ScannedRows {
    pub fn add(&mut self, text: &[u8], rowid: i64) {
        self.0.push((loose_hash(text), rowid));
    }
}

impl SideIndexes {
    /// Calls `search` with rowids, in order, among which are those of all rows with these values.
    /// `None` if SQLite is to search by itself.
    pub fn narrow<T>(
        &self,
        table: &Table,
        columns: &[impl AsRef<str>],
        values: &[Value],
        scan: impl FnOnce(&str) -> ScannedRows,
        search: impl FnOnce(&mut dyn Iterator<Item = i64>) -> T,
    ) -> Option<T> {
        // Text that starts with a letter equals no number, whatever the column's affinity.
        let (column, name) = columns.iter().zip(values).find_map(|(column, value)| {
            Some((column.as_ref(), value.as_text().filter(|text| text.starts_with(char::is_alphabetic))?))
        })?;
        let place = (std::ptr::from_ref(table).addr(), table.position(column)?);
        let lookup = Arc::clone(self.0.lock().expect("counting does not panic").entry(place).or_default());
        if lookup.scans.fetch_add(1, Relaxed) < SCANS_BEFORE_INDEXING {
            return None;
        }
        let index = lookup.index.get_or_init(|| {
            let ScannedRows(mut index) = scan(column);
            index.sort_unstable();
            index
        });
        let wanted = loose_hash(name.as_bytes());
        let from_first = &index[index.partition_point(|&(hash, _)| hash < wanted)..];
        Some(search(&mut from_first.iter().take_while(|&&(hash, _)| hash == wanted).map(|&(_, rowid)| rowid)))
    }
}

/// Whether the table's rows can be had by rowid, and no key of it starts with one of the columns.
pub fn needs_scan(table: &Table, columns: &[impl AsRef<str>]) -> bool {
    let is_asked = |name: &str| columns.iter().any(|column| column.as_ref().eq_ignore_ascii_case(name));
    !table.view && !table.keys().any(|key| is_asked(&key[0]))
}

/// The same for texts that any of SQLite's collations takes as equal.
fn loose_hash(text: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    text.trim_ascii_end().iter().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}
