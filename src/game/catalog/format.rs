//! The catalog file: a line with the format's version, compressed JSON sections, and a checksum.
//! `docs/formats.md` describes it. Users keep these files, so every later civmod must read version 1.

use std::collections::BTreeMap;
use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::syntax::modinfo::Database;

const MAGIC: &str = "civmod catalog ";
const VERSION: u32 = 1;
/// The largest section is about a hundredth of this.
const MAX_SECTION_BYTES: u64 = 512 << 20;

#[derive(Clone, Copy)]
pub(super) enum Section {
    Index,
    Definitions,
    Conventions,
    /// Absent from an early catalog.
    Habits,
    Translations,
    /// Absent from a catalog that was made before scripts were read, or from a game without them.
    Scripts,
    Rows(Database),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Index {
    pub version: Option<String>,
    pub ages: Vec<String>,
    pub modules: Vec<ModuleFacts>,
    pub packs: Vec<Pack>,
    /// Where the engine's rows came from, unless that was civmod's own list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine: Option<String>,
    #[serde(default, skip_serializing_if = "Coverage::is_facts")]
    pub coverage: Coverage,
}

/// How much of the game's data a catalog holds.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Coverage {
    /// Keys, references and some figures. It has none of the game's prose, and so may be shared.
    #[default]
    Facts,
    /// Every value. Only the build before a patch is kept so, and it stays in the cache folder.
    Everything,
}

impl Coverage {
    fn is_facts(&self) -> bool {
        *self == Self::Facts
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct ModuleFacts {
    pub id: String,
    pub dlc: bool,
    pub dependencies: Vec<String>,
    pub references: Vec<String>,
}

/// The rows that one module has in the same ages.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Pack {
    pub database: Database,
    pub module: String,
    pub ages: Vec<String>,
    pub shell: bool,
    /// For a pack of translated tags, the languages that have all of them.
    pub languages: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Rows {
    pub table: String,
    /// Each column's cells, one a line.
    pub columns: BTreeMap<String, String>,
}

impl Section {
    fn name(self) -> &'static str {
        match self {
            Self::Index => "index",
            Self::Definitions => "definitions",
            Self::Conventions => "conventions",
            Self::Habits => "habits",
            Self::Translations => "translations",
            Self::Scripts => "scripts",
            Self::Rows(database) => database.name(),
        }
    }
}

pub(super) fn encode(section: Section, content: &impl Serialize, coverage: Coverage) -> Result<Vec<u8>> {
    // One is made to be committed, and the other while the user waits for something else.
    let level = if coverage.is_facts() { 19 } else { 1 };
    let compressed = zstd::bulk::compress(&serde_json::to_vec(content)?, level)?;
    Ok([format!("{} {}\n", section.name(), compressed.len()).as_bytes(), &compressed].concat())
}

pub(super) fn assemble(sections: &[Vec<u8>]) -> Vec<u8> {
    let mut bytes = [format!("{MAGIC}{VERSION}\n").into_bytes(), sections.concat()].concat();
    bytes.extend(xxh3_64(&bytes).to_le_bytes());
    bytes
}

/// Checks the version and the checksum, and returns the checksum.
pub(super) fn verify(bytes: &[u8]) -> Result<u64> {
    let version = line(bytes).and_then(|(first, _)| first.strip_prefix(MAGIC)?.trim().parse::<u32>().ok());
    let version = version.context("it is not a civmod catalog; `civmod game catalog -o FILE` makes one")?;
    ensure!(version == VERSION, "it has format {version}, and this civmod reads format {VERSION}; update civmod");
    match bytes.split_last_chunk() {
        Some((content, checksum)) if xxh3_64(content) == u64::from_le_bytes(*checksum) => {
            Ok(u64::from_le_bytes(*checksum))
        }
        _ => bail!(
            "it is damaged or cut short, as happens when git changes its line ends; make it again with `civmod game catalog`"
        ),
    }
}

pub(super) fn section<T: DeserializeOwned>(bytes: &[u8], wanted: Section) -> Result<T> {
    let find = || {
        let mut rest = line(bytes)?.1;
        loop {
            let (header, after) = line(rest)?;
            let (name, length) = header.split_once(' ')?;
            let (content, next) = after.split_at_checked(length.parse().ok()?)?;
            if name == wanted.name() {
                return Some(content);
            }
            rest = next;
        }
    };
    let decode = || -> Result<T> {
        let mut json = Vec::new();
        zstd::Decoder::with_buffer(find().context("it is missing")?)?.take(MAX_SECTION_BYTES).read_to_end(&mut json)?;
        Ok(serde_json::from_slice(&json)?)
    };
    decode().with_context(|| format!("the catalog's `{}` section is damaged", wanted.name()))
}

fn line(bytes: &[u8]) -> Option<(&str, &[u8])> {
    let end = memchr::memchr(b'\n', bytes)?;
    Some((std::str::from_utf8(&bytes[..end]).ok()?, &bytes[end + 1..]))
}
