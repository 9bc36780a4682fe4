//! The rows that a mod adds, changes and removes, or in which two versions of it, or of the game, differ.

mod change;
mod definitions;
pub mod notes;
pub mod request;
mod side;
mod translations;

use anyhow::Result;
pub use change::{Change, Kind};
pub use definitions::Redefinition;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
pub use side::Side;

use crate::db::delta;
use crate::model::load::{LoadedDb, Snapshot};
use crate::syntax::Diagnostic;
use crate::syntax::modinfo::Database;

#[derive(Default)]
pub struct Diff {
    /// By database and table. Within a table they are in load order.
    pub changes: Vec<Change>,
    pub redefinitions: Vec<Redefinition>,
    /// What `check` finds only after, and only before. Empty when a mod is compared with the game.
    pub broken: Vec<Diagnostic>,
    pub mended: Vec<Diagnostic>,
    /// The same changes for players, if they were asked for.
    pub notes: Option<notes::Notes>,
}

impl Diff {
    /// Compares the ages, and the menus, that both sides have.
    pub fn between(before: &Side<'_>, after: &Side<'_>, only: Option<Database>) -> Result<Self> {
        let is_wanted = |database| only.is_none_or(|only| only == database);
        let snapshots = after.snapshots.iter().filter_map(|new| Some((before.counterpart(new)?, new))).collect_vec();
        let mut pairs: Vec<(&Snapshot, &LoadedDb, &LoadedDb)> = Vec::new();
        for &(old, new) in &snapshots {
            let databases = new.configuration.scope.databases().into_iter().filter(|&database| is_wanted(database));
            pairs.extend(databases.filter_map(|database| Some((new, &**old.get(database)?, &**new.get(database)?))));
        }
        let mut batches: Vec<Vec<Change>> =
            pairs.par_iter().with_max_len(1).map(|(snapshot, old, new)| changes(snapshot, old, new)).collect();
        if is_wanted(Database::Text) {
            let translated =
                snapshots.par_iter().map(|(old, new)| translations::changes(&after.workspace.game, old, new));
            batches.extend(translated.collect::<Result<Vec<_>>>()?);
        }
        let mut changes = merge_ages(batches.into_iter().flatten());
        changes.sort_by(|a, b| (a.database, &a.table.name).cmp(&(b.database, &b.table.name)));
        label(&mut changes, before, after);
        let redefinitions = pairs.iter().flat_map(|(_, old, new)| definitions::compare(old, new)).unique().collect();
        Ok(Self { changes, redefinitions, ..Self::default() })
    }

    /// Of a patch's changes, keeps the rows that the mod writes, or whose whole key its files spell out.
    pub fn keep_what_concerns(&mut self, side: &Side<'_>) {
        let words = side.words();
        self.changes.retain(|change| {
            change.origin.as_ref().is_some_and(|origin| side.owns(origin))
                || change.key.values().all(|value| words.contains(&value.to_string().to_lowercase()))
        });
        self.redefinitions.retain(|redefinition| words.contains(&redefinition.table.to_lowercase()));
    }

    /// Findings count as the same when they say the same, since lines move between versions.
    pub fn compare_findings(&mut self, before: &[Diagnostic], after: &[Diagnostic]) {
        let only_in = |these: &[Diagnostic], others: &[Diagnostic]| {
            let others = others.iter().into_group_map_by(|other| (other.rule, other.severity, other.message.as_str()));
            let is_covered = |found: &Diagnostic| {
                let alike = others.get(&(found.rule, found.severity, found.message.as_str()));
                alike.is_some_and(|alike| {
                    found.ages.iter().all(|age| alike.iter().any(|other| other.ages.contains(age)))
                })
            };
            these.iter().filter(|found| !is_covered(found)).cloned().collect()
        };
        (self.broken, self.mended) = (only_in(after, before), only_in(before, after));
    }

    /// The changes of each table.
    pub fn tables(&self) -> impl Iterator<Item = &[Change]> {
        self.changes.chunk_by(|a, b| a.database == b.database && a.table.name == b.table.name)
    }
}

fn changes(snapshot: &Snapshot, old: &LoadedDb, new: &LoadedDb) -> Vec<Change> {
    if old.id() == new.id() {
        return Vec::new();
    }
    let in_table = |table| Change::all(snapshot, old, new, delta::in_table(&old.overlay, &new.overlay, table));
    delta::table_names(old, new).flat_map(in_table).collect()
}

/// A table with no key may gain one row twice, so a change joins only an equal one from another age.
fn merge_ages(changes: impl Iterator<Item = Change>) -> Vec<Change> {
    let mut merged: Vec<Change> = Vec::new();
    let mut alike: FxHashMap<u64, Vec<usize>> = FxHashMap::default();
    for change in changes {
        let candidates = alike.entry(change.fingerprint()).or_default();
        match candidates.iter().find(|&&at| merged[at].is_same_elsewhere(&change)) {
            Some(&at) => merged[at].absorb(change),
            None => {
                candidates.push(merged.len());
                merged.push(change);
            }
        }
    }
    merged
}

/// Names each row after the thing that its key starts with, where the text follows the game's custom for tags.
fn label(changes: &mut [Change], before: &Side<'_>, after: &Side<'_>) {
    let texts = after.snapshots.iter().chain(&before.snapshots).filter_map(|snapshot| snapshot.get(Database::Text));
    let texts = texts.unique_by(|text| text.id()).collect_vec();
    let mut known: FxHashMap<String, Option<String>> = FxHashMap::default();
    for change in changes.iter_mut().filter(|change| change.database.only_scope().is_some()) {
        let Some(name) = change.subject().map(str::to_owned) else { continue };
        let look_up = |name: &String| texts.iter().find_map(|text| super::english(text, &format!("LOC_{name}_NAME")));
        change.label = known.entry(name).or_insert_with_key(look_up).clone();
    }
}
