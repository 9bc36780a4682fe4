//! The folder in which the game keeps one player's mods, logs and settings. civmod only ever reads it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use anyhow::{Context, Result};

use crate::syntax::modinfo::Database;

/// What only a user's folder holds. Any one of them is enough.
const SIGNS: [&str; 5] = ["Mods", "Logs", "Mods.sqlite", "AppOptions.txt", "Debug"];

/// The folder with `Mods`, `Logs`, `Mods.sqlite` and perhaps `Debug`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct UserFolder {
    pub root: PathBuf,
}

impl UserFolder {
    /// The folder that the user named, or whose `Mods`, `Logs` or `Debug` they named.
    pub fn near(path: &Path) -> Result<Self> {
        let given = dunce::canonicalize(path).with_context(|| format!("cannot open {}", path.display()))?;
        let is_sign =
            |path: &Path| path.file_name().is_some_and(|name| SIGNS.iter().any(|sign| name.eq_ignore_ascii_case(sign)));
        let above = given.ancestors().take(2).find(|path| is_sign(path)).and_then(Path::parent);
        let holds_sign = |folder: &&Path| SIGNS.iter().any(|sign| folder.join(sign).exists());
        let root = [given.as_path()].into_iter().chain(above).find(holds_sign).with_context(|| {
            format!(
                "{} is not the game's user folder: it has no `Mods`, `Logs` or `Mods.sqlite`. On Windows that folder is \
                 `%LOCALAPPDATA%\\Firaxis Games\\Sid Meier's Civilization VII`",
                path.display()
            )
        })?;
        Ok(Self { root: root.to_owned() })
    }

    pub fn mods(&self) -> PathBuf {
        self.root.join("Mods")
    }

    pub fn logs(&self) -> PathBuf {
        self.root.join("Logs")
    }

    /// The game's own list of the mods that it found, and of which are enabled.
    pub fn mod_list(&self) -> PathBuf {
        self.root.join("Mods.sqlite")
    }

    /// The settings file in which the dump is turned on.
    pub fn app_options(&self) -> PathBuf {
        self.root.join("AppOptions.txt")
    }

    /// The game's dump of a database, if it is there. Read it with [`crate::db::read_foreign`].
    pub fn dump(&self, database: Database) -> Option<PathBuf> {
        let name = match database {
            Database::Gameplay => "gameplay",
            Database::Frontend => "frontend",
            Database::Text => "localization",
            _ => return None,
        };
        Some(self.root.join("Debug").join(format!("{name}-copy.sqlite"))).filter(|path| path.is_file())
    }

    /// When the game last ran with this folder.
    pub(super) fn last_used(&self) -> Option<SystemTime> {
        let written = [self.logs().join("Modding.log"), self.logs().join("Database.log"), self.mod_list()];
        written.iter().filter_map(|path| path.metadata().and_then(|file| file.modified()).ok()).max()
    }
}
