//! What every rule may ask about the mods under test and the game.

use std::sync::{Arc, Mutex, OnceLock};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::guess::is_slip;
use crate::game::catalog::{Catalog, LaterAdditions};
use crate::game::{Conventions, Game, Translations};
use crate::model::load::{LoadedDb, Snapshot, Workspace};
use crate::syntax::modinfo::{Ages, Database, Module, Step};
use crate::syntax::ops::Op;
use crate::syntax::{Diagnostic, ModId, Names, Severity};

pub(super) const MAY_BE_NEWER: &str = "This mod is for a newer game, which may have it.";

pub struct Context<'a> {
    pub workspace: &'a Workspace,
    pub game: &'a Game,
    /// The game's ages and those that the mods add.
    pub ages: &'a Ages,
    pub subjects: &'a [Arc<Module>],
    /// The default configurations come first.
    pub snapshots: &'a [Snapshot],
    pub conventions: Arc<Conventions>,
    pub(super) translations: FxHashMap<String, Translations>,
    pub(super) names: Memo<(u64, String, String), Names>,
    files: Memo<ModId, Vec<String>>,
    newer_game: OnceLock<bool>,
    own_words: OnceLock<FxHashSet<String>>,
    shipped_words: Memo<String, bool>,
    pub(super) unlisted: OnceLock<FxHashMap<String, super::misnamed::Unlisted>>,
    pub(super) misnamed: OnceLock<FxHashSet<String>>,
    pub(super) survey: OnceLock<super::survey::Survey<'a>>,
    pub(super) dangling: Memo<&'static str, Names>,
    pub(super) references: Memo<(u64, &'static str), FxHashSet<String>>,
}

pub(super) type Memo<K, V> = Mutex<FxHashMap<K, Arc<V>>>;

pub(super) fn recall<K: Eq + std::hash::Hash, V>(memo: &Memo<K, V>, key: K, make: impl FnOnce() -> V) -> Arc<V> {
    let lock = || memo.lock().expect("remembering does not panic");
    if let Some(known) = lock().get(&key) {
        return Arc::clone(known);
    }
    let made = Arc::new(make());
    Arc::clone(lock().entry(key).or_insert(made))
}

impl<'a> Context<'a> {
    pub(super) fn new(workspace: &'a Workspace, subjects: &'a [Arc<Module>], snapshots: &'a [Snapshot]) -> Self {
        Self {
            workspace,
            game: &workspace.game,
            ages: snapshots.first().map_or(&workspace.game.ages, |snapshot| &snapshot.configuration.setting.ages),
            subjects,
            snapshots,
            conventions: Arc::default(),
            translations: FxHashMap::default(),
            names: Memo::default(),
            files: Memo::default(),
            newer_game: OnceLock::new(),
            own_words: OnceLock::new(),
            shipped_words: Memo::default(),
            unlisted: OnceLock::new(),
            misnamed: OnceLock::new(),
            survey: OnceLock::new(),
            dangling: Memo::default(),
            references: Memo::default(),
        }
    }

    pub fn is_subject(&self, module: &Arc<Module>) -> bool {
        self.subjects.contains(module)
    }

