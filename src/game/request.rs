//! Which of the game's files a base is to hold.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHasher;

use super::ENGLISH;
use crate::syntax::modinfo::{Database, Lineup, Module, Scope, Setting, Step};

/// A database with some of the game's files loaded.
#[derive(Clone)]
pub struct BaseRequest {
    pub database: Database,
    pub steps: Vec<Step>,
    /// Likely to be wanted again, so worth its room on disk.
    pub keep: bool,
}

impl BaseRequest {
    /// What shipped `modules` load in English. A setting with no age means the shell.
    pub(super) fn of(modules: &[Arc<Module>], database: Database, setting: &Setting) -> Self {
        let lineup = Lineup::new(modules);
        let scope = database.only_scope().unwrap_or(if setting.age.is_some() { Scope::Game } else { Scope::Shell });
        let mut steps = lineup.data_steps(&lineup.groups(scope, setting), database);
        steps.retain(|step| step.loads_in(ENGLISH));
        Self { database, steps, keep: true }
    }

    pub(super) fn key(&self) -> u64 {
        let mut key = FxHasher::default();
        self.database.hash(&mut key);
        self.steps.iter().for_each(|step| (&step.module().id, step.item().written.as_str()).hash(&mut key));
        key.finish()
    }
}
