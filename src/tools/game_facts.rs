//! What `civmod game` says of the game data in use.

use anyhow::Result;
use indicatif::HumanBytes;
use itertools::Itertools;
use serde_json::json;

use crate::game::catalog::Catalog;
use crate::game::{Cache, Data, Game};
use crate::syntax::modinfo::Ages;

/// As lines of text, and as JSON.
pub fn describe_game(game: &Game) -> Result<(Vec<String>, serde_json::Value)> {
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
