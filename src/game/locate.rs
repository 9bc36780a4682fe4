//! Where Steam and Epic put the game, and where the game keeps mods.

use std::cmp::Reverse;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::Deserialize;
use steamlocate::SteamDir;

use super::UserFolder;
use super::install::{FOLDER_NAME, Install, STEAM_APP};
use crate::syntax::has_extension;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    Windows,
    MacOs,
    Linux,
}

/// The folders that a search starts from.
pub struct Machine {
    pub system: System,
    pub home: PathBuf,
    /// `%LOCALAPPDATA%`, `~/Library/Application Support` or `~/.local/share`.
    pub local_data: PathBuf,
    /// `%PROGRAMDATA%` on Windows.
    pub shared_data: PathBuf,
    /// Steam folders that the system itself names, as in the Windows registry.
    pub registered_steam: Vec<PathBuf>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct EpicManifest {
    install_location: PathBuf,
}

impl Machine {
    pub fn this() -> Self {
        let registered = steamlocate::locate_all().unwrap_or_default().into_iter().map(|steam| steam.path().to_owned());
        let usual = std::env::var_os("ProgramFiles(x86)").map(|programs| Path::new(&programs).join("Steam"));
        Self {
            system: match std::env::consts::OS {
                "windows" => System::Windows,
                "macos" => System::MacOs,
                _ => System::Linux,
            },
            home: dirs::home_dir().unwrap_or_default(),
            local_data: dirs::data_local_dir().unwrap_or_default(),
            shared_data: std::env::var_os("PROGRAMDATA").unwrap_or_default().into(),
            registered_steam: registered.chain(usual).collect(),
        }
    }

    /// The data root of the first install found.
    pub fn find_install(&self) -> Option<PathBuf> {
        let in_steam = self.steam_libraries().into_iter().flat_map(|library| {
            let named = steamlocate::Library::from_dir(&library)
                .ok()
                .and_then(|library| Some(library.resolve_app_dir(&library.app(STEAM_APP)?.ok()?)));
            named.into_iter().chain([library.join("steamapps/common").join(FOLDER_NAME)])
        });
        in_steam.chain(self.epic_installs()).find_map(|folder| Install::root_in(&folder))
    }

    /// The user's folders that exist, the one last played in first. `install` adds its own Steam library.
    pub fn user_folders(&self, install: Option<&Install>) -> Vec<UserFolder> {
        let windows_user = |local_data: &Path| {
            [FOLDER_NAME.to_owned(), format!("{FOLDER_NAME} (Epic)")]
                .map(|name| local_data.join("Firaxis Games").join(name))
        };
        let native = match self.system {
            System::Windows => windows_user(&self.local_data).to_vec(),
            System::MacOs => vec![self.local_data.join("Civilization VII")],
            System::Linux => {
                [self.home.clone(), self.flatpak()].map(|home| home.join("My Games").join(FOLDER_NAME)).to_vec()
            }
        };
        let in_proton = format!("steamapps/compatdata/{STEAM_APP}/pfx/drive_c/users/steamuser/AppData/Local");
        let proton = self.libraries_with(install).flat_map(|library| windows_user(&library.join(&in_proton)));
        let folders = existing(native.into_iter().chain(proton)).map(|root| UserFolder { root });
        folders.sorted_by_cached_key(|folder| Reverse(folder.last_used())).collect()
    }

    /// The Mods folders of `users` and the Workshop's folders, as far as they exist.
    pub fn mod_folders(&self, users: &[UserFolder], install: Option<&Install>) -> Vec<PathBuf> {
        let workshop = |library: PathBuf| library.join(format!("steamapps/workshop/content/{STEAM_APP}"));
        existing(users.iter().map(UserFolder::mods).chain(self.libraries_with(install).map(workshop))).collect()
    }

    fn libraries_with(&self, install: Option<&Install>) -> impl Iterator<Item = PathBuf> {
        self.steam_libraries().into_iter().chain(install.and_then(Install::steam_library).map(Path::to_owned))
    }

    fn flatpak(&self) -> PathBuf {
        self.home.join(".var/app/com.valvesoftware.Steam")
    }

    fn steam_libraries(&self) -> Vec<PathBuf> {
        let usual = match self.system {
            System::Windows => vec![],
            System::MacOs => vec![self.local_data.join("Steam")],
            System::Linux => vec![
                self.local_data.join("Steam"),
                self.home.join(".steam/steam"),
                self.flatpak().join("data/Steam"),
                self.flatpak().join(".local/share/Steam"),
            ],
        };
        let roots = self.registered_steam.iter().cloned().chain(usual).filter(|root| root.is_dir());
        let libraries = |root: PathBuf| {
            let listed = SteamDir::from_dir(&root).and_then(|steam| steam.library_paths()).unwrap_or_default();
            std::iter::once(root).chain(listed)
        };
        roots.flat_map(libraries).unique().collect()
    }

