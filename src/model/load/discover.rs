//! What the paths on a command line stand for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use itertools::Itertools;

use crate::syntax::{Folder, has_extension};

#[derive(Default)]
pub(super) struct Found {
    pub modinfos: Vec<PathBuf>,
    /// Data files that belong to no mod.
    pub loose: Vec<PathBuf>,
}

pub(super) fn discover(paths: &[PathBuf]) -> Result<Found> {
    let mut found = Found::default();
    for given in paths {
        let path = absolute(given).with_context(|| format!("cannot open {}", given.display()))?;
        let is_folder = path.is_dir();
        let below = if is_folder {
            modinfos_under(&path)
        } else {
            Vec::from_iter(has_extension(&path, "modinfo").then(|| path.clone()))
        };
        let modinfos = if below.is_empty() { owning_modinfos(&path) } else { below };
        if !modinfos.is_empty() {
            found.modinfos.extend(modinfos);
            continue;
        }
        let files = if is_folder { Folder::walk(&path, false).collect() } else { vec![path] };
        if !files.iter().any(|file| is_data_file(file)) {
            let archive = ["zip", "7z", "rar"].iter().any(|extension| has_extension(given, extension));
            bail!(
                "{} {}",
                given.display(),
                if archive {
                    "is an archive: unpack it first"
                } else {
                    "is not a mod: found no .modinfo, XML or SQL file"
                }
            );
        }
        found.loose.extend(files.into_iter().filter(|file| is_data_file(file)));
    }
    Ok(Found {
        modinfos: found.modinfos.into_iter().unique().collect(),
        loose: found.loose.into_iter().unique().collect(),
    })
}

/// Resolves the folder but not a file's own link, which may lead out of its mod.
fn absolute(path: &Path) -> std::io::Result<PathBuf> {
    let is_link_to_file = fs::symlink_metadata(path)?.is_symlink() && path.is_file();
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if is_link_to_file => {
            Ok(dunce::canonicalize(Path::new(".").join(folder))?.join(name))
        }
        _ => dunce::canonicalize(path),
    }
}

pub fn is_data_file(path: &Path) -> bool {
    has_extension(path, "xml") || has_extension(path, "sql")
}

/// Links are followed between mods, as people link their work into the Mods folder, but not from inside one.
pub fn modinfos_under(folder: &Path) -> Vec<PathBuf> {
    let walk = Folder::walk(folder, modinfos_in(folder).is_empty());
    // People keep a copy of the game's files beside their mods, to look things up.
    let is_the_games = |path: &PathBuf| {
        path.ancestors()
            .take_while(|above| *above != folder)
            .any(|above| above.join("Base/modules/base-standard").is_dir())
    };
    walk.filter(|path| has_extension(path, "modinfo") && !is_the_games(path))
        .filter_map(|path| absolute(&path).ok())
        .unique()
        .collect()
}

/// The modinfos in the nearest folder above `path` that has any, looking no higher than its repository.
pub fn owning_modinfos(path: &Path) -> Vec<PathBuf> {
    let folders = path.ancestors().take_while_inclusive(|folder| !folder.join(".git").exists());
    folders.map(modinfos_in).find(|modinfos| !modinfos.is_empty()).unwrap_or_default()
}

/// The mods in a Mods or Workshop folder, without walking through their assets.
pub(super) fn installed_in(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let own = modinfos_in(folder);
    if !own.is_empty() || depth == 0 {
        return own;
    }
    entries(folder).filter(|path| path.is_dir()).flat_map(|inner| installed_in(&inner, depth - 1)).collect()
}

fn modinfos_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder).filter(|path| has_extension(path, "modinfo") && path.is_file()).collect()
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let visible = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| !entry.file_name().to_string_lossy().starts_with('.'));
    visible.map(|entry| entry.path()).sorted()
}
