//! Comparing one database of the game's dump with the one that civmod builds, table by table.

use std::cmp::Ordering;
use std::hash::Hasher;

use itertools::{EitherOrBoth, Itertools};
use rusqlite::Connection;
use rusqlite::types::ValueRef;
use rustc_hash::FxHashSet;

use crate::db::{Schema, Table};
use crate::syntax::ops::Value;
use crate::syntax::ops::sql::quote;
use crate::syntax::wording::{count, excerpt};

/// The rows of a table that are kept to find an example among.
const MAX_EXAMPLES: usize = 500;
/// The game has about 500.
const MAX_TABLES: usize = 5000;

/// How a dump differs.
#[derive(Default)]
pub(super) struct Differences {
    /// Tables, and columns as `Table.Column`, that only the dump has.
    pub only_dumped: Vec<String>,
    /// Those that only civmod's database has.
    pub only_built: Vec<String>,
    /// One sentence for each table whose rows differ.
    pub tables: Vec<String>,
    /// The rows that either has alone.
    pub rows: usize,
    pub compared: usize,
}

pub(super) fn compare(dump: &Connection, built: &Connection, schema: &Schema) -> rusqlite::Result<Differences> {
    let is_wanted = |name: &str| !name.starts_with("sqlite_") && !name.starts_with("civmod_");
    let listing =
        format!("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 ORDER BY 1 LIMIT {MAX_TABLES}");
    let mut dumped: Vec<String> = dump.prepare(&listing)?.query_map([], |row| row.get(0))?.try_collect()?;
    dumped.retain(|name| is_wanted(name));
    let names: FxHashSet<String> = dumped.iter().map(|name| name.to_lowercase()).collect();
    let absent =
        schema.tables().filter(|it| !it.view && is_wanted(&it.name) && !names.contains(&it.name.to_lowercase()));
    let mut found =
        Differences { only_built: absent.map(|it| it.name.clone()).sorted().collect(), ..Default::default() };
    for name in dumped {
        let Some(table) = schema.table(&name).filter(|table| !table.view) else {
            found.only_dumped.push(name);
            continue;
        };
        let all = dump.prepare(&format!("SELECT * FROM {}", quote(&name)))?;
        let (shared, extra): (Vec<_>, Vec<_>) = all.column_names().partition(|it| table.column(it).is_some());
        let lacking = table.column_names().filter(|own| !shared.iter().any(|column| column.eq_ignore_ascii_case(own)));
        found.only_built.extend(lacking.map(|column| format!("{name}.{column}")));
        found.only_dumped.extend(extra.iter().map(|column| format!("{name}.{column}")));
        if !shared.is_empty() {
            found.compared += 1;
            compare_rows([dump, built], table, &shared, &mut found)?;
        }
    }
    Ok(found)
}

fn compare_rows(
    [dump, built]: [&Connection; 2],
    table: &Table,
    columns: &[&str],
    found: &mut Differences,
) -> rusqlite::Result<()> {
    // The game loads the player's language as well, and civmod only English.
    let only =
        if table.name == "LocalizedText" && columns.contains(&"Language") { " WHERE Language = 'en_US'" } else { "" };
    let sql = format!("SELECT {} FROM {}{only}", columns.iter().map(|it| quote(it)).join(","), quote(&table.name));
    let hashes = |connection: &Connection| -> rusqlite::Result<Vec<u64>> {
        let mut all: Vec<u64> =
            connection.prepare(&sql)?.query_map([], |row| hash(row, columns.len()))?.try_collect()?;
        all.sort_unstable();
        Ok(all)
    };
    let mut alone: [Vec<u64>; 2] = Default::default();
    for pair in hashes(dump)?.into_iter().merge_join_by(hashes(built)?, |a, b| -> Ordering { a.cmp(b) }) {
        match pair {
            EitherOrBoth::Left(hash) => alone[0].push(hash),
            EitherOrBoth::Right(hash) => alone[1].push(hash),
            EitherOrBoth::Both(..) => {}
        }
    }
    let [dumped, own] = alone.each_ref().map(Vec::len);
    if dumped + own == 0 {
        return Ok(());
    }
    let rows = |connection: &Connection, wanted: &[u64]| -> rusqlite::Result<Vec<Vec<Value>>> {
        let read = |row: &rusqlite::Row<'_>| {
            let is_wanted = wanted.binary_search(&hash(row, columns.len())?).is_ok();
            Ok(is_wanted.then(|| (0..columns.len()).map(|at| shortened(row.get_ref_unwrap(at))).collect()))
        };
        connection.prepare(&sql)?.query_map([], read)?.flatten_ok().take(MAX_EXAMPLES).try_collect()
    };
    let example = example(table, columns, &rows(dump, &alone[0])?, &rows(built, &alone[1])?);
    let counts = [(dumped, "only in the dump"), (own, "only in civmod")];
    let counts =
        counts.iter().filter(|(rows, _)| *rows > 0).map(|(rows, whose)| format!("{} {whose}", count(*rows, "row")));
    found.tables.push(format!("`{}` has {}: {example}", table.name, counts.format(" and ")));
    found.rows += dumped + own;
    Ok(())
}