    fn epic_installs(&self) -> Vec<PathBuf> {
        let data = if self.system == System::Windows { &self.shared_data } else { &self.local_data };
        let manifests = fs::read_dir(data.join("Epic/EpicGamesLauncher/Data/Manifests"))
            .into_iter()
            .flatten()
            .flatten()
            .map(|entry| entry.path());
        let location =
            |path: PathBuf| serde_json::from_str::<EpicManifest>(&crate::syntax::Source::read(&path).ok()?.text).ok();
        manifests
            .filter(|path| has_extension(path, "item"))
            .sorted()
            .filter_map(location)
            .map(|manifest| manifest.install_location)
            .collect()
    }
}

fn existing(folders: impl Iterator<Item = PathBuf>) -> impl Iterator<Item = PathBuf> {
    folders.filter_map(|folder| dunce::canonicalize(folder).ok()).unique()
}

#[cfg(test)]
mod tests {
    use super::*;

    struct Tree {
        _folder: tempfile::TempDir,
        root: PathBuf,
    }

    impl Tree {
        fn new() -> Self {
            let folder = tempfile::tempdir().unwrap();
            Self { root: dunce::canonicalize(folder.path()).unwrap(), _folder: folder }
        }

        fn machine(&self, system: System, local_data: &str) -> Machine {
            let registered_steam =
                if system == System::Windows { vec![self.root.join("Programs/Steam")] } else { vec![] };
            Machine {
                system,
                home: self.root.clone(),
                local_data: self.root.join(local_data),
                shared_data: self.root.join("ProgramData"),
                registered_steam,
            }
        }

        fn folder(&self, path: &str) -> PathBuf {
            let path = self.root.join(path.replace("GAME", FOLDER_NAME));
            fs::create_dir_all(&path).unwrap();
            path
        }

        fn game(&self, path: &str) -> PathBuf {
            self.folder(&format!("{path}/Base/modules"));
            self.folder(&format!("{path}/Base/Assets/schema/gameplay"));
            self.folder(path)
        }

        fn quoted(path: &Path) -> String {
            serde_json::to_string(path).unwrap()
        }
    }

    #[test]
    fn finds_steam_in_a_second_library_on_every_system() {
        for (system, local_data, steam, bundle, user) in [
            (System::Windows, "AppData/Local", "Programs/Steam", "", "AppData/Local/Firaxis Games/GAME"),
            (
                System::MacOs,
                "Library/Application Support",
                "Library/Application Support/Steam",
                "/CivilizationVII.app/Contents/Resources",
                "Library/Application Support/Civilization VII",
            ),
            (System::Linux, ".local/share", ".local/share/Steam", "", "My Games/GAME"),
            (
                System::Linux,
                ".local/share",
                ".steam/steam",
                "",
                "D/steamapps/compatdata/1295660/pfx/drive_c/users/steamuser/AppData/Local/Firaxis Games/GAME",
            ),
            (
                System::Linux,
                ".local/share",
                ".var/app/com.valvesoftware.Steam/data/Steam",
                "",
                ".var/app/com.valvesoftware.Steam/My Games/GAME",
            ),
        ] {
            let tree = Tree::new();
            let machine = tree.machine(system, local_data);
            let listing =
                format!("\"libraryfolders\"\n{{\n\"1\"\n{{\n\"path\" {}\n}}\n}}\n", Tree::quoted(&tree.folder("D")));
            fs::write(tree.folder(&format!("{steam}/steamapps")).join("libraryfolders.vdf"), listing).unwrap();
            assert_eq!(machine.find_install(), None);
            let game = tree.game(&format!("D/steamapps/common/GAME{bundle}"));
            assert_eq!(machine.find_install().as_ref(), Some(&game), "{steam}");
            let mods = [tree.folder(&format!("{user}/Mods")), tree.folder("D/steamapps/workshop/content/1295660")];
            assert_eq!(machine.mod_folders(&machine.user_folders(None), None), mods, "{steam}");
        }
    }

    #[test]
    fn finds_epic_among_its_other_games() {
        for (system, data) in [(System::Windows, "ProgramData"), (System::MacOs, "Support")] {
            let tree = Tree::new();
            let game = tree.game("Epic Games/CivVII");
            let manifests = tree.folder(&format!("{data}/Epic/EpicGamesLauncher/Data/Manifests"));
            for (name, location) in [("a.item", &tree.folder("Epic Games/Other/Base")), ("b.item", &game)] {
                fs::write(manifests.join(name), format!("{{\"InstallLocation\": {}}}", Tree::quoted(location)))
                    .unwrap();
            }
            assert_eq!(tree.machine(system, "Support").find_install(), Some(game));
        }
    }

    #[test]
    fn a_folder_near_the_install_is_enough() {
        let tree = Tree::new();
        let game = tree.game("steamapps/common/GAME");
        fs::write(tree.root.join("steamapps/appmanifest_1295660.acf"), "\"AppState\" { \"buildid\"\t\"123\" }")
            .unwrap();
        for near in [
            tree.root.clone(),
            tree.root.join("steamapps"),
            tree.root.join("steamapps/common"),
            game.join("Base/modules"),
        ] {
            let install = Install::near(&near).unwrap();
            assert_eq!((&install.root, install.build().as_deref()), (&game, Some("Steam build 123")));
        }
        let refusal = Install::near(&tree.folder("elsewhere")).err().unwrap().to_string();
        assert!(refusal.contains("looked for `Base/modules`"), "{refusal}");
    }
}
