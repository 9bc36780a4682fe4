//! `civmod export`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::options::{Global, Mods, Setup};
use super::output::{Output, Verdict};
use crate::report::Format;
use crate::syntax::modinfo::Database;
use crate::tools::export::export;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    mods: Mods,
    /// The file to write. With `--age all`, each age's name is added to it
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// An age, or `all` [default: the first that the mod has data for]
    #[arg(long)]
    age: Option<String>,
    #[arg(long, value_enum, default_value = "gameplay")]
    database: Database,
    #[command(flatten)]
    setup: Setup,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let (workspace, _) = args.mods.open_or_game_alone(global)?;
    let export = |_: &_| export(&workspace, &args.output, args.database, args.age.as_deref(), &args.setup.choices());
    let (written, summary) = workspace.game.with_sound_cache(export)?;
    std::mem::forget(workspace);
    output.finish(args.format, &summary, || json!({ "exports": written }), |_| Ok(()))
}
