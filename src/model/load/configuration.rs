//! One way to start the game: a scope, an age, the active mods and the setup options.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use arcstr::ArcStr;
use itertools::Itertools;

use super::{Purpose, Workspace};

use crate::syntax::modinfo::{
    ActiveGroup, AgeId, Ages, Condition, Database, IMPLICIT_DEPENDENCIES, Lineup, Module, Scope, Setting, Step,
};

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

/// What the setup screen offers and starts with.
#[derive(Default)]
pub(super) struct Setup {
    pub options: BTreeMap<ArcStr, ArcStr>,
    leaders: Vec<String>,
    /// Each civilization with the age in which it can be picked.
    civilizations: Vec<(String, String)>,
}

impl Setup {
    pub fn apply(&self, setting: &Setting, age: Option<AgeId>) -> Setting {
        let mut setting = Setting { age, options: self.options.clone(), ..setting.clone() };
        let in_age = |(_, of): &&(String, String)| age.is_none_or(|age| of.as_str() == age);
        let civilizations = self.civilizations.iter().filter(in_age).map(|(civilization, _)| civilization);
        setting.playable = self.leaders.iter().chain(civilizations).map(Into::into).collect();
        setting
    }

    /// Whether the menus know this leader or civilization at all.
    pub fn knows(&self, name: &str) -> bool {
        self.leaders
            .iter()
            .chain(self.civilizations.iter().map(|(civilization, _)| civilization))
            .any(|known| known == name)
    }
}

impl Workspace {
    /// The setting with the game's modules, `subjects` and the companions that they do not treat as optional.
    pub(super) fn usual_setting(&self, subjects: &[Arc<Module>], optional_companions: bool) -> Result<Setting> {
        Ok(Setting { ages: self.ages(subjects)?, ..self.setting_of_mods(subjects, optional_companions) })
    }

    /// The same, before the ages that mods add are known.
    pub(super) fn setting_of_mods(&self, subjects: &[Arc<Module>], optional_companions: bool) -> Setting {
        let is_optional = |id: &str| {
            subjects.iter().flat_map(|module| &module.criteria).any(|criteria| criteria.wanted_mods().contains(id))
        };
        let companions = self.companions.iter().filter(|module| optional_companions || !is_optional(&module.id));
        let mut setting = self.game.setting(None);
        setting.mods.extend(companions.chain(subjects).map(|module| (module.id.clone(), module.versions())));
        self.configure(subjects, Scope::Shell, setting).setting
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

    /// Reads the setup data, if any active mod's criteria ask about it.
    pub(super) fn setup(&self, subjects: &[Arc<Module>], setting: &Setting, wanted: bool) -> Result<Setup> {
        let shell = self.configure(subjects, Scope::Shell, setting.clone());
        let asks =
            |condition| matches!(condition, Condition::OptionMatches | Condition::OptionContains | Condition::Playable);
        let mods = shell.lineup.modules.iter().filter(|module| !module.shipped);
        if !wanted && !mods.flat_map(|module| &module.criteria).any(|criteria| criteria.uses(asks)) {
            return Ok(Setup::default());
        }
        let shell = self.snapshot(subjects, shell, Database::Frontend, Purpose::Check)?;
        let frontend = shell.main();
        let pairs = |sql| frontend.select(sql, &[]).into_iter().map(|row| (row[0].to_string(), row[1].to_string()));
        let defaults = pairs(
            "SELECT ConfigurationKey, DefaultValue FROM Parameters WHERE DefaultValue IS NOT NULL ORDER BY rowid DESC",
        );
        Ok(Setup {
            options: defaults.map(|(key, value)| (key.into(), value.into())).collect(),
            leaders: frontend.distinct("Leaders", "LeaderType"),
            civilizations: pairs("SELECT CivilizationType, AgeType FROM Civilizations c JOIN Ages a ON c.Domain = a.PlayerCivilizationDomain").collect(),
        })
    }
}

/// `with x, without y, Speed=FAST`.
pub(super) fn describe_difference(usual: &Setting, other: &Setting) -> String {
    let only_in = |a: &Setting, b: &Setting, word: &str| {
        let mods = a.mods.keys().filter(|id| !b.mods.contains_key(*id));
        mods.chain(a.playable.difference(&b.playable)).map(|name| format!("{word} {name}")).collect_vec()
    };
    let options = other
        .options
        .iter()
        .filter(|(id, value)| usual.options.get(*id) != Some(value))
        .map(|(id, value)| format!("{id}={value}"));
    let start = other.first_age.map(|age| format!("started in {}", Ages::short(&age)));
    only_in(other, usual, "with")
        .into_iter()
        .chain(only_in(usual, other, "without"))
        .chain(start)
        .chain(options)
        .join(", ")
}
