//! Opening the game data that the user chose.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, bail};
use itertools::Itertools;

use super::catalog::Catalog;
use super::saves::Saves;
use super::shipped::Shipped;
use super::{Cache, Data, Game, Install, Machine, UserFolder, cache, shipped};
use crate::db::Image;
use crate::syntax::modinfo::{Ages, Database};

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
        Self::open_for(None, choice, cache, show_progress)
    }

    /// With `user` in place of the user's folders on this machine.
    pub fn open_for(user: Option<UserFolder>, choice: &Choice, cache: &Cache, show_progress: bool) -> Result<Self> {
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
        let users = user.map(|user| OnceLock::from(vec![user])).unwrap_or_default();
        let shipped = match &data {
            Data::Install(install) => {
                shipped::scan(install, users.get_or_init(|| Machine::this().user_folders(Some(install))), cache)?
            }
            Data::Catalog(catalog) => Shipped {
                modules: catalog.modules(),
                entry: cache.shelf(&catalog.identity()).entry(catalog.stamp),
                build: Default::default(),
            },
        };
        Self::new(data, shipped, users, show_progress)
    }

    pub(super) fn new(
        data: Data,
        shipped: Shipped,
        users: OnceLock<Vec<UserFolder>>,
        show_progress: bool,
    ) -> Result<Self> {
        let Shipped { modules, entry, build } = shipped;
        let mut game = Self {
            data,
            modules,
            ages: Ages::default(),
            cache: Arc::new(entry),
            show_progress,
            users,
            build,
            images: Mutex::default(),
            saves: Saves::default(),
            gameplay_start: OnceLock::new(),
            unmodded_keys: Mutex::default(),
            conventions: OnceLock::new(),
            habits: OnceLock::new(),
            scripts: OnceLock::new(),
        };
        game.ages = match &game.data {
            Data::Catalog(catalog) => catalog.ages(),
            Data::Install(_) => game.cached_ages()?,
        };
        Ok(game)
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
