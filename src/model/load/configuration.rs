//! One way to start the game: a scope, an age, the active mods and the setup options.

use std::sync::Arc;

use arcstr::ArcStr;
use itertools::Itertools;

use super::Workspace;

use crate::syntax::modinfo::{
    ActiveGroup, AgeId, Database, IMPLICIT_DEPENDENCIES, Lineup, Module, Scope, Setting, Step,
};

/// The mods and action groups that load in one scope under one setting.
#[derive(Clone)]
pub struct Configuration {
    pub scope: Scope,
    pub setting: Setting,
    pub lineup: Lineup,
    pub groups: Vec<ActiveGroup>,
    /// Mods that count as active but were not found, so their rows are missing.
    pub unavailable: Vec<ArcStr>,
    /// How it differs from the default for its age. `None` for the default.
    pub difference: Option<String>,
}

impl Configuration {
    pub fn age(&self) -> Option<AgeId> {
        self.setting.age
    }

    /// The files that load into a database, in every display language.
    pub fn steps(&self, database: Database) -> Vec<Step> {
        self.lineup.data_steps(&self.groups, database)
    }

    /// The part of `difference` that the groups loading a file ask about, or all of it if they ask about none.
    pub fn difference_for(&self, steps: &[&Step]) -> Option<String> {
        let criteria = steps.iter().filter_map(|step| step.module().criteria_of(&step.group));
        let asked = criteria
            .flat_map(|criteria| &criteria.members)
            .map(|criterion| criterion.option.as_ref().unwrap_or(&criterion.value).as_str())
            .collect_vec();
        let whole = self.difference.as_ref()?;
        let is_asked = |part: &&str| part.split([' ', '=']).any(|word| asked.contains(&word));
        Some(whole.split(", ").filter(is_asked).join(", "))
            .filter(|part| !part.is_empty())
            .or_else(|| Some(whole.clone()))
    }
}

impl Workspace {
    /// The shell with the game's modules, `subjects` and the companions that they do not treat as optional.
    pub(super) fn main_menu(&self, subjects: &[Arc<Module>], optional_companions: bool) -> Configuration {
        let is_optional = |id: &str| {
            subjects.iter().flat_map(|module| &module.criteria).any(|criteria| criteria.wanted_mods().contains(id))
        };
        let companions = self.companions.iter().filter(|module| optional_companions || !is_optional(&module.id));
        let mut setting = self.game.setting(None);
        setting.mods.extend(companions.chain(subjects).map(|module| (module.id.clone(), module.versions())));
        self.configure(subjects, Scope::Shell, setting)
    }

    /// Adds whatever the active mods depend on, and puts them in order.
    pub(super) fn configure(&self, subjects: &[Arc<Module>], scope: Scope, mut setting: Setting) -> Configuration {
        let subject = |id: &str| subjects.iter().find(|module| module.id == id);
        let replacement = |id: &str| subject(id).or_else(|| self.companions.iter().find(|module| module.id == id));
        let shipped = self.game.modules.iter().map(|module| module.id.clone());
        let mut pending: Vec<ArcStr> = shipped
            .chain(setting.mods.keys().filter(|id| subject(id).is_none()).cloned())
            .chain(subjects.iter().map(|module| module.id.clone()))
            .collect();
        pending.retain(|id| {
            setting.mods.contains_key(id) || IMPLICIT_DEPENDENCIES.contains(&id.as_str()) || subject(id).is_some()
        });
        let (mut modules, mut unavailable): (Vec<Arc<Module>>, Vec<ArcStr>) = Default::default();
        let mut next = 0;
        while let Some(id) = pending.get(next).cloned() {
            next += 1;
            if modules.iter().any(|module| module.id == id) || unavailable.contains(&id) {
                continue;
            }
            let module = replacement(&id).or_else(|| self.game.module(&id)).or_else(|| self.find_mod(&id));
            setting.mods.entry(id.clone()).or_default().extend(module.iter().flat_map(|module| module.versions()));
            match module {
                Some(module) => {
                    pending.extend(
                        module
                            .dependencies
                            .iter()
                            .map(|id| ArcStr::from(id.as_str()))
                            .filter(|id| !IMPLICIT_DEPENDENCIES.contains(&id.as_str())),
                    );
                    modules.push(Arc::clone(module));
                }
                None => unavailable.push(id),
            }
        }
        setting.mods.values_mut().for_each(|versions| *versions = versions.iter().unique().cloned().collect());
        let lineup = Lineup::new(&modules);
        Configuration { groups: lineup.groups(scope, &setting), scope, setting, lineup, unavailable, difference: None }
    }
}
