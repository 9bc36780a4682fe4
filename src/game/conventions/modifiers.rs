//! Collecting how the game's own modifiers use each effect, requirement and collection.

use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::scan::{Seen, each_row, id, name_hash};
use super::{Habits, KindCounts};
use crate::db::Image;
use crate::game::{ATTACH, AttachmentTable, Collection, ObjectKind};

/// What was seen of one effect or requirement type.
#[derive(Default)]
pub struct SeenType {
    pub uses: u32,
    pub collections: FxHashSet<String>,
    pub arguments: BTreeMap<String, Seen>,
    pub habits: Habits,
}

/// What was seen of each effect and requirement type, and the owners of each collection.
pub fn scan(images: &[Image]) -> (FxHashMap<String, SeenType>, BTreeMap<String, KindCounts>) {
    let mut scan = Scan::default();
    for image in images.chunks(1) {
        let mut modifiers = scan.modifiers(image);
        let sets = scan.requirement_sets(image);
        scan.give_owners(image, &mut modifiers);
        modifiers.iter().for_each(|(&id, modifier)| scan.count(id, modifier, &sets));
    }
    (scan.types.into_iter().filter(|(_, seen)| seen.uses > 0).collect(), scan.owners)
}

#[derive(Default)]
struct Scan {
    types: IndexMap<String, SeenType, FxBuildHasher>,
    collections: IndexSet<String, FxBuildHasher>,
    owners: BTreeMap<String, KindCounts>,
    /// The modifiers that an earlier age had.
    counted: FxHashSet<u64>,
}

/// A modifier, with indexes in place of its effect and collection, and hashes in place of ids.
#[derive(Default)]
struct Outline {
    effect: usize,
    collection: usize,
    owner_set: Option<u64>,
    subject_set: Option<u64>,
    has_number: bool,
    attached: Vec<u64>,
    owners: Vec<ObjectKind>,
}

impl Scan {
    fn type_index(&mut self, name: &str) -> usize {
        self.types.get_index_of(name).unwrap_or_else(|| self.types.insert_full(name.to_owned(), SeenType::default()).0)
    }

