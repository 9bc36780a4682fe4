//! The ages, and the menus, that a command covers.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use crate::model::load::{Choices, Configuration, Workspace};
use crate::syntax::modinfo::{AgeId, Database, Module, Scope};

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
