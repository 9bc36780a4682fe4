//! Which things are pieces of which.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::db::{Image, Table};
use crate::game::Conventions;
use crate::syntax::modinfo::Database;
use crate::syntax::ops::sql::quote;

/// The tables whose things exist only to serve whatever names them.
pub const SERVING: [&str; 7] = [
    "Modifiers",
    "DynamicModifiers",
    "RequirementSets",
    "Requirements",
    "UnitAbilities",
    "Adjacency_YieldChanges",
    "Warehouse_YieldChanges",
];
/// The other ways in which one thing holds another: a table, the holder's column and the held thing's.
const HOLDS: [(&str, &str, &str); 12] = [
    ("CivilizationTraits", "CivilizationType", "TraitType"),
    ("LegacyCivilizationTraits", "CivilizationType", "TraitType"),
    ("LeaderTraits", "LeaderType", "TraitType"),
    ("Civilizations", "CivilizationType", "UniqueCultureProgressionTree"),
    ("ProgressionTreeNodes", "ProgressionTree", "ProgressionTreeNodeType"),
    ("TypeTags", "Type", "Tag"),
    ("AiLists", "LeaderType", "ListType"),
    ("GreatPersonClasses", "UnitType", "GreatPersonClassType"),
    ("GreatPersonIndividuals", "GreatPersonClassType", "GreatPersonIndividualType"),
    ("UnlockConfigurationValues", "ConfigurationValue", "UnlockType"),
    ("ModifierArguments", "ModifierId", "Value"),
    ("RequirementArguments", "RequirementId", "Value"),
];
/// A node that every civilization has may grant a modifier that is for one alone.
const REVEALS: &str = "SELECT Value, ModifierId FROM ModifierArguments WHERE Name = 'ProgressionTreeType'
    AND ModifierId IN (SELECT ModifierId FROM Modifiers JOIN DynamicModifiers USING (ModifierType)
    WHERE EffectType = 'EFFECT_PLAYER_REVEAL_CULTURE_TREE')";
const FOR_ONE_TRAIT: &str = "SELECT RequiredTraitType, TargetType FROM ProgressionTreeNodeUnlocks
    WHERE TargetKind = 'KIND_MODIFIER' AND RequiredTraitType IS NOT NULL";

/// Every thing of some gameplay databases, with what holds it.
#[derive(Default)]
pub(super) struct Holdings {
    /// The tables that define each name.
    tables: FxHashMap<String, Vec<String>>,
    holders: FxHashMap<String, BTreeSet<String>>,
    held: FxHashMap<String, BTreeSet<String>>,
}

/// What one database says: each name with its table, and each holder with what it holds.
type Facts = (Vec<(String, String)>, Vec<(String, String)>);

impl Holdings {
    pub fn of<'a>(images: impl Iterator<Item = &'a Image>, conventions: &Conventions) -> Self {
        let images = images.collect_vec();
        let facts: Vec<Facts> = images.par_iter().map(|image| read(image, conventions)).collect();
        let mut holdings = Self::default();
        for (definitions, holds) in facts {
            for (name, table) in definitions {
                let tables = holdings.tables.entry(name).or_default();
                tables.extend((!tables.contains(&table)).then_some(table));
            }
            for (holder, held) in holds {
                holdings.holders.entry(held.clone()).or_default().insert(holder.clone());
                holdings.held.entry(holder).or_default().insert(held);
            }
        }
        // `TypeQuotes` only adds to what other tables define, and `LegacyCivilizations` remembers it.
        let keys = images.iter().flat_map(|image| image.schema().tables()).flat_map(|table| &table.foreign_keys);
        let parents: FxHashSet<&str> = keys.map(|key| key.parent.as_str()).collect();
        for tables in holdings.tables.values_mut() {
            tables.sort_by_key(|table| (!parents.contains(table.as_str()), table.len()));
        }
        holdings
    }

    pub fn definition(&self, name: &str) -> Option<(&str, &[String])> {
        self.tables.get_key_value(name).map(|(name, tables)| (name.as_str(), &tables[..]))
    }

    pub fn holders(&self, name: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.holders.get(name).into_iter().flatten().map(String::as_str)
    }

    pub fn members<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        let (mut members, mut next) = (IndexSet::from([name]), 0);
        while let Some(&holder) = members.get_index(next) {
            for held in self.held.get(holder).into_iter().flatten() {
                if self.holders(held).all(|holder| members.contains(holder)) {
                    members.insert(held);
                }
            }
            next += 1;
        }
        members.into_iter().skip(1).collect()
    }
}

fn read(image: &Image, conventions: &Conventions) -> Facts {
    let tables = image.schema().tables().filter(|table| !table.view).collect_vec();
    let mut definitions = Vec::new();
    for (table, key) in tables.iter().filter_map(|table| Some((table, conventions.defining_column(table)?))) {
        definitions.extend(image.distinct(&table.name, key).into_iter().map(|name| (name, table.name.clone())));
    }
    let serving = definitions.iter().filter(|(_, table)| SERVING.contains(&table.as_str()));
    let serving: FxHashSet<&str> = serving.map(|(name, _)| name.as_str()).collect();
    let has = |table, column| image.schema().column(table, column).is_some();
    let narrower = [
        (REVEALS, has("DynamicModifiers", "EffectType") && has("ModifierArguments", "Value")),
        (FOR_ONE_TRAIT, has("ProgressionTreeNodeUnlocks", "RequiredTraitType")),
    ];
    let mut holds =
        narrower.iter().filter(|(_, can_ask)| *can_ask).flat_map(|(sql, _)| pairs(image, sql)).collect_vec();
    let settled: FxHashSet<String> = holds.iter().map(|(_, held)| held.clone()).collect();
    for table in tables {
        for (holder, held, holds_anything) in holding_columns(table, conventions) {
            let sql = format!("SELECT {}, {} FROM {}", quote(holder), quote(held), quote(&table.name));
            let counts = |held: &str| !settled.contains(held) && (holds_anything || serving.contains(held));
            holds.extend(pairs(image, &sql).into_iter().filter(|(holder, held)| holder != held && counts(held)));
        }
    }
    (definitions, holds)
}

/// Each holder's column with a held thing's, and whether that may be any thing or only a serving one.
fn holding_columns<'a>(table: &'a Table, conventions: &Conventions) -> Vec<(&'a str, &'a str, bool)> {
    let has = |column| table.column(column).is_some();
    let listed = HOLDS.iter().filter(|(name, holder, held)| *name == table.name && has(holder) && has(held));
    let mut columns = listed.map(|&(_, holder, held)| (holder, held, held != "Value")).collect_vec();
    let Some(&subject) = conventions.subject_columns(Database::Gameplay, table).first() else { return columns };
    if table.primary_key == [subject] && subject != "TraitType" && has("TraitType") {
        columns.push(("TraitType", subject, true));
    }
    let may_serve = |column: &&str| {
        *column != subject && conventions.targets(table, column).any(|to| to == "Types" || SERVING.contains(&to))
    };
    columns.extend(table.column_names().filter(may_serve).map(|column| (subject, column, false)));
    columns
}

/// The text in a query's first column, with each name that its second lists.
fn pairs(image: &Image, sql: &str) -> Vec<(String, String)> {
    let mut pairs = Vec::new();
    image.each(sql, [[]], |row| {
        if let (Ok(holder), Ok(list)) = (row.get_ref(0)?.as_str(), row.get_ref(1)?.as_str()) {
            pairs.extend(list.split(',').map(|held| (holder.to_owned(), held.trim().to_owned())));
        }
        Ok(())
    });
    pairs
}
