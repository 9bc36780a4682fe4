//! The configurations that the user chooses, for the commands that look into the data or write it out.

use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use itertools::Itertools;

use super::{Configuration, Workspace};
use crate::syntax::modinfo::{AgeId, Database, IMPLICIT_DEPENDENCIES, Module, Scope, Setting};
use crate::syntax::nearest;

/// What the user may choose about a load.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// Setup options, as ids and values.
    pub set: Vec<(String, String)>,
    pub without: Vec<String>,
}

impl Workspace {
    /// One configuration for each of `ages`.
    pub fn chosen(
        &self,
        subjects: &[Arc<Module>],
        scope: Scope,
        ages: &[Option<AgeId>],
        choices: &Choices,
    ) -> Result<Vec<Configuration>> {
        let mut usual = self.usual_setting(subjects, true)?;
        self.switch_off(subjects, &mut usual, &choices.without)?;
        let mut setup = self.setup(subjects, &usual, !choices.set.is_empty())?;
        let modules = self.configure(subjects, scope, usual.clone()).lineup.modules;
        let members = modules.iter().flat_map(|module| &module.criteria).flat_map(|criteria| &criteria.members);
        let asked = members.map(|criterion| criterion.option.as_ref().unwrap_or(&criterion.name).to_string());
        let known = asked.chain(setup.options.keys().map(ToString::to_string)).collect_vec();
        for (id, value) in &choices.set {
            ensure!(
                known.contains(id),
                "no setup option is named `{id}`{}",
                hint(id, known.iter().map(String::as_str))
            );
            setup.options.insert(id.into(), value.into());
        }
        Ok(ages.iter().map(|&age| self.configure(subjects, scope, setup.apply(&usual, age))).collect())
    }

    /// The configuration for a command that builds one database. With no `age`, it is the first that the subjects
    /// have data for. Text, icons and colours come from the game scope, unless the subjects have them only in the shell.
    pub fn chosen_for(
        &self,
        subjects: &[Arc<Module>],
        database: Database,
        age: Option<AgeId>,
        choices: &Choices,
    ) -> Result<Configuration> {
        let has_data = |configuration: &Configuration| {
            configuration.groups.iter().any(|group| subjects.contains(&group.module) && group.writes(database))
        };
        let mut candidates = Vec::new();
        if database != Database::Frontend {
            let ages = if age.is_some() { vec![age] } else { self.ages(subjects)?.iter().map(Some).collect() };
            candidates = self.chosen(subjects, Scope::Game, &ages, choices)?;
        }
        if database == Database::Frontend
            || database != Database::Gameplay && age.is_none() && !candidates.iter().any(has_data)
        {
            candidates.extend(self.chosen(subjects, Scope::Shell, &[age], choices)?);
        }
        candidates.into_iter().find_or_first(has_data).ok_or_else(|| anyhow!("the game has no ages"))
    }

    fn switch_off(&self, subjects: &[Arc<Module>], setting: &mut Setting, without: &[String]) -> Result<()> {
        let active = setting.mods.keys().cloned().collect_vec();
        for id in without {
            ensure!(
                active.iter().any(|known| known == id),
                "no active module is named `{id}`{}",
                hint(id, active.iter().map(|id| id.as_str()))
            );
            ensure!(!IMPLICIT_DEPENDENCIES.contains(&id.as_str()), "the game cannot run without `{id}`");
            ensure!(
                subjects.iter().all(|subject| subject.id != *id),
                "`{id}` is among the paths; leave its path out instead"
            );
            setting.mods.remove(id.as_str());
        }
        let modules = self.configure(subjects, Scope::Game, setting.clone()).lineup.modules;
        for module in modules.iter().filter(|module| setting.mods.contains_key(&module.id)) {
            if let Some(needed) =
                module.dependencies.iter().find(|needed| without.iter().any(|id| id == needed.as_str()))
            {
                bail!("`{}` depends on `{needed}`, so it cannot load without it", module.id);
            }
        }
        Ok(())
    }
}

fn hint<'a>(written: &str, known: impl Iterator<Item = &'a str>) -> String {
    nearest(written, known).map(|meant| format!("; did you mean `{meant}`?")).unwrap_or_default()
}
