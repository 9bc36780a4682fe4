//! `civmod init`.

mod starter;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde_json::json;

use super::Verdict;
use super::options::Global;
use super::output::{Output, TextOrJson};
use crate::model::load::{modinfos_under, owning_modinfos};
use crate::report::{self, display_path, printable};
use crate::rules::config::{self, Config};
use crate::syntax::{Folder, Source, repository_of, write_atomically};

const HOOK_FILE: &str = ".pre-commit-config.yaml";
const HOOK: &str = include_str!("pre-commit-config.yaml");
const WORKFLOW_FILE: &str = ".github/workflows/civmod.yml";

#[derive(clap::Args)]
pub struct Args {
    /// A mod or a repository of mods to set up, or an empty or new folder in which to start a mod
    #[arg(default_value = ".")]
    path: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

#[derive(Default)]
struct Written {
    created: Vec<PathBuf>,
    kept: Vec<PathBuf>,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let path = resolve(&args.path).with_context(|| format!("cannot open {}", args.path.display()))?;
    let is_new = is_empty(&path);
    let folder = if is_new { place_for_new_mod(path)? } else { existing_mods(path)? };
    let mut written = Written::default();
    if is_new {
        let game = global.open_game(&global.config(&[])?)?;
        for (path, text) in starter::files(&folder.file_name().unwrap_or_default().to_string_lossy(), &game) {
            written.add(folder.join(path), &text)?;
        }
    }
    // Git and GitHub look for their files at the top of the repository.
    let top = repository_of(&folder).unwrap_or(&folder);
    let settings = Config::locate(&folder).unwrap_or_else(|| top.join(config::FILE_NAME));
    written.add(settings, include_str!("civmod.toml"))?;
    written.add(top.join(HOOK_FILE), HOOK)?;
    written.add(top.join(WORKFLOW_FILE), include_str!("workflow.yml"))?;

    let steps = next_steps(&folder, top, is_new, &written);
    let shown = |paths: &[PathBuf]| paths.iter().map(|path| display_path(path)).collect::<Vec<_>>();
    let (created, kept) = (shown(&written.created), shown(&written.kept));
    if args.format == TextOrJson::Json {
        report::write_json(output, &json!({ "created": created, "kept": kept, "next": steps }))?;
        return Ok(Verdict::Passed);
    }
    created.iter().try_for_each(|path| writeln!(output, "Created {}", printable(path)))?;
    kept.iter().try_for_each(|path| writeln!(output, "Kept    {} as it was", printable(path)))?;
    writeln!(output)?;
    steps.iter().flat_map(|step| step.lines()).try_for_each(|line| writeln!(output, "{}", printable(line)))?;
    Ok(Verdict::Passed)
}

impl Written {
    fn add(&mut self, path: PathBuf, text: &str) -> Result<()> {
        if fs::symlink_metadata(&path).is_ok() {
            self.kept.push(path);
            return Ok(());
        }
        fs::create_dir_all(path.parent().unwrap_or(&path))
            .and_then(|()| write_atomically(&path, |file| file.write_all(text.as_bytes())))
            .with_context(|| format!("cannot write {}", display_path(&path)))?;
        self.created.push(path);
        Ok(())
    }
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

fn next_steps(folder: &Path, top: &Path, is_new: bool, written: &Written) -> Vec<String> {
    let mut steps = vec![format!("To check it: civmod check {}", quoted(folder))];
    if is_new {
        let scenario = quoted(&folder.join(starter::SCENARIO));
        steps.push(format!("To see what its building yields: civmod eval {scenario} --with {}", quoted(folder)));
    }
    let hooks = top.join(HOOK_FILE);
    if Source::read(&hooks).is_ok_and(|hooks| hooks.text.contains("civmod")) {
        let git = if repository_of(top).is_some() { "" } else { "`git init` and " };
        let place = if display_path(top) == "." { String::new() } else { format!(" in {}", quoted(top)) };
        steps.push(format!("To check every commit: install pre-commit, then run {git}`pre-commit install`{place}"));
    } else {
        let entry = HOOK.trim_start_matches("repos:").trim_end();
        steps.push(format!("To check every commit, add this under `repos:` in {}:{entry}", display_path(&hooks)));
    }
    if written.created.contains(&top.join(WORKFLOW_FILE)) {
        steps.push(format!("To check on GitHub: set the variable that the top of {WORKFLOW_FILE} describes"));
    }
    steps
}

/// A path as it is typed in any shell.
fn quoted(path: &Path) -> String {
    let shown = display_path(path);
    let is_plain = shown.chars().all(|letter| letter.is_alphanumeric() || "/._-:".contains(letter));
    if is_plain { shown } else { format!("\"{shown}\"") }
}
