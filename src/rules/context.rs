//! What every rule may ask about the mods under test and the game.

use std::ops::Deref;

use super::Findings;
use crate::model::load::LoadedDb;
use crate::model::names::{ModRow, NameIndex, Namespace, Resolution};
use crate::syntax::Diagnostic;
use crate::syntax::modinfo::Database;

/// The mods' names, and whatever else several rules share.
pub struct Context<'a> {
    names: NameIndex<'a>,
}

impl<'a> Deref for Context<'a> {
    type Target = NameIndex<'a>;

    fn deref(&self) -> &NameIndex<'a> {
        &self.names
    }
}

impl<'a> Context<'a> {
    pub(super) fn new(names: NameIndex<'a>) -> Self {
        Self { names }
    }
}

/// Older spellings, until their last callers have moved.
impl Context<'_> {
    pub fn is_in_doubt(&self, name: &str) -> bool {
        self.is_unloaded(name)
    }

    pub fn is_complete(&self, table: &str, name: &str) -> bool {
        self.can_trust_absence(Database::Gameplay, table, name)
    }

    pub fn nearest(&self, loaded: &LoadedDb, table: &str, column: &str, written: &str) -> Option<String> {
        let names =
            if table == "LocalizedText" { Namespace::text() } else { Namespace::of(loaded.database, table, column) };
        self.suggest(loaded, &names, written).map(|meant| meant.name)
    }

    pub fn report_undefined(
        &self,
        row: &ModRow<'_>,
        name: &str,
        meant: Option<&str>,
        finding: Diagnostic,
        findings: &mut Findings,
    ) {
        let meant = meant.map(|meant| crate::model::names::Suggestion::new(name, meant, false));
        let resolution = self.unless_mods_are_absent(row.site(), name, meant);
        self.report(finding, name, if self.is_unloaded(name) { Resolution::Found } else { resolution }, findings);
    }
}
