//! What the setup screen offers: options with their defaults, leaders and civilizations.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use arcstr::ArcStr;

use super::{Purpose, Workspace};
use crate::syntax::modinfo::{AgeId, Condition, Database, Module, Scope, Setting};

/// What the setup screen offers and starts with.
#[derive(Default)]
pub(super) struct Setup {
    pub options: BTreeMap<ArcStr, ArcStr>,
    option_groups: Arc<[(String, String)]>,
    leaders: Vec<String>,
    /// Each civilization with the age in which it can be picked.
    civilizations: Vec<(String, String)>,
}

impl Setup {
    pub fn apply(&self, setting: &Setting, age: Option<AgeId>) -> Setting {
        let mut setting = Setting {
            age,
            options: self.options.clone(),
            option_groups: Arc::clone(&self.option_groups),
            ..setting.clone()
        };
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
            option_groups: pairs("SELECT ConfigurationKey, ConfigurationGroup FROM Parameters WHERE ConfigurationGroup NOTNULL").collect(),
leaders: frontend.distinct("Leaders", "LeaderType"),
            civilizations: pairs("SELECT CivilizationType, AgeType FROM Civilizations c JOIN Ages a ON c.Domain = a.PlayerCivilizationDomain").collect(),
        })
    }
}
