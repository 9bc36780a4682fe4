//! The ages, and the menus, that a command covers.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use crate::model::load::{Choices, Configuration, Workspace};
use crate::syntax::modinfo::{Database, Module, Scope};

/// One configuration for each age and one for the menus, or only those that `age` and `database` leave.
pub fn configurations(
    workspace: &Workspace,
    subjects: &[Arc<Module>],
    age: Option<usize>,
    database: Option<Database>,
    choices: &Choices,
) -> Result<Vec<Configuration>> {
    let scope = database.and_then(Database::only_scope).or(age.map(|_| Scope::Game));
    let mut configurations = Vec::new();
    if scope != Some(Scope::Shell) {
        let ages = workspace.game.ages.indices().filter(|&index| age.is_none_or(|age| age == index));
        configurations.extend(workspace.chosen(subjects, Scope::Game, &ages.map(Some).collect_vec(), choices)?);
    }
    if scope != Some(Scope::Game) {
        configurations.extend(workspace.chosen(subjects, Scope::Shell, &[age], choices)?);
    }
    Ok(configurations)
}
