//! Collecting the values that the game's rows have in each column and argument.

use std::collections::BTreeMap;

use itertools::Itertools;
use rusqlite::types::ValueRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Usage;
use crate::mirror::{Image, Table};
use crate::ops::sql::quote;

#[derive(Default)]
pub struct Seen {
    pub shape: Usage,
    pub names: FxHashSet<Box<str>>,
    pub tags: FxHashSet<u64>,
}

#[derive(Default)]
pub struct SeenType {
    pub uses: u32,
    pub collections: FxHashSet<String>,
    pub arguments: BTreeMap<String, Seen>,
}

pub fn tag_hash(tag: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(tag)
}

impl Seen {
    fn add(&mut self, value: ValueRef<'_>) {
        let bytes = match value {
            ValueRef::Null | ValueRef::Text(b"") | ValueRef::Blob(_) => return,
            ValueRef::Text(bytes) => bytes,
            _ => b"0",
        };
        self.shape.rows += 1;
        if bytes.starts_with(b"LOC_") {
            self.tags.insert(tag_hash(bytes));
            return;
        }
        let text = std::str::from_utf8(bytes).unwrap_or_default();
        if self.names.contains(text) {
            return;
        }
        self.shape.lists |= text.contains(',');
        for part in text.split(',').map(str::trim_ascii).filter(|part| !part.is_empty()) {
            if part.starts_with(|first: char| !first.is_alphabetic()) && part.parse::<f64>().is_ok() {
                self.shape.numbers = true;
            } else if part.eq_ignore_ascii_case("true") || part.eq_ignore_ascii_case("false") {
                self.shape.booleans = true;
            } else {
                self.names.insert(part.into());
            }
        }
    }

    pub fn absorb(&mut self, other: &Self) {
        self.names.extend(other.names.iter().cloned());
        self.tags.extend(&other.tags);
        self.shape.rows += other.shape.rows;
        self.shape.numbers |= other.shape.numbers;
        self.shape.booleans |= other.shape.booleans;
        self.shape.lists |= other.shape.lists;
    }
}

/// A query that this game's schema cannot answer teaches nothing.
pub fn each_row(images: &[Image], sql: &str, mut visit: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<()>) {
    for image in images {
        image
            .read(|connection| {
                connection.prepare_cached(sql)?.query_map([], |row| visit(row))?.collect::<rusqlite::Result<()>>()
            })
            .ok();
    }
}

/// Boolean columns are left out, and so are number columns that hold only numbers.
pub fn columns(images: &[Image], table: &Table) -> Vec<(String, Seen)> {
    let holds_arguments = |name: &str| table.name.ends_with("Arguments") && name == "Value";
    let columns = table.columns.iter().filter(|column| !column.is_boolean() && !holds_arguments(&column.name));
    let mut seen = columns.map(|column| (column, Seen::default())).collect_vec();
    let sql =
        format!("SELECT {} FROM {}", seen.iter().map(|(column, _)| quote(&column.name)).join(","), quote(&table.name));
    each_row(images, &sql, |row| {
        for (index, (column, seen)) in seen.iter_mut().enumerate() {
            match row.get_ref(index)? {
                ValueRef::Integer(_) | ValueRef::Real(_) if column.is_numeric() => {}
                value => seen.add(value),
            }
        }
        Ok(())
    });
    seen.into_iter().filter(|(_, seen)| seen.shape.rows > 0).map(|(column, seen)| (column.name.clone(), seen)).collect()
}

/// By effect or requirement type.
pub fn arguments(images: &[Image]) -> FxHashMap<String, SeenType> {
    let mut types: FxHashMap<String, SeenType> = FxHashMap::default();
    for sql in [
        "SELECT m.rowid, EffectType, Name, Value, CollectionType
         FROM Modifiers m JOIN DynamicModifiers USING (ModifierType) LEFT JOIN ModifierArguments USING (ModifierId)",
        "SELECT r.rowid, RequirementType, Name, Value, NULL
         FROM Requirements r LEFT JOIN RequirementArguments USING (RequirementId)",
    ] {
        let mut previous = 0;
        each_row(images, sql, |row| {
            let seen = types.entry(row.get(1)?).or_default();
            if std::mem::replace(&mut previous, row.get::<_, i64>(0)?) != previous {
                seen.uses += 1;
                seen.collections.extend(row.get::<_, Option<String>>(4)?);
            }
            if let Some(name) = row.get::<_, Option<String>>(2)? {
                seen.arguments.entry(name).or_default().add(row.get_ref(3)?);
            }
            Ok(())
        });
    }
    types
}
