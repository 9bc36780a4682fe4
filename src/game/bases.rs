//! Base images: from memory, from the cache, or built with their common beginnings shared.

use std::hash::Hash;
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use xxhash_rust::xxh3::Xxh3;

use super::{Data, ENGLISH, Game, Install, engine};
use crate::mirror::{Builder, Draft, Image, share_prefixes};
use crate::modinfo::{Database, Lineup, Module, Scope, Setting, Step};

/// A database with some of the game's files loaded.
#[derive(Clone)]
pub struct BaseRequest {
    pub database: Database,
    pub steps: Vec<Step>,
    /// Likely to be wanted again, so worth its room on disk.
    pub keep: bool,
}

#[derive(PartialEq)]
enum Part<'a> {
    Schema(Database),
    File(&'a Step),
    End { database: Database, key: u64, keep: bool },
}

/// Cache files that are being written while the command goes on.
#[derive(Default)]
pub(super) struct Saves(Mutex<Vec<JoinHandle<()>>>);

impl Saves {
    fn start(&self, save: impl FnOnce() + Send + 'static) {
        self.0.lock().expect("starting a thread does not panic").push(std::thread::spawn(save));
    }

    pub fn finish(&self) {
        let started = std::mem::take(&mut *self.0.lock().expect("starting a thread does not panic"));
        started.into_iter().for_each(|save| drop(save.join()));
    }
}

impl Drop for Saves {
    fn drop(&mut self) {
        self.finish();
    }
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
        let mut key = Xxh3::new();
        self.database.hash(&mut key);
        self.steps.iter().for_each(|step| (&step.module().id, step.item().written.as_str()).hash(&mut key));
        key.digest()
    }
}

impl Game {
    pub fn bases(&self, requests: &[BaseRequest]) -> Result<Vec<Image>> {
        let keys: Vec<u64> = requests.iter().map(BaseRequest::key).collect();
        let wanted = keys.iter().copied().zip(requests).unique_by(|(key, _)| *key);
        let missing = wanted.filter(|(key, _)| self.recall(*key).is_none()).map(|(_, request)| request).collect_vec();
        if !missing.is_empty() {
            self.build(&missing)?;
        }
        keys.into_iter()
            .map(|key| self.recall(key).ok_or_else(|| anyhow::anyhow!("the cache was cleared while in use; run again")))
            .collect()
    }

    /// Reads ahead what a check of gameplay data will need, if the cache or a catalog has it.
    pub fn warm_up(&self) {
        if self.cached_conventions().is_none() && self.catalog().is_some() {
            self.conventions().ok();
        }
        if let Some(base) = self.recall(self.unmodded_key(Database::Gameplay, Some(0))) {
            base.select("SELECT 1 FROM sqlite_master LIMIT 1", &[]);
        }
    }

    /// A base with the side tables that an export fills in.
    pub fn exportable_base(&self, request: &BaseRequest) -> Result<Image> {
        let base = self.bases(std::slice::from_ref(request))?.remove(0);
        let key = !request.key();
        let extended = match self.recall(key) {
            Some(image) => image,
            None => self.remember(key, base.with_side_tables()?, request.keep && !base.is_damaged()),
        };
        Ok(extended.with_origins_of(&base))
    }

    pub(super) fn recall(&self, key: u64) -> Option<Image> {
        let mut images = self.images.lock().ok()?;
        images.get(&key).cloned().or_else(|| {
            let image = Image::open(&self.cache.path(key)?)?;
            Some(images.entry(key).or_insert(image).clone())
        })
    }

    pub(super) fn remember(&self, key: u64, image: Image, keep: bool) -> Image {
        if keep {
            let (cache, image) = (Arc::clone(&self.cache), image.clone());
            self.saves.start(move || cache.store(key, |file| image.save(file)));
        }
        self.images.lock().expect("remembering an image does not panic").entry(key).or_insert(image).clone()
    }

    pub(super) fn progress(&self, message: &'static str, length: usize) -> ProgressBar {
        if !self.show_progress {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{msg} [{bar:30}] {percent}%")
            .expect("the template is valid")
            .progress_chars("=> ");
        let bar = ProgressBar::new(length as u64)
            .with_style(style)
            .with_message(message)
            .with_finish(ProgressFinish::AndClear);
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    }

    /// Each base is remembered as it is finished, so that saving it overlaps with building the rest.
    fn build(&self, requests: &[&BaseRequest]) -> Result<()> {
        let parts = |request: &&'_ BaseRequest| -> Vec<Step> {
            let mut steps = request.steps.clone();
            self.catalog().into_iter().for_each(|catalog| catalog.put_shared_first(&mut steps));
            steps
        };
        let steps: Vec<Vec<Step>> = requests.iter().map(parts).collect();
        let lists: Vec<Vec<Part<'_>>> = requests
            .iter()
            .zip(&steps)
            .map(|(request, steps)| {
                std::iter::once(Part::Schema(request.database))
                    .chain(steps.iter().map(Part::File))
                    .chain([Part::End { database: request.database, key: request.key(), keep: request.keep }])
                    .collect()
            })
            .collect();
        let shared = |list: &Vec<Part<'_>>, earlier: &Vec<Part<'_>>| {
            list.iter().zip(earlier).take_while(|(a, b)| a == b).count()
        };
        let work = lists.iter().enumerate().map(|(index, list)| {
            list.len() - lists[..index].iter().map(|earlier| shared(list, earlier)).max().unwrap_or(0)
        });
        let progress = self.progress("Reading the game's data, once", work.sum());
        let apply = |draft: &Draft, parts: &[Part<'_>]| -> Result<Draft> {
            let mut builder = Builder::resume(draft)?;
            for part in parts {
                self.apply(&mut builder, part)?;
                progress.inc(1);
            }
            let draft = builder.finish()?;
            if let Some(&Part::End { key, keep, .. }) = parts.last() {
                self.remember(key, draft.image.clone(), keep);
            }
            Ok(draft)
        };
        share_prefixes(&Draft::default(), &lists.iter().map(Vec::as_slice).collect::<Vec<_>>(), &apply).map(drop)
    }

    fn apply(&self, builder: &mut Builder, part: &Part<'_>) -> Result<()> {
        match (&self.data, part) {
            (Data::Install(install), Part::Schema(database)) => install.start(builder, *database),
            (Data::Catalog(catalog), Part::Schema(database)) => catalog.start(builder, *database),
            (Data::Catalog(catalog), Part::File(step)) => catalog.apply(builder, step),
            (Data::Install(_), Part::End { database: Database::Gameplay, .. }) => engine::seed_names_in_use(builder),
            (_, Part::End { .. }) => Ok(()),
            (Data::Install(_), Part::File(step)) => {
                match Install::file(step)? {
                    Some((file, script)) => builder.apply(file, &script),
                    None => builder.lacks_file(),
                }
                Ok(())
            }
        }
    }
}
