//! Updates and deletes that match nothing, and are right all the same.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::equalities::{Equality, has_match};
use crate::db::{OpId, Table};
use crate::model::load::{Configuration, LoadedDb, Snapshot};
use crate::rules::Context;
use crate::syntax::modinfo::Condition;
use crate::syntax::ops::Verb;

pub(super) struct Excuses<'a> {
    loaded: &'a LoadedDb,
    /// The same database in the default setup, if this is another.
    default: Option<&'a LoadedDb>,
    deletions: OnceCell<Deletions<'a>>,
}

#[derive(Default)]
struct Deletions<'a> {
    /// Each table with the files that deleted from it.
    by_file: FxHashSet<(&'a str, u32)>,
    /// The tables that lost rows to a delete from another.
    by_cascade: FxHashSet<&'a str>,
}

impl<'a> Excuses<'a> {
    pub fn new<'snapshots: 'a>(context: &Context<'snapshots>, snapshot: &Snapshot, loaded: &'a LoadedDb) -> Self {
        let here = &snapshot.configuration;
        let is_default = |other: &Configuration| {
            other.difference.is_none() && (other.scope, other.setting.age) == (here.scope, here.setting.age)
        };
        let default = context
            .every(loaded.database)
            .find(|(other, _)| here.difference.is_some() && is_default(&other.configuration));
        Self { loaded, default: default.map(|(_, default)| default), deletions: OnceCell::new() }
    }

    pub fn cover(&self, id: OpId, table: &Table, conditions: &[Equality]) -> bool {
        let loaded = self.loaded;
        let is_delete = loaded.journal().op(id).verb() == Verb::Delete;
        // A delete may clear the way for the mod's own rows.
        if conditions.is_empty() {
            return is_delete && loaded.own_rows(&table.name).any(|row| row.inserted() > Some(id));
        } else if has_match(loaded, table, conditions) {
            return is_delete;
        }
        let follows_cascade = || {
            has_match(&loaded.overlay.base, table, conditions)
                && self.deletions().by_cascade.contains(table.name.as_str())
        };
        // Unrelated options share a setup, and one of them may have removed the row that another is for.
        let matches_by_default = || self.default.is_some_and(|default| has_match(default, table, conditions));
        is_delete && follows_cascade() || matches_by_default() && !self.may_be_own_doing(id, table)
    }

    /// Whether the operation's own file deletes from the table, or is meant for when some mod is off.
    fn may_be_own_doing(&self, id: OpId, table: &Table) -> bool {
        let step = self.loaded.step(id);
        let mut members = step.module().criteria_of(&step.group).into_iter().flat_map(|criteria| &criteria.members);
        self.deletions().by_file.contains(&(table.name.as_str(), id.input))
            || members.any(|member| member.inverse && member.condition == Some(Condition::Mod))
    }

    fn deletions(&self) -> &Deletions<'a> {
        self.deletions.get_or_init(|| {
            let (journal, mut found) = (self.loaded.journal(), Deletions::default());
            for (table, deletions) in &journal.deletions {
                for by in deletions.chunk_by(|a, b| a.by == b.by).map(|run| run[0].by) {
                    found.by_file.insert((table, by.input));
                    let is_cascade = self.loaded.target(journal.op(by)).is_some_and(|target| target.name != **table);
                    found.by_cascade.extend(is_cascade.then_some(table.as_str()));
                }
            }
            found
        })
    }
}
