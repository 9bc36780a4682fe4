//! The git repository that a path lies in.

use std::path::Path;

/// The top folder of the repository around an absolute path. `.git` is a file in worktrees and submodules.
pub fn repository_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}
