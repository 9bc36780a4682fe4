//! Collecting the values that the game's rows have in each column and argument.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rusqlite::types::ValueRef;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Usage;
use crate::db::{Image, Table};
use crate::syntax::ops::sql::quote;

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

pub fn name_hash(name: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name)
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
            self.tags.insert(name_hash(bytes));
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
    images.iter().for_each(|image| image.each(sql, [[]], &mut visit));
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
    let mut types = Types::default();
    for image in images.chunks(1) {
        let mut effects: FxHashMap<u64, (usize, Option<String>)> = FxHashMap::default();
        each_row(image, "SELECT ModifierType, EffectType, CollectionType FROM DynamicModifiers", |row| {
            effects.insert(id(row, 0)?, (types.index(row.get_ref(1)?.as_str()?), row.get(2)?));
            Ok(())
        });
        let mut modifiers = FxHashMap::default();
        each_row(image, "SELECT ModifierId, ModifierType FROM Modifiers", |row| {
            if let Some((effect, collection)) = effects.get(&id(row, 1)?) {
                let seen = &mut types.0[*effect];
                seen.uses += 1;
                seen.collections.extend(collection.as_ref().filter(|name| !seen.collections.contains(*name)).cloned());
                modifiers.insert(id(row, 0)?, *effect);
            }
            Ok(())
        });
        types.add_arguments(image, "SELECT ModifierId, Name, Value FROM ModifierArguments", &modifiers);
        let mut requirements = FxHashMap::default();
        each_row(image, "SELECT RequirementId, RequirementType FROM Requirements", |row| {
            let requirement = types.index(row.get_ref(1)?.as_str()?);
            types.0[requirement].uses += 1;
            requirements.insert(id(row, 0)?, requirement);
            Ok(())
        });
        types.add_arguments(image, "SELECT RequirementId, Name, Value FROM RequirementArguments", &requirements);
    }
    types.0.into_iter().filter(|(_, seen)| seen.uses > 0).collect()
}

/// Rows are matched by hash here, which takes half the time of a join in SQLite.
fn id(row: &rusqlite::Row<'_>, column: usize) -> rusqlite::Result<u64> {
    Ok(name_hash(row.get_ref(column)?.as_bytes()?))
}

#[derive(Default)]
struct Types(IndexMap<String, SeenType, FxBuildHasher>);

impl Types {
    fn index(&mut self, name: &str) -> usize {
        self.0.get_index_of(name).unwrap_or_else(|| self.0.insert_full(name.to_owned(), SeenType::default()).0)
    }

    /// `owners` gives the type of each modifier or requirement.
    fn add_arguments(&mut self, image: &[Image], sql: &str, owners: &FxHashMap<u64, usize>) {
        each_row(image, sql, |row| {
            let Some(&owner) = owners.get(&id(row, 0)?) else { return Ok(()) };
            let (arguments, name, value) = (&mut self.0[owner].arguments, row.get_ref(1)?.as_str()?, row.get_ref(2)?);
            match arguments.get_mut(name) {
                Some(seen) => seen.add(value),
                None => arguments.entry(name.to_owned()).or_default().add(value),
            }
            Ok(())
        });
    }
}

/// The kind that `Types` gives each name, in the first age that has it.
#[derive(Default)]
pub struct Kinds {
    names: IndexSet<String, FxBuildHasher>,
    by_type: FxHashMap<u64, usize>,
}

impl Kinds {
    pub fn of(images: &[Image]) -> Self {
        let Self { mut names, mut by_type } = Self::default();
        each_row(images, "SELECT Type, Kind FROM Types", |row| {
            if let Entry::Vacant(entry) = by_type.entry(id(row, 0)?) {
                let kind = row.get_ref(1)?.as_str()?;
                entry.insert(names.get_index_of(kind).unwrap_or_else(|| names.insert_full(kind.to_owned()).0));
            }
            Ok(())
        });
        Self { names, by_type }
    }

    pub fn get(&self, name: &str) -> Option<&String> {
        self.by_type.get(&name_hash(name.as_bytes())).map(|&kind| &self.names[kind])
    }
}
