//! A generated settlement as a scenario that `eval` plays to the same board.

use indexmap::IndexMap;
use itertools::Itertools;

use super::stock::UnitKind;
use super::{Generated, Stock, Thing};
use crate::sim::board::{Map, Name, Piece, Tile, Units};
use crate::sim::scenario::{BuildSpec, MapSpec, River, Scenario, SettlementSpec, TileSpec};

/// `None` for a settlement with nothing of the game's.
pub fn scenario_of(generated: &Generated, stock: &Stock) -> Option<Scenario> {
    let board = generated.board.as_ref()?;
    let (grid, settlement) = (board.grid(), board.settlements()[0]);
    let build =
        |piece: &Piece| BuildSpec { kind: piece.kind.to_string(), at: grid.point(piece.cell), ..BuildSpec::default() };
    Some(Scenario {
        age: Some(board.rules().age_name().to_string()),
        civilization: text(board.player().civilization),
        leader: text(board.player().leader),
        units: Some(units(generated, stock)).filter(|units| *units != Units::default()),
        map: MapSpec { size: Some(grid.point(grid.cells().end - 1).map(|last| last as u8 + 1)), ..MapSpec::default() },
        tile: tiles(generated.land.as_ref()?),
        settlement: vec![SettlementSpec {
            name: Some(generated.name.clone()),
            center: grid.point(settlement.center),
            capital: settlement.capital,
            ..SettlementSpec::default()
        }],
        build: board.pieces()[1..].iter().map(build).collect(),
        ..Scenario::default()
    })
}

fn text(name: Option<Name>) -> Option<String> {
    name.map(|name| name.to_string())
}

/// Tiles that are alike share an entry.
fn tiles(land: &Map) -> Vec<TileSpec> {
    let mut specs: IndexMap<String, TileSpec> = IndexMap::new();
    for (cell, tile) in land.tiles.iter().enumerate() {
        let at = land.grid.point(cell);
        specs
            .entry(format!("{tile:?}"))
            .and_modify(|spec| spec.also.push(at))
            .or_insert_with(|| TileSpec { at, ..spec_of(tile) });
    }
    specs.into_values().collect_vec()
}

fn spec_of(tile: &Tile) -> TileSpec {
    TileSpec {
        terrain: text(Some(tile.terrain)),
        biome: text(Some(tile.biome)),
        feature: text(tile.feature),
        resource: text(tile.resource),
        river: tile.minor_river.then(|| River::Kind("minor".to_owned())),
        lake: tile.lake,
        distant_lands: tile.distant_lands,
        ..TileSpec::default()
    }
}

fn units(generated: &Generated, stock: &Stock) -> Units {
    let mut units = Units::default();
    for member in generated.districts.iter().flat_map(|district| &district.members) {
        let Thing::Unit(unit) = member.thing else { continue };
        *match stock.unit_kind(unit) {
            UnitKind::Land => &mut units.land,
            UnitKind::Siege => &mut units.siege,
            UnitKind::Naval => &mut units.naval,
            UnitKind::Civilian => &mut units.civilian,
            UnitKind::ArmyCommander => &mut units.army_commanders,
            UnitKind::FleetCommander => &mut units.fleet_commanders,
        } += 1;
    }
    units
}