fn hash(row: &rusqlite::Row<'_>, width: usize) -> rusqlite::Result<u64> {
    let mut hasher = rustc_hash::FxHasher::default();
    for at in 0..width {
        match row.get_ref(at)? {
            ValueRef::Null => hasher.write_u8(1),
            ValueRef::Integer(number) => hasher.write_u64((number as f64).to_bits() ^ (number as u64).rotate_left(7)),
            ValueRef::Real(number) => hasher.write_u64(number.to_bits() ^ (number as i64 as u64).rotate_left(7)),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => hasher.write_u64(xxhash_rust::xxh3::xxh3_64(bytes)),
        }
        hasher.write_u8(2);
    }
    Ok(hasher.finish())
}

/// A value cut to a size that is safe to keep.
fn shortened(value: ValueRef<'_>) -> Value {
    const MAX_BYTES: usize = 1000;
    match value {
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_BYTES)]).as_ref().into()
        }
        number => number.into(),
    }
}

/// One value that differs in a row which both have, or else the key of a row that one lacks.
fn example(table: &Table, columns: &[&str], dumped: &[Vec<Value>], built: &[Vec<Value>]) -> String {
    let is_key = |at: &usize| table.primary_key.iter().any(|key| key.eq_ignore_ascii_case(columns[*at]));
    let mut key = (0..columns.len()).filter(is_key).collect_vec();
    let has_key = !key.is_empty();
    if !has_key {
        key = (0..columns.len().min(3)).collect();
    }
    let name = |row: &[Value]| format!("`{}`", key.iter().map(|&at| shown(&row[at])).join(", "));
    let mut pairs =
        dumped.iter().cartesian_product(built).filter(|(a, b)| has_key && key.iter().all(|&at| a[at] == b[at]));
    let changed = pairs.find_map(|(a, b)| {
        let at = (0..columns.len()).find(|&at| a[at] != b[at])?;
        Some(format!(
            "`{}` of {} is `{}` in the game and `{}` in civmod",
            columns[at],
            name(a),
            shown(&a[at]),
            shown(&b[at])
        ))
    });
    let lacking = |rows: &[Vec<Value>], who| rows.first().map(|row| format!("{who} lacks {}", name(row)));
    changed.or_else(|| lacking(dumped, "civmod")).or_else(|| lacking(built, "the game")).unwrap_or_default()
}

/// A value that may go into a public report.
fn shown(value: &Value) -> String {
    let text = if value.is_null() { "NULL".to_owned() } else { value.to_string() };
    let lower = text.to_lowercase().replace('\\', "/");
    let is_personal = lower.starts_with('/')
        || lower.get(1..3) == Some(":/")
        || ["/users/", "/home/"].iter().any(|it| lower.contains(it));
    if is_personal { "a path".to_owned() } else { excerpt(&text) }
}
