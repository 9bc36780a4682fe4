//! The game's logs, folded into incidents. Knows their wording, and nothing of the mods that they are about.
//!
//! The wording comes from excerpts, so a line that looks like an error and fits no known shape is kept as it is.

mod database;
mod incident;
mod join;
mod line;
mod modding;
mod progress;
mod reason;
mod scripts;

use std::path::{Path, PathBuf};
use std::time::SystemTime;

pub use incident::{Facts, Incident, Kind, MAX_INCIDENTS};
pub use join::same_path;
pub use line::MAX_LOG_BYTES;
pub use progress::{Progress, Stage};
pub use reason::Reason;

use super::UserFolder;
use crate::syntax::{Folder, Lookup};
use incident::{Incidents, Reader};
use line::Line;

/// What the logs say of the last time that the game ran.
#[derive(Default)]
pub struct Launch {
    /// As in `1.5.1 (1327230)`.
    pub version: Option<String>,
    pub progress: Progress,
    /// The databases' and the mod loader's first, each in the order logged.
    pub incidents: Vec<Incident>,
    pub logs: Vec<Log>,
}

/// One log that is there, and how much of it counts.
pub struct Log {
    pub name: &'static str,
    pub path: PathBuf,
    pub written: Option<SystemTime>,
    pub is_empty: bool,
    /// Why it could not be read to its end.
    pub unread: Option<String>,
    /// Incidents past [`MAX_INCIDENTS`].
    pub left_out: usize,
}

pub const DATABASE_LOG: &str = "Database.log";
pub const MODDING_LOG: &str = "Modding.log";

impl Launch {
    pub fn read(user: &UserFolder) -> Self {
        let (folder, mut launch) = (Folder::new(user.logs()), Self::default());
        let (mut database, mut modding) = (database::DatabaseLog::default(), modding::ModdingLog::default());
        let reasons = launch.read_log(&folder, DATABASE_LOG, &mut database);
        let rollbacks = launch.read_log(&folder, MODDING_LOG, &mut modding);
        launch.incidents = join::join(reasons, rollbacks);
        launch.progress = modding.finish(database.gameplay);
        for name in ["UI.log", "Scripting.log", "Localization.log"] {
            let found = launch.read_log(&folder, name, &mut scripts::ScriptLog::default());
            launch.incidents.extend(found);
        }
        launch.version = path_of(&folder, "Engine.log").and_then(|path| engine_version(&path));
        launch
    }

    pub fn log(&self, name: &str) -> Option<&Log> {
        self.logs.iter().find(|log| log.name == name)
    }

    /// When the game last wrote to a log.
    pub fn ended(&self) -> Option<SystemTime> {
        self.logs.iter().filter_map(|log| log.written).max()
    }

    /// When the game last read mods' files, or at most a little later.
    pub fn loaded(&self) -> Option<SystemTime> {
        let times = [DATABASE_LOG, MODDING_LOG].into_iter().filter_map(|name| self.log(name)?.written);
        times.max().or_else(|| self.ended())
    }

    fn read_log(&mut self, folder: &Folder, name: &'static str, reader: &mut dyn Reader) -> Vec<Incident> {
        let Some(path) = path_of(folder, name) else { return Vec::new() };
        let (mut found, mut is_empty) = (Incidents::default(), true);
        let read = line::each(&path, MAX_LOG_BYTES, &mut |line| {
            is_empty = false;
            reader.take(line, &mut found);
        });
        let unread = match read {
            Ok(true) => None,
            Ok(false) => Some(format!("it is larger than the limit of {} MB", MAX_LOG_BYTES >> 20)),
            Err(error) => Some(error.to_string()),
        };
        let (incidents, left_out) = found.finish();
        let written = path.metadata().and_then(|file| file.modified()).ok();
        self.logs.push(Log { name, path, written, is_empty, unread, left_out });
        incidents
    }
}

fn path_of(folder: &Folder, name: &str) -> Option<PathBuf> {
    if let Lookup::Found { path, .. } = folder.find(name) { Some(path) } else { None }
}

fn engine_version(path: &Path) -> Option<String> {
    const START_BYTES: u64 = 256 << 10;
    let mut version = None;
    let mut note = |line: &Line<'_>| {
        let found = line.text.split_once("Engine Version:").filter(|_| version.is_none());
        version = found.map(|(_, found)| crate::syntax::wording::excerpt(found.trim())).or(version.take());
    };
    line::each(path, START_BYTES, &mut note).ok();
    version
}
