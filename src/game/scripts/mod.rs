//! The game's scripts, styles and pages as facts: their addresses, exports, components and globals.

mod learn;
mod standard;
mod stored;

use std::cmp::Ordering;
use std::collections::HashMap;
use std::sync::OnceLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::syntax::modinfo::Scope;
use crate::syntax::script::url;

/// Patches after the built-in catalog removed every file that ends so.
const GONE_SUFFIX: &str = ".chunk.js";

#[derive(Default, Serialize, Deserialize)]
pub struct GameScripts {
    /// In order of address, ignoring case.
    files: Vec<GameFile>,
    /// The names that the game's scripts use or declare outside any module, in order.
    globals: Vec<String>,
    components: Vec<String>,
    /// The facts are the built-in catalog's, so the game that loads a mod has other files and exports.
    #[serde(skip)]
    pub is_dated: bool,
    #[serde(skip)]
    by_stem: OnceLock<HashMap<String, Vec<GameFileId>>>,
}

#[derive(Serialize, Deserialize)]
pub struct GameFile {
    /// `<module>/<path>`.
    pub address: String,
    /// `None` for a file that is empty or does not parse.
    pub exports: Option<Vec<GameExport>>,
    /// Where the game itself loads it.
    pub scopes: Vec<Scope>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct GameExport {
    pub name: String,
    /// What its own file calls it, if that is something else.
    pub local: Option<String>,
    importers: Vec<GameFileId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GameFileId(u32);

fn compare(a: &str, b: &str) -> Ordering {
    let [a, b] = [a, b].map(|address| address.bytes().map(|byte| byte.to_ascii_lowercase()));
    a.cmp(b)
}

impl GameScripts {
    pub fn find(&self, address: &str) -> Option<GameFileId> {
        let index = self.files.binary_search_by(|file| compare(&file.address, address)).ok()?;
        Some(GameFileId(index as u32))
    }

    pub fn files(&self) -> impl Iterator<Item = (GameFileId, &GameFile)> {
        (0..).map(GameFileId).zip(&self.files)
    }

    /// The files, in any folder, whose names are the same up to the first dot.
    pub fn with_stem(&self, stem: &str) -> impl Iterator<Item = &GameFile> + use<'_> {
        let group = || self.files().map(|(id, file)| (url::stem(&file.address).to_owned(), id)).into_group_map();
        self.by_stem.get_or_init(group).get(stem).into_iter().flatten().map(|&id| &self[id])
    }

    /// Whether it has a file in or below a folder, whose address ends with a slash.
    pub fn has_folder(&self, folder: &str) -> bool {
        let next = self.files.get(self.files.partition_point(|file| compare(&file.address, folder).is_lt()));
        next.and_then(|file| file.address.get(..folder.len())).is_some_and(|start| start.eq_ignore_ascii_case(folder))
    }

    /// The game's files that import an export by name.
    pub fn importers<'a>(&'a self, export: &'a GameExport) -> impl Iterator<Item = (GameFileId, &'a GameFile)> {
        export.importers.iter().filter_map(|&id| Some((id, self.files.get(id.0 as usize)?)))
    }

    /// The names that JavaScript, the UI engine or the game provides to every script.
    pub fn globals(&self) -> impl Iterator<Item = &str> {
        self.globals.iter().map(String::as_str).chain(standard::GLOBALS.split_ascii_whitespace())
    }

    pub fn components(&self) -> impl Iterator<Item = &str> {
        self.components.iter().map(String::as_str)
    }

    /// Whether the game that players run is known to lack a file, whatever these facts say.
    pub fn is_gone(address: &str) -> bool {
        address.ends_with(GONE_SUFFIX)
    }

    /// Whether these facts may have a file that the game which loads the mod lacks.
    pub fn has_lost(&self, address: &str) -> bool {
        self.is_dated && Self::is_gone(address)
    }

    /// The address that a file which is gone most often has now.
    pub fn usual_successor(address: &str) -> Option<String> {
        let start = address.strip_suffix(GONE_SUFFIX).filter(|_| url::stem(address) != "index")?;
        Some(format!("{start}.js"))
    }
}

impl std::ops::Index<GameFileId> for GameScripts {
    type Output = GameFile;

    fn index(&self, id: GameFileId) -> &GameFile {
        &self.files[id.0 as usize]
    }
}
