//! Finding a listed path inside a folder, the same way on every file system.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

#[derive(Debug, PartialEq, Eq)]
pub enum Lookup {
    /// `spelling` is the relative path as it is on disk, and `same_case` whether it was asked for so.
    Found {
        path: PathBuf,
        spelling: String,
        same_case: bool,
    },
    Missing,
    /// The path, or a link along it, leads out of the folder.
    Outside,
}

struct Entry {
    name: String,
    is_link: bool,
    is_file: bool,
}

/// Entries by lower-case name.
type Listing = FxHashMap<String, Vec<Entry>>;

/// A folder whose listings are read once. Listings, unlike `open`, show letter case on Windows too.
#[derive(Default)]
pub struct Folder {
    pub root: PathBuf,
    listings: Mutex<FxHashMap<String, Arc<Listing>>>,
}

impl Folder {
    pub fn new(root: impl Into<PathBuf>) -> Self {
        Self { root: root.into(), listings: Mutex::default() }
    }

    /// The folder that holds a file.
    pub fn around(file: &Path) -> Self {
        Self::new(file.parent().unwrap_or(file))
    }

    /// Finds a file by a relative path with either kind of slash, in any letter case.
    pub fn find(&self, relative: &str) -> Lookup {
        self.follow(relative, true)
    }

    pub fn find_folder(&self, relative: &str) -> Option<PathBuf> {
        if let Lookup::Found { path, .. } = self.follow(relative, false) { Some(path) } else { None }
    }

    fn follow(&self, relative: &str, wants_file: bool) -> Lookup {
        let Some(parts) = parts(relative) else { return Lookup::Outside };
        let (mut path, mut spelling) = (self.root.clone(), String::new());
        let (mut same_case, mut is_file) = (true, false);
        for part in parts {
            let listing = self.listing(&spelling, &path);
            let Some(entries) = listing.get(&part.to_lowercase()) else { return Lookup::Missing };
            let entry = entries.iter().find(|entry| entry.name == part).unwrap_or(&entries[0]);
            same_case &= entry.name == part;
            is_file = entry.is_file;
            path.push(&entry.name);
            if !spelling.is_empty() {
                spelling.push('/');
            }
            spelling.push_str(&entry.name);
            if entry.is_link {
                match (fs::canonicalize(&path), fs::canonicalize(&self.root)) {
                    (Ok(target), Ok(root)) if target.starts_with(&root) => is_file = target.is_file(),
                    (Ok(_), Ok(_)) => return Lookup::Outside,
                    _ => return Lookup::Missing,
                }
            }
        }
        if is_file == wants_file { Lookup::Found { path, spelling, same_case } } else { Lookup::Missing }
    }

    /// The relative paths of all files, leaving out hidden folders and build output.
    pub fn files(&self) -> Vec<String> {
        let relative = |path: PathBuf| Some(path.strip_prefix(&self.root).ok()?.to_str()?.replace('\\', "/"));
        Self::walk(&self.root, false).filter_map(relative).collect()
    }

    /// Every file below `root` in name order, leaving out hidden folders and build output.
    pub fn walk(root: &Path, follow_links: bool) -> impl Iterator<Item = PathBuf> + use<> {
        let wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || ["node_modules", "target", "__MACOSX"].contains(&&*name))
        };
        let walk = walkdir::WalkDir::new(root).follow_links(follow_links).sort_by_file_name();
        let entries = walk.into_iter().filter_entry(wanted).flatten();
        entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
    }

    fn listing(&self, key: &str, path: &Path) -> Arc<Listing> {
        let mut listings = self.listings.lock().expect("listing a folder does not panic");
        if let Some(listing) = listings.get(key) {
            return Arc::clone(listing);
        }
        let mut listing = Listing::default();
        for entry in fs::read_dir(path).into_iter().flatten().flatten() {
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
            let alike = listing.entry(name.to_lowercase()).or_default();
            alike.push(Entry { name, is_link: kind.is_symlink(), is_file: kind.is_file() });
            alike.sort_by(|a, b| a.name.cmp(&b.name));
        }
        Arc::clone(listings.entry(key.to_owned()).or_insert(Arc::new(listing)))
    }
}

/// The steps of a relative path, or `None` if it climbs out or names a drive.
fn parts(relative: &str) -> Option<Vec<&str>> {
    let mut parts = Vec::new();
    for part in relative.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ if parts.is_empty() && part.len() == 2 && part.ends_with(':') => return None,
            _ => parts.push(part),
        }
    }
    Some(parts)
}

pub fn has_extension(path: impl AsRef<Path>, wanted: &str) -> bool {
    path.as_ref().extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_other_case_and_slashes_but_nothing_outside() {
        let outer = tempfile::tempdir().unwrap();
        let root = outer.path().join("mod");
        fs::create_dir_all(root.join("Data")).unwrap();
        fs::write(root.join("Data/a.xml"), "").unwrap();
        fs::write(outer.path().join("secret.xml"), "").unwrap();
        let folder = Folder::new(&root);
        assert!(matches!(folder.find(r".\Data\a.xml"), Lookup::Found { same_case: true, .. }));
        let Lookup::Found { spelling, same_case, .. } = folder.find("data/A.XML") else { panic!() };
        assert_eq!((spelling.as_str(), same_case), ("Data/a.xml", false));
        assert_eq!(folder.find("Data"), Lookup::Missing);
        assert_eq!(folder.find("Data/../../secret.xml"), Lookup::Outside);
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(outer.path(), root.join("up")).unwrap();
            assert_eq!(Folder::new(&root).find("up/secret.xml"), Lookup::Outside);
        }
    }
}
