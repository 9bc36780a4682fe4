//! `civmod check --changed`: the mods that a commit touches.

use std::collections::HashSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;

use crate::model::load::{Inputs, modinfos_under, owning_modinfos};
use crate::syntax::{has_extension, repository_of};

/// Turns the paths, which are changed files, into their mods. With no paths, git names the staged files.
pub fn changed_mods(given: &Inputs) -> Result<Inputs> {
    let current = dunce::canonicalize(".")?;
    let root = repository_of(&current).context("`--changed` needs a git repository, and this folder is not in one")?;
    // pre-commit chooses the files itself, and may choose none. It never names a deleted one.
    let are_chosen = !given.paths.is_empty() || env::var_os("PRE_COMMIT").is_some();
    let chosen = given.paths.iter().map(|path| dunce::canonicalize(path).unwrap_or_else(|_| current.join(path)));
    let changed = chosen.chain(changes(root, are_chosen)?);
    let folders = changed.filter_map(|path| if path.is_dir() { Some(path) } else { path.parent().map(Path::to_owned) });
    let modinfos = folders.unique().flat_map(|folder| owning_modinfos(&folder)).sorted().dedup().collect_vec();

    let mut mods = Inputs { paths: modinfos, ..given.clone() };
    if mods.paths.is_empty() {
        return Ok(mods);
    }
    // A changed mod may depend on an unchanged one.
    if modinfos_under(root).len() > 1 {
        mods.with.push(root.to_owned());
    }
    mods.files.uncommitted = uncommitted(root)?;
    Ok(mods)
}

/// What is staged, or what is being pushed. A renamed file counts under both names.
fn changes(root: &Path, only_deletions: bool) -> Result<Vec<PathBuf>> {
    let diff = |range: &[&str]| {
        let filter = Vec::from_iter(only_deletions.then_some("--diff-filter=D"));
        git_paths(root, &[&["diff", "--name-only", "--no-renames"], &filter[..], range].concat())
    };
    let (Ok(from), Ok(to)) = (env::var("PRE_COMMIT_FROM_REF"), env::var("PRE_COMMIT_TO_REF")) else {
        return diff(&["--cached"]);
    };
    // A rewritten history has no merge base, and what it replaces may never have been fetched.
    diff(&[&format!("{from}...{to}")]).or_else(|_| diff(&[&from, &to])).or_else(|_| git_paths(root, &["ls-files"]))
}

/// Files that the commit lacks although their mod is in it. Ignored files may be built later, so they do not count.
fn uncommitted(root: &Path) -> Result<HashSet<PathBuf>> {
    let untracked = git_paths(root, &["ls-files", "--others", "--exclude-standard"])?;
    let new_modinfos = untracked.iter().filter(|path| has_extension(path, "modinfo"));
    let new_mods = new_modinfos.filter_map(|modinfo| modinfo.parent()).collect_vec();
    Ok(untracked.iter().filter(|path| !new_mods.iter().any(|folder| path.starts_with(folder))).cloned().collect())
}

fn git_paths(root: &Path, arguments: &[&str]) -> Result<Vec<PathBuf>> {
    let git = Command::new("git").args(arguments).arg("-z").current_dir(root).output();
    let git = git.context("`--changed` needs git, which could not be started")?;
    let complaint = String::from_utf8_lossy(&git.stderr);
    ensure!(git.status.success(), "`git {}` failed: {}", arguments[0], complaint.lines().next().unwrap_or_default());
    Ok(String::from_utf8_lossy(&git.stdout).split_terminator('\0').map(|path| root.join(path)).collect())
}
