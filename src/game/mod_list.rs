//! `Mods.sqlite`: the mods that the game found when it last started, and which of them are switched off.

use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::UserFolder;
use crate::db::read_foreign;

/// A large collection has a few hundred.
const MAX_MODS: usize = 100_000;

/// The game's own list of mods and DLC.
pub struct ModList {
    pub mods: Vec<ListedMod>,
    pub written: Option<SystemTime>,
}

/// One modinfo that the game found.
#[derive(Clone, Debug)]
pub struct ListedMod {
    pub id: String,
    /// As the game saw it, so perhaps a Windows path under Proton. With forward slashes.
    pub modinfo: String,
    /// `None` until the player has chosen.
    pub is_disabled: Option<bool>,
}

impl ModList {
    /// `None` if the game has not made one yet.
    pub fn read(user: &UserFolder) -> Result<Option<Self>> {
        let path = user.mod_list();
        if !path.exists() {
            return Ok(None);
        }
        let sql = format!(
            "SELECT CAST(ModId AS TEXT), CAST(Path AS TEXT), CAST(Disabled AS INTEGER)
            FROM Mods LEFT JOIN ScannedFiles USING (ScannedFileRowId) LIMIT {MAX_MODS}"
        );
        let listed = |row: &rusqlite::Row<'_>| {
            let text = |at| row.get_ref(at).map(|it| String::from_utf8_lossy(it.as_bytes().unwrap_or_default()));
            Ok(ListedMod { id: text(0)?.into_owned(), modinfo: text(1)?.replace('\\', "/"), is_disabled: row.get(2)? })
        };
        let mods = read_foreign(&path, |connection| connection.prepare(&sql)?.query_map([], listed)?.collect())?;
        let times = [path.with_extension("sqlite-wal"), path].map(|file| file.metadata().ok()?.modified().ok());
        Ok(Some(Self { mods, written: times.into_iter().flatten().max() }))
    }
}

impl ListedMod {
    /// Whether its path ends in these parts, in any letter case.
    pub fn ends_with(&self, tail: &Path) -> bool {
        let mut parts = self.modinfo.rsplit('/').filter(|part| !part.is_empty()).map(str::to_lowercase);
        tail.iter().rev().all(|part| parts.next() == Some(part.to_string_lossy().to_lowercase()))
    }

    pub fn is_from_workshop(&self) -> bool {
        self.modinfo.to_lowercase().contains("/workshop/content/")
    }
}
