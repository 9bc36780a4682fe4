//! The archive to publish: a checked mod's needed files, the same bytes every time.

mod contents;
mod left_out;
mod scripts;
mod version;

use std::collections::BTreeMap;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use contents::Contents;
use itertools::Itertools;
pub use left_out::{LeftOut, Reason};
use serde::Serialize;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, System, ZipWriter};

use super::check::CheckRequest;
use super::output_file::ARCHIVE_COMMENT;
use super::{FileKind, OutputFile, Summary};
use crate::model::load::{Inputs, Workspace};
use crate::rules::check::Options;
use crate::rules::config::Config;
use crate::syntax::modinfo::Module;
use crate::syntax::wording::display_path;
use crate::syntax::{Files, Severity, has_extension};

/// What `pack` was asked to do.
pub struct PackRequest<'a> {
    pub path: &'a Path,
    pub with: &'a [PathBuf],
    pub output: &'a Path,
    /// The last release.
    pub against: Option<&'a Path>,
    /// Patterns of files to pack although nothing names them.
    pub include: &'a [String],
    pub deny_warnings: bool,
}

/// What is in the archive, or would have been.
#[derive(Default, Serialize)]
pub struct Packed {
    /// `None` if it was refused.
    pub archive: Option<String>,
    /// The one folder at the top of the archive.
    pub folder: String,
    /// Paths within that folder.
    pub files: Vec<String>,
    pub left_out: Vec<LeftOut>,
}

impl PackRequest<'_> {
    /// Writes the archive unless the summary fails. `whole` has every mod under the path.
    pub fn run(&self, whole: &Workspace, config: &Config) -> Result<(Packed, Summary)> {
        ensure!(has_extension(self.output, "zip"), "name a `….zip` file to write, not {}", display_path(self.output));
        let inputs = [self.path].into_iter().chain(self.against).collect_vec();
        let file = OutputFile::new(self.output, &FileKind::ARCHIVE, &inputs)?;
        let module = whole.one_mod()?;
        let last = self.against.map(|path| whole.earlier_release(path)).transpose()?;
        let mut summary = self.check(whole, module)?;
        let mut contents = Contents::of(whole, module)?;
        contents.add_papers(&whole.files.resolve(self.path)?);
        self.include.iter().try_for_each(|pattern| contents.include(pattern))?;

        contents.report_gaps(&mut summary.diagnostics);
        summary.diagnostics.retain(|found| found.severity != Severity::Note);
        let stale = last.and_then(|(_, last)| version::not_raised(&last, module));
        summary.diagnostics.extend(crate::rules::check::apply_settings(stale.into_iter().collect(), config));
        let count = |severity| summary.diagnostics.iter().filter(|found| found.severity == severity).count();
        (summary.errors, summary.warnings, summary.notes) = (count(Severity::Error), count(Severity::Warning), 0);
        summary.is_denied = (self.deny_warnings || config.deny_warnings) && summary.warnings > 0;

        let (folder, files) = (folder_name(&module.id), contents.with_art_beside());
        if !summary.fails() {
            file.write_with(|file| write_archive(file, &folder, &files, &whole.files))?;
        }
        let packed = Packed {
            archive: (!summary.fails()).then(|| file.name()),
            left_out: left_out::all(&whole.files, &module.folder.root, &contents.files, self.output),
            files: files.into_keys().collect(),
            folder,
        };
        Ok((packed, summary))
    }

    /// With notes, since a picture that a script lacks may be no more than one.
    fn check(&self, whole: &Workspace, module: &Module) -> Result<Summary> {
        let request = CheckRequest {
            inputs: Inputs { paths: vec![module.source.path.clone()], with: self.with.to_vec(), ..Inputs::default() },
            age: None,
            options: Options { notes: true, ..Options::default() },
            deny_warnings: false,
            repair: false,
            open_game: &|_| Ok(Arc::clone(&whole.game)),
        };
        let mut summary = request.run()?.0;
        summary.remarks.retain(|remark| !remark.starts_with("`--fix`"));
        Ok(summary)
    }
}

/// A mod's id as the name of a folder on any system.
fn folder_name(id: &str) -> String {
    let name = id.replace(|letter: char| letter.is_control() || r#"<>:"/\|?*"#.contains(letter), "-");
    Some(name.trim_matches(['.', ' '])).filter(|name| !name.is_empty()).unwrap_or("mod").to_owned()
}

/// Dates, permissions and the system are fixed, so only the files' names and bytes count.
fn write_archive(
    out: &mut std::fs::File,
    folder: &str,
    contents: &BTreeMap<String, PathBuf>,
    files: &Files,
) -> io::Result<()> {
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Deflated);
    let options = options.last_modified_time(DateTime::default()).system(System::Unix).unix_permissions(0o644);
    let mut zip = ZipWriter::new(BufWriter::new(out));
    zip.set_comment(ARCHIVE_COMMENT)?;
    for (name, path) in contents {
        let bytes =
            files.saved_bytes(path).map_err(|error| io::Error::other(format!("cannot read `{name}`: {error}")))?;
        zip.start_file(format!("{folder}/{name}"), options)?;
        zip.write_all(&bytes)?;
    }
    zip.finish()?.flush()
}
