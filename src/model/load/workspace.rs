//! The game, the mods that were asked about, and the other mods that they may need.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::discover::{discover, installed_in};
use super::{Retained, loose};
use crate::db::{Input, OriginFile};
use crate::game::Game;
use crate::syntax::modinfo::{INVALID_RULE, Item, Module};
use crate::syntax::ops::DataFile;
use crate::syntax::{Diagnostic, Files, Folder, Lookup, ModId, Severity, Source, Span, Unreadable, has_extension};

/// The rule under which a listed file that cannot be read is reported.
pub const UNREADABLE_RULE: &str = "missing-file";

/// What the user named.
#[derive(Clone, Default)]
pub struct Inputs {
    pub paths: Vec<PathBuf>,
    /// One mod here is loaded along. A folder of mods is only searched for those that are asked for.
    pub with: Vec<PathBuf>,
    pub files: Files,
}

/// A game and the mods at hand, from which snapshots are loaded.
pub struct Workspace {
    pub game: Arc<Game>,
    pub files: Arc<Files>,
    /// The mods under the paths.
    pub subjects: Vec<Arc<Module>>,
    /// The single mods given with `--with`.
    pub companions: Vec<Arc<Module>>,
    /// What earlier checks of these mods left.
    pub retained: Retained,
    searched: Vec<Arc<Module>>,
    installed: OnceLock<Vec<Arc<Module>>>,
    data_files: Mutex<FxHashMap<(ModId, PathBuf), Input>>,
}

impl Workspace {
    pub fn open(game: Arc<Game>, inputs: &Inputs) -> Result<Self> {
        let files = Arc::new(inputs.files.clone());
        let found = discover(&files, &inputs.paths)?;
        let mut subjects = read_all(&files, &found.modinfos)?;
        subjects.extend(found.unreadable.iter().map(unreadable));
        if !found.loose.is_empty() {
            let module = game.with_sound_cache(|game| loose::module(game, &files, &found.loose, &inputs.paths))?;
            ensure!(
                !module.groups.is_empty() || !subjects.is_empty(),
                "found no .modinfo, and no XML or SQL file with game data"
            );
            subjects.push(Arc::new(module));
        }
        let (mut companions, mut searched) = (Vec::new(), Vec::new());
        for path in &inputs.with {
            let mut modinfos = discover(&files, std::slice::from_ref(path))?.modinfos;
            modinfos.retain(|modinfo| has_extension(modinfo, "modinfo"));
            ensure!(!modinfos.is_empty(), "{} is not a mod or a folder of mods: found no .modinfo", path.display());
            let others = modinfos.iter().filter(|modinfo| !found.modinfos.contains(modinfo)).cloned().collect_vec();
            if modinfos.len() == 1 { &mut companions } else { &mut searched }.extend(read_all(&files, &others)?);
        }
        Ok(Self {
            game,
            files,
            subjects,
            companions,
            retained: Retained::default(),
            searched,
            installed: OnceLock::new(),
            data_files: Mutex::default(),
        })
    }

    /// Offers more mods in which to find dependencies.
    pub fn search_also(&mut self, modules: Vec<Arc<Module>>) {
        self.searched.extend(modules);
    }

    /// A mod that is not part of the game. Those given on the command line come before installed ones.
    pub fn find_mod(&self, id: &str) -> Option<&Arc<Module>> {
        best(self.companions.iter().chain(&self.subjects).chain(&self.searched), id)
            .or_else(|| best(self.installed().iter(), id))
    }

    /// The mods in the user's Mods and Workshop folders.
    pub fn installed(&self) -> &[Arc<Module>] {
        self.installed.get_or_init(|| {
            let modinfos = self.mod_folders().into_iter().flat_map(|folder| installed_in(&self.files, &folder, 4));
            modinfos.filter_map(|path| read(&self.files, &path).ok()).collect()
        })
    }

    pub fn mod_folders(&self) -> Vec<PathBuf> {
        self.game.mod_folders()
    }

    /// The subjects that can load together, and each one that lost to another with its id.
    pub fn distinct_subjects(&self) -> (Vec<Arc<Module>>, Vec<Arc<Module>>) {
        self.subjects
            .iter()
            .cloned()
            .partition(|module| best(self.subjects.iter(), &module.id).is_some_and(|winner| winner == module))
    }

