//! Every database of a configuration: which files it loads, and on which base.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;

use super::job::{Job, is_subject, run};
use super::{Configuration, Loaded, Workspace};
use crate::db::{Input, Recovery};
use crate::game::{BaseRequest, ENGLISH};
use crate::syntax::modinfo::{Database, Module, Step};

pub struct World {
    pub configuration: Configuration,
    /// The scope's databases in English, then again for each other display language that a mod lists files for.
    pub databases: Vec<Arc<Loaded>>,
}

impl World {
    /// A database in English. Gameplay and frontend are each in one scope only.
    pub fn get(&self, database: Database) -> Option<&Arc<Loaded>> {
        self.databases.iter().find(|loaded| loaded.database == database)
    }

    /// Gameplay or frontend.
    pub fn main(&self) -> &Arc<Loaded> {
        &self.databases[0]
    }
}

impl Workspace {
    pub fn worlds(
        &self,
        subjects: &[Arc<Module>],
        configurations: Vec<Configuration>,
        recovery: Recovery,
    ) -> Result<Vec<World>> {
        let mut plans = Vec::new();
        for (world, configuration) in configurations.iter().enumerate() {
            let all = configuration
                .scope
                .databases()
                .map(|database| (database, configuration.lineup.data_steps(&configuration.groups, database)));
            plans.extend(all.iter().map(|(database, steps)| (world, *database, None, in_language(steps, ENGLISH))));
            for (database, steps) in &all {
                let locales = steps
                    .iter()
                    .filter(|step| is_subject(subjects, step))
                    .filter_map(|step| step.item().locale.as_ref());
                let locales = locales
                    .filter(|locale| !locale.eq_ignore_ascii_case(ENGLISH))
                    .unique_by(|locale| locale.to_lowercase());
                plans.extend(
                    locales.map(|locale| (world, *database, Some(locale.to_string()), in_language(steps, locale))),
                );
            }
        }
        self.read_ahead(plans.iter().flat_map(|(.., steps)| steps));
        let (owners, mut jobs): (Vec<usize>, Vec<Job>) = plans
            .into_iter()
            .map(|(world, database, locale, steps)| Ok((world, self.job(database, locale, steps)?)))
            .collect::<Result<_>>()?;
        let mut defaults = rustc_hash::FxHashMap::default();
        for (index, (job, &world)) in
            jobs.iter_mut().zip(&owners).enumerate().filter(|(_, (job, _))| job.locale.is_none())
        {
            let Configuration { scope, setting, difference, .. } = &configurations[world];
            let key = (*scope, setting.age, job.base.database);
            if difference.is_some() {
                job.default = defaults.get(&key).copied()
            } else {
                defaults.entry(key).or_insert(index);
            }
        }
        let bases = self.game.bases(jobs.iter().map(|job| &job.base))?;
        let mut worlds = configurations
            .into_iter()
            .map(|configuration| World { configuration, databases: Vec::new() })
            .collect_vec();
        for (world, loaded) in owners.into_iter().zip(run(subjects, jobs, &bases, recovery)?) {
            worlds[world].databases.push(loaded);
        }
        Ok(worlds)
    }

    pub(super) fn load_one(
        &self,
        subjects: &[Arc<Module>],
        configuration: &Configuration,
        database: Database,
        recovery: Recovery,
        exportable: bool,
    ) -> Result<Arc<Loaded>> {
        let all = configuration.lineup.data_steps(&configuration.groups, database);
        // An export has no display language, so it takes every language that the mods list files for.
        let locales = all
            .iter()
            .filter(|step| exportable && !step.module().shipped)
            .filter_map(|step| step.item().locale.as_deref())
            .unique()
            .collect_vec();
        let has_text = |step: &Step| !step.module().shipped || self.game.catalog().is_none();
        let wanted = |step: &&Step| {
            step.loads_in(ENGLISH)
                || database == Database::Text && has_text(step) && locales.iter().any(|locale| step.loads_in(locale))
        };
        let steps = all.iter().filter(wanted).cloned().collect_vec();
        self.read_ahead(steps.iter());
        let job = self.job(database, None, steps)?;
        let base =
            if exportable { self.game.exportable_base(&job.base)? } else { self.game.bases([&job.base])?.remove(0) };
        Ok(run(subjects, vec![job], &[base], recovery)?.remove(0))
    }

