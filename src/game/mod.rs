//! The game's data, from an install or a catalog. It hands out base images, and knows no mod under test.

mod bases;
mod build;
mod cache;
pub mod catalog;
mod conventions;
mod engine;
mod english;
mod install;
mod locate;
mod object_kind;
mod scripts;
mod shipped;
mod translations;

use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, bail};
pub use bases::BaseRequest;
pub use cache::Cache;
use catalog::Catalog;
pub use conventions::{Conventions, Signature, Usage};
pub use english::{ENGLISH, english_row, has_english};
pub use install::Install;
use itertools::Itertools;
pub use locate::{Machine, System};
pub use object_kind::{AttachmentTable, Collection, ObjectKind};
use rustc_hash::FxHashMap;
pub use scripts::{GameExport, GameFile, GameFileId, GameScripts};
pub use translations::Translations;

use crate::db::{Draft, Image, Schema};
use crate::syntax::modinfo::{AgeId, Ages, Database, Lineup, Module, Scope, Setting};

pub struct Game {
    pub data: Data,
    /// In the order found: the base modules, then DLC.
    pub modules: Vec<Arc<Module>>,
    pub ages: Ages,
    pub cache: Arc<cache::Entry>,
    /// Whether a first build draws a progress bar on a terminal.
    pub show_progress: bool,
    images: Mutex<FxHashMap<u64, Image>>,
    unmodded_keys: Mutex<FxHashMap<(Database, Option<AgeId>), u64>>,
    saves: bases::Saves,
    gameplay_start: OnceLock<Draft>,
    conventions: OnceLock<Arc<Conventions>>,
    scripts: OnceLock<Arc<GameScripts>>,
}

pub enum Data {
    Install(Install),
    Catalog(Box<Catalog>),
}

/// Which game data to use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    /// The install on this machine, or else the built-in catalog.
    Detect,
    Builtin,
    /// An install or a catalog file.
    Path(PathBuf),
}

impl Choice {
    /// A relative path is taken from `folder`.
    pub fn parse(text: impl AsRef<Path>, folder: &Path) -> Self {
        let text = text.as_ref();
        if text.as_os_str().eq_ignore_ascii_case("builtin") { Self::Builtin } else { Self::Path(folder.join(text)) }
    }
}

impl Game {
    pub fn open(choice: &Choice, cache: &Cache, show_progress: bool) -> Result<Self> {
        let data = match choice {
            Choice::Builtin => Data::Catalog(Catalog::builtin()?.into()),
            Choice::Detect => match Machine::this().find_install() {
                Some(root) => Data::Install(Install::at(&root)?),
                None => Data::Catalog(Catalog::builtin()?.into()),
            },
            Choice::Path(path) if path.is_file() && !Install::is_program(path) => {
                Data::Catalog(Catalog::read(path)?.into())
            }
            Choice::Path(path) => Data::Install(Install::near(path)?),
        };
        let (modules, entry) = match &data {
            Data::Install(install) => shipped::scan(install, cache)?,
            Data::Catalog(catalog) => (catalog.modules(), cache.shelf(&catalog.identity()).entry(catalog.stamp)),
        };
        let mut game = Self {
            data,
            modules,
            ages: Ages::default(),
            cache: Arc::new(entry),
            show_progress,
            images: Mutex::default(),
            saves: bases::Saves::default(),
            gameplay_start: OnceLock::new(),
            unmodded_keys: Mutex::default(),
            conventions: OnceLock::new(),
            scripts: OnceLock::new(),
        };
        game.ages = match &game.data {
            Data::Catalog(catalog) => catalog.ages(),
            Data::Install(_) => game.cached_ages()?,
        };
        Ok(game)
    }

    /// Runs `work`, and runs it again on a rebuilt cache if it met a damaged one.
    /// Fails if a query of `work` did.
    pub fn with_sound_cache<T>(&self, work: impl Fn(&Self) -> Result<T>) -> Result<T> {
        let attempt = || {
            let result = work(self);
            self.saves.finish();
            result
        };
        let result = attempt();
        {
            let mut images = self.images.lock().expect("remembering an image does not panic");
            if !images.values().any(Image::is_damaged) {
                drop(images);
                return self.ensure_queries_ran().and(result);
            }
            self.cache.distrust();
            images.clear();
        }
        let result = attempt();
        self.ensure_queries_ran().and(result)
    }

