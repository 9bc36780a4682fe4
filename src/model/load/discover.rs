//! What the paths on a command line stand for.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::syntax::wording::display_path;
use crate::syntax::{Files, Source, Unreadable, archive_around, has_extension, is_near, xml};

/// What some paths hold.
#[derive(Default)]
pub(super) struct Found {
    /// With those that the game would pass over for their names.
    pub modinfos: Vec<PathBuf>,
    /// Data files that belong to no mod.
    pub loose: Vec<PathBuf>,
    /// Places outside any mod, in which one may be.
    pub unreadable: Vec<Unreadable>,
}

pub(super) fn discover(files: &Files, paths: &[PathBuf]) -> Result<Found> {
    let mut found = Found::default();
    for given in paths {
        files.open_archive(given)?;
        let cannot_open = || format!("cannot open {}", given.display());
        let path = absolute(files, given).with_context(cannot_open)?;
        let mut below = if files.is_folder(&path) {
            files.list(&path).with_context(cannot_open)?;
            search(files, &path)
        } else if is_named_as_modinfo(&path) {
            Found { modinfos: vec![path.clone()], ..Found::default() }
        } else {
            Found { loose: vec![path.clone()], ..Found::default() }
        };
        if below.modinfos.is_empty() {
            below.modinfos = owners(files, &path);
            below.unreadable.retain(|_| below.modinfos.is_empty());
        }
        if below.modinfos.is_empty() {
            below.modinfos = below.loose.iter().filter(|file| reads_as_modinfo(files, file)).cloned().collect();
        }
        below.loose.retain(|file| below.modinfos.is_empty() && is_data_file(file));
        if below.modinfos.is_empty() && below.loose.is_empty() && below.unreadable.is_empty() {
            return Err(not_a_mod(files, given, &path));
        }
        found.modinfos.extend(below.modinfos);
        found.loose.extend(below.loose);
        found.unreadable.extend(below.unreadable);
    }
    Ok(Found {
        modinfos: found.modinfos.into_iter().unique().collect(),
        loose: found.loose.into_iter().unique().collect(),
        unreadable: found.unreadable.into_iter().unique_by(|(path, _)| path.clone()).collect(),
    })
}

fn not_a_mod(files: &Files, given: &Path, path: &Path) -> anyhow::Error {
    if ["7z", "rar", "gz", "tar"].iter().any(|extension| has_extension(given, extension)) {
        return anyhow!("{} is an archive of another kind than zip: unpack it first", given.display());
    }
    let hint = match entries(files, path).find(|inner| has_extension(inner, "zip")) {
        Some(_) if archive_around(path).is_some() => ". It holds another archive, so unpack it first".to_owned(),
        Some(zip) => format!(". To read an archive, name it: {}", display_path(&zip)),
        None => String::new(),
    };
    anyhow!("{} is not a mod: found no .modinfo, XML or SQL file{hint}", given.display())
}

pub fn is_data_file(path: &Path) -> bool {
    has_extension(path, "xml") || has_extension(path, "sql")
}

/// The modinfos on disk below a folder.
pub fn modinfos_under(folder: &Path) -> Vec<PathBuf> {
    search(&Files::default(), folder).modinfos
}

/// The modinfos on disk in the nearest folder above `path` that has any, looking no higher than its repository
/// or archive.
pub fn owning_modinfos(path: &Path) -> Vec<PathBuf> {
    owners(&Files::default(), path)
}

/// The mods in a Mods or Workshop folder, without walking through their assets.
pub(super) fn installed_in(files: &Files, folder: &Path, depth: usize) -> Vec<PathBuf> {
    let own = modinfos_in(files, folder);
    if !own.is_empty() || depth == 0 {
        return own.into_iter().filter(|path| has_extension(path, "modinfo")).collect();
    }
    let folders = entries(files, folder).filter(|path| files.is_folder(path));
    folders.flat_map(|inner| installed_in(files, &inner, depth - 1)).collect()
}

