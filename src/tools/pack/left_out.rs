//! What a mod's folder has and its archive has not.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Serialize;

use crate::rules::config::Baseline;
use crate::rules::is_spare_path;
use crate::syntax::{Files, has_extension};
use crate::tools::text::RECORD_FILE;

/// A file, or with a closing slash a whole folder.
#[derive(Serialize)]
pub struct LeftOut {
    pub path: String,
    pub reason: Reason,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Hidden,
    /// Scenarios, settings and other archives.
    Tooling,
    OtherMod,
    Draft,
    Unused,
}

impl Reason {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Hidden => "hidden",
            Self::Tooling => "scenarios, settings and archives",
            Self::OtherMod => "copies and other mods",
            Self::Draft => "drafts and spares",
            Self::Unused => "named by nothing that loads",
        }
    }
}

/// In order of reason, and then of path. The `archive` itself is not among them.
pub(super) fn all(files: &Files, root: &Path, packed: &BTreeMap<String, PathBuf>, archive: &Path) -> Vec<LeftOut> {
    let (mut left_out, mut folders, archive) = (Vec::new(), vec![String::new()], dunce::canonicalize(archive).ok());
    while let Some(folder) = folders.pop() {
        for entry in files.list(&root.join(&folder)).unwrap_or_default() {
            let place = root.join(&folder).join(&entry.name);
            let path = format!("{folder}{}{}", entry.name, if files.is_folder(&place) { "/" } else { "" });
            match packed.range(path.clone()..).next() {
                Some((name, _)) if path.ends_with('/') && name.starts_with(&path) => folders.push(path),
                Some((name, _)) if *name == path => {}
                _ if archive.as_ref() == Some(&place) => {}
                _ => left_out.push(LeftOut { reason: reason(files, &place, &entry.name), path }),
            }
        }
    }
    left_out.sort_by(|a, b| (a.reason, &a.path).cmp(&(b.reason, &b.path)));
    left_out
}

fn reason(files: &Files, place: &Path, name: &str) -> Reason {
    if name.starts_with('.') {
        return Reason::Hidden;
    }
    let within =
        if files.is_folder(place) { files.walk(place, false).flatten().collect_vec() } else { vec![place.to_owned()] };
    let is_tooling = |path: &PathBuf| {
        has_extension(path, "toml")
            || has_extension(path, "zip")
            || [Baseline::FILE_NAME, RECORD_FILE].iter().any(|name| path.ends_with(name))
    };
    if within.iter().any(|path| has_extension(path, "modinfo")) {
        Reason::OtherMod
    } else if !within.is_empty() && within.iter().all(is_tooling) {
        Reason::Tooling
    } else if is_spare_path(name) {
        Reason::Draft
    } else {
        Reason::Unused
    }
}
