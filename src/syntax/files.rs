//! The one way to a mod's files, whether they are on disk or in an editor.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Source;

/// Reads and lists files. Text that an editor has not saved yet comes before what is on disk.
#[derive(Clone, Default)]
pub struct Files {
    pub unsaved: HashMap<PathBuf, Arc<Source>>,
    /// On disk, but not in the commit that is being checked.
    pub uncommitted: HashSet<PathBuf>,
}

/// Something in a folder.
pub struct Entry {
    pub name: String,
    pub is_link: bool,
    /// False for a link, whatever it leads to.
    pub is_file: bool,
}

/// A folder or link that a walk could not enter, and why.
pub type Unreadable = (PathBuf, io::Error);

impl Files {
    pub fn read(&self, path: &Path) -> io::Result<Arc<Source>> {
        self.ensure_committed(path)?;
        self.unsaved.get(path).map_or_else(|| Source::read(path), |source| Ok(Arc::clone(source)))
    }

    /// A file's first bytes, or all of them if there are fewer than `limit`.
    pub fn read_start(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        self.ensure_committed(path)?;
        let mut bytes = Vec::new();
        match self.unsaved.get(path) {
            Some(source) => source.text.as_bytes().take(limit).read_to_end(&mut bytes)?,
            None => super::file::open(path)?.take(limit).read_to_end(&mut bytes)?,
        };
        Ok(bytes)
    }

    /// A folder's entries, in no order.
    pub fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let entry = |entry: fs::DirEntry| {
            let (name, kind) = (entry.file_name().into_string().ok()?, entry.file_type().ok()?);
            Some(Entry { name, is_link: kind.is_symlink(), is_file: kind.is_file() })
        };
        Ok(fs::read_dir(folder)?.flatten().filter_map(entry).collect())
    }

    /// Every file below `root` in name order, leaving out hidden folders, build output and links that go in a circle.
    pub fn walk(&self, root: &Path, follow_links: bool) -> impl Iterator<Item = Result<PathBuf, Unreadable>> + use<> {
        const NEVER_A_MODS: [&str; 6] =
            ["node_modules", "target", "__MACOSX", "lost+found", "System Volume Information", "$RECYCLE.BIN"];
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0 || !(name.starts_with('.') || NEVER_A_MODS.contains(&&*name))
        };
        let walk = walkdir::WalkDir::new(root).follow_links(follow_links).sort_by_file_name();
        walk.into_iter().filter_entry(is_wanted).filter_map(|entry| match entry {
            Ok(entry) => entry.file_type().is_file().then(|| Ok(entry.into_path())),
            Err(error) => Some(Err((error.path()?.to_owned(), error.into_io_error()?))),
        })
    }

    pub fn is_file(&self, path: &Path) -> bool {
        path.is_file()
    }

    pub fn is_folder(&self, path: &Path) -> bool {
        path.is_dir()
    }

    /// The absolute path, with every link along it followed.
    pub fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        dunce::canonicalize(path)
    }

    fn ensure_committed(&self, path: &Path) -> io::Result<()> {
        if self.uncommitted.contains(path) {
            return Err(io::Error::other("it is not in the commit, so `git add` it"));
        }
        Ok(())
    }
}
