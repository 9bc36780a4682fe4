//! Why a name that a row refers to is not there, and whether that is the mod's mistake.

use itertools::Itertools;

use super::guess::is_slip;
use super::{Context, Findings, Withheld};
use crate::db::{OpId, Row};
use crate::model::load::{LoadedDb, Snapshot};
use crate::syntax::Diagnostic;
use crate::syntax::modinfo::{Ages, Scope};
use crate::syntax::ops::Value;

/// A row that was looked for and not found.
pub struct Absent<'a> {
    pub snapshot: &'a Snapshot,
    pub loaded: &'a LoadedDb,
    pub table: &'a str,
    pub columns: &'a [String],
    pub values: &'a [Value],
}

impl Absent<'_> {
    fn name(&self) -> String {
        self.values.iter().join(", ")
    }

    /// Completes a finding with the reason for the absence. `None` if it is another mistake's doing, or is withheld.
    pub fn explain(&self, context: &Context<'_>, finding: Diagnostic, findings: &mut Findings) -> Option<Diagnostic> {
        let name = self.name();
        let journal = self.loaded.journal();
        if self.values.iter().any(|value| self.loaded.was_lost(&value.to_string()))
            || context.is_in_misnamed_file(&name)
        {
            return None;
        }
        if let Some(op) = self.remover().filter(|_| !journal.overfull.contains(&self.table.to_lowercase())) {
            let help =
                format!("`{name}` was in `{}` until `{}` removed it.", self.table, self.loaded.step(op).item().written);
            return Some(finding.related(journal.head(op), "deleted here").help(help));
        }
        if self.loaded.is_incomplete(self.table) {
            if !journal.unjudged.is_empty() {
                findings.withhold(Withheld::Catalog, finding.location);
            }
            return None;
        }
        let meant = self.nearest(context);
        if let Some(explained) = self.elsewhere(context, &finding) {
            return Some(context.allow_for_newer_game(explained, &name, None));
        }
        if let Some(moved) = meant.as_deref().and_then(|meant| self.blame_definition(context, &finding, meant)) {
            return Some(moved);
        }
        if let Some(file) = context.unlisted_file_with(&name) {
            return Some(finding.help(format!("`{}` has it, but the modinfo does not list that file.", file.name)));
        }
        let unavailable = &self.snapshot.configuration.unavailable;
        let is_own_slip = meant.as_deref().is_some_and(|meant| is_slip(&name, meant) && self.find_own(meant));
        if !unavailable.is_empty() && !is_own_slip {
            findings.withhold(Withheld::Unavailable(unavailable.clone()), finding.location);
            return None;
        }
        if let Some(explained) = context.deleted_by_game(self.loaded, &name, &finding) {
            return Some(explained);
        }
        Some(context.allow_for_newer_game(finding.suggest(&name, meant.as_ref()), &name, meant.as_deref()))
    }

    /// The snapshots of this scope that do have the row.
    pub fn holders<'a>(&self, context: &Context<'a>) -> Vec<(&'a Snapshot, &'a LoadedDb, Row)> {
        let same_scope = context
            .every(self.loaded.database)
            .filter(|(snapshot, _)| snapshot.configuration.scope == self.snapshot.configuration.scope);
        same_scope
            .filter_map(|(snapshot, loaded)| {
                Some((snapshot, loaded, loaded.matching(self.table, self.columns, self.values).pop()?))
            })
            .collect()
    }

    /// The operation that deleted the row or changed its key.
    pub fn remover(&self) -> Option<OpId> {
        let (journal, table) = (self.loaded.journal(), self.table);
        let deletions = || journal.deletions.get(table).into_iter().flatten();
        let Some(original) = self.loaded.overlay.base.matching(table, self.columns, self.values).pop() else {
            let spelt_it = |op: OpId| self.values.iter().all(|value| journal.op(op).span_of(value).is_some());
            return deletions().find(|deletion| deletion.inserted.is_some_and(spelt_it)).map(|deletion| deletion.by);
        };
        let deleted = deletions().find(|deletion| deletion.rowid == original.rowid).map(|deletion| deletion.by);
        deleted
            .or_else(|| journal.history(table, original.rowid)?.writers().next())
            .or_else(|| journal.replaced.get(table).copied())
    }

    fn nearest(&self, context: &Context<'_>) -> Option<String> {
        let ([column], [Value::Text(written)]) = (self.columns, self.values) else { return None };
        context.nearest(self.loaded, self.table, column, written)
    }

    /// When several rows agree on a name and only the mod's definition differs, the slip is in the definition.
    fn blame_definition(&self, context: &Context<'_>, finding: &Diagnostic, defined: &str) -> Option<Diagnostic> {
        let name = self.name();
        let row = self.loaded.find(self.table, &self.columns[0], defined).pop()?;
        let location = self.loaded.as_own(&row)?.at(&self.columns[0]);
        let places = |name| {
            context
                .mentions(name)
                .map(|(row, column)| row.at(column))
                .dedup_by(|a, b| a.key() == b.key())
                .take(2)
                .count()
        };
        if !is_slip(&name, defined) || places(defined) != 1 || places(&name) < 2 {
            return None;
        }
        let message = format!("`{}` has `{defined}`, but the rows that refer to it say `{name}`", self.table);
        let moved =
            Diagnostic { location, message, ..finding.clone() }.related(finding.location.clone(), "referred to here");
        Some(moved.suggest(defined, Some(name)))
    }

    fn find_own(&self, name: &str) -> bool {
        self.loaded.find(self.table, &self.columns[0], name).iter().any(|row| self.loaded.as_own(row).is_some())
    }

    /// Explains a row that another age, setup or DLC has.
    fn elsewhere(&self, context: &Context<'_>, finding: &Diagnostic) -> Option<Diagnostic> {
        let (name, here) = (self.name(), &self.snapshot.configuration);
        let holders = self.holders(context);
        let unmodded = (here.scope == Scope::Game).then_some(here.setting.age).flatten();
        let switched_off = || {
            let base = context.game.base(self.loaded.database, unmodded).ok()?;
            base.origin(self.table, base.matching(self.table, self.columns, self.values).pop()?.rowid)
        };
        let any_dlc_off = context.game.modules.iter().any(|module| !here.setting.mods.contains_key(&module.id));
        if let Some(origin) = any_dlc_off
            .then(switched_off)
            .flatten()
            .filter(|origin| !here.setting.mods.contains_key(origin.file.module.as_str()))
        {
            let help = format!("`{name}` is defined by DLC `{}`, which is not active here.", origin.file.module);
            return Some(finding.clone().related(origin.location(), "defined here").help(help));
        }
        let same_age = holders.iter().find(|(snapshot, ..)| snapshot.configuration.setting.age == here.setting.age);
        let (snapshot, loaded, row) = same_age.or(holders.first())?;
        let help = if same_age.is_some() {
            format!(
                "`{name}` is defined only in another setup ({}).",
                snapshot.configuration.difference.as_deref().unwrap_or("the default")
            )
        } else {
            let ages = holders.iter().filter_map(|(snapshot, ..)| snapshot.configuration.age()).unique();
            format!("`{name}` is defined only in {}.", Ages::phrase(ages))
        };
        Some(
            finding
                .clone()
                .related(loaded.location_of(row), "defined here")
                .help(help)
                .help("Load the two under the same criteria."),
        )
    }
}

impl Context<'_> {
    /// Explains a name that one of the game's files defines and a later one deletes. A catalog does not know these.
    pub(super) fn deleted_by_game(&self, loaded: &LoadedDb, name: &str, finding: &Diagnostic) -> Option<Diagnostic> {
        let removal = loaded.overlay.base.removal(name)?;
        let module = &removal.file.module;
        let what = if self.game.is_dlc(module) { "DLC" } else { "The game's module" };
        let help = format!("{what} `{module}` deletes `{name}`.");
        Some(finding.clone().related(removal.location(), "deleted here").help(help))
    }
}
