//! A zipped mod, read in place as if it were a folder. Nothing is ever unpacked to disk.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use zip::read::ZipFileEntry;
use zip::unstable::read::ZipIterable;
use zip::{SUPPORTED_COMPRESSION_METHODS, ZipArchive};

use super::wording::{display_path, excerpt};

const MAX_ENTRIES: usize = 50_000;
const MAX_NAME_BYTES: usize = 1000;
const MAX_UNPACKED_BYTES: u64 = 4 << 30;
/// Real mods unpack to some 20 times their size at most, and bombs to a thousand.
const MAX_RATIO: u64 = 100;
/// So little does no harm, however well it was compressed.
const HARMLESS_BYTES: u64 = 32 << 20;

/// An open zip file. Its members have paths below its own, as in `mod.zip/data/units.xml`.
pub(super) struct Archive {
    pub path: PathBuf,
    members: BTreeMap<PathBuf, Member>,
    zip: Mutex<ZipArchive<BufReader<File>>>,
}

struct Member {
    index: usize,
    size: u64,
}

impl Archive {
    /// Reads the table of contents, and refuses by that alone what is too large or leads out of the archive.
    pub fn open(path: &Path) -> Result<Self> {
        const DAMAGED: &str = "it is not a whole zip file, so download or zip it again";
        let path = dunce::canonicalize(path)?;
        let file = super::file::open(&path)?;
        let allowed = file.metadata()?.len().saturating_mul(MAX_RATIO).clamp(HARMLESS_BYTES, MAX_UNPACKED_BYTES);
        let entries = ZipIterable::try_new(&file, Default::default()).context(DAMAGED)?.len();
        ensure!(entries <= MAX_ENTRIES, "it holds {entries} files and folders, and the limit is {MAX_ENTRIES}");
        let zip = ZipArchive::new(BufReader::new(file)).context(DAMAGED)?;
        let (mut members, mut unpacked) = (BTreeMap::new(), 0_u64);
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).context(DAMAGED)?;
            if entry.is_file() {
                unpacked = unpacked.saturating_add(entry.size());
                members.insert(path.join(member_path(&entry)?), Member { index, size: entry.size() });
            }
        }
        ensure!(
            unpacked <= allowed,
            "it would unpack to {} MB, and the limit for an archive of its size is {} MB",
            unpacked >> 20,
            allowed >> 20
        );
        members.remove(&path);
        Ok(Self { path, members, zip: Mutex::new(zip) })
    }

    /// The unpacked size of a member, or `None` if there is no such file.
    pub fn size(&self, path: &Path) -> Option<u64> {
        Some(self.members.get(path)?.size)
    }

    /// The files below a folder, in name order.
    pub fn files_below<'a>(&'a self, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
        let later = self.members.range(folder.to_owned()..).map(|(path, _)| path.as_path());
        later.take_while(move |path| path.starts_with(folder)).filter(move |path| *path != folder)
    }

    /// A member's first bytes. It never gives more than the table of contents promised.
    pub fn read_start(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let member = self.members.get(path).ok_or(io::ErrorKind::NotFound)?;
        let damaged = |cause: &dyn std::fmt::Display| io::Error::other(format!("the archive is damaged ({cause})"));
        let (mut zip, mut bytes) = (self.zip.lock().expect("unpacking does not panic"), Vec::new());
        let content = zip.by_index(member.index).map_err(|error| damaged(&error))?;
        content.take(limit.min(member.size + 1)).read_to_end(&mut bytes).map_err(|error| damaged(&error))?;
        if bytes.len() as u64 > member.size {
            return Err(damaged(&"the file is larger than its entry says"));
        }
        Ok(bytes)
    }
}

/// A readable entry's relative path. Some Windows programs write its name with backslashes.
fn member_path(entry: &ZipFileEntry<'_>) -> Result<PathBuf> {
    let name = entry.name()?;
    let shown = excerpt(&name);
    ensure!(name.len() <= MAX_NAME_BYTES, "the path `{shown}` is longer than the limit of {MAX_NAME_BYTES} bytes");
    let parts = name.split(['/', '\\']).filter(|part| !matches!(*part, "" | "."));
    let leads_out = |part: &str| part == ".." || part.get(1..2) == Some(":");
    ensure!(!name.starts_with(['/', '\\']) && !parts.clone().any(leads_out), "the path `{shown}` leads out of it");
    ensure!(!entry.encrypted(), "it has a password, so unpack it first");
    ensure!(
        SUPPORTED_COMPRESSION_METHODS.contains(&entry.compression()),
        "`{shown}` is compressed by another method than Deflate, so unpack it first"
    );
    Ok(parts.collect())
}

/// The zip file that a path is, or leads into.
pub fn archive_around(path: &Path) -> Option<&Path> {
    let is_zip = |place: &Path| place.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    path.ancestors().find(|place| is_zip(place) && place.is_file())
}

/// Refuses a path in an archive for something that would write there. `writer` is named as in "`--fix`".
pub fn ensure_unpacked(path: &Path, writer: &str) -> Result<()> {
    match archive_around(path) {
        Some(archive) => {
            bail!("{} is an archive, which {writer} cannot change: unpack it first", display_path(archive))
        }
        None => Ok(()),
    }
}