    /// An item's file, read once. One that is not there gives a data file with nothing in it.
    pub fn data_file(&self, lister: &Arc<Module>, item: &Item, lookup: Lookup) -> Input {
        let (path, name) = match lookup {
            Lookup::Found { path, spelling, .. } => (path, spelling),
            _ => (PathBuf::new(), String::new()),
        };
        let key = (lister.uid, path);
        if let Some(known) = self.data_files().get(&key) {
            return known.clone();
        }
        let listed_as = item.parts().0.map_or(name.clone(), |holder| format!("{{{holder}}}{name}"));
        let (listing, blank) = ([lister.id.as_str(), &listed_as], || Source::new(&key.1, ""));
        let data_file = match (!name.is_empty()).then(|| self.files.read(&key.1)) {
            Some(Ok(source)) => self.retained.listed_file(listing, source, DataFile::parse),
            Some(Err(error)) => {
                let message = format!("cannot read `{name}`: {error}");
                let problems = vec![Diagnostic::error(UNREADABLE_RULE, lister.at(item.written.span), message)];
                Arc::new(DataFile { problems, ..DataFile::empty(blank()) })
            }
            None => self.retained.listed_file(listing, blank(), DataFile::empty),
        };
        let input = Input { file: OriginFile::loaded(&lister.id, &listed_as, &data_file.source), data_file };
        self.data_files().entry(key).or_insert(input).clone()
    }

    /// An item's file, looked for in the mod that lists it.
    pub fn own_data_file(&self, module: &Arc<Module>, item: &Item) -> Arc<DataFile> {
        self.data_file(module, item, module.folder.find(item.path())).data_file
    }

    /// Frees a mod's parsed files. They are read again if they are wanted.
    pub fn forget(&self, module: &Arc<Module>) {
        self.data_files().retain(|(lister, _), _| *lister != module.uid);
    }

    fn data_files(&self) -> std::sync::MutexGuard<'_, FxHashMap<(ModId, PathBuf), Input>> {
        self.data_files.lock().expect("remembering a file does not panic")
    }
}

/// Of mods with one id, the higher version wins, and then the first.
fn best<'a>(modules: impl Iterator<Item = &'a Arc<Module>>, id: &str) -> Option<&'a Arc<Module>> {
    modules.filter(|module| module.id == id).min_by_key(|module| std::cmp::Reverse(module.version()))
}

fn read(files: &Arc<Files>, modinfo: &Path) -> Result<Arc<Module>> {
    let mut module = Module::parse(files.read(modinfo).with_context(|| format!("cannot read {}", modinfo.display()))?);
    module.folder = module.folder.through(files);
    if !has_extension(modinfo, "modinfo") {
        let name = modinfo.file_name().unwrap_or_default().to_string_lossy();
        let message = format!("the game does not see this mod: `{name}` does not end in `.modinfo`");
        let help = format!(
            "Rename it `{}.modinfo`. If Windows hides extensions, turn on \"File name extensions\" in Explorer first.",
            name.split('.').next().unwrap_or_default()
        );
        module.problems.push(Diagnostic::error(INVALID_RULE, module.at(module.root.name.span), message).help(help));
    }
    Ok(Arc::new(module))
}

/// Stands in for whatever mod is in a place that cannot be read, so that the others are still checked.
fn unreadable((path, error): &Unreadable) -> Arc<Module> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut module = Module { damaged: true, ..Module::empty(&name, Source::new(path, ""), Folder::new(path)) };
    let finding = |message| Diagnostic::error(UNREADABLE_RULE, module.at(Span::default()), message);
    let finding = match error.kind() {
        ErrorKind::NotFound => finding(format!("the link `{name}` leads nowhere")).at_most(Severity::Warning),
        _ => finding(format!("cannot read `{name}`: {error}")),
    };
    module.problems.push(finding.help("Any mod in it was not checked. Mend that, or exclude it in civmod.toml."));
    Arc::new(module)
}

fn read_all(files: &Arc<Files>, modinfos: &[PathBuf]) -> Result<Vec<Arc<Module>>> {
    modinfos.par_iter().map(|path| read(files, path)).collect()
}
