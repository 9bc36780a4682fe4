//! Where the game keeps a file or an export that a script looks for elsewhere.

use itertools::Itertools;

use super::Server;
use crate::game::{GameExport, GameFile, GameScripts};
use crate::syntax::script::{DEFAULT_EXPORT, Import, ImportKind, ImportedName, url};

/// An export of the game.
#[derive(Clone, Copy)]
pub struct Home<'a> {
    pub file: &'a GameFile,
    pub export: &'a GameExport,
}

/// An import as it has to be written now.
pub struct Move {
    /// The statements that take the place of the old one.
    pub statements: Vec<String>,
    /// Their one address, if nothing else changes.
    pub address: Option<String>,
    /// They do not rest on a guess, nor on a file that a later patch removed.
    pub is_certain: bool,
}

/// A bundler's exports have one or two letters, and mean nothing outside their file.
fn is_meaningful(name: &str) -> bool {
    name.len() > 2 && name != DEFAULT_EXPORT
}

/// An address without its extensions.
fn without_extensions(address: &str) -> &str {
    &address[..address.len() - url::file_name(address).len() + url::stem(address).len()]
}

impl Home<'_> {
    /// The name that the game's own source has for it.
    pub fn own_name(&self) -> &str {
        self.export.local.as_deref().unwrap_or(&self.export.name)
    }
}

impl Server {
    /// The game's script that differs from an address only in its extensions, or else the only one with its name.
    pub fn moved_file(&self, address: &str) -> Option<&GameFile> {
        let kind = address.rsplit('.').next().filter(|kind| ["css", "html"].contains(kind)).unwrap_or("js");
        let is_same_kind = |file: &&GameFile| {
            let extensions = &file.address[without_extensions(&file.address).len()..];
            extensions.trim_start_matches(".chunk").strip_prefix('.') == Some(kind)
        };
        let named = self.game.with_stem(url::stem(address)).filter(is_same_kind).collect_vec();
        let twin = named.iter().find(|file| without_extensions(&file.address).ends_with(without_extensions(address)));
        twin.or_else(|| named.iter().exactly_one().ok()).copied()
    }

    /// The game's file that a mod's file with this path was probably meant to replace.
    pub fn namesake(&self, path: &str) -> Option<&GameFile> {
        self.moved_file(path)
            .filter(|file| url::stem(path).contains('-') || file.address.contains(without_extensions(path)))
    }

    /// The game's exports that have a name, outside or inside their file.
    pub fn homes<'a>(&'a self, name: &'a str) -> impl Iterator<Item = Home<'a>> {
        let exports = self
            .game
            .files()
            .flat_map(|(_, file)| file.exports.iter().flatten().map(move |export| Home { file, export }));
        exports.filter(move |home| home.export.name == name || home.own_name() == name)
    }

    /// Where the game now has what a script imports from `address`, if there is one such place.
    pub fn home<'a>(&'a self, address: &str, imported: &'a ImportedName) -> Option<Home<'a>> {
        let name = if is_meaningful(&imported.name) { &imported.name } else { &imported.local };
        let homes = self.homes(name).filter(|_| is_meaningful(name)).collect_vec();
        let is_twin =
            |file: &GameFile| without_extensions(&file.address).eq_ignore_ascii_case(without_extensions(address));
        let by_default = || {
            let file = self.moved_file(address).filter(|_| imported.name.as_str() == DEFAULT_EXPORT)?;
            Some(Home { file, export: file.exports.iter().flatten().find(|export| export.name == DEFAULT_EXPORT)? })
        };
        let near = homes.iter().find(|home| is_twin(home.file)).copied();
        near.or_else(by_default).or_else(|| homes.into_iter().exactly_one().ok())
    }

    /// Rewrites an import of the game's `address`. `stays` tells the names that are still there.
    pub fn moved(&self, address: &str, import: &Import, stays: impl Fn(&ImportedName) -> bool) -> Option<Move> {
        let is_twin = |new: &str| without_extensions(new) == without_extensions(address);
        if import.names.is_empty() {
            let new = &self.moved_file(address)?.address;
            let is_certain = is_twin(new) && !GameScripts::is_gone(new);
            return Some(Move { statements: Vec::new(), address: Some(new.clone()), is_certain });
        }
        let mut places = Vec::new();
        let mut is_certain = true;
        for imported in &import.names {
            let home = if stays(imported) { None } else { Some(self.home(address, imported)?) };
            let (new, name) = home.map_or((address, imported.name.as_str()), |it| (&it.file.address, &it.export.name));
            // The name that a script gives to a default export is its own choice, and so proves little.
            is_certain &=
                home.is_none() || !GameScripts::is_gone(new) && (is_twin(new) || is_meaningful(&imported.name));
            places.push((new, name, imported));
        }
        let is_unchanged = places.iter().all(|(new, name, old)| *new == places[0].0 && *name == old.name.as_str());
        let keyword = if import.kind == ImportKind::Forwarded { "export" } else { "import" };
        let statement = |file: &str| {
            let names =
                places.iter().filter(|(new, ..)| *new == file).map(|&(_, name, old)| (name, old.local.as_str()));
            let clause = match names.collect_vec()[..] {
                [(DEFAULT_EXPORT, local)] if keyword == "import" => local.to_owned(),
                ref names => {
                    let binding = |&(name, local): &(&str, &str)| {
                        if name == local { name.to_owned() } else { format!("{name} as {local}") }
                    };
                    format!("{{ {} }}", names.iter().map(binding).join(", "))
                }
            };
            format!("{keyword} {clause} from '/{file}';")
        };
        let statements = places.iter().map(|&(new, ..)| new).unique().map(statement).collect();
        // `import a, * as b` cannot be taken apart.
        (is_unchanged || import.kind != ImportKind::Namespace).then(|| Move {
            statements,
            address: is_unchanged.then(|| places[0].0.to_owned()),
            is_certain,
        })
    }
}
