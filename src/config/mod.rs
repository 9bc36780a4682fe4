//! `civmod.toml`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;

use crate::source::{Source, nearest};

pub const FILE_NAME: &str = "civmod.toml";

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The folder of the file. Its paths are relative to this.
    #[serde(skip)]
    pub folder: PathBuf,
    pub game: Option<PathBuf>,
    pub with: Vec<PathBuf>,
}

impl Config {
    /// The nearest file in or above `path`, looking no higher than its repository.
    pub fn find(path: &Path) -> Result<Option<Self>> {
        let Ok(path) = dunce::canonicalize(path) else { return Ok(None) };
        let folders =
            itertools::Itertools::take_while_inclusive(path.ancestors(), |folder| !folder.join(".git").exists());
        folders
            .map(|folder| folder.join(FILE_NAME))
            .find(|file| file.is_file())
            .map(|file| Self::read(&file))
            .transpose()
    }

    pub fn read(path: &Path) -> Result<Self> {
        let source = Source::read(path).with_context(|| format!("cannot read {}", path.display()))?;
        let config: Self = toml::from_str(&source.text).map_err(|error| explain(&source, &error))?;
        Ok(Self { folder: path.parent().unwrap_or(path).to_owned(), ..config })
    }
}

/// Places a TOML error, and adds what was most likely meant.
pub fn explain(source: &Source, error: &toml::de::Error) -> anyhow::Error {
    let start = error.span().map_or(0, |span| span.start as u32);
    let message = error.message().trim_end();
    // serde quotes the unknown name first, and then the known ones.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let meant = quoted.next().filter(|_| message.starts_with("unknown")).and_then(|written| nearest(written, quoted));
    let line = source.line_span(source.line(start)).map_or("", |span| &source.text[span.range()]);
    let hint = match meant {
        Some(meant) => format!(". Did you mean `{meant}`?"),
        None if line.contains('\\') && line.contains('"') => {
            ". Put a Windows path in single quotes, or write it with forward slashes.".to_owned()
        }
        None => String::new(),
    };
    anyhow!("{}:{}:{}: {message}{hint}", source.path.display(), source.line(start), source.column(start))
}
