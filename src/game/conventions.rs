//! What the game's own rows show about columns and arguments that the schema leaves undeclared.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use rusqlite::types::ValueRef;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Data, Game};
use crate::mirror::{Image, Schema, Table};
use crate::modinfo::Database;
use crate::ops::sql::quote;

/// More distinct words than this are free text, not a fixed choice.
const MAX_WORDS: usize = 40;
/// The share of values that must name a row. Shipped data has a few slips of its own.
const MIN_COVERAGE: f64 = 0.9;
const MAX_TARGETS: usize = 4;
const CACHE_KEY: u64 = 1;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Conventions {
    /// By database, then `Table.Column`.
    columns: BTreeMap<Database, BTreeMap<String, Usage>>,
    /// By effect or requirement type.
    pub signatures: BTreeMap<String, Signature>,
    /// By argument name, over every type.
    pub arguments: BTreeMap<String, Usage>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Signature {
    pub uses: u32,
    pub arguments: BTreeMap<String, Usage>,
    /// For an effect, the collections that it ships with.
    pub collections: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    /// Rows with a value, summed over the ages.
    pub rows: u32,
    /// Distinct values that are not numbers, booleans or text tags.
    pub names: u32,
    /// The tables whose keys the names are. Empty if they are not references.
    pub targets: Vec<String>,
    /// The kinds that `Types` gives the names.
    pub kinds: Vec<String>,
    /// The names that are no table's key, when there are few.
    pub words: Vec<String>,
    pub numbers: bool,
    pub booleans: bool,
    pub tags: bool,
    /// Some values are comma-separated lists.
    pub lists: bool,
}

impl Conventions {
    pub fn column(&self, database: Database, table: &str, column: &str) -> Option<&Usage> {
        self.columns.get(&database)?.get(&format!("{table}.{column}"))
    }

    /// Each table and column that refers to `target`.
    pub fn referrers<'a>(&'a self, database: Database, target: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        let columns = self.columns.get(&database).into_iter().flatten();
        columns
            .filter(move |(_, usage)| usage.targets.iter().any(|name| name == target))
            .filter_map(|(name, _)| name.split_once('.'))
    }
}

impl Game {
    pub fn conventions(&self) -> Result<Arc<Conventions>> {
        if let Some(known) = self.cached_conventions() {
            return Ok(known);
        }
        let (conventions, sound) =
            if let Data::Catalog(catalog) = &self.data { (catalog.conventions()?, true) } else { self.learn()? };
        if !sound {
            return Ok(Arc::new(conventions));
        }
        self.cache.write(CACHE_KEY, &postcard::to_stdvec(&conventions)?);
        Ok(Arc::clone(self.conventions.get_or_init(|| Arc::new(conventions))))
    }

    /// The conventions, if they need not be learnt first.
    pub fn cached_conventions(&self) -> Option<Arc<Conventions>> {
        self.conventions.get().cloned().or_else(|| {
            let conventions = postcard::from_bytes(&self.cache.read(CACHE_KEY)?).ok()?;
            Some(Arc::clone(self.conventions.get_or_init(|| Arc::new(conventions))))
        })
    }

    fn learn(&self) -> Result<(Conventions, bool)> {
        let requests: Vec<_> =
            self.situations().map(|(scope, age)| self.unmodded(scope.main_database(), age)).collect();
        let images = self.bases(&requests)?;
        let mut conventions = Conventions::default();
        let (frontend, gameplay) = images.split_last().expect("the shell is always a situation");
        for (database, images) in [(Database::Gameplay, gameplay), (Database::Frontend, std::slice::from_ref(frontend))]
        {
            let schema = images[0].schema();
            let scan = |table: &Arc<Table>| {
                scan_table(images, table)
                    .into_iter()
                    .map(|(column, seen)| ((table.name.clone(), column), seen))
                    .collect_vec()
            };
            let tables = schema.tables().filter(|table| !table.view).collect_vec();
            let (columns, arguments) = rayon::join(
                || tables.into_par_iter().flat_map_iter(scan).collect::<Vec<_>>(),
                || scan_arguments(images),
            );
            let keys = Keys::new(schema, &columns, images);
            let usage = |((table, column), seen): &((String, String), Seen)| {
                (format!("{table}.{column}"), keys.usage(seen, Some((table, column))))
            };
            conventions.columns.insert(database, columns.par_iter().map(usage).collect());
            let mut pooled: BTreeMap<String, Seen> = BTreeMap::new();
            for (owner, (uses, collections, arguments)) in arguments {
                arguments.iter().for_each(|(name, seen)| pooled.entry(name.clone()).or_default().absorb(seen));
                let arguments = arguments.into_iter().map(|(name, seen)| (name, keys.usage(&seen, None))).collect();
                conventions.signatures.insert(
                    owner,
                    Signature { uses, arguments, collections: collections.into_iter().sorted().collect() },
                );
            }
            conventions.arguments.extend(pooled.into_iter().map(|(name, seen)| (name, keys.usage(&seen, None))));
        }
        Ok((conventions, !images.iter().any(Image::is_damaged)))
    }
}

