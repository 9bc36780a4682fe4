//! Indexes for the columns that an image is often searched by and that SQLite has none for.
//! Without them, a rule that looks up each of a mod's rows reads the whole table each time.

use std::hash::Hasher;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::{FxHashMap, FxHasher};

use super::{Image, Table};
use crate::syntax::ops::Value;
use crate::syntax::ops::sql::quote;

/// Making an index takes about as long as this many scans.
const SCANS_BEFORE_INDEXING: usize = 6;

/// By the table's address and the column's position.
#[derive(Default)]
pub struct Lookups(Mutex<FxHashMap<(usize, usize), Arc<Lookup>>>);

#[derive(Default)]
struct Lookup {
    scans: AtomicUsize,
    /// Each row's hash and rowid, in order. `None` for a table without rowids.
    index: OnceLock<Option<Vec<(u64, i64)>>>,
}

impl Lookups {
    /// Calls `search` with rowids, in order, among which are those of all rows with these values.
    /// `None` if SQLite is to search by itself.
    pub fn narrow<T>(
        &self,
        image: &Image,
        table: &Table,
        columns: &[impl AsRef<str>],
        values: &[Value],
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
        let index = lookup.index.get_or_init(|| index_of(image, table, column).ok()).as_ref()?;
        let wanted = loose_hash(name.as_bytes());
        let from_first = &index[index.partition_point(|&(hash, _)| hash < wanted)..];
        Some(search(&mut from_first.iter().take_while(|&&(hash, _)| hash == wanted).map(|&(_, rowid)| rowid)))
    }
}

/// Whether the table's rows can be had by rowid, and no key of it starts with one of the columns.
pub fn needs_scan(table: &Table, columns: &[impl AsRef<str>]) -> bool {
    let is_asked = |name: &str| columns.iter().any(|column| column.as_ref().eq_ignore_ascii_case(name));
    !table.view && !table.keys().any(|key| is_asked(&key[0])) && table.column("rowid").is_none()
}

fn index_of(image: &Image, table: &Table, column: &str) -> rusqlite::Result<Vec<(u64, i64)>> {
    let sql = format!("SELECT {0}, rowid FROM {1} WHERE typeof({0}) = 'text'", quote(column), quote(&table.name));
    let entry = |row: &rusqlite::Row<'_>| Ok((loose_hash(row.get_ref(0)?.as_bytes()?), row.get(1)?));
    let mut index: Vec<_> = image.read(|connection| connection.prepare(&sql)?.query_map([], entry)?.collect())?;
    index.sort_unstable();
    Ok(index)
}

/// The same for texts that any of SQLite's collations takes as equal.
fn loose_hash(text: &[u8]) -> u64 {
    let mut hasher = FxHasher::default();
    text.trim_ascii_end().iter().for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}
