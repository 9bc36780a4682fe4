//! Applying the repairs that are certain, while keeping every other byte of a file.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16LE};
use itertools::Itertools;

use super::{Options, run};
use crate::game::Game;
use crate::model::load::{Inputs, Workspace};
use crate::rules::Outcome;
use crate::rules::config::Config;
use crate::syntax::{Edit, Source, write_atomically};

/// One repair can uncover another, as when a file is first found under its right name.
const MAX_ROUNDS: usize = 8;

/// Repaired files, not yet written.
#[derive(Default)]
pub struct Repairs {
    pub files: BTreeMap<PathBuf, Repaired>,
    pub count: usize,
}

pub struct Repaired {
    pub before: Arc<Source>,
    pub after: Arc<Source>,
    original: Vec<u8>,
    bytes: Vec<u8>,
}

impl Repairs {
    /// Repairs in memory until nothing certain is left. Also returns what is then still wrong.
    pub fn plan(
        game: &Arc<Game>,
        inputs: &Inputs,
        config: &Config,
        options: Options<'_>,
    ) -> Result<(Self, Workspace, Outcome)> {
        let (mut repairs, mut inputs) = (Self::default(), inputs.clone());
        for round in 1.. {
            let workspace = Workspace::open(Arc::clone(game), &inputs)?;
            let outcome = run(&workspace, config, options)?;
            let certain =
                outcome.diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref()).filter(|fix| fix.certain);
            let is_own = |edit: &&Edit| {
                workspace.subjects.iter().any(|module| edit.location.path().starts_with(&module.folder.root))
            };
            let edits =
                certain.flat_map(|fix| &fix.edits).filter(is_own).filter(|edit| edit.location.text() != edit.text);
            let by_file = edits.into_group_map_by(|edit| edit.location.path().to_owned());
            if by_file.is_empty() || round == MAX_ROUNDS {
                return Ok((repairs, workspace, outcome));
            }
            for (path, edits) in by_file {
                let after = repairs.apply(&path, edits).with_context(|| format!("cannot repair {}", path.display()))?;
                inputs.files.unsaved.insert(path, after);
            }
        }
        unreachable!("the last round returns")
    }

    pub fn write(&self) -> Result<()> {
        for (path, repaired) in &self.files {
            ensure!(
                std::fs::read(path).is_ok_and(|now| now == repaired.original),
                "{} changed while it was checked; run again",
                path.display()
            );
            write_atomically(path, |file| file.write_all(&repaired.bytes))
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        Ok(())
    }

    fn apply(&mut self, path: &PathBuf, mut edits: Vec<&Edit>) -> Result<Arc<Source>> {
        if !self.files.contains_key(path) {
            let original = std::fs::read(path)?;
            let before = Source::decode(path.clone(), &original);
            self.files.insert(
                path.clone(),
                Repaired { after: Arc::clone(&before), before, bytes: original.clone(), original },
            );
        }
        let file = self.files.get_mut(path).expect("it was just added");
        ensure!(file.after.text == edits[0].location.source.text, "it changed while it was checked; run again");
        edits.sort_by_key(|edit| edit.location.span);
        // An edit that overlaps an earlier one waits for the next round.
        edits.dedup_by(|later, earlier| {
            later.location.span.start < earlier.location.span.end || later.location.span == earlier.location.span
        });
        self.count += edits.len();
        file.bytes = splice(&file.bytes, &file.after.text, &edits);
        file.after = Source::decode(path.clone(), &file.bytes);
        Ok(Arc::clone(&file.after))
    }
}

/// `text` is `bytes` decoded, and the edits are in order.
fn splice(bytes: &[u8], text: &str, edits: &[&Edit]) -> Vec<u8> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    // How many bytes of the file each character of the text came from. An undecodable run is one character.
    let widths: Vec<usize> = if encoding == UTF_8 {
        let chunks = bytes[mark..].utf8_chunks();
        chunks
            .flat_map(|chunk| {
                chunk.valid().chars().map(char::len_utf8).chain(Some(chunk.invalid().len()).filter(|&width| width > 0))
            })
            .collect()
    } else {
        text.chars().map(|letter| 2 * letter.len_utf16()).collect()
    };
    let mut characters = text.char_indices().zip(widths).peekable();
    let mut position = mark;
    let mut advance_to = |offset: u32| {
        position +=
            characters.peeking_take_while(|((at, _), _)| *at < offset as usize).map(|(_, width)| width).sum::<usize>();
        position.min(bytes.len())
    };
    let (mut spliced, mut copied) = (Vec::new(), 0);
    for edit in edits {
        spliced.extend(&bytes[copied..advance_to(edit.location.span.start)]);
        if encoding == UTF_8 {
            spliced.extend(edit.text.bytes());
        } else {
            spliced.extend(edit.text.encode_utf16().flat_map(if encoding == UTF_16LE {
                u16::to_le_bytes
            } else {
                u16::to_be_bytes
            }));
        }
        copied = advance_to(edit.location.span.end);
    }
    spliced.extend(&bytes[copied..]);
    spliced
}
