//! The ages that mods add to the game's.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::{Purpose, Workspace};
use crate::game::age_types;
use crate::syntax::modinfo::{Ages, Condition, Database, Module, Scope, Setting};

impl Workspace {
    /// The game's ages, and each one that `subjects` or the mods loaded with them define and have criteria for.
    pub fn ages(&self, subjects: &[Arc<Module>]) -> Result<Ages> {
        let (shipped, setting) = (&self.game.ages, self.setting_of_mods(subjects, true));
        let shell = self.configure(subjects, Scope::Shell, setting.clone());
        let mods = shell.lineup.modules.iter().filter(|module| !module.shipped);
        let members = mods.flat_map(|module| &module.criteria).flat_map(|criteria| &criteria.members);
        let about_ages = members.filter(|criterion| criterion.condition.is_some_and(Condition::is_about_age));
        let named = about_ages.flat_map(|criterion| criterion.values()).filter(|age| shipped.get(age).is_none());
        let named = named.map(str::to_owned).unique().collect_vec();
        if named.is_empty() {
            return Ok(shipped.clone());
        }
        let mut types = age_types(self.snapshot(subjects, shell, Database::Frontend, Purpose::Check)?.main());
        if !named.iter().all(|age| types.contains(age)) {
            // An age that the menus do not offer can still follow the last one.
            let last = self.configure(subjects, Scope::Game, Setting { age: shipped.iter().next_back(), ..setting });
            let last = self.snapshot(subjects, last, Database::Gameplay, Purpose::Check)?;
            types.extend(last.main().distinct("Ages", "AgeType"));
        }
        let is_wanted = |age: &String| shipped.get(age).is_some() || named.contains(age);
        Ok(shipped.with_added(&types.into_iter().unique().filter(is_wanted).collect_vec()))
    }
}
