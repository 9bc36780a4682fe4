//! `.Civ6Map` files, which are SQLite databases.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, OpenFlags, Row};

use super::land::{MAX_COORDINATE, TileSpec};

/// Each column of `PlotRivers` with the edge that it marks and its value for no river, as SkillsBench reads them.
const RIVER_COLUMNS: [(&str, u8, i64); 6] = [
    ("EFlowDirection", 0, -1),
    ("IsNEOfRiver", 1, 0),
    ("IsNWOfRiver", 2, 0),
    ("IsWOfRiver", 3, 0),
    ("SWFlowDirection", 4, -1),
    ("SEFlowDirection", 5, -1),
];

pub(super) fn read_tiles(path: &Path) -> Result<Vec<TileSpec>> {
    ensure!(std::fs::metadata(path)?.is_file(), "it is not an ordinary file");
    let database = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let mut width = None;
    each_row(&database, "Map", |row| row.get::<_, i32>("Width").map(|own| width = Some(own)))?;
    let width = width.context("it is not a Civ VI map: it has no row in `Map`")?;
    ensure!((1..=MAX_COORDINATE + 1).contains(&width), "a map is from 1 to {} tiles wide", MAX_COORDINATE + 1);
    let mut tiles = BTreeMap::new();
    each_row(&database, "Plots", |row| {
        let id: i32 = row.get("ID")?;
        tiles.insert(
            id,
            TileSpec { x: id % width, y: id / width, terrain: row.get("TerrainType")?, ..Default::default() },
        );
        Ok(())
    })?;
    let mut add = |table, add: &dyn Fn(&mut TileSpec, &Row<'_>) -> rusqlite::Result<()>| {
        each_row(&database, table, |row| tiles.get_mut(&row.get("ID")?).map_or(Ok(()), |tile| add(tile, row)))
    };
    add("PlotFeatures", &|tile, row| row.get("FeatureType").map(|name| tile.feature = name))?;
    add("PlotResources", &|tile, row| row.get("ResourceType").map(|name| tile.resource = name))?;
    add("PlotRivers", &|tile, row| {
        for (column, edge, dry) in RIVER_COLUMNS {
            if row.get::<_, i64>(column).is_ok_and(|value| value != dry) {
                tile.river_edges.get_or_insert_default().push(edge);
            }
        }
        Ok(())
    })?;
    Ok(tiles.into_values().collect())
}

/// A table that is not there has no rows. A view is not read, since it could run without end.
fn each_row(database: &Connection, table: &str, mut take: impl FnMut(&Row<'_>) -> rusqlite::Result<()>) -> Result<()> {
    let is_table = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?1 COLLATE NOCASE";
    if database.prepare(is_table)?.exists([table])? {
        let mut statement = database.prepare(&format!("SELECT * FROM {table}"))?;
        let (mut rows, mut left) = (statement.query([])?, (MAX_COORDINATE + 1).pow(2));
        while let Some(row) = rows.next()? {
            ensure!(left > 0, "`{table}` has more rows than the largest map has tiles");
            take(row).with_context(|| format!("a row of `{table}`"))?;
            left -= 1;
        }
    }
    Ok(())
}
