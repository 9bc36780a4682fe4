//! The folder that paths are relative to, for services that show findings on a repository's files.

use std::path::{Path, PathBuf};

use crate::syntax::wording::with_forward_slashes;
use crate::syntax::{Diagnostic, repository_of};

pub(super) struct Root(PathBuf);

impl Root {
    /// The repository that holds the findings, or else the current folder.
    pub fn of(diagnostics: &[Diagnostic]) -> Self {
        let current = dunce::canonicalize(".").unwrap_or_default();
        let files = || diagnostics.iter().map(|diagnostic| diagnostic.location.path());
        // The current repository comes first, since a file's nearest one may be its submodule.
        let around = repository_of(&current).filter(|root| files().any(|file| file.starts_with(root)));
        Self(around.or_else(|| repository_of(files().next()?)).unwrap_or(&current).to_owned())
    }

    /// `None` for a file elsewhere, such as one of the game's.
    pub fn relative(&self, path: &Path) -> Option<String> {
        path.strip_prefix(&self.0).ok().map(with_forward_slashes)
    }

    pub fn show(&self, path: &Path) -> String {
        self.relative(path).unwrap_or_else(|| with_forward_slashes(path))
    }
}
