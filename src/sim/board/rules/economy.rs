//! The figures: base yields and upkeep, the yields of the land, and the game's parameters.

use rustc_hash::FxHashMap;

use super::RowRef;
use crate::sim::board::{Guess, Name, Yield};

#[derive(Clone, Copy)]
pub struct Amount {
    pub of: Yield,
    pub amount: f64,
    pub row: RowRef,
    pub guess: Option<Guess>,
}

/// A parameter. It has no row when the data lacks it and the game's usual value stands in.
#[derive(Clone, Copy, Default)]
pub struct Figure {
    pub value: f64,
    pub row: Option<RowRef>,
}

#[derive(Default)]
pub struct Economy {
    /// By terrain, biome and feature.
    pub tile_yields: FxHashMap<(Name, Name, Option<Name>), Vec<Amount>>,
    pub resource_yields: FxHashMap<Name, Vec<Amount>>,
    /// What one specialist gives, and costs.
    pub specialist_yields: Vec<Amount>,
    pub specialist_upkeep: Vec<Amount>,
    pub specialist_share: Figure,
    pub specialist_limit: Figure,
    /// How far from its centre a settlement reaches.
    pub range: Figure,
    /// Centres must be farther apart than this.
    pub spacing: Figure,
    pub appeal_needed: Figure,
    pub breathtaking_appeal: Figure,
    /// The Happiness that a settlement loses without fresh water.
    pub no_fresh_water: Figure,
    pub percent_per_unhappiness: Figure,
    pub percent_floor: Figure,
    /// The land units that a player has at least on entering this age.
    pub defenders: Figure,
    pub units_per_commander: Figure,
}
