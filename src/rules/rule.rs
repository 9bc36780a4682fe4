//! What a rule is.

use std::sync::Arc;

use super::conflicts::Examine;
use super::{Context, Findings};
use crate::model::load::{LoadedDb, Snapshot};
use crate::syntax::modinfo::Module;
use crate::syntax::{Diagnostic, Location, Severity};

pub struct Rule {
    pub name: &'static str,
    /// The highest that it reports. A finding that is less sure may be lower.
    pub severity: Severity,
    /// One sentence: what it reports.
    pub what: &'static str,
    pub why: &'static str,
    /// Files that it reports, each after a line `--- path`. They run as tests, as `good` does.
    pub bad: &'static str,
    pub good: &'static str,
    pub check: Check,
}

#[derive(Clone, Copy)]
pub enum Check {
    /// Reported while files are read.
    Reading,
    /// Reported by `conflicts`, and never by `check`.
    Together(&'static [Examine]),
    /// Reported by `doctor`, from what the game left in the user's folder.
    Launch,
    /// Runs once for each mod.
    Mod(fn(&Context<'_>, &Arc<Module>, &mut Findings)),
    /// Runs once, with every configuration in view. A finding holds in the ages that load its file.
    Once(fn(&Context<'_>, &mut Findings)),
    /// Runs for each configuration.
    Snapshot(fn(&Context<'_>, &Snapshot, &mut Findings)),
    /// Runs for each distinct database that a mod wrote to, with the first snapshot that has it.
    Database(fn(&Context<'_>, &Snapshot, &LoadedDb, &mut Findings)),
}

impl Rule {
    pub fn at(&self, location: Location, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(self.name, self.severity, location, message)
    }
}