/// The values met in one column or argument.
#[derive(Default)]
struct Seen {
    shape: Usage,
    names: FxHashSet<Box<str>>,
}

impl Seen {
    fn add(&mut self, value: ValueRef<'_>) {
        let text = match value {
            ValueRef::Null | ValueRef::Text(b"") | ValueRef::Blob(_) => return,
            ValueRef::Text(_) => value.as_str().unwrap_or_default(),
            _ => "0",
        };
        self.shape.rows += 1;
        if text.starts_with("LOC_") {
            return self.shape.tags = true;
        }
        self.shape.lists |= text.contains(',');
        for part in text.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            if part.starts_with(|first: char| !first.is_alphabetic()) && part.parse::<f64>().is_ok() {
                self.shape.numbers = true;
            } else if part.eq_ignore_ascii_case("true") || part.eq_ignore_ascii_case("false") {
                self.shape.booleans = true;
            } else if !self.names.contains(part) {
                self.names.insert(part.into());
            }
        }
    }

    fn absorb(&mut self, other: &Self) {
        self.names.extend(other.names.iter().cloned());
        self.shape.rows += other.shape.rows;
        self.shape.numbers |= other.shape.numbers;
        self.shape.booleans |= other.shape.booleans;
        self.shape.tags |= other.shape.tags;
        self.shape.lists |= other.shape.lists;
    }
}

/// A query that this game's schema cannot answer teaches nothing.
fn each_row(images: &[Image], sql: &str, mut visit: impl FnMut(&rusqlite::Row<'_>) -> rusqlite::Result<()>) {
    for image in images {
        image
            .read(|connection| {
                connection.prepare_cached(sql)?.query_map([], |row| visit(row))?.collect::<rusqlite::Result<()>>()
            })
            .ok();
    }
}

fn scan_table(images: &[Image], table: &Table) -> Vec<(String, Seen)> {
    let holds_arguments = |name: &str| table.name.ends_with("Arguments") && name == "Value";
    let columns = table
        .columns
        .iter()
        .filter(|column| !column.is_numeric() && !column.is_boolean() && !holds_arguments(&column.name));
    let mut seen: Vec<(String, Seen)> = columns.map(|column| (column.name.clone(), Seen::default())).collect();
    let sql = format!("SELECT {} FROM {}", seen.iter().map(|(name, _)| quote(name)).join(","), quote(&table.name));
    each_row(images, &sql, |row| {
        seen.iter_mut().enumerate().try_for_each(|(index, (_, seen))| row.get_ref(index).map(|value| seen.add(value)))
    });
    seen.retain(|(_, seen)| seen.shape.rows > 0);
    seen
}

type Signatures = BTreeMap<String, (u32, FxHashSet<String>, BTreeMap<String, Seen>)>;

fn scan_arguments(images: &[Image]) -> Signatures {
    let mut signatures = Signatures::new();
    for sql in [
        "SELECT m.rowid, EffectType, Name, Value, CollectionType FROM Modifiers m JOIN DynamicModifiers USING (ModifierType) LEFT JOIN ModifierArguments USING (ModifierId)",
        "SELECT r.rowid, RequirementType, Name, Value, NULL FROM Requirements r LEFT JOIN RequirementArguments USING (RequirementId)",
    ] {
        let mut previous = 0;
        each_row(images, sql, |row| {
            let (uses, collections, arguments) = signatures.entry(row.get(1)?).or_default();
            if std::mem::replace(&mut previous, row.get::<_, i64>(0)?) != previous {
                *uses += 1;
                collections.extend(row.get::<_, Option<String>>(4)?);
            }
            if let Some(name) = row.get::<_, Option<String>>(2)? {
                arguments.entry(name).or_default().add(row.get_ref(3)?);
            }
            Ok(())
        });
    }
    signatures
}

/// Which tables have each name as their whole key.
struct Keys<'a> {
    schema: &'a Schema,
    tables: FxHashMap<&'a str, Vec<&'a str>>,
    sizes: FxHashMap<&'a str, usize>,
    kinds: FxHashMap<String, String>,
}

