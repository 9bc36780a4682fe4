//! An install's modules, and the stamp that changes when a patch or its owner changes their data.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::hash::BuildHasher;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use xxhash_rust::xxh3::xxh3_64;

use super::cache::{self, Cache, Entry};
use super::install::{Install, read};
use crate::syntax::modinfo::{ActionKind, Module};
use crate::syntax::{Folder, Source};

/// Parsed modinfos by the hash of their path and text. Every command needs them, and parsing them would be a
/// tenth of a check.
type Known<'a> = BTreeMap<u64, &'a [u8]>;

struct Found {
    module: Module,
    hash: u64,
    stamp: u64,
    was_known: bool,
}

/// The modules, and the cache entry for the install as it is now.
pub(super) fn scan(install: &Install, cache: &Cache) -> Result<(Vec<Arc<Module>>, Entry)> {
    let shelf = cache.shelf(&install.root.display().to_string());
    let stored = shelf.latest().and_then(|entry| entry.read(cache::MODULES)).unwrap_or_default();
    let known: Known<'_> = postcard::from_bytes(&stored).unwrap_or_default();
    let modinfos = install.modinfos().into_par_iter().with_max_len(1);
    let found: Vec<Found> = modinfos.map(|(path, dlc)| find(&path, dlc, &known)).collect::<Result<_>>()?;
    let engine: Vec<_> = install.engine_folders().map(|folder| folder_stamp(&folder, |_| true)).collect();
    let modules: Vec<_> = found.iter().map(|found| (found.hash, found.stamp)).collect();
    let entry = shelf.entry(xxh3_64(&postcard::to_stdvec(&(engine, modules))?));
    if !entry.has(cache::MODULES) || !found.iter().all(|found| found.was_known) {
        let encoded = found.iter().map(|found| Ok((found.hash, postcard::to_stdvec(&found.module)?)));
        entry.write(cache::MODULES, &postcard::to_stdvec(&encoded.collect::<Result<BTreeMap<_, _>>>()?)?);
    }
    Ok((found.into_iter().map(|found| Arc::new(found.module)).collect(), entry))
}

fn find(modinfo: &Path, dlc: bool, known: &Known<'_>) -> Result<Found> {
    let source = read(modinfo)?;
    let hash = FxBuildHasher.hash_one((modinfo.as_os_str(), xxh3_64(source.text.as_bytes())));
    let recalled = known.get(&hash).and_then(|encoded| postcard::from_bytes(encoded).ok());
    let was_known = recalled.is_some();
    let module = match recalled {
        Some(module) => Module { folder: Folder::around(modinfo), source, ..module },
        None => parse(source, dlc),
    };
    Ok(Found { stamp: data_stamp(&module), module, hash, was_known })
}

/// Leaves out the game's scripts, art and own slips, which nothing looks at.
fn parse(source: Arc<Source>, dlc: bool) -> Module {
    let mut module = Module { shipped: true, dlc, problems: Vec::new(), ..Module::parse(source) };
    module.root.children.retain(|child| child.is("Properties"));
    for group in &mut module.groups {
        group.actions.retain(|action| matches!(action.kind, ActionKind::Data(_)));
    }
    module
}

/// Translations have a stamp of their own.
fn data_stamp(module: &Module) -> u64 {
    let mut by_folder: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (.., item) in module.items().filter(|(.., item)| item.locale.is_none()) {
        let (folder, name) = item.path().rsplit_once(['/', '\\']).unwrap_or(("", item.path()));
        by_folder.entry(folder).or_default().push(name);
    }
    let stamp = |(folder, names): (&str, Vec<&str>)| {
        let is_listed = |name: &OsStr| names.iter().any(|listed| name.eq_ignore_ascii_case(listed));
        let as_written = folder_stamp(&module.folder.root.join(folder), is_listed);
        as_written.or_else(|| folder_stamp(&module.folder.find_folder(folder)?, is_listed))
    };
    FxBuildHasher.hash_one(by_folder.into_iter().map(stamp).collect::<Vec<_>>())
}

/// The names, sizes and times of a folder's data files. On Windows the listing alone gives these.
fn folder_stamp(folder: &Path, wanted: impl Fn(&OsStr) -> bool) -> Option<u64> {
    let entries = fs::read_dir(folder).ok()?.flatten().filter(|entry| wanted(&entry.file_name()));
    Some(entries.filter_map(|entry| file_stamp(&entry)).fold(0, u64::wrapping_add))
}

/// A file's name, size and time. For a link they are those of the file that it leads to.
pub(super) fn file_stamp(entry: &fs::DirEntry) -> Option<u64> {
    let listed = entry.metadata().ok()?;
    let target = listed.is_symlink().then(|| fs::canonicalize(entry.path()).ok()).flatten();
    let metadata = target.as_ref().and_then(|target| fs::metadata(target).ok()).unwrap_or(listed);
    Some(FxBuildHasher.hash_one((entry.file_name(), target, metadata.len(), metadata.modified().ok())))
}
