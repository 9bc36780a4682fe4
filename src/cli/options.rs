//! Options that several commands share, and opening the game and the mods from them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use crate::game::{Cache, Choice, Game};
use crate::model::load::{Choices, Inputs, Workspace};
use crate::rules::config::Config;
use crate::syntax::Files;
use crate::syntax::modinfo::{AgeId, Ages};

#[derive(clap::Args)]
pub struct Global {
    /// The game's folder, a catalog file, or `builtin` [default: civmod.toml's, else the install found, else builtin]
    #[arg(long, global = true, env = "CIVMOD_GAME", value_name = "DIR|CATALOG|builtin")]
    game: Option<std::ffi::OsString>,
}

#[derive(clap::Args)]
pub struct Mods {
    /// Mod folders, modinfos, files inside mods, folders of mods, or loose XML and SQL [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Another mod to load along, or a folder of mods in which to find dependencies
    #[arg(long, value_name = "OTHER_MOD")]
    pub with: Vec<PathBuf>,
    #[arg(skip)]
    pub files: Files,
}

/// For the commands that build one database.
#[derive(clap::Args)]
pub struct Setup {
    /// Set a setup option [default: the value in the mod's `Parameters`]
    #[arg(long, value_name = "ID=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Leave out a DLC or mod
    #[arg(long, value_name = "MODULE")]
    without: Vec<String>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(id, value)| (id.to_owned(), value.to_owned())).ok_or("write it as ID=VALUE")
}

impl Setup {
    pub fn choices(&self) -> Choices {
        Choices { set: self.set.clone(), without: self.without.clone() }
    }
}

impl Global {
    /// The settings for the first of `paths`, or else for the current folder.
    pub fn config(&self, paths: &[PathBuf]) -> Result<Config> {
        let mut places = paths.iter().take(1).map(PathBuf::as_path).chain([Path::new(".")]);
        places.find_map(|place| Config::find(place).transpose()).unwrap_or_else(|| Ok(Config::default()))
    }

    pub fn open_game(&self, config: &Config) -> Result<Arc<Game>> {
        let open = |choice: Choice| Game::open(&choice, &Cache::from_environment(), true).map(Arc::new);
        match (self.game.as_ref().filter(|game| !game.is_empty()), &config.game) {
            (Some(game), _) => open(Choice::parse(game, Path::new(""))),
            (None, Some(game)) => open(Choice::parse(game, &config.folder)).with_context(|| {
                format!("`game` in {}", config.folder.join(crate::rules::config::FILE_NAME).display())
            }),
            (None, None) => open(Choice::Detect),
        }
    }
}

impl Mods {
    pub fn inputs(&self, config: &Config) -> Inputs {
        let paths = if self.paths.is_empty() { vec![PathBuf::from(".")] } else { self.paths.clone() };
        let with = self.with.iter().cloned().chain(config.with.iter().map(|path| config.folder.join(path))).collect();
        Inputs { paths, with, files: self.files.clone() }
    }

    pub fn open(&self, global: &Global) -> Result<Workspace> {
        let config = global.config(&self.paths)?;
        Workspace::open(global.open_game(&config)?, &self.inputs(&config))
    }

    /// With no path given and no mod in the current folder, the game alone.
    pub fn open_or_game_alone(&self, global: &Global) -> Result<(Workspace, Config)> {
        let config = global.config(&self.paths)?;
        let mut inputs = self.inputs(&config);
        let here = dunce::canonicalize(".")?;
        if self.paths.is_empty()
            && crate::model::load::owning_modinfos(&here).is_empty()
            && crate::model::load::modinfos_under(&here).is_empty()
        {
            inputs.paths.clear();
        }
        Ok((Workspace::open(global.open_game(&config)?, &inputs)?, config))
    }
}

pub fn parse_age(workspace: &Workspace, age: Option<&str>) -> Result<Option<AgeId>> {
    let Some(age) = age else { return Ok(None) };
    let find = |ages: &Ages| ages.parse(age).map(|index| Some(ages.0[index])).map_err(anyhow::Error::msg);
    find(&workspace.game.ages).or_else(|_| find(&workspace.ages(&workspace.distinct_subjects().0)?))
}
