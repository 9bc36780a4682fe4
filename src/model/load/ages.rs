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
        let keeps_to_the_game = |module: &Arc<Module>| {
            module.dependencies.iter().all(|id| self.game.module(id).is_some())
                && self.other_ages(module).next().is_none()
        };
        if subjects.iter().chain(&self.companions).all(keeps_to_the_game) {
            return Ok(self.game.ages.clone());
        }
        Ok(self.usual_setting(subjects, true)?.ages)
    }

    /// The setting of `main_menu`, with the ages that its mods add.
    pub(super) fn usual_setting(&self, subjects: &[Arc<Module>], optional_companions: bool) -> Result<Setting> {
        let (shipped, menu) = (&self.game.ages, self.main_menu(subjects, optional_companions));
        let mods = menu.lineup.modules.iter().filter(|module| !module.shipped);
        let named = mods.flat_map(|module| self.other_ages(module)).map(str::to_owned).collect_vec();
        if named.is_empty() {
            return Ok(menu.setting);
        }
        let setting = menu.setting.clone();
        let mut types = age_types(self.snapshot(subjects, menu, Database::Frontend, Purpose::Check)?.main());
        if !named.iter().all(|age| types.contains(age)) {
            // An age that the menus do not offer can still follow the last one.
            let last = Setting { age: shipped.iter().next_back(), ..setting.clone() };
            let last = self.configure(subjects, Scope::Game, last);
            types.extend(
                self.snapshot(subjects, last, Database::Gameplay, Purpose::Check)?.main().distinct("Ages", "AgeType"),
            );
        }
        let is_wanted = |age: &String| shipped.get(age).is_some() || named.contains(age);
        Ok(Setting { ages: shipped.with_added(&types.into_iter().unique().filter(is_wanted).collect_vec()), ..setting })
    }

    /// The ages that a mod's criteria name and the game lacks.
    fn other_ages<'a>(&'a self, module: &'a Module) -> impl Iterator<Item = &'a str> {
        let members = module.criteria.iter().flat_map(|criteria| &criteria.members);
        let about_ages = members.filter(|criterion| criterion.condition.is_some_and(Condition::is_about_age));
        about_ages.flat_map(|criterion| criterion.values()).filter(|age| self.game.ages.get(age).is_none())
    }
}
