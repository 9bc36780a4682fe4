//! Reading an install's scripts.

use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, iter};

use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::{GameExport, GameFile, GameFileId, GameScripts, compare};
use crate::game::shipped::file_stamp;
use crate::syntax::Source;
use crate::syntax::modinfo::{Module, Scope};
use crate::syntax::script::{DEFAULT_EXPORT, Goal, ImportKind, Language, LinkKind, Script, url};

/// A module's folders that hold most of its files, and no scripts.
const WITHOUT_SCRIPTS: [&str; 6] = ["config", "data", "l10n", "movies", "Platforms", "text"];

/// Calls `visit` on each script, style and page below a module's `folder`, with its address.
fn walk<T: Send>(folder: &Path, address: &str, visit: &(impl Fn(&str, &fs::DirEntry) -> T + Sync)) -> Vec<T> {
    let (mut found, mut folders) = (Vec::new(), Vec::new());
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let inner = || format!("{address}/{}", name.to_string_lossy());
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            let is_skipped = !address.contains('/') && WITHOUT_SCRIPTS.iter().any(|skipped| name == *skipped);
            folders.extend((!is_skipped).then(|| (entry.path(), inner())));
        } else if Language::of(&name).is_some() {
            found.push(visit(&inner(), &entry));
        }
    }
    found.par_extend(folders.into_par_iter().flat_map_iter(|(folder, address)| walk(&folder, &address, visit)));
    found
}

fn each_file<T: Send>(modules: &[Arc<Module>], visit: impl Fn(&str, &fs::DirEntry) -> T + Sync) -> Vec<T> {
    modules.par_iter().flat_map_iter(|module| walk(&module.folder.root, &module.id, &visit)).collect()
}

/// Changes with the name, size or time of any script.
pub(super) fn stamp(modules: &[Arc<Module>]) -> u64 {
    let stamps = each_file(modules, |address, entry| FxBuildHasher.hash_one((address, file_stamp(entry))));
    stamps.into_iter().fold(0, u64::wrapping_add)
}

/// A script, style or page that a modinfo lists.
struct Listed {
    address: String,
    scope: Scope,
    is_classic: bool,
}

fn listed(module: &Module) -> Vec<Listed> {
    // A shipped module is kept without its scripts' actions.
    let whole = Module::parse(Arc::clone(&module.source));
    let items = whole.items().filter(|(_, action, _)| !action.name.eq_ignore_ascii_case("UIShortcuts"));
    let items = items.filter(|(.., item)| Language::of(item.path()).is_some()).filter_map(|(group, _, item)| {
        let address = url::normalized(&format!("{}/{}", module.id, item.path()));
        Some(Listed { address, scope: group.scope?, is_classic: item.is_classic })
    });
    items.collect()
}

/// The pages are read first, because they tell which scripts are not modules. Nothing is wanted of a stylesheet.
fn read(files: &[(String, PathBuf)], listed: &[Listed]) -> Vec<Script> {
    let parse = |path: &Path, goal| Source::read(path).map(|source| Script::parse(source, goal)).unwrap_or_default();
    let pages = files.iter().filter(|(address, _)| Language::of(address) == Some(Language::Html));
    let in_pages = pages.flat_map(|(address, path)| {
        let classic = parse(path, Goal::Either).links.into_iter().filter(|link| link.kind == LinkKind::ClassicScript);
        classic.filter_map(|link| url::resolve(address, &link.url))
    });
    let in_modinfos = listed.iter().filter(|listed| listed.is_classic).map(|listed| listed.address.clone());
    let classic: FxHashSet<String> = in_pages.chain(in_modinfos).collect();
    let script = |(address, path): &(String, PathBuf)| match Language::of(address) {
        Some(Language::Css) => Script::default(),
        _ => parse(path, if classic.contains(address) { Goal::Classic } else { Goal::Module }),
    };
    files.par_iter().map(script).collect()
}

