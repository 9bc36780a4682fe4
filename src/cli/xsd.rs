//! `civmod xsd`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use serde_json::json;

use super::options::Global;
use super::output::{Output, TextOrJson, Verdict};
use crate::syntax::wording::{count, display_path};
use crate::tools::grammar::xsd;
use crate::tools::{FileKind, OutputFile};

#[derive(clap::Args)]
pub struct Args {
    /// The folder to write them to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    #[arg(long, value_enum, default_value_t)]
    format: TextOrJson,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let game = global.open_game_here()?;
    let schemas = game.with_sound_cache(xsd::generate)?;
    let files = schemas.iter().map(|(name, _)| OutputFile::new(&args.output.join(name), &FileKind::SCHEMA, &[]));
    let files = files.collect::<Result<Vec<_>>>()?;
    fs::create_dir_all(&args.output).with_context(|| format!("cannot create {}", args.output.display()))?;
    files.iter().zip(&schemas).try_for_each(|(file, (_, text))| file.write(text))?;
    let (names, game): (Vec<_>, _) = (files.iter().map(OutputFile::name).collect(), game.describe());
    let line = format!("Wrote {} to {}, from {game}.", count(names.len(), "schema"), display_path(&args.output));
    output.say(args.format, json!({ "files": names, "game": game }), [line])
}
