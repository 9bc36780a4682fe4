//! Writing the files that a command was asked for.

use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::syntax::{has_extension, write_atomically};

/// Refuses to replace a file of another kind.
pub fn ensure_free(path: &Path, extension: &str, kind: &str) -> Result<()> {
    let is_free = has_extension(path, extension) || !path.exists();
    ensure!(is_free, "{} exists and is not {kind}; name a file that ends in .{extension}", path.display());
    Ok(())
}

pub fn write_file(path: &Path, content: impl AsRef<[u8]>) -> Result<()> {
    write_atomically(path, |file| file.write_all(content.as_ref()))
        .with_context(|| format!("cannot write {}", path.display()))
}