    /// One database in each snapshot that has it.
    pub fn every(&self, database: Database) -> impl Iterator<Item = (&'a Snapshot, &'a LoadedDb)> + use<'a> {
        self.snapshots.iter().filter_map(move |snapshot| Some((snapshot, &**snapshot.get(database)?)))
    }

    /// Whether a file's group also loads where no declared mod is absent, and so can be judged there.
    pub fn loads_with_all_at_hand(&self, step: &Step) -> bool {
        let mut setups = self.snapshots.iter().map(|snapshot| &snapshot.configuration);
        setups.any(|setup| setup.unavailable.is_empty() && setup.groups.contains(&step.group))
    }

    /// The relative paths of a mod's files.
    pub fn files_of(&self, module: &Arc<Module>) -> Arc<Vec<String>> {
        recall(&self.files, module.uid, || if module.loose { Vec::new() } else { module.folder.files() })
    }

    /// Whether the mods use a table or column of a later patch that the game in use is from before.
    pub fn targets_newer_game(&self) -> bool {
        *self.newer_game.get_or_init(|| {
            let later = LaterAdditions::known();
            // The built-in catalog has these additions, though only as names.
            let is_builtin = self.game.catalog().is_some_and(Catalog::is_builtin);
            let uses = |loaded: &LoadedDb, op: &Op| {
                let (database, schema) = (loaded.database, loaded.overlay.base.schema());
                let is_newer = |table: &str, mut columns: &mut dyn Iterator<Item = &str>| {
                    let is_newer_column = |column| {
                        later.has_column(database, table, column)
                            && (is_builtin || schema.column(table, column).is_none())
                    };
                    later.has_table(database, table) && (is_builtin || schema.table(table).is_none())
                        || later.extends(database, table) && Iterator::any(&mut columns, is_newer_column)
                };
                let Some(statement) = op.statement() else {
                    return is_newer(
                        &op.table,
                        &mut op.fields().iter().chain(op.filter()).map(|field| field.name.as_str()),
                    );
                };
                let words = statement.lexemes().take(500).map(|lexeme| lexeme.unquoted()).collect_vec();
                words.iter().any(|table| is_newer(table, &mut words.iter().map(AsRef::as_ref)))
            };
            let mains = self.snapshots.iter().map(Snapshot::main);
            let data_files =
                mains.flat_map(|loaded| loaded.own_data_files().map(move |(_, data_file)| (loaded, data_file)));
            let mut data_files = data_files.unique_by(|&(loaded, data_file)| (loaded.database, data_file.id));
            data_files.any(|(loaded, data_file)| data_file.ops.iter().any(|op| uses(loaded, op)))
        })
    }

    /// Whether the data in use is known to be older than the game that the mods were written for.
    pub fn is_outdated(&self) -> bool {
        self.game.catalog().is_some_and(Catalog::is_builtin) && self.targets_newer_game()
    }

    /// An unknown name may be a newer game's, unless it is a slip or plainly the mod's own.
    pub(super) fn may_be_newer(&self, name: &str, meant: Option<&str>) -> bool {
        self.targets_newer_game() && !meant.is_some_and(|meant| is_slip(name, meant)) && !self.is_own_coinage(name)
    }

    /// An install is the game that will load the mod, so only with the built-in catalog is the finding in doubt.
    pub fn allow_for_newer_game(&self, finding: Diagnostic, name: &str, meant: Option<&str>) -> Diagnostic {
        if !self.may_be_newer(name, meant) {
            finding
        } else if self.is_outdated() {
            finding
                .at_most(Severity::Warning)
                .help("This mod is for a newer game than the built-in catalog, and that game may have it.")
        } else {
            finding.help(MAY_BE_NEWER)
        }
    }

    /// Whether a name has a word that the mods' own types have and none of the game's do.
    pub fn is_own_coinage(&self, name: &str) -> bool {
        let gameplay = || {
            self.every(Database::Gameplay)
                .filter(|(snapshot, _)| snapshot.configuration.difference.is_none())
                .map(|(_, loaded)| loaded)
        };
        let repeated = self.own_words.get_or_init(|| {
            let types: FxHashSet<&str> =
                gameplay().flat_map(|loaded| loaded.own_rows("Types")).filter_map(|row| row.own_text("Type")).collect();
            let words = types
                .into_iter()
                .flat_map(|name| name.split('_'))
                .filter(|word| word.len() > 1 && word.starts_with(char::is_alphabetic));
            // A word that only one type has is no mark of the mod.
            words.duplicates().map(str::to_owned).collect()
        });
        let is_shipped = |word: &str| {
            let sql =
                "SELECT 1 FROM Types WHERE instr(Type, ?1) AND instr('_' || Type || '_', '_' || ?1 || '_') LIMIT 1";
            let has = |loaded: &LoadedDb| !loaded.overlay.base.select(sql, &[word.into()]).is_empty();
            *recall(&self.shipped_words, word.to_owned(), || gameplay().any(has))
        };
        name.split('_').any(|word| repeated.contains(word) && !is_shipped(word))
    }
}
