//! `civmod game`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Subcommand;
use indicatif::HumanBytes;
use serde_json::json;

use super::options::Global;
use super::output::{Output, TextOrJson, Verdict};
use crate::game::Cache;
use crate::game::catalog::{self, Coverage};
use crate::rules::config::Config;
use crate::syntax::wording;
use crate::tools::{FileKind, OutputFile, describe_game};

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
    #[arg(long, global = true, value_enum, default_value_t)]
    format: TextOrJson,
}

#[derive(Subcommand)]
enum Action {
    /// Make a catalog from the install, to check mods where the game is not installed
    Catalog {
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Delete the cache. It is built again when next needed
    #[command(alias = "clean")]
    ClearCache,
}

pub fn run(args: &Args, global: &Global, output: &mut Output) -> Result<Verdict> {
    let (lines, facts) = match &args.action {
        None => global.open_game_here()?.with_sound_cache(describe_game)?,
        Some(Action::Catalog { output: path }) => {
            let file = OutputFile::new(path, &FileKind::CATALOG, global.catalog().as_slice())?;
            // civmod.toml names the catalog that is about to be made or replaced, so only an install there counts.
            let mut config = Config::governing(&[])?;
            config.game.take_if(|game| !config.folder.join(game).is_dir());
            let (bytes, opaque) =
                global.open_game(&config)?.with_sound_cache(|game| catalog::derive(game, Coverage::Facts))?;
            file.write(&bytes)?;
            let mut lines = vec![format!(
                "Wrote {} ({}). Use it with `game = \"FILE\"` in civmod.toml, or with `--game FILE`.",
                file.name(),
                HumanBytes(bytes.len() as u64)
            )];
            lines.extend(
                (!opaque.is_empty())
                    .then(|| format!("It does not describe what {} do.", wording::names(&opaque, "and"))),
            );
            (lines, json!({ "file": file.name(), "bytes": bytes.len(), "undescribed": opaque }))
        }
        Some(Action::ClearCache) => {
            let cache = Cache::from_environment();
            let bytes = cache.size();
            cache.clear().with_context(|| format!("cannot clear {}", cache.folder.display()))?;
            (
                vec![format!("Freed {} in {}.", HumanBytes(bytes), cache.folder.display())],
                json!({ "freed_bytes": bytes }),
            )
        }
    };
    output.say(args.format, facts, lines)
}
