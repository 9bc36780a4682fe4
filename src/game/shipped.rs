//! An install's modules, and the stamp that changes when a patch or its owner changes their data.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::cache::{self, Cache, Entry, Shelf};
use super::install::{Install, read};
use super::{Engine, UserFolder};
use crate::syntax::modinfo::{ActionKind, Module};
use crate::syntax::{Folder, Source};

/// Parsed modinfos by the hash of their path and text. Every command needs them, and parsing them would be a
/// tenth of a check.
type Known<'a> = BTreeMap<u64, &'a [u8]>;

/// What a cache entry knows of the build that it was made from, even once a patch has replaced that.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Build {
    /// The version that Steam or the macOS bundle gives.
    pub version: Option<String>,
    pub engine: Engine,
    /// Of the version and the data files.
    stamp: u64,
    /// Each modinfo in order, with its key in `Known`.
    modinfos: Vec<(String, u64)>,
}

/// One version of a game: its modules, and where what is built from them is kept.
pub(super) struct Shipped {
    pub modules: Vec<Arc<Module>>,
    pub entry: Entry,
    pub build: Build,
}

struct Found {
    module: Module,
    hash: u64,
    stamp: u64,
    was_known: bool,
}

/// The install as it is now. If a patch has changed it, the entry of the build before is set aside.
pub(super) fn scan(install: &Install, users: &[UserFolder], cache: &Cache) -> Result<Shipped> {
    let shelf = cache.shelf(&install.identity());
    let latest = shelf.latest();
    let stored = latest.as_ref().and_then(|entry| entry.read(cache::MODULES)).unwrap_or_default();
    let known: Known<'_> = postcard::from_bytes(&stored).unwrap_or_default();
    let modinfos = install.modinfos().into_par_iter().with_max_len(1);
    let found: Vec<Found> = modinfos.map(|(path, dlc)| find(&path, dlc, &known)).collect::<Result<_>>()?;
    let schemas: Vec<_> = install.engine_folders().map(|folder| folder_stamp(&folder, |_| true)).collect();
    let stamps: Vec<_> = found.iter().map(|found| (found.hash, found.stamp)).collect();
    let version = install.build();
    let stamp = xxh3_64(&postcard::to_stdvec(&(&version, schemas, &stamps))?);
    let were_all_known = found.iter().all(|found| found.was_known);
    let modinfos: Vec<_> = found.iter().map(|it| (it.module.source.path.display().to_string(), it.hash)).collect();
    let modules: Vec<_> = found.into_iter().map(|found| Arc::new(found.module)).collect();

    let last = latest.as_ref().and_then(read_build);
    let earlier =
        last.as_ref().map(|last| if last.stamp == stamp { last.engine.clone() } else { last.engine.outdated() });
    let engine = Engine::of(install, &modules, users, earlier.unwrap_or_default());
    let entry = shelf.entry(stamp ^ engine.stamp());
    let build = Build { version, engine, stamp, modinfos };
    if let Some((latest, _)) = latest.zip(last.as_ref()).filter(|(_, last)| is_patch(last, &build, &shelf)) {
        shelf.retire(&latest, &entry);
    }
    if !entry.has(cache::MODULES) || !were_all_known {
        let encoded =
            stamps.iter().zip(&modules).map(|((hash, _), module)| Ok((hash, postcard::to_stdvec(&**module)?)));
        entry.write(cache::MODULES, &postcard::to_stdvec(&encoded.collect::<Result<BTreeMap<_, _>>>()?)?);
    }
    if last.as_ref() != Some(&build) {
        entry.write(cache::BUILD, &postcard::to_stdvec(&build)?);
    }
    Ok(Shipped { modules, entry, build })
}

/// Under the same version, a change is a DLC or an edit by hand. That does not displace the build before a real patch.
fn is_patch(last: &Build, now: &Build, shelf: &Shelf<'_>) -> bool {
    let has_previous = || shelf.retired().is_some() || shelf.previous_catalog().exists();
    last.stamp != now.stamp && (now.version.is_none() || now.version != last.version || !has_previous())
}

fn read_build(entry: &Entry) -> Option<Build> {
    postcard::from_bytes(&entry.read(cache::BUILD)?).ok()
}

/// The install as it was when an entry was made.
pub(super) fn recall(entry: Entry) -> Result<Shipped> {
    let read = || {
        let (build, stored) = (read_build(&entry)?, entry.read(cache::MODULES)?);
        let known: Known<'_> = postcard::from_bytes(&stored).ok()?;
        let module = |(path, hash): &(String, u64)| {
            let path = PathBuf::from(path);
            let (folder, source) =
                (Folder::around(&path), Source::read(&path).unwrap_or_else(|_| Source::new(path, "")));
            Some(Arc::new(Module { folder, source, ..postcard::from_bytes(known.get(hash)?).ok()? }))
        };
        Some((build.modinfos.iter().map(module).collect::<Option<_>>()?, build))
    };
    let (modules, build) = read().context("its part of the cache is damaged")?;
    Ok(Shipped { modules, entry, build })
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