    pub fn input(&self, step: &Step) -> Input {
        self.data_file(step.module(), step.item(), step.find())
    }

    fn read_ahead<'a>(&self, steps: impl Iterator<Item = &'a Step>) {
        let files = steps
            .filter(|step| !step.module().shipped)
            .unique_by(|step| (Arc::as_ptr(step.module()), step.item().written.as_str()));
        files.collect_vec().into_par_iter().for_each(|step| drop(self.input(step)));
    }

    /// The base is the game's files up to the first of a mod's. A mod's file that comes among them is moved
    /// after them if that changes nothing; otherwise the rest of the game's are replayed on top.
    fn job(&self, database: Database, locale: Option<String>, mut steps: Vec<Step>) -> Result<Job> {
        let is_shipped = |step: &Step| step.module().shipped;
        let (prefix, last) = (
            steps.iter().take_while(|step| is_shipped(step)).count(),
            steps.iter().rposition(is_shipped).map_or(0, |last| last + 1),
        );
        let replays =
            prefix < last && self.game.catalog().is_none() && !self.is_independent(database, &steps[prefix..last])?;
        let is_early = |at: usize, step: &Step| self.game.catalog().is_some() && at < last && !is_shipped(step);
        let early = steps.iter().enumerate().filter(|&(at, step)| is_early(at, step)).count();
        let base = if replays {
            // Stopping before the DLC gives one base that serves for a mod in the place of any of them.
            let before_dlc = steps.iter().filter(|step| is_shipped(step)).take_while(|step| !step.module().dlc).count();
            let before = steps.drain(..prefix.min(before_dlc)).collect();
            steps.par_iter().for_each(|step| drop(self.input(step)));
            BaseRequest { database, steps: before, keep: prefix == 0 || prefix >= before_dlc }
        } else {
            let own = steps.extract_if(prefix.., |step| !is_shipped(step)).collect();
            BaseRequest { database, steps: std::mem::replace(&mut steps, own), keep: true }
        };
        Ok(Job {
            inputs: steps.iter().map(|step| self.input(step)).collect(),
            base,
            locale,
            steps,
            early,
            default: None,
        })
    }

    /// Whether the mods' files among `steps` name none of the game's tables, except as a foreign key's parent.
    fn is_independent(&self, database: Database, steps: &[Step]) -> Result<bool> {
        let schema = self.game.schema(database)?;
        let touches_game = |op: &crate::syntax::ops::Op| match op.statement() {
            Some(statement) => {
                let introduces_table = [
                    "INTO", "UPDATE", "FROM", "JOIN", "TABLE", "EXISTS", "ON", "VIEW", "IGNORE", "REPLACE", "TRIGGER",
                    ".",
                ];
                let reads = statement.has_query();
                let may_name_table = |before: &crate::syntax::ops::sql::Lexeme<'_>| {
                    introduces_table.iter().any(|word| before.is(word)) || reads && before.is(",")
                };
                statement
                    .lexemes()
                    .tuple_windows()
                    .any(|(before, name)| may_name_table(&before) && schema.table(&name.unquoted()).is_some())
            }
            None => schema.table(&op.table).is_some(),
        };
        Ok(!steps
            .iter()
            .filter(|step| !step.module().shipped)
            .any(|step| self.input(step).data_file.ops.iter().any(touches_game)))
    }
}

/// The game's translations are not loaded: see `Game::translations`.
fn in_language(steps: &[Step], language: &str) -> Vec<Step> {
    steps.iter().filter(|step| step.loads_in(if step.module().shipped { ENGLISH } else { language })).cloned().collect()
}
