//! A game that is open: its data, its modules, and what has been built or learnt from them so far.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::catalog::Catalog;
use super::saves::Saves;
use super::shipped::Build;
use super::{Conventions, Engine, GameScripts, Install, Machine, UserFolder, cache};
use crate::db::{Draft, Image};
use crate::syntax::modinfo::{AgeId, Ages, Database, Lineup, Module, Scope, Setting};

/// One version of the game, with no mod.
pub struct Game {
    pub data: Data,
    /// In the order found: the base modules, then DLC.
    pub modules: Vec<Arc<Module>>,
    pub ages: Ages,
    pub cache: Arc<cache::Entry>,
    /// Whether a first build draws a progress bar on a terminal.
    pub show_progress: bool,
    /// The folder that the user named, or else those on this machine, once they are looked for.
    pub(super) users: OnceLock<Vec<UserFolder>>,
    /// Empty for a catalog.
    pub(super) build: Build,
    pub(super) images: Mutex<FxHashMap<u64, Image>>,
    pub(super) unmodded_keys: Mutex<FxHashMap<(Database, Option<AgeId>), u64>>,
    pub(super) saves: Saves,
    pub(super) gameplay_start: OnceLock<Draft>,
    pub(super) conventions: OnceLock<Arc<Conventions>>,
    pub(super) habits: OnceLock<Arc<super::Habits>>,
    pub(super) scripts: OnceLock<Arc<GameScripts>>,
}

/// Where a game's rows come from.
pub enum Data {
    Install(Install),
    Catalog(Box<Catalog>),
}

impl Game {
    pub fn module(&self, id: &str) -> Option<&Arc<Module>> {
        self.modules.iter().find(|module| module.id == id)
    }

    pub fn is_dlc(&self, id: &str) -> bool {
        self.module(id).is_some_and(|module| module.dlc)
    }

    pub fn catalog(&self) -> Option<&Catalog> {
        if let Data::Catalog(catalog) = &self.data { Some(catalog) } else { None }
    }

    /// An install's engine facts. A catalog has them among its rows.
    pub fn engine(&self) -> &Engine {
        &self.build.engine
    }

    pub fn install(&self) -> Option<&Install> {
        if let Data::Install(install) = &self.data { Some(install) } else { None }
    }

    /// The folder that the user named, or else the one on this machine in which the game last ran.
    pub fn user_folder(&self) -> Option<&UserFolder> {
        self.user_folders().first()
    }

    /// The Mods and Workshop folders that exist.
    pub fn mod_folders(&self) -> Vec<PathBuf> {
        Machine::this().mod_folders(self.user_folders(), self.install())
    }

    fn user_folders(&self) -> &[UserFolder] {
        self.users.get_or_init(|| Machine::this().user_folders(self.install()))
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

    /// The age in which to look at a database when any will do. Only gameplay needs one.
    pub fn plainest_age(&self, database: Database) -> Option<AgeId> {
        self.ages.first().filter(|_| database == Database::Gameplay)
    }

    /// Each scope and age that the game has databases for.
    pub fn situations(&self) -> impl Iterator<Item = (Scope, Option<AgeId>)> + '_ {
        self.ages.iter().map(|age| (Scope::Game, Some(age))).chain([(Scope::Shell, None)])
    }

    pub fn lineup(&self) -> Lineup {
        Lineup::new(&self.modules)
    }
}
