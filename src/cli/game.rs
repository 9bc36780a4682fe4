//! `civmod game`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Subcommand;
use indicatif::HumanBytes;
use itertools::Itertools;
use serde_json::json;

use super::options::Global;
use super::output::{Output, TextOrJson, Verdict};
use crate::game::catalog::{self, Catalog, Coverage};
use crate::game::{Cache, Data, Game};
use crate::rules::config::Config;
use crate::syntax::modinfo::Ages;
use crate::syntax::wording;
use crate::tools::{FileKind, OutputFile};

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
        None => global.open_game_here()?.with_sound_cache(show)?,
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

fn show(game: &Game) -> Result<(Vec<String>, serde_json::Value)> {
    let faults = game.prepare()?.iter().flat_map(|image| image.faults().to_vec()).unique().collect_vec();
    let (kind, build, install) = match &game.data {
        Data::Install(install) => ("install", install.build(), Some(install)),
        Data::Catalog(catalog) => {
            (if catalog.is_builtin() { "builtin" } else { "catalog" }, Some(catalog.version().to_owned()), None)
        }
    };
    let dlc = game.modules.iter().filter(|module| module.dlc).map(|module| module.id.as_str()).collect_vec();
    let folders = game.mod_folders().iter().map(|folder| folder.display().to_string()).collect_vec();
    let (cache, or_none) =
        (Cache::from_environment(), |list: String| if list.is_empty() { "none found".to_owned() } else { list });
    let engine = game.catalog().map_or(game.engine().source(), Catalog::engine_source);
    let engine_remark = install.map(|_| game.engine().remark());
    let previous = game.previous(&cache).map(|previous| previous.as_ref().map(Game::describe));
    let mut lines = vec![
        format!("Game data:   {}", game.describe()),
        format!("Build:       {}", build.as_deref().unwrap_or("unknown")),
        format!("Effects:     from {engine}.{}", engine_remark.as_ref().map(|it| format!(" {it}")).unwrap_or_default()),
        format!("Ages:        {}", game.ages.0.iter().map(|age| Ages::short(age)).join(", ")),
        format!("DLC ({:>2}):    {}", dlc.len(), or_none(dlc.join(", "))),
        format!("Mod folders: {}", or_none(folders.join(", "))),
        format!(
            "Cache:       {} ({}); `civmod game clear-cache` empties it",
            cache.folder.display(),
            HumanBytes(cache.size())
        ),
    ];
    lines.extend(match &previous {
        Ok(kept) => {
            kept.as_ref().map(|kept| format!("Previous:    {kept}; `civmod diff --against previous` compares with it"))
        }
        Err(error) => Some(format!("Previous:    {error:#}")),
    });
    lines.extend(faults.iter().map(|fault| format!("Game's own fault: {fault}")));
    let ages = game.ages.0.iter().map(|age| age.as_str()).collect_vec();
    let facts = json!({
        "kind": kind, "game": game.describe(), "path": install.map(|install| install.root.display().to_string()), "build": build, "ages": ages, "dlc": dlc,
        "mod_folders": folders, "cache": { "folder": cache.folder.display().to_string(), "bytes": cache.size() }, "faults": faults,
        "engine": { "source": engine, "remark": engine_remark }, "previous": previous.ok().flatten(),
    });
    Ok((lines, facts))
}
