//! The rules of every age at once, for work that outlasts one reading of the mods.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::AgeRules;
use crate::model::load::{Choices, Workspace};
use crate::sim::board::Rules;
use crate::syntax::Diagnostic;
use crate::syntax::modinfo::Ages;

/// The rules of every age, with the mods as they were at one moment.
pub struct Rulebook {
    pub ages: Ages,
    rules: Vec<Arc<Rules>>,
    /// What the game would refuse in the mods.
    pub errors: Vec<Diagnostic>,
}

impl Rulebook {
    pub fn load(workspace: &Workspace, choices: &Choices) -> Result<Self> {
        workspace.game.with_sound_cache(|_| {
            let loaded = AgeRules::new(workspace, choices.clone())?;
            let ages = loaded.ages.clone();
            let rules = (0..ages.0.len()).map(|age| loaded.get(age)).collect::<Result<_>>()?;
            Ok(Self { ages, rules, errors: loaded.finish(String::new(), Vec::new())?.diagnostics })
        })
    }

    pub fn of_age(&self, age: usize) -> Result<Arc<Rules>> {
        self.rules.get(age).cloned().context("the game has no such age")
    }
}
