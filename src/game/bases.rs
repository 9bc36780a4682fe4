//! Base images: from memory, from the cache, or newly built.

use std::sync::Arc;

use anyhow::Result;
use itertools::Itertools;

use super::{BaseRequest, Game, cache};
use crate::db::{Image, Schema};
use crate::syntax::modinfo::{AgeId, Database, Scope};

impl Game {
    /// What the unmodded game loads into a database. `age` is `None` for the shell.
    pub fn unmodded(&self, database: Database, age: Option<AgeId>) -> BaseRequest {
        BaseRequest::of(&self.modules, database, &self.setting(age))
    }

    /// The unmodded database. `age` is `None` for the shell.
    pub fn base(&self, database: Database, age: Option<AgeId>) -> Result<Image> {
        match self.recall(self.unmodded_key(database, age)) {
            Some(image) => Ok(image),
            None => Ok(self.bases(&[self.unmodded(database, age)])?.remove(0)),
        }
    }

    /// The unmodded tables of a database. A catalog can tell them before anything is built.
    pub fn schema(&self, database: Database) -> Result<Arc<Schema>> {
        let age = self.plainest_age(database);
        match self.catalog() {
            Some(catalog) if self.recall(self.unmodded_key(database, age)).is_none() => catalog.schema(database),
            _ => Ok(Arc::clone(self.base(database, age)?.schema())),
        }
    }

    fn unmodded_key(&self, database: Database, age: Option<AgeId>) -> u64 {
        let mut keys = self.unmodded_keys.lock().expect("remembering a key does not panic");
        *keys.entry((database, age)).or_insert_with(|| self.unmodded(database, age).key())
    }

    /// Builds whatever the cache lacks of the unmodded databases.
    pub fn prepare(&self) -> Result<Vec<Image>> {
        let requests =
            self.situations().flat_map(|(scope, age)| scope.databases().map(|database| self.unmodded(database, age)));
        self.bases(&requests.collect::<Vec<_>>())
    }

    /// Learning an install's conventions takes all of its databases, which are quickest to build in one go.
    pub fn prepare_to_learn(&self) -> Result<()> {
        let is_known =
            self.catalog().is_some() || self.conventions.get().is_some() || self.cache.has(cache::CONVENTIONS);
        if is_known { Ok(()) } else { self.prepare().map(drop) }
    }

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

    /// Frees every base but the unmodded ones. Call it only while nothing is being loaded.
    pub fn forget_other_bases(&self) {
        let keys = |(scope, age): (Scope, _)| scope.databases().map(move |database| self.unmodded_key(database, age));
        let unmodded = self.situations().flat_map(keys).collect_vec();
        self.images.lock().expect("remembering an image does not panic").retain(|key, _| unmodded.contains(key));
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
