//! Files that would load but for a mistake in the modinfo.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use crate::model::load::{Snapshot, is_data_file};
use crate::syntax::modinfo::{ActionKind, Condition, Criterion, Group, Module};
use crate::syntax::ops::{DataFile, Op};
use crate::syntax::{Diagnostic, Lookup, Source, is_near};

pub const UNLISTED_RULE: &str = "unlisted-file";

/// A data file that no item names.
#[derive(Clone)]
pub struct Unlisted {
    pub name: String,
    pub source: Arc<Source>,
}

impl Unlisted {
    pub fn finding(&self) -> Diagnostic {
        let first_line = self.source.at(self.source.line_span(1).unwrap_or_default());
        Diagnostic::warning(
            UNLISTED_RULE,
            first_line,
            format!("the modinfo does not list `{}`, so it never loads", self.name),
        )
        .help("Add it as an `<Item>` of an action, or exclude it in civmod.toml.")
    }
}

impl Context<'_> {
    /// The file that an item which names none most likely meant.
    pub fn file_meant(&self, module: &Arc<Module>, path: &str) -> Option<String> {
        let (files, path) = (self.files_of(module), path.replace('\\', "/"));
        let name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_lowercase();
        let is_listed = |file: &&String| module.items().any(|(.., item)| item.path().eq_ignore_ascii_case(file));
        let with_extension =
            files.iter().find(|file| file.rsplit_once('.').is_some_and(|(stem, _)| stem.eq_ignore_ascii_case(&path)));
        let unlisted =
            || files.iter().filter(|file| (is_near(&path, file) || name(file) == name(&path)) && !is_listed(file));
        // One that is listed elsewhere is a fair guess only if little but the slashes differs.
        let letters = |path: &str| path.to_lowercase().replace(['/', '_', '-'], "");
        let with_extension = with_extension.or_else(|| files.iter().find(|file| letters(file) == letters(&path)));
        with_extension.or_else(|| unlisted().min_by_key(|file| strsim::osa_distance(&path, file))).cloned()
    }

    /// Whether a mod adds this age, or may do so. No such age is loaded.
    pub fn is_added_age(&self, age: &str) -> bool {
        let is_unlike_the_games = !self.game.ages.0.iter().any(|known| is_near(age, known));
        let mut mains = self.snapshots.iter().map(Snapshot::main);
        self.game.ages.index(age).is_none()
            && mains
                .any(|loaded| is_unlike_the_games && loaded.is_incomplete("Ages") || loaded.has("Ages", "AgeType", age))
    }

    /// Whether a name occurs in a file that is for an added age, or would load but for a mistake in the modinfo.
    pub fn is_in_misnamed_file(&self, name: &str) -> bool {
        let texts = self.misnamed.get_or_init(|| {
            let mut texts = Vec::new();
            for module in self.subjects {
                let data = || {
                    module
                        .items()
                        .filter(|(_, action, _)| matches!(action.kind, ActionKind::Data(_) | ActionKind::Unknown))
                };
                let missing =
                    data().map(|(.., item)| item.path()).filter(|path| module.folder.find(path) == Lookup::Missing);
                let is_out_of_reach = |member: &Criterion| match member.condition {
                    Some(Condition::AgeInUse) => !member.inverse && member.values().all(|age| self.is_added_age(age)),
                    known => known.is_none(),
                };
                let never_runs = |group: &Group| {
                    group.scope.is_none()
                        || group.criteria.is_some()
                            && module
                                .criteria_of(group)
                                .is_none_or(|criteria| criteria.members.iter().any(is_out_of_reach))
                };
                let stranded = data()
                    .filter(|(group, action, _)| never_runs(group) || action.kind == ActionKind::Unknown)
                    .map(|(.., item)| item.path().to_owned());
                let unread = if module.damaged {
                    self.files_of(module)
                        .iter()
                        .filter(|file| is_data_file(file.as_ref()) && !data().any(|(.., item)| item.path() == *file))
                        .cloned()
                        .collect()
                } else {
                    Vec::new()
                };
                for path in
                    missing.take(100).filter_map(|path| self.file_meant(module, path)).chain(stranded).chain(unread)
                {
                    if let Lookup::Found { path, .. } = module.folder.find(&path) {
                        texts.extend(self.workspace.files.read(&path).map(|source| source.text.clone()));
                    }
                }
            }
            texts.iter().flat_map(|text| text.split(['"', '\'', '<', '>'])).map(|word| word.trim().to_owned()).collect()
        });
        texts.contains(name)
    }

    /// An unlisted file that defines `name`.
    pub fn unlisted_file_with(&self, name: &str) -> Option<&Unlisted> {
        const MAX_FILES: usize = 200;
        let names = self.unlisted.get_or_init(|| {
            let mut names = FxHashMap::default();
            for module in self.subjects {
                let listed: FxHashSet<String> = module
                    .items()
                    .map(|(.., item)| item)
                    .chain(&module.browser_text)
                    .map(|item| item.path().replace('\\', "/").to_lowercase())
                    .collect();
                let files = self.files_of(module);
                for file in files
                    .iter()
                    .filter(|file| is_data_file(file.as_ref()) && !listed.contains(&file.to_lowercase()))
                    .take(MAX_FILES)
                {
                    let Ok(source) = self.workspace.files.read(&module.folder.root.join(file)) else { continue };
                    for value in DataFile::parse(Arc::clone(&source)).ops.iter().filter_map(defined_name) {
                        names
                            .entry(value.to_owned())
                            .or_insert_with(|| Unlisted { name: file.clone(), source: Arc::clone(&source) });
                    }
                }
            }
            names
        });
        names.get(name)
    }
}

/// The text tag, type, modifier or rule that an insert brings into being.
fn defined_name(op: &Op) -> Option<&str> {
    const KEYS: [(&str, &str); 7] = [
        ("EnglishText", "Tag"),
        ("LocalizedText", "Tag"),
        ("Types", "Type"),
        ("Modifiers", "ModifierId"),
        ("RequirementSets", "RequirementSetId"),
        ("Adjacency_YieldChanges", "ID"),
        ("Warehouse_YieldChanges", "ID"),
    ];
    op.field(KEYS.iter().find(|(table, _)| op.table.eq_ignore_ascii_case(table))?.1)?.value.as_text()
}
