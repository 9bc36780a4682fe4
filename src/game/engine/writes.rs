//! What data files do to the engine's tables. A dump has their rows among the engine's, with nothing to mark them.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::syntax::ops::{DataFile, StatementFacts, Verb};
use crate::syntax::{Source, has_extension};

/// A table that the engine fills before any file loads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum EngineTable {
    Types,
    Effects,
    Arguments,
    Parameters,
}

impl EngineTable {
    const ALL: [Self; 4] = [Self::Types, Self::Effects, Self::Arguments, Self::Parameters];

    pub fn name(self) -> &'static str {
        match self {
            Self::Types => "Types",
            Self::Effects => "GameEffects",
            Self::Arguments => "GameEffectArguments",
            Self::Parameters => "GlobalParameters",
        }
    }

    fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|table| table.name().eq_ignore_ascii_case(name))
    }

    /// The column that says which effect, requirement or parameter a row is about.
    fn subject(self) -> &'static str {
        if self == Self::Parameters { "Name" } else { "Type" }
    }
}

/// The names that some files write, whether or not those files were loaded.
#[derive(Default)]
pub(super) struct Writes {
    /// Each name, and whether the write may add its row. `None` stands for rows that an operation does not name.
    names: FxHashSet<(EngineTable, Option<String>, bool)>,
}

impl Writes {
    pub fn of(files: &[PathBuf]) -> Self {
        let sources = files.par_iter().filter_map(|path| Source::read(path).ok()).filter(|file| may_write(file));
        let each = sources.map(|source| {
            let mut writes = Self::default();
            let file = DataFile::parse(source);
            for op in file.ops.iter().filter(|op| op.statement().is_some() || EngineTable::named(&op.table).is_some()) {
                op.facts().with_body().for_each(|step| writes.note(step));
            }
            writes.names
        });
        Self { names: each.flatten_iter().collect() }
    }

    fn note(&mut self, step: &StatementFacts) {
        let Some(table) = EngineTable::named(&step.target) else { return };
        let names_its_rows = match step.verb {
            Verb::Insert => !step.has_query,
            Verb::Update | Verb::Delete => step
                .equalities()
                .any(|(column, value)| column.name.eq_ignore_ascii_case(table.subject()) && value.literal().is_some()),
            Verb::Select | Verb::Other => return,
        };
        let adds = step.verb == Verb::Insert;
        let names = step.literals.iter().filter_map(|literal| literal.value.as_text());
        self.names.extend(names.map(|name| (table, Some(name.to_owned()), adds)));
        self.names.extend((!names_its_rows).then_some((table, None, adds)));
    }

    /// Whether a row about `name` may have come from a file.
    pub fn may_add(&self, table: EngineTable, name: &str) -> bool {
        self.has(table, name, true)
    }

    /// Whether a file may have added, changed or removed a row about `name`.
    pub fn may_touch(&self, table: EngineTable, name: &str) -> bool {
        self.has(table, name, true) || self.has(table, name, false)
    }

    fn has(&self, table: EngineTable, name: &str, adds: bool) -> bool {
        [Some(name.to_owned()), None].into_iter().any(|name| self.names.contains(&(table, name, adds)))
    }
}

/// Spares parsing nearly every file.
fn may_write(file: &Source) -> bool {
    let text = file.text.to_ascii_lowercase();
    let is_of_tables = has_extension(&file.path, "sql") || text.contains("<database");
    let signs = ["globalparameters", "gameeffect", "kind_effect", "kind_requirement", "kind_collection"];
    is_of_tables && signs.iter().any(|sign| text.contains(sign))
}

/// The data files in folders of mods, and when any of them was last changed, added or removed.
pub(super) fn data_files_in(folders: &[PathBuf]) -> (Vec<PathBuf>, Option<SystemTime>) {
    let is_hidden =
        |entry: &walkdir::DirEntry| entry.depth() > 0 && entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk =
        |folder| walkdir::WalkDir::new(folder).follow_links(true).into_iter().filter_entry(move |it| !is_hidden(it));
    let (mut files, mut changed) = (Vec::new(), None);
    for entry in folders.iter().flat_map(walk).flatten() {
        let is_data = entry.file_type().is_file() && ["xml", "sql"].iter().any(|end| has_extension(entry.path(), end));
        if is_data || entry.file_type().is_dir() {
            changed = changed.max(modified(entry.path()));
        }
        files.extend(is_data.then(|| entry.into_path()));
    }
    (files, changed)
}

pub(super) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|file| file.modified()).ok()
}