impl<'a> Keys<'a> {
    fn new(schema: &'a Schema, columns: &'a [((String, String), Seen)], images: &[Image]) -> Self {
        let mut keys =
            Self { schema, tables: FxHashMap::default(), sizes: FxHashMap::default(), kinds: FxHashMap::default() };
        // A table whose key is a foreign key to anything but `Types` only adds to things defined elsewhere.
        let defines = |table: &Table, column: &str| {
            table.primary_key == [column] && table.foreign_key_on(column).is_none_or(|key| key.parent == "Types")
        };
        for ((table, _), seen) in columns
            .iter()
            .filter(|((table, column), _)| schema.table(table).is_some_and(|table| defines(table, column)))
        {
            keys.sizes.insert(table, seen.names.len());
            seen.names.iter().for_each(|name| keys.tables.entry(name).or_default().push(table));
        }
        each_row(images, "SELECT Type, Kind FROM Types", |row| {
            if !keys.kinds.contains_key(row.get_ref(0)?.as_str()?) {
                keys.kinds.insert(row.get(0)?, row.get(1)?);
            }
            Ok(())
        });
        keys
    }

    fn usage(&self, seen: &Seen, column: Option<(&String, &String)>) -> Usage {
        let table = column.and_then(|(table, _)| self.schema.table(table));
        let own = table
            .zip(column)
            .filter(|(table, (_, column))| table.primary_key == [column.as_str()])
            .map(|(table, _)| table.name.as_str());
        let declared = table.zip(column).and_then(|(table, (_, column))| table.foreign_key_on(column));
        let kinds = seen.names.iter().filter_map(|name| self.kinds.get(&**name)).unique().sorted().cloned().collect();
        let mut usage = Usage { names: seen.names.len() as u32, kinds, ..seen.shape.clone() };
        if let Some(key) = declared {
            usage.targets.push(key.parent.clone());
            return usage;
        }
        let holders =
            |name: &str| self.tables.get(name).into_iter().flatten().copied().filter(move |&table| Some(table) != own);
        let mut rest: Vec<&str> = seen.names.iter().map(|name| &**name).collect();
        while usage.targets.len() < MAX_TARGETS {
            // `Types` holds nearly everything, so a table that explains about as much says more.
            // Among the others the largest is the general one: constructibles rather than wonders.
            let score = |&(table, count): &(&'a str, usize)| {
                (if table == "Types" { count * 9 } else { count * 10 }, self.sizes[table], table)
            };
            let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
            rest.iter().flat_map(|name| holders(name)).for_each(|table| *counts.entry(table).or_default() += 1);
            let Some((best, _)) = counts.into_iter().max_by_key(score) else { break };
            rest.retain(|name| !holders(name).contains(&best));
            usage.targets.push(best.to_owned());
        }
        let is_sentinel = |name: &&&str| name.starts_with("NO_") || ["NONE", "ALL", "ANY"].contains(name);
        let unexplained = rest.len() - rest.iter().filter(is_sentinel).count();
        if unexplained as f64 > (1.0 - MIN_COVERAGE) * seen.names.len() as f64 {
            usage.targets.clear();
            rest = seen.names.iter().map(|name| &**name).collect();
        }
        if rest.len() <= MAX_WORDS && rest.iter().all(|word| !word.contains(' ')) {
            usage.words = rest.into_iter().sorted().map(str::to_owned).collect();
        }
        usage
    }
}
