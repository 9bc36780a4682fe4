//! What the game answers when a script asks for an address.
//!
//! Every file in a module's folder is served as `<module id>/<path>`, listed or not. A file that a mod lists under
//! `ImportFiles` or `UIScripts` also takes the place of the game's file with the same path in its module, and an
//! imported one is found by its name alone.

use std::path::PathBuf;
use std::sync::Arc;

use arcstr::ArcStr;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::game::{GameFileId, GameScripts};
use crate::model::load::{Configuration, Workspace};
use crate::syntax::modinfo::{Module, Scope};
use crate::syntax::script::{Language, url};
use crate::syntax::{Location, Lookup, Token};

/// A file in a mod's folder.
#[derive(Clone, PartialEq)]
pub struct ModFile {
    pub module: Arc<Module>,
    /// Its path within the mod, as it is on disk.
    pub name: String,
    pub path: PathBuf,
}

#[derive(Clone)]
pub enum Target {
    Mod(ModFile),
    Game(GameFileId),
    Unjudged(Unjudged),
    /// Nothing is served at this address.
    Missing(String),
}

/// Why it cannot be told whether an address is served.
#[derive(Clone, PartialEq, Eq)]
pub enum Unjudged {
    /// It is the game's, whose scripts are not known.
    GameScripts,
    /// It is in a mod that is declared and was not found.
    AbsentMod(ArcStr),
    /// It is packaged art or a bare name of the game's, or not the address of a file.
    NoFile,
}

/// The files that one configuration serves.
pub struct Server {
    pub game: Arc<GameScripts>,
    pub scope: Scope,
    /// The active modules, and then the other mods that were given.
    modules: Vec<Arc<Module>>,
    absent: Vec<ArcStr>,
    pub listings: Vec<Listing>,
    /// The last listing with each path, and the last import or else the first listing with each file name, in lower case.
    by_path: FxHashMap<String, usize>,
    by_name: FxHashMap<String, usize>,
    replaced: FxHashMap<GameFileId, usize>,
}

impl ModFile {
    pub fn find(module: &Arc<Module>, name: &str) -> Option<Self> {
        let Lookup::Found { path, spelling, .. } = module.folder.find(name) else { return None };
        Some(Self { module: Arc::clone(module), name: spelling, path })
    }

    pub fn address(&self) -> String {
        format!("{}/{}", self.module.id, self.name)
    }
}

impl Target {
    pub fn mod_file(&self) -> Option<&ModFile> {
        if let Self::Mod(file) = self { Some(file) } else { None }
    }

    pub fn into_mod_file(self) -> Option<ModFile> {
        if let Self::Mod(file) = self { Some(file) } else { None }
    }

    /// Lower is the better answer.
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Mod(_) | Self::Game(_) => 0,
            Self::Unjudged(_) => 1,
            Self::Missing(_) => 2,
        }
    }
}

impl Server {
    pub(super) fn new(workspace: &Workspace, configuration: &Configuration, listings: Vec<Listing>) -> Self {
        let active = &configuration.lineup.modules;
        let given = workspace.companions.iter().chain(&workspace.subjects).chain(&workspace.game.modules);
        let modules: Vec<Arc<Module>> = active.iter().chain(given).cloned().collect();
        let mods = active.iter().filter(|module| !module.shipped);
        let optional = mods.flat_map(|module| {
            let wanted = module.criteria.iter().flat_map(|criteria| criteria.wanted_mods());
            wanted.map(ArcStr::from).chain(module.references.iter().map(|id| id.as_str().into()))
        });
        let mut server = Self {
            game: workspace.game.scripts(),
            scope: configuration.scope,
            modules,
            absent: configuration.unavailable.iter().cloned().chain(optional).collect(),
            listings: Vec::new(),
            by_path: FxHashMap::default(),
            by_name: FxHashMap::default(),
            replaced: FxHashMap::default(),
        };
        // A module of the game that is checked as a mod replaces nothing.
        let is_mod = |listing: &Listing| workspace.game.module(&listing.file.module.id).is_none();
        for (index, listing) in listings.iter().enumerate() {
            let name = listing.file.name.to_lowercase();
            let by_name = server.by_name.entry(url::file_name(&name).to_owned()).or_insert(index);
            *by_name = if listing.is_run { *by_name } else { index };
            if is_mod(listing) && Language::of(&name).is_some() {
                let in_modules = workspace.game.modules.iter().map(|module| format!("{}/{name}", module.id));
                let originals = in_modules.chain([name.clone()]).filter_map(|address| server.game.find(&address));
                server.replaced.extend(originals.map(|original| (original, index)));
            }
            server.by_path.insert(name, index);
        }
        Self { listings, ..server }
    }