pub(super) fn learn(modules: &[Arc<Module>]) -> Option<GameScripts> {
    let mut files = each_file(modules, |address, entry| (address.to_owned(), entry.path()));
    files.sort_by(|a, b| compare(&a.0, &b.0));
    let listed: Vec<Listed> = modules.par_iter().flat_map_iter(|module| listed(module)).collect();
    let scripts = read(&files, &listed);
    if !scripts.iter().any(|script| script.is_read && script.language() == Language::JavaScript) {
        return None;
    }
    let used = scripts.iter().flat_map(|script| script.free_names.iter().map(|free| &free.name));
    let globals = used.chain(scripts.iter().flat_map(|script| &script.globals));
    let components = scripts.iter().flat_map(|script| &script.components.defined);
    let mut game = GameScripts {
        files: files.into_iter().map(|(address, _)| GameFile { address, exports: None, scopes: Vec::new() }).collect(),
        globals: globals.map(|name| name.as_str()).sorted().dedup().map(String::from).collect(),
        components: components.map(|name| name.as_str()).sorted().dedup().map(String::from).collect(),
        ..GameScripts::default()
    };
    for index in 0..scripts.len() {
        game.files[index].exports = game.exports_of(index, &scripts);
    }
    game.note_importers(&scripts);
    game.note_scopes(&listed, &scripts);
    Some(game)
}

impl GameScripts {
    fn target(&self, from: usize, address: &str) -> Option<usize> {
        Some(self.find(&url::resolve(&self.files[from].address, address)?)?.0 as usize)
    }

    /// With those that `export *` hands on.
    fn exports_of(&self, file: usize, scripts: &[Script]) -> Option<Vec<GameExport>> {
        let (mut exports, mut pending, mut seen) = (Vec::new(), vec![file], FxHashSet::default());
        while let Some(index) = pending.pop() {
            let script = Some(&scripts[index]).filter(|script| script.is_read)?;
            let own = script.exports.iter().filter(|export| index == file || export.name.as_str() != DEFAULT_EXPORT);
            exports.extend(own.map(|export| GameExport {
                name: export.name.to_string(),
                local: export.local.as_ref().filter(|local| local.text != export.name.text).map(ToString::to_string),
                importers: Vec::new(),
            }));
            for import in script.imports.iter().filter(|import| import.kind == ImportKind::ForwardedAll) {
                pending.extend(Some(self.target(index, &import.specifier)?).filter(|&next| seen.insert(next)));
            }
        }
        Some(exports)
    }

    fn note_importers(&mut self, scripts: &[Script]) {
        for (importer, script) in scripts.iter().enumerate() {
            for import in script.imports.iter().filter(|import| !import.names.is_empty()) {
                let Some(target) = self.target(importer, &import.specifier) else { continue };
                let exports = self.files[target].exports.iter_mut().flatten();
                for export in exports.filter(|export| import.names.iter().any(|it| it.name.as_str() == export.name)) {
                    export.importers.push(GameFileId(importer as u32));
                }
            }
        }
    }

    /// Follows imports and links from what the modinfos list. The engine starts map and age scripts itself.
    fn note_scopes(&mut self, listed: &[Listed], scripts: &[Script]) {
        let listed = listed.iter().filter_map(|listed| Some((self.find(&listed.address)?, listed.scope)));
        let started = self.files().filter(|(_, file)| !url::split(&file.address).1.starts_with("ui"));
        let roots = listed.chain(started.map(|(id, _)| id).zip(iter::repeat(Scope::Game)));
        let mut pending = roots.map(|(id, scope)| (id.0 as usize, scope)).collect_vec();
        while let Some((index, scope)) = pending.pop() {
            if !self.files[index].scopes.contains(&scope) {
                self.files[index].scopes.push(scope);
                let Script { imports, links, .. } = &scripts[index];
                let named = imports.iter().map(|import| &import.specifier).chain(links.iter().map(|link| &link.url));
                pending.extend(named.filter_map(|address| self.target(index, address)).zip(iter::repeat(scope)));
            }
        }
    }
}