    fn modifiers(&mut self, image: &[Image]) -> FxHashMap<u64, Outline> {
        let mut types = FxHashMap::default();
        each_row(image, "SELECT ModifierType, EffectType, CollectionType FROM DynamicModifiers", |row| {
            let name = row.get_ref(2)?.as_str()?;
            let collection =
                self.collections.get_index_of(name).unwrap_or_else(|| self.collections.insert_full(name.to_owned()).0);
            types.insert(id(row, 0)?, (self.type_index(row.get_ref(1)?.as_str()?), collection));
            Ok(())
        });
        let mut modifiers = FxHashMap::default();
        let sql = "SELECT ModifierId, ModifierType, OwnerRequirementSetId, SubjectRequirementSetId FROM Modifiers";
        each_row(image, sql, |row| {
            let Some(&(effect, collection)) = types.get(&id(row, 1)?) else { return Ok(()) };
            let (seen, name) = (&mut self.types[effect], &self.collections[collection]);
            seen.uses += 1;
            seen.collections.extend((!seen.collections.contains(name)).then(|| name.clone()));
            let set = |column| row.get_ref(column).ok()?.as_bytes().ok().map(name_hash);
            let outline = Outline { effect, collection, owner_set: set(2), subject_set: set(3), ..Outline::default() };
            modifiers.insert(id(row, 0)?, outline);
            Ok(())
        });
        let attach = self.type_index(ATTACH);
        each_row(image, "SELECT ModifierId, Name, Value FROM ModifierArguments", |row| {
            let Some(modifier) = modifiers.get_mut(&id(row, 0)?) else { return Ok(()) };
            let value = row.get_ref(2)?.as_str().unwrap_or_default();
            modifier.has_number |= value.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first));
            if modifier.effect == attach {
                modifier.attached.extend(value.split(',').map(|inner| name_hash(inner.trim().as_bytes())));
            }
            self.add_argument(modifier.effect, row)
        });
        modifiers
    }

    /// The types of each set's members.
    fn requirement_sets(&mut self, image: &[Image]) -> FxHashMap<u64, Vec<usize>> {
        let mut requirements = FxHashMap::default();
        each_row(image, "SELECT RequirementId, RequirementType FROM Requirements", |row| {
            let requirement = self.type_index(row.get_ref(1)?.as_str()?);
            self.types[requirement].uses += 1;
            requirements.insert(id(row, 0)?, requirement);
            Ok(())
        });
        each_row(image, "SELECT RequirementId, Name, Value FROM RequirementArguments", |row| {
            requirements.get(&id(row, 0)?).map_or(Ok(()), |&requirement| self.add_argument(requirement, row))
        });
        let mut sets: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
        each_row(image, "SELECT RequirementSetId, RequirementId FROM RequirementSetRequirements", |row| {
            sets.entry(id(row, 0)?).or_default().extend(requirements.get(&id(row, 1)?));
            Ok(())
        });
        sets
    }

    fn add_argument(&mut self, owner: usize, row: &rusqlite::Row<'_>) -> rusqlite::Result<()> {
        let (arguments, name, value) = (&mut self.types[owner].arguments, row.get_ref(1)?.as_str()?, row.get_ref(2)?);
        match arguments.get_mut(name) {
            Some(seen) => seen.add(value),
            None => arguments.entry(name.to_owned()).or_default().add(value),
        }
        Ok(())
    }

    /// Gives each modifier the owners that tables give it, and passes subjects on to the modifiers that it attaches.
    fn give_owners(&self, image: &[Image], modifiers: &mut FxHashMap<u64, Outline>) {
        let mut waiting = Vec::new();
        for table in AttachmentTable::ALL {
            let has = |column| image[0].schema().column(table.name, column).is_some();
            let target = if has(AttachmentTable::TARGET_COLUMN) { AttachmentTable::TARGET_COLUMN } else { "NULL" };
            if has(table.modifier_column) {
                each_row(image, &format!("SELECT {}, {target} FROM {}", table.modifier_column, table.name), |row| {
                    let modifier = row.get_ref(0)?.as_bytes().ok().map(name_hash);
                    waiting.extend(modifier.zip(table.owner(row.get_ref(1)?.as_str().ok())));
                    Ok(())
                });
            }
        }
        let pass_on = |outer: &Outline, owner, waiting: &mut Vec<_>| {
            let subjects = self.collection(outer).subjects(owner);
            waiting.extend(outer.attached.iter().filter_map(|&inner| Some((inner, subjects?))));
        };
        modifiers.values().for_each(|outer| pass_on(outer, None, &mut waiting));
        while let Some((id, owner)) = waiting.pop() {
            if let Some(modifier) = modifiers.get_mut(&id).filter(|modifier| !modifier.owners.contains(&owner)) {
                modifier.owners.push(owner);
                pass_on(modifier, Some(owner), &mut waiting);
            }
        }
    }

    fn collection(&self, modifier: &Outline) -> Collection<'_> {
        Collection(&self.collections[modifier.collection])
    }

    fn count(&mut self, id: u64, modifier: &Outline, sets: &FxHashMap<u64, Vec<usize>>) {
        if !self.counted.insert(id) {
            return;
        }
        let subjects = match self.collection(modifier) {
            Collection::OWNER => modifier.owners.clone(),
            other => Vec::from_iter(other.subjects(None)),
        };
        let habits = &mut self.types[modifier.effect].habits;
        habits.modifiers += 1;
        habits.with_number += u32::from(modifier.has_number);
        subjects.iter().for_each(|&kind| habits.objects.add(kind));
        for (set, kinds) in [(modifier.owner_set, &modifier.owners), (modifier.subject_set, &subjects)] {
            for &requirement in set.and_then(|set| sets.get(&set)).into_iter().flatten() {
                kinds.iter().for_each(|&kind| self.types[requirement].habits.objects.add(kind));
            }
        }
        let owners = self.owners.entry(self.collections[modifier.collection].clone()).or_default();
        modifier.owners.iter().for_each(|&kind| owners.add(kind));
    }
}
