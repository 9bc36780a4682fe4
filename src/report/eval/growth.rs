//! Which tile was claimed on which turn.

use std::io::{self, Write};

use itertools::Itertools;
use serde_json::{Value, json};

use crate::report::{Grid, printable};
use crate::sim::scenario::{Claim, Growth, Stage};
use crate::syntax::wording::count;

pub(super) fn write(out: &mut dyn Write, growth: &Growth, stage: &Stage) -> io::Result<()> {
    let turns = count(growth.turn.into(), "turn");
    writeln!(out, "Borders over {turns}, by an optional model of culture that Civilization VII does not use:")?;
    let mut grid = Grid::with_header(["Turn", "Settlement", "Claims", "Cost", "Tile"]);
    for claim in &growth.claims {
        let tile = stage.board.tile(claim.cell);
        let land = [Some(tile.biome), Some(tile.terrain), tile.feature, tile.resource];
        grid.row([
            claim.turn.to_string(),
            stage.names[claim.settlement].clone(),
            format!("{:?}", stage.board.grid().point(claim.cell)),
            claim.cost.to_string(),
            land.into_iter().flatten().map(|name| name.title()).join(", "),
        ]);
    }
    if !growth.claims.is_empty() {
        grid.write(out, 2)?;
    }
    for (store, name) in growth.stores.iter().zip(&stage.names) {
        let next = store.next_cost.map_or("no tile is left".to_owned(), |cost| format!("the next tile costs {cost}"));
        let (name, stored, gain) = (printable(name), store.culture, store.per_turn);
        writeln!(out, "  {name} has {stored} Culture stored and gains {gain} a turn; {next}.")?;
    }
    writeln!(out)
}

pub(super) fn json(growth: &Growth, stage: &Stage) -> Value {
    let claim = |claim: &Claim| {
        let at = stage.board.grid().point(claim.cell);
        json!({ "turn": claim.turn, "settlement": stage.names[claim.settlement], "at": at, "cost": claim.cost })
    };
    let stores = growth.stores.iter().zip(&stage.names).map(|(store, name)| {
        json!({ "name": name, "stored": store.culture, "per_turn": store.per_turn, "next_cost": store.next_cost })
    });
    json!({
        "turns": growth.turn,
        "claims": growth.claims.iter().map(claim).collect_vec(),
        "settlements": stores.collect_vec(),
    })
}
