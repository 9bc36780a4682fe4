//! An installed game: where its modules and schema files are.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use rayon::prelude::*;

use super::engine;
use crate::db::{Builder, OriginFile};
use crate::syntax::modinfo::{Database, Step};
use crate::syntax::ops::DataFile;
use crate::syntax::{Lookup, Source, has_extension};

pub(super) const FOLDER_NAME: &str = "Sid Meier's Civilization VII";
pub(super) const STEAM_APP: u32 = 1_295_660;
const MAC_RESOURCES: &str = "CivilizationVII.app/Contents/Resources";
const SCHEMAS: &str = "Base/Assets/schema";
const ROOT_TEXT: &str = "Base/Assets/Text/en_US";
/// The game has no schema file for this database; these are the columns that shipped rows use.
const VISUAL_REMAPS: &str = "CREATE TABLE VisualRemaps (ID TEXT, DisplayName TEXT, Kind TEXT, `From` TEXT, `To` TEXT)";

/// A copy of the game on this machine.
pub struct Install {
    /// The folder that holds `Base` and `DLC`.
    pub root: PathBuf,
}

impl Install {
    pub fn at(root: &Path) -> Result<Self> {
        Ok(Self { root: dunce::canonicalize(root).with_context(|| format!("cannot open {}", root.display()))? })
    }

    /// The install in, just below or just above `path`.
    pub fn near(path: &Path) -> Result<Self> {
        let given = dunce::canonicalize(path).with_context(|| format!("cannot open the game at {}", path.display()))?;
        let below = ["", "common", "steamapps/common", "Steam/steamapps/common"]
            .map(|library| given.join(library).join(FOLDER_NAME));
        let inside_bundle = ["Contents/Resources", "Resources"].map(|rest| given.join(rest));
        let candidates = given.ancestors().map(Path::to_owned).chain(below).chain(inside_bundle);
        match candidates.into_iter().find_map(|folder| Self::root_in(&folder)) {
            Some(root) => Self::at(&root),
            None => bail!(
                "{} is not a Civilization VII install: looked for `Base/modules` and `{SCHEMAS}/gameplay` in it, above it, and below it in \
                 `{FOLDER_NAME}`, `steamapps/common` and `{MAC_RESOURCES}`. Name the folder that holds `Base`, a catalog file, or `builtin`",
                path.display()
            ),
        }
    }

    /// The install whose own data includes `path`.
    pub fn holding(path: &Path) -> Option<Self> {
        let tops = path.ancestors().filter(|folder| folder.ends_with("Base") || folder.ends_with("DLC"));
        tops.filter_map(Path::parent).find_map(Self::root_in).map(|root| Self { root })
    }

    /// The data root of a game that is installed in `folder`.
    pub(super) fn root_in(folder: &Path) -> Option<PathBuf> {
        let is_root =
            |root: &PathBuf| root.join("Base/modules").is_dir() && root.join(SCHEMAS).join("gameplay").is_dir();
        [folder.to_owned(), folder.join(MAC_RESOURCES)].into_iter().find(is_root)
    }

    /// Whether a file is the game's program rather than a catalog.
    pub(super) fn is_program(path: &Path) -> bool {
        has_extension(path, "exe")
            || path.components().any(|part| part.as_os_str() == "Binaries" || part.as_os_str() == "MacOS")
    }

