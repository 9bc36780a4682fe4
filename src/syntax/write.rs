//! Replacing a file so that a reader, or a kill, sees the old one or the new one whole.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

pub fn write_atomically(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    StagedFile::new(path, write)?.replace()
}

/// A file's whole content, in a hidden file beside its place. Dropping it removes that file.
pub struct StagedFile {
    file: TempPath,
    place: PathBuf,
}

impl StagedFile {
    pub fn new(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<Self> {
        // Writing through a link keeps the link.
        let place = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let existing = fs::metadata(&place).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        // Renaming over a file does not ask for leave to write it.
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let folder = place.parent().unwrap_or(&place);
        let mut file = tempfile::Builder::new().prefix(".civmod-").make_in(folder, |name| File::create_new(name))?;
        write(file.as_file_mut())?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions())?;
        }
        Ok(Self { file: file.into_temp_path(), place })
    }

    pub fn replace(self) -> io::Result<()> {
        self.file.persist(&self.place).map_err(|failure| failure.error)
    }

    /// Fails if a file is in its place.
    pub fn create(self) -> io::Result<()> {
        self.file.persist_noclobber(&self.place).map_err(|failure| failure.error)
    }
}