    pub fn module(&self, id: &str) -> Option<&Arc<Module>> {
        self.modules.iter().find(|module| module.id.eq_ignore_ascii_case(id))
    }

    /// The mod's file that takes the place of one of the game's.
    pub fn replacement(&self, original: GameFileId) -> Option<&Listing> {
        Some(&self.listings[*self.replaced.get(&original)?])
    }

    /// The game's files that a mod's file takes the place of, in order of address.
    pub fn originals(&self, file: &ModFile) -> Vec<GameFileId> {
        let own = self.replaced.iter().filter(|&(_, &index)| self.listings[index].file.path == file.path);
        let mut originals: Vec<GameFileId> = own.map(|(&original, _)| original).collect();
        originals.sort_by_key(|&original| &self.game[original].address);
        originals
    }

    /// The game's only file with the name of an imported one, which may take its place from any folder.
    pub(super) fn original_by_name(&self, file: &ModFile) -> Option<GameFileId> {
        let name = url::file_name(&file.name);
        self.listed_as(name).filter(|it| !it.is_run && !self.game.has_lost(name))?;
        let namesakes = self.game.files().filter(|(_, it)| url::file_name(&it.address) == name);
        Some(namesakes.exactly_one().ok()?.0)
    }

    /// Whether a mod's path is in a folder where the game has scripts, or a newer one is known to.
    pub fn is_among_games_files(&self, path: &str) -> bool {
        let folder = &path[..path.len() - url::file_name(path).len()];
        let mut modules = self.modules.iter().filter(|module| module.shipped);
        !["", "ui/", "scripts/"].contains(&folder)
            && (folder.starts_with("ui-next/")
                || modules
                    .any(|it| self.game.has_folder(&format!("{}/{folder}", it.id)) || url::split(path).0 == it.id))
    }

    /// The listed file with a name, in whichever folder.
    pub fn listed_as(&self, file_name: &str) -> Option<&Listing> {
        Some(&self.listings[*self.by_name.get(&file_name.to_lowercase())?])
    }

    /// `address` is `<module>/<path>`.
    pub fn find(&self, address: &str) -> Target {
        let (id, path) = url::split(address);
        let (module, is_script) = (self.module(id), Language::of(path).is_some());
        let listed = |listing: &Listing| Target::Mod(listing.file.clone());
        if let Some(file) = module.filter(|module| !module.shipped).and_then(|module| ModFile::find(module, path)) {
            return Target::Mod(file);
        }
        let original = self.game.find(address);
        let with_path = |path: &str| Some(&self.listings[*self.by_path.get(&path.to_lowercase())?]);
        let in_its_place = || with_path(path).or_else(|| with_path(address)).filter(|_| module.is_some());
        if let Some(listing) = original.map_or_else(in_its_place, |original| self.replacement(original)) {
            return listed(listing);
        }
        // Mods that work name the wrong folder for an imported file, and for an image even the wrong mod.
        let is_newer = self.game.is_dated && module.is_some_and(|module| module.shipped) && path.ends_with(".js");
        let is_found = |it: &&Listing| !is_script || id.is_empty() || !it.is_run && module.is_some() && !is_newer;
        if let Some(listing) = self.listed_as(url::file_name(path)).filter(|_| original.is_none()).filter(is_found) {
            return listed(listing);
        }
        match (module, original) {
            (Some(module), _) if !module.shipped => Target::Missing(address.to_owned()),
            (None, _) if let Some(id) = self.absent.iter().find(|absent| absent.eq_ignore_ascii_case(id)) => {
                Target::Unjudged(Unjudged::AbsentMod(id.clone()))
            }
            _ if !is_script
                || id.is_empty() && self.game.files().any(|(_, it)| url::file_name(&it.address) == path) =>
            {
                Target::Unjudged(Unjudged::NoFile)
            }
            (Some(_), _) if self.game.is_dated && !self.game.has_lost(address) => {
                Target::Unjudged(Unjudged::GameScripts)
            }
            (_, Some(original)) if !self.game.is_dated => Target::Game(original),
            _ => Target::Missing(address.to_owned()),
        }
    }

    /// Makes the files of a mod that is not active known, if it is at hand.
    pub(super) fn look_for(&mut self, workspace: &Workspace, id: &str) {
        if !id.is_empty() && self.module(id).is_none() {
            self.modules.extend(workspace.find_mod(id).cloned());
        }
    }
}

/// One item of an action for scripts or imports.
#[derive(Clone)]
pub struct Listing {
    pub file: ModFile,
    pub location: Location,
    pub action: Token,
    /// The action runs it, and does not only serve it.
    pub is_run: bool,
    pub(super) is_classic: bool,
}