    /// The Steam library that holds the game.
    pub fn steam_library(&self) -> Option<&Path> {
        self.root
            .ancestors()
            .find(|folder| folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("steamapps")))?
            .parent()
    }

    /// The data files carry no version, so this comes from Steam or the macOS bundle.
    pub fn build(&self) -> Option<String> {
        let value_after = |path: PathBuf, key: &str, open: &str, close: char| {
            let text = fs::read_to_string(path).ok()?;
            Some(text.split_once(key)?.1.split_once(open)?.1.split_once(close)?.0.to_owned())
        };
        let bundle = value_after(
            self.root.with_file_name("Info.plist"),
            "<key>CFBundleShortVersionString</key>",
            "<string>",
            '<',
        );
        bundle.or_else(|| {
            let manifest = self.steam_library()?.join(format!("steamapps/appmanifest_{STEAM_APP}.acf"));
            Some(format!("Steam build {}", value_after(manifest, "\"buildid\"", "\"", '"')?))
        })
    }

    /// What tells its cache entries from another game's.
    pub(super) fn identity(&self) -> String {
        self.root.display().to_string()
    }

    pub(super) fn describe(&self) -> String {
        format!(
            "the game at {}{}",
            self.root.display(),
            self.build().map(|build| format!(" ({build})")).unwrap_or_default()
        )
    }

    /// The modinfos of the base modules and then of the DLC, with whether each is a DLC's.
    pub(super) fn modinfos(&self) -> Vec<(PathBuf, bool)> {
        let base = entries(&self.root.join("Base/modules")).into_iter().map(|folder| (folder, false));
        let dlc = entries(&self.root.join("DLC")).into_iter().flat_map(|folder| [folder.join("modules"), folder]);
        let holders: Vec<(PathBuf, bool)> = base.chain(dlc.map(|folder| (folder, true))).collect();
        let modinfos = |(holder, dlc): (PathBuf, bool)| {
            entries(&holder).into_iter().filter(|path| has_extension(path, "modinfo")).map(move |path| (path, dlc))
        };
        holders.into_par_iter().flat_map_iter(modinfos).collect()
    }

    /// The folders of the files that load before any module's.
    pub(super) fn engine_folders(&self) -> impl Iterator<Item = PathBuf> {
        Database::ALL.into_iter().filter_map(|database| self.schema_folder(database)).chain([self.root.join(ROOT_TEXT)])
    }

    pub fn schema_folder(&self, database: Database) -> Option<PathBuf> {
        let name = match database {
            Database::Text => "localization",
            Database::VisualRemaps => return None,
            other => other.name(),
        };
        Some(self.root.join(SCHEMAS).join(name))
    }

    /// The files that make a database's tables, in order.
    pub(super) fn schema_files(&self, database: Database) -> Vec<PathBuf> {
        let files = self.schema_folder(database).into_iter().flat_map(|folder| entries(&folder));
        files.filter(|path| has_extension(path, "sql")).collect()
    }

    /// Creates a database's tables, and loads the files that come before any module's.
    pub(super) fn start(&self, builder: &mut Builder, database: Database) -> Result<()> {
        if self.schema_folder(database).is_none() {
            builder.apply(
                OriginFile::new(engine::MODULE, "", None),
                &DataFile::parse(Source::new("schema.sql", VISUAL_REMAPS)),
            );
            return Ok(());
        }
        let mut paths = self.schema_files(database);
        if database == Database::Text {
            paths.extend(entries(&self.root.join(ROOT_TEXT)).into_iter().filter(|path| has_extension(path, "xml")));
        }
        for path in paths {
            let name = path.strip_prefix(&self.root)?.to_string_lossy().replace('\\', "/");
            builder.apply(OriginFile::new(engine::MODULE, &name, Some(path.clone())), &DataFile::parse(read(&path)?));
        }
        Ok(())
    }

    /// A shipped file, or `None` if the install lacks it.
    pub(super) fn file(step: &Step) -> Result<Option<(Arc<OriginFile>, DataFile)>> {
        let Lookup::Found { path, .. } = step.find() else { return Ok(None) };
        let data_file = DataFile::parse(read(&path)?);
        Ok(Some((OriginFile::new(&step.module().id, &step.item().written, Some(path)), data_file)))
    }
}

pub(super) fn read(path: &Path) -> Result<Arc<Source>> {
    Source::read(path).with_context(|| format!("cannot read the game's file {}", path.display()))
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<PathBuf> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}