/// Everything below a folder. `loose` has every kind of file that is outside the mods.
fn search(files: &Files, folder: &Path) -> Found {
    // Links are followed between mods, as people link their work into the Mods folder, but not from inside one.
    let walk = files.walk(folder, modinfos_in(files, folder).is_empty());
    let (mut loose, mut unreadable): (Vec<PathBuf>, Vec<Unreadable>) = walk.partition_result();
    let mut modinfos = loose.extract_if(.., |path| has_extension(path, "modinfo")).collect_vec();
    let roots: FxHashSet<&Path> = modinfos.iter().filter_map(|modinfo| modinfo.parent()).collect();
    let is_outside = |path: &Path| !path.ancestors().any(|above| roots.contains(above));
    loose.retain(|path| is_outside(path));
    unreadable.retain(|(path, _)| is_outside(path));
    modinfos.extend(loose.extract_if(.., |path| is_named_as_modinfo(path)));
    // People keep a copy of the game's files beside their mods, to look things up.
    let is_the_games = |path: &PathBuf| {
        let mut within = path.ancestors().take_while(|above| *above != folder);
        within.any(|above| files.is_folder(&above.join("Base/modules/base-standard")))
    };
    let modinfos = modinfos.into_iter().filter(|path| !is_the_games(path)).sorted();
    let resolved = modinfos.map(|path| absolute(files, &path).map_err(|error| (path, error)));
    let (modinfos, out_of_reach): (Vec<_>, Vec<_>) = resolved.partition_result();
    unreadable.extend(out_of_reach);
    Found { modinfos: modinfos.into_iter().unique().collect(), loose, unreadable }
}

fn owners(files: &Files, path: &Path) -> Vec<PathBuf> {
    let archive = archive_around(path);
    let is_top = |folder: &Path| archive == Some(folder) || folder.join(".git").exists();
    let folders = path.ancestors().take_while_inclusive(|folder| !is_top(folder));
    folders.map(|folder| modinfos_in(files, folder)).find(|modinfos| !modinfos.is_empty()).unwrap_or_default()
}

/// A folder's modinfos, or else the files that were meant as such.
fn modinfos_in(files: &Files, folder: &Path) -> Vec<PathBuf> {
    let named = entries(files, folder).filter(|path| is_named_as_modinfo(path) && files.is_file(path));
    named.max_set_by_key(|path| has_extension(path, "modinfo"))
}

/// Its extension is `modinfo`, or was until an editor added its own, or is a slip for that.
/// A `.modinfo.bak` is set aside on purpose.
fn is_named_as_modinfo(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let name = [".txt", ".xml", ".rtf"].iter().fold(name.trim_end(), |name, added| name.trim_end_matches(added));
    name.rsplit_once('.').is_some_and(|(_, extension)| extension == "modinfo" || is_near(extension, "modinfo"))
}

/// Whether a file of another name has a `<Mod>` for its root.
fn reads_as_modinfo(files: &Files, path: &Path) -> bool {
    const START_BYTES: u64 = 2048;
    let has_it_in_name = path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("modinfo"));
    let may_be = has_it_in_name || ["xml", "txt", "mod"].iter().any(|extension| has_extension(path, extension));
    let start = may_be.then(|| files.read_start(path, START_BYTES).ok()).flatten();
    start.map(|bytes| Source::decode(path.to_owned(), &bytes)).is_some_and(|start| {
        start.text.trim_start().starts_with('<') && xml::parse(&start).roots.first().is_some_and(|root| root.is("Mod"))
    })
}

/// Resolves the folder but not a file's own link, which may lead out of its mod.
fn absolute(files: &Files, path: &Path) -> std::io::Result<PathBuf> {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if path.is_symlink() && files.is_file(path) && archive_around(path).is_none() => {
            Ok(files.resolve(&Path::new(".").join(folder))?.join(name))
        }
        _ => files.resolve(path),
    }
}

fn entries(files: &Files, folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let visible = files.list(folder).unwrap_or_default().into_iter().filter(|entry| !entry.name.starts_with('.'));
    visible.map(|entry| folder.join(entry.name)).sorted()
}
