//! Which tiles can hold a district.

use itertools::Itertools;

use super::rules::{Need, Test};
use super::{CENTER, Kind, Land, RULES, Tile};
use crate::sim::board::Cell;

#[derive(Clone, Copy)]
pub enum Refusal {
    Water,
    Blocked(Test),
    Unmet(Need),
}

impl Land {
    /// All that is wrong with a tile for a district. `center` is the centre beside it: spacing allows only one.
    pub fn refusals(&self, kind: Kind, cell: Cell, center: Option<Cell>) -> impl Iterator<Item = Refusal> {
        self.tile(cell).into_iter().flat_map(move |tile| {
            let needs = &RULES.districts[kind].needs;
            let water = (tile.water && !needs.contains(&Need::Shore)).then_some(Refusal::Water);
            let for_all = [Test::Mountain, Test::NaturalWonder, Test::Wonder];
            let blocks = for_all.into_iter().chain(RULES.blocked.iter().copied().filter(move |_| kind != CENTER));
            let unmet = needs.iter().copied().filter(move |&need| !self.meets(need, cell, tile, center));
            let blocked = blocks.filter(|&test| tile.passes(test)).map(Refusal::Blocked);
            water.into_iter().chain(blocked).chain(unmet.map(Refusal::Unmet))
        })
    }

    pub fn fits(&self, kind: Kind, cell: Cell, center: Option<Cell>) -> bool {
        self.tile(cell).is_some() && self.refusals(kind, cell, center).next().is_none()
    }

    fn meets(&self, need: Need, cell: Cell, tile: &Tile, center: Option<Cell>) -> bool {
        match need {
            Need::Shore => tile.water && tile.terrain.as_str() != "OCEAN" && self.around(cell).any(|(_, by)| !by.water),
            Need::Flat => !tile.hills,
            Need::AwayFromCenter => center.is_none(),
            Need::BesideCenter => center.is_some(),
            Need::FreshWater => {
                // A river of its own does not do where it runs only along the edge that faces the centre.
                let faces = |center| tile.has_river_towards(self.grid.point(cell), self.grid.point(center));
                let is_fresh = |by: &Tile| RULES.fresh_water.iter().any(|&test| by.passes(test));
                tile.river_edges.count_ones() > u32::from(center.is_some_and(faces))
                    || self.around(cell).any(|(_, by)| is_fresh(by))
            }
            Need::Floodplains => tile.floodplains,
            Need::RiverOnTwoEdges => tile.river_edges.count_ones() >= 2,
            Need::JoinsWater => {
                let waters = self.around(cell).filter(|(_, by)| by.water).map(|(next, _)| next).collect_vec();
                let is_apart = |&first: &Cell| waters.iter().any(|&second| self.grid.distance(first, second) > 1);
                center.is_some() && !waters.is_empty() || waters.iter().any(is_apart)
            }
        }
    }
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(match self {
            Self::Water => "it cannot be on water",
            Self::Blocked(test) => return write!(formatter, "it cannot be on {test}"),
            Self::Unmet(Need::Shore) => "it must be on a coast or lake, beside land",
            Self::Unmet(Need::Flat) => "it must be on flat land",
            Self::Unmet(Need::AwayFromCenter) => "it cannot be beside a centre",
            Self::Unmet(Need::BesideCenter) => "it must be beside a centre",
            Self::Unmet(Need::FreshWater) => "it must be by a river, lake, oasis or mountain",
            Self::Unmet(Need::Floodplains) => "it must be on floodplains",
            Self::Unmet(Need::RiverOnTwoEdges) => "it needs a river along two of its edges",
            Self::Unmet(Need::JoinsWater) => "it must join water to a centre, or two waters that do not touch",
        })
    }
}
