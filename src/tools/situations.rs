//! The ages, and the menus, that a command covers.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use crate::model::load::{Choices, Configuration, Workspace};
use crate::rules;
use crate::syntax::modinfo::{AgeId, Ages, Database, Module, Scope};

/// One configuration for each age and one for the menus, or only those that `age` and `database` leave.
pub fn configurations(
    workspace: &Workspace,
    subjects: &[Arc<Module>],
    age: Option<AgeId>,
    database: Option<Database>,
    choices: &Choices,
) -> Result<Vec<Configuration>> {
    let scope = database.and_then(Database::only_scope).or(age.map(|_| Scope::Game));
    let mut configurations = Vec::new();
    if scope != Some(Scope::Shell) {
        let ages =
            workspace.ages(subjects)?.iter().map(Some).filter(|&other| age.is_none() || age == other).collect_vec();
        configurations.extend(workspace.chosen(subjects, Scope::Game, &ages, choices)?);
    }
    if scope != Some(Scope::Game) {
        configurations.extend(workspace.chosen(subjects, Scope::Shell, &[age], choices)?);
    }
    Ok(configurations)
}

/// The configuration of a command that builds one database: in the age asked for, or the first that the mods have data for.
pub fn one_database(
    workspace: &Workspace,
    database: Database,
    age: Option<AgeId>,
    choices: &Choices,
) -> Result<Configuration> {
    let subjects = workspace.distinct_subjects().0;
    workspace.chosen_for(&subjects, database, rules::age_for(workspace, &subjects, age)?, choices)
}

/// An age as it was typed, among the game's and those that the mods add.
pub fn parse_age(workspace: &Workspace, age: Option<&str>) -> Result<Option<AgeId>> {
    let Some(age) = age else { return Ok(None) };
    let find = |ages: &Ages| ages.parse(age).map(|index| Some(ages.0[index])).map_err(anyhow::Error::msg);
    find(&workspace.game.ages).or_else(|_| find(&workspace.ages(&workspace.distinct_subjects().0)?))
}

/// The same, with `None` for `all`.
pub fn parse_age_or_all(workspace: &Workspace, age: Option<&str>) -> Result<Option<AgeId>> {
    parse_age(workspace, age.filter(|age| !age.eq_ignore_ascii_case("all")))
}
