//! Base images: from memory, from the cache, or newly built.

use std::hash::{Hash, Hasher};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

use anyhow::Result;
use itertools::Itertools;
use rustc_hash::FxHasher;

use super::{ENGLISH, Game};
use crate::db::Image;
use crate::syntax::modinfo::{Database, Lineup, Module, Scope, Setting, Step};

/// A database with some of the game's files loaded.
#[derive(Clone)]
pub struct BaseRequest {
    pub database: Database,
    pub steps: Vec<Step>,
    /// Likely to be wanted again, so worth its room on disk.
    pub keep: bool,
}

/// Cache files that are being written while the command goes on.
/// One thread writes them all, since each new thread would claim several megabytes of fresh memory.
#[derive(Default)]
pub(super) struct Saves(Mutex<Option<(Sender<Save>, JoinHandle<()>)>>);

type Save = Box<dyn FnOnce() + Send>;

impl Saves {
    fn start(&self, save: impl FnOnce() + Send + 'static) {
        let mut writer = self.0.lock().expect("starting a thread does not panic");
        let (queue, _) = writer.get_or_insert_with(|| {
            let (queue, waiting) = channel::<Save>();
            (queue, std::thread::spawn(move || waiting.into_iter().for_each(|save| save())))
        });
        queue.send(Box::new(save)).ok();
    }

    pub fn finish(&self) {
        let writer = self.0.lock().expect("starting a thread does not panic").take();
        if let Some((queue, thread)) = writer {
            drop(queue);
            thread.join().ok();
        }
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
        let mut key = FxHasher::default();
        self.database.hash(&mut key);
        self.steps.iter().for_each(|step| (&step.module().id, step.item().written.as_str()).hash(&mut key));
        key.finish()
    }
}

impl Game {
    pub fn bases<'a>(&self, requests: impl IntoIterator<Item = &'a BaseRequest>) -> Result<Vec<Image>> {
        let requests = requests.into_iter().collect_vec();
        let keys = requests.iter().map(|request| request.key()).collect_vec();
        let wanted = keys.iter().copied().zip(requests).unique_by(|(key, _)| *key);
        let missing = wanted.filter(|(key, _)| self.recall(*key).is_none()).map(|(_, request)| request).collect_vec();
        if !missing.is_empty() {
            self.build(&missing)?;
        }
        keys.into_iter()
            .map(|key| self.recall(key).ok_or_else(|| anyhow::anyhow!("the cache was cleared while in use; run again")))
            .collect()
    }

    /// Reads ahead what a check of gameplay data will need.
    pub fn warm_up(&self) {
        self.conventions().ok();
        if let Some(base) = self.recall(self.unmodded_key(Database::Gameplay, self.ages.first())) {
            base.select("SELECT 1 FROM sqlite_master LIMIT 1", &[]);
        }
    }

    /// A base with the side tables that an export fills in.
    pub fn exportable_base(&self, request: &BaseRequest) -> Result<Image> {
        let base = self.bases([request])?.remove(0);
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
}