    /// A query may name what only another version of the game has, and so find nothing. Any other failure is a fault.
    fn ensure_queries_ran(&self) -> Result<()> {
        let images = self.images.lock().expect("remembering an image does not panic").values().cloned().collect_vec();
        let builtin = LazyCell::new(|| {
            Catalog::builtin().and_then(|catalog| Database::ALL.iter().map(|&it| catalog.schema(it)).collect())
        });
        let has = |schema: &Arc<Schema>, name: &str| {
            schema.table(name).is_some() || schema.tables().any(|table| table.column(name).is_some())
        };
        let is_of_some_version = |name: &str| {
            images.iter().any(|image| has(image.schema(), name))
                || builtin.iter().flat_map(Vec::as_slice).any(|schema| has(schema, name))
        };
        let failed = images.iter().flat_map(Image::take_failed_queries).collect_vec();
        let fault = failed.into_iter().find(|query| !query.absent_name.as_deref().is_some_and(is_of_some_version));
        fault.map_or(Ok(()), |query| Err(query.into()))
    }

    pub fn module(&self, id: &str) -> Option<&Arc<Module>> {
        self.modules.iter().find(|module| module.id == id)
    }

    pub fn is_dlc(&self, id: &str) -> bool {
        self.module(id).is_some_and(|module| module.dlc)
    }

    pub fn catalog(&self) -> Option<&Catalog> {
        if let Data::Catalog(catalog) = &self.data { Some(catalog) } else { None }
    }

    /// What is in use, for a summary line.
    pub fn describe(&self) -> String {
        match &self.data {
            Data::Install(install) => install.describe(),
            Data::Catalog(catalog) => catalog.describe(),
        }
    }

    /// The setting of a game with every shipped module and no mod.
    pub fn setting(&self, age: Option<AgeId>) -> Setting {
        let mods = self.modules.iter().map(|module| (module.id.clone(), module.versions())).collect();
        Setting { ages: self.ages.clone(), age, mods, ..Setting::default() }
    }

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

    /// The age in which to look at a database when any will do. Only gameplay needs one.
    pub fn plainest_age(&self, database: Database) -> Option<AgeId> {
        self.ages.first().filter(|_| database == Database::Gameplay)
    }

    fn unmodded_key(&self, database: Database, age: Option<AgeId>) -> u64 {
        let mut keys = self.unmodded_keys.lock().expect("remembering a key does not panic");
        *keys.entry((database, age)).or_insert_with(|| self.unmodded(database, age).key())
    }

    /// Each scope and age that the game has databases for.
    pub fn situations(&self) -> impl Iterator<Item = (Scope, Option<AgeId>)> + '_ {
        self.ages.iter().map(|age| (Scope::Game, Some(age))).chain([(Scope::Shell, None)])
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

    pub fn lineup(&self) -> Lineup {
        Lineup::new(&self.modules)
    }

    /// Every command waits for these, so they are kept apart from the database that has them.
    fn cached_ages(&self) -> Result<Ages> {
        if let Some(names) = self.cache.read(cache::AGES) {
            return Ok(Ages::new(String::from_utf8(names)?.lines()));
        }
        // A start that fails is made again, and reported, when the gameplay database is needed.
        let ages = rayon::join(|| self.with_sound_cache(Self::read_ages), || self.start_gameplay()).0?;
        self.cache.write(cache::AGES, ages.iter().join("\n").as_bytes());
        Ok(ages)
    }

    fn read_ages(&self) -> Result<Ages> {
        let ages = age_types(&self.base(Database::Frontend, None)?);
        if ages.is_empty() {
            bail!("{} defines no ages in its setup data; verify the game's files", self.describe());
        }
        Ok(Ages::new(ages))
    }
}

/// The ages that a frontend database offers, in order.
pub fn age_types(frontend: &Image) -> Vec<String> {
    frontend.strings("SELECT AgeType FROM Ages GROUP BY AgeType ORDER BY min(SortIndex), min(rowid)", &[])
}
