//! Where an install's engine facts come from: the game's dump if that is of this build, or else civmod's own list.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::dump::{Dump, OtherWriters};
use super::facts::Facts;
use super::writes::{Writes, data_files_in, modified};
use crate::db::Builder;
use crate::game::{Install, Machine, UserFolder};
use crate::syntax::modinfo::{ActionKind, Database, Module};
use crate::syntax::{Lookup, wording};

const OWN_LIST: &str = include_str!("../../../schemas/engine.json");

/// The engine facts of one build, as they are kept in the cache. The default is civmod's own list.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Engine {
    /// The facts that a dump gave, as JSON, so that a warm run need not decode them.
    dumped: Option<String>,
    reach: Reach,
    /// The dump that was last looked at.
    seen: Option<Seen>,
    /// Why that one was not used.
    refusal: Option<String>,
}

/// How far the dumped facts are those of the installed build.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Reach {
    /// They are an earlier build's, which is still nearer to this one than civmod's list.
    #[default]
    EarlierBuild,
    /// Mods had changed since the dump was written.
    NamesOnly,
    Whole,
}

/// One state of a dump's file.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Seen {
    path: String,
    bytes: u64,
    written: SystemTime,
}

impl Engine {
    /// `earlier` is what was known so far. The game writes a dump at every start, and each is read once.
    pub(in crate::game) fn of(install: &Install, modules: &[Arc<Module>], users: &[UserFolder], earlier: Self) -> Self {
        let dump = users.first().and_then(|user| user.dump(Database::Gameplay));
        let Some((path, written)) = dump.and_then(|path| modified(&path).map(|written| (path, written))) else {
            return Self::default();
        };
        let bytes = path.metadata().map_or(0, |file| file.len());
        let seen = Some(Seen { path: path.display().to_string(), bytes, written });
        if seen == earlier.seen {
            return earlier;
        }
        match earlier.read(&path, install, modules, users) {
            Ok(engine) => Self { seen, ..engine },
            Err(error) => Self { seen, refusal: Some(format!("{error:#}")), ..earlier },
        }
    }

    fn read(&self, path: &Path, install: &Install, modules: &[Arc<Module>], users: &[UserFolder]) -> Result<Self> {
        let machine = Machine::this();
        let played = machine.find_install().and_then(|root| Install::at(&root).ok());
        ensure!(played.is_none_or(|played| played.root == install.root), "it is of another copy of the game");
        let (schema_files, written) = (install.schema_files(Database::Gameplay), modified(path));
        let mut files = gameplay_files(modules);
        ensure!(
            schema_files.iter().chain(&files).all(|file| modified(file) <= written),
            "it is older than the game's files, so start a game again"
        );
        let dump = Dump::read(path)?;
        ensure!(dump.fits(&schema_files), "its tables are those of another patch");
        let (mods_files, mods_changed) = data_files_in(&machine.mod_folders(users, Some(install)));
        files.extend(mods_files);
        let others = OtherWriters { writes: &Writes::of(&files), are_all_known: mods_changed <= written };
        let known = self.facts()?;
        let facts = dump.facts(&known, &others);
        ensure!(facts.types.keys().eq(known.types.keys()), "it lacks the engine's own rows");
        let reach = if others.are_all_known || self.reach == Reach::Whole { Reach::Whole } else { Reach::NamesOnly };
        Ok(Self { dumped: Some(serde_json::to_string(&facts)?), reach, ..Self::default() })
    }

    /// The same facts once the game's files have changed.
    pub(in crate::game) fn outdated(&self) -> Self {
        Self { dumped: self.dumped.clone(), ..Self::default() }
    }

    /// It changes with the facts, and not with each dump that gives the same ones.
    pub(in crate::game) fn stamp(&self) -> u64 {
        self.dumped.as_ref().map_or(0, |facts| xxh3_64(facts.as_bytes()))
    }

    pub fn is_dumped(&self) -> bool {
        self.dumped.is_some()
    }

    /// Where the facts come from, with no path.
    pub fn source(&self) -> &'static str {
        match (self.is_dumped(), self.reach) {
            (false, _) => "civmod's own list of January 2026",
            (true, Reach::EarlierBuild) => "the game's dump of an earlier build",
            (true, Reach::Whole) => "the game's dump",
            (true, Reach::NamesOnly) => "the game's dump, but for default values and the arguments of known effects",
        }
    }

    /// Which dump was read, or how to come by a better one.
    pub fn remark(&self) -> String {
        let Some(seen) = &self.seen else {
            return "For the installed build's, set `CopyDatabasesToDisk 1` in AppOptions.txt and start a game."
                .to_owned();
        };
        let path = wording::display_path(Path::new(&seen.path));
        match &self.refusal {
            Some(reason) => format!("{path} is not used: {reason}."),
            None if self.reach == Reach::Whole => format!("It is {path}."),
            None => format!("Mods have changed since {path} was written. Start a game, and then run `civmod game`."),
        }
    }

    fn facts(&self) -> Result<Facts> {
        Ok(serde_json::from_str(self.dumped.as_deref().unwrap_or(OWN_LIST))?)
    }

    pub(in crate::game) fn seed(&self, builder: &mut Builder) -> Result<()> {
        self.facts()?.seed(builder)
    }

    /// Whether the facts lack any of these names.
    pub(in crate::game) fn lacks_any<'a>(&self, mut names: impl Iterator<Item = &'a str>) -> Result<bool> {
        let facts = self.facts()?;
        Ok(names.any(|name| !facts.has_type(name)))
    }
}

/// The files that shipped modules may load into the gameplay database.
fn gameplay_files(modules: &[Arc<Module>]) -> Vec<PathBuf> {
    let of_module = |module: &Arc<Module>| {
        let items = module.items().filter(|(_, action, _)| action.kind == ActionKind::Data(Database::Gameplay));
        let found = items.map(|(.., item)| module.folder.find(item.path()));
        found.filter_map(|found| if let Lookup::Found { path, .. } = found { Some(path) } else { None }).collect_vec()
    };
    modules.iter().flat_map(of_module).unique().collect()
}
