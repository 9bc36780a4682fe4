//! A whole check as users see it: each mod alone, the project's settings applied, one diagnostic per cause.

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use crate::config::Config;
use crate::lint::{self, Outcome};
use crate::load::Workspace;
use crate::modinfo::Module;
use crate::source::Severity;

#[derive(Clone, Copy, Default)]
pub struct Options {
    /// Report only this age.
    pub age: Option<usize>,
    pub notes: bool,
}

pub fn run(workspace: &Workspace, _config: &Config, options: Options) -> Result<Outcome> {
    let mut outcome = workspace.game.with_sound_cache(|_| check_each(workspace, options))?;
    outcome.diagnostics.retain(|diagnostic| options.notes || diagnostic.severity != Severity::Note);
    outcome.diagnostics = lint::merge_causes(outcome.diagnostics);
    Ok(outcome)
}

fn check_each(workspace: &Workspace, options: Options) -> Result<Outcome> {
    if workspace.subjects.len() > 1 {
        workspace.game.prepare()?;
        workspace.game.conventions()?;
    }
    let check = |module: &Arc<Module>| {
        let mut outcome = lint::check(workspace, std::slice::from_ref(module), options.age, &|_| true)?;
        for cause in outcome.diagnostics.iter_mut().filter_map(|diagnostic| diagnostic.cause.as_mut()) {
            cause.push_str(&module.source.path.to_string_lossy());
        }
        if workspace.subjects.len() > 1 {
            workspace.forget(module);
        }
        Ok(outcome)
    };
    let outcomes: Vec<Outcome> = workspace.subjects.par_iter().map(check).collect::<Result<_>>()?;
    let mut all = Outcome::default();
    outcomes.into_iter().for_each(|outcome| all.absorb(outcome));
    Ok(all)
}
