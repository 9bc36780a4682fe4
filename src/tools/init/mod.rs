//! Setting a mod up with settings, a commit hook and a workflow, or starting one.

mod starter;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::OutputFile;
use crate::game::Game;
use crate::model::load::{modinfos_under, owning_modinfos};
use crate::rules::config::{self, Config};
use crate::syntax::wording::display_path;
use crate::syntax::{Folder, Source, repository_of};

const HOOK_FILE: &str = ".pre-commit-config.yaml";
const HOOK: &str = include_str!("pre-commit-config.yaml");
const WORKFLOW_FILE: &str = ".github/workflows/civmod.yml";

/// The files that `init` made and those that it found there, and what to do next.
#[derive(Default)]
pub struct Started {
    pub created: Vec<String>,
    pub kept: Vec<String>,
    /// The lines of each step.
    pub next: Vec<Vec<String>>,
}

/// `action` is where GitHub finds civmod's source. Without it there is no workflow.
pub fn start(path: &Path, action: Option<&str>, open_game: &dyn Fn() -> Result<Arc<Game>>) -> Result<Started> {
    let path = resolve(path).with_context(|| format!("cannot open {}", path.display()))?;
    let is_new = is_empty(&path);
    let folder = if is_new { place_for_new_mod(path)? } else { existing_mods(path)? };
    let mut started = Started::default();
    if is_new {
        for (path, text) in starter::files(&folder.file_name().unwrap_or_default().to_string_lossy(), &*open_game()?) {
            started.add(&folder.join(path), &text)?;
        }
    }
    // Git and GitHub look for their files at the top of the repository.
    let top = repository_of(&folder).unwrap_or(&folder);
    let settings = Config::locate(&folder).unwrap_or_else(|| top.join(config::FILE_NAME));
    started.add(&settings, include_str!("civmod.toml"))?;
    started.add(&top.join(HOOK_FILE), HOOK)?;
    started.next = next_steps(&folder, top, is_new);
    match workflow(top, action) {
        Ok(text) => started.add(&top.join(WORKFLOW_FILE), &text)?,
        Err(_) if top.join(WORKFLOW_FILE).exists() => started.kept.push(display_path(&top.join(WORKFLOW_FILE))),
        Err(obstacle) => started.next.push(vec![format!("To check on GitHub: {obstacle:#}")]),
    }
    Ok(started)
}

impl Started {
    fn add(&mut self, path: &Path, text: &str) -> Result<()> {
        let file = OutputFile::fresh(path)?;
        file.iter().try_for_each(|file| file.write(text))?;
        if file.is_some() { &mut self.created } else { &mut self.kept }.push(display_path(path));
        Ok(())
    }
}

/// Accepts `OWNER/NAME@REF`, in characters that stay text in a workflow.
pub fn parse_action(text: &str) -> Result<String, &'static str> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_.".contains(it));
    let is_valid = text.split_once('@').is_some_and(|(repository, version)| {
        repository.matches('/').count() == 1 && repository.split('/').chain(version.split('/')).all(is_name)
    });
    is_valid.then(|| text.to_owned()).ok_or("write it as OWNER/NAME@REF, where REF is a tag, branch or commit")
}

/// A workflow that can pass on a runner, which has only the repository. Otherwise, what stands in its way.
fn workflow(top: &Path, action: Option<&str>) -> Result<String> {
    let action =
        action.context("run `civmod init --action OWNER/NAME@REF`, naming a public copy of civmod's source")?;
    let is_outside = |path: &Path| !dunce::canonicalize(path).is_ok_and(|path| path.starts_with(top));
    let mut lacks_game = false;
    for place in modinfos_under(top).iter().map(PathBuf::as_path).chain([top]) {
        let Some(config) = Config::find(place)? else { continue };
        let (game, with) = config.loads();
        lacks_game |= game.is_some_and(|game| is_outside(&game));
        if let Some(outside) = with.iter().find(|with| is_outside(with)) {
            bail!("`with` names {}, which a runner would lack. Move it into the repository", display_path(outside));
        }
    }
    let text = include_str!("workflow.yml").replace("OWNER/NAME@REF", action);
    Ok(text + if lacks_game { "        env:\n          CIVMOD_GAME: builtin # a runner has no game\n" } else { "" })
}

/// The absolute form of a path whose last parts may not exist yet.
fn resolve(path: &Path) -> std::io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match (dunce::canonicalize(&path), path.parent(), path.file_name()) {
        (Err(error), Some(parent), Some(name)) if error.kind() == std::io::ErrorKind::NotFound => {
            Ok(resolve(parent)?.join(name))
        }
        (resolved, ..) => resolved,
    }
}

/// Hidden files, and those that a new repository or a file manager makes, do not count.
fn is_empty(folder: &Path) -> bool {
    let is_incidental = |file: PathBuf| {
        let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        let is_at_top = file.parent() == Some(folder);
        is_at_top && ["readme", "license", "licence", "copying", "desktop", "thumbs", "civmod"].contains(&stem.as_str())
    };
    Folder::walk(folder, true).all(is_incidental)
}

fn place_for_new_mod(folder: PathBuf) -> Result<PathBuf> {
    if let Some(modinfo) = owning_modinfos(&folder).first() {
        bail!(
            "{} lies in the mod {}. Start a new mod in a folder outside it",
            display_path(&folder),
            display_path(modinfo)
        );
    }
    Ok(folder)
}

/// The folder of the mod that `path` lies in, or `path` itself when it holds mods.
fn existing_mods(path: PathBuf) -> Result<PathBuf> {
    if let Some(folder) = owning_modinfos(&path).first().and_then(|modinfo| modinfo.parent()) {
        return Ok(folder.to_owned());
    }
    ensure!(
        !modinfos_under(&path).is_empty(),
        "{} is neither a mod nor an empty folder: found no .modinfo. To start a mod, name a new folder: `civmod init my-mod`",
        display_path(&path)
    );
    Ok(path)
}

fn next_steps(folder: &Path, top: &Path, is_new: bool) -> Vec<Vec<String>> {
    let mut steps = vec![format!("To check it: civmod check {}", quoted(folder))];
    if is_new {
        let scenario = quoted(&folder.join(starter::SCENARIO));
        steps.push(format!("To see what its building yields: civmod eval {scenario} --with {}", quoted(folder)));
    }
    let (hooks, mut steps) = (top.join(HOOK_FILE), steps.into_iter().map(|line| vec![line]).collect::<Vec<_>>());
    if Source::read(&hooks).is_ok_and(|hooks| hooks.text.contains("civmod")) {
        let git = if repository_of(top).is_some() { "" } else { "`git init` and " };
        let place = if display_path(top) == "." { String::new() } else { format!(" in {}", quoted(top)) };
        steps.push(vec![format!(
            "To check every commit: install pre-commit, then run {git}`pre-commit install`{place}"
        )]);
    } else {
        let lead = format!("To check every commit, add this under `repos:` in {}:", display_path(&hooks));
        steps.push([lead].into_iter().chain(HOOK.lines().skip(1).map(str::to_owned)).collect());
    }
    steps
}

/// A path as it is typed in any shell.
fn quoted(path: &Path) -> String {
    let shown = display_path(path);
    let is_plain = shown.chars().all(|letter| letter.is_alphanumeric() || "/._-:".contains(letter));
    if is_plain { shown } else { format!("\"{shown}\"") }
}
