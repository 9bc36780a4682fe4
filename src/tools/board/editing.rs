//! Opening a scenario for editing, whether or not its file exists.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::generate::{self, Request};
use crate::model::load::{Choices, Workspace};
use crate::sim::generate::Definitions;
use crate::syntax::has_extension;
use crate::syntax::wording::display_path;
use crate::tools::board::draft::Draft;
use crate::tools::output_file::{FileKind, GENERATED_HEADER, OutputFile};

/// The real paths of the scenario's folder and of its file. Refuses at once a file that could not be saved later.
pub fn locate(path: &Path) -> Result<(PathBuf, PathBuf)> {
    let shown = display_path(path);
    let is_scenario = has_extension(path, "toml") && !path.is_dir();
    ensure!(is_scenario, "{shown} is not a Civ VII scenario; name a file such as `city.scenario.toml`");
    let file = dunce::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let (folder, name) = file.parent().zip(file.file_name()).with_context(|| format!("cannot open {shown}"))?;
    let folder = dunce::canonicalize(folder).with_context(|| format!("cannot open the folder of {shown}"))?;
    let file = folder.join(name);
    if !file.exists() {
        OutputFile::new(&file, &FileKind::SCENARIO, &[])?;
    }
    Ok((folder, file))
}

/// The file's text, or a generated settlement if there is no file.
pub fn open(file: &Path, workspace: &Workspace, choices: &Choices) -> Result<Draft> {
    Draft::open(file, || {
        let request = Request { seed: None, settlement: None, age: None, civilization: None, choices: choices.clone() };
        let make = |_: &_| generate::make(&request, workspace, &Definitions::builtin(), Vec::new());
        let made = workspace.game.with_sound_cache(make)?.scenario;
        // With the header, `generate -o` would take the user's work for its own and replace it.
        let text = made.as_deref().and_then(|text| text.strip_prefix(GENERATED_HEADER));
        Ok(text.map_or(LONE_CAPITAL, str::trim_start).to_owned())
    })
}

/// For a game in which the built-in definitions cannot be built.
const LONE_CAPITAL: &str = "[[settlement]]\ncenter = [4, 4]\ncapital = true\n";
