//! Counting what a requirement or an effect asks for.

use itertools::Itertools;

use super::scene::{Object, Scene, within};
use crate::sim::board::rules::modifiers::{Measure, People, Quantity, Scope};
use crate::sim::board::rules::{Class, Constructible};
use crate::sim::board::situation::{Tally, is_among};
use crate::sim::board::{Cell, Name, PieceId, Predicate, Settlement, SettlementId};

impl Scene<'_> {
    /// `None` if it cannot be asked of such an object. A settlement answers for the plot of its centre.
    pub fn measure(&self, measure: &Measure, object: Object, owner: Object) -> Option<f64> {
        let (settlement, cell) = match measure.scope {
            Scope::Player => (None, None),
            Scope::Unit if object.scope == Scope::Unit => (object.settlement, None),
            _ if measure.scope == Scope::Unit || object.scope == Scope::Player => return None,
            // A unit in the field is in no settlement.
            _ if object.settlement.is_none() => return Some(0.0),
            Scope::Settlement => (object.settlement, None),
            _ => (object.settlement, object.cell),
        };
        let (board, situation) = (self.board, self.board.situation());
        let meets = |any: &[Predicate], cell: Cell| any.iter().any(|&predicate| board.meets(predicate, cell));
        let towns_elsewhere = usize::from(situation.player.other_towns).min(board.player().other_settlements);
        let elsewhere = |count: usize| if settlement.is_none() { count } else { 0 };
        let count = match &measure.quantity {
            Quantity::OfPlayer(read, kinds) => return Some(read(&situation.player, kinds)),
            Quantity::OfSettlements(read, kinds) => {
                let facts = self.settlements_in(settlement).filter_map(|(id, _)| situation.settlements.get(id));
                return Some(facts.fold(0.0, |sum, facts| sum + read(facts, kinds)));
            }
            Quantity::Sum(parts) => return parts.iter().map(|part| self.measure(part, object, owner)).sum(),
            Quantity::PlotYield(of) => return Some(board.unmodified_yields(cell?)[*of]),
            Quantity::Appeal => return Some(board.appeal(cell?)),
            Quantity::Happiness => return self.happiness.get()?.get(settlement?).copied(),
            Quantity::RoomUnderLimit => return Some(self.settlement_limit as f64 - board.settlement_count() as f64),
            Quantity::DistanceToOwner => board.grid().distance(cell?, owner.cell?) as usize,
            Quantity::DistanceToCapital => {
                let (capital, cell) = (board.settlements.iter().find(|settlement| settlement.capital), cell?);
                capital.map_or(usize::MAX, |capital| board.grid().distance(capital.center, cell) as usize)
            }
            Quantity::Tiles(any) => match cell {
                Some(cell) => usize::from(meets(any, cell)),
                None => cells(within(self.owned_plots(), settlement)).filter(|&cell| meets(any, cell)).count(),
            },
            Quantity::TilesNear(any, 1) => board.grid().neighbours(cell?).filter(|&near| meets(any, near)).count(),
            Quantity::TilesNear(any, range) => {
                let near = board.grid().within(cell?, (*range).min(FARTHEST));
                near.filter(|&near| Some(near) != cell && meets(any, near)).count()
            }
            Quantity::FeatureOnMap(names) => self.features_on_map().iter().filter(|it| names.contains(it)).count(),
            Quantity::NaturalWonders => {
                let wonders = cells(self.owned_plots()).filter(|&cell| board.meets(Predicate::NaturalWonder, cell));
                wonders.map(|cell| board.tile(cell).feature).unique().count()
            }
            Quantity::Built(selector) => match cell {
                Some(cell) => board.standing_on(cell).filter(|(_, built)| selector.matches(built)).count(),
                None => self.built_in(settlement).filter(|(_, built)| selector.matches(built)).count(),
            },
            Quantity::BuiltBeside(selector, any) => {
                let is_beside =
                    |id: PieceId| board.grid().neighbours(board.pieces[id].cell).any(|near| meets(any, near));
                self.built_in(settlement).filter(|(id, built)| selector.matches(built) && is_beside(*id)).count()
            }
            Quantity::OnIsland(tiles) => usize::from(board.is_on_island(settlement?, *tiles)),
            Quantity::Capitals => self.settlements_in(settlement).filter(|(_, own)| own.capital).count(),
            Quantity::Cities => {
                let others = board.player().other_settlements - towns_elsewhere;
                self.settlements_in(settlement).filter(|(_, own)| !own.town).count() + elsewhere(others)
            }
            Quantity::Towns => {
                self.settlements_in(settlement).filter(|(_, own)| own.town).count() + elsewhere(towns_elsewhere)
            }
            Quantity::DistantSettlements => {
                self.settlements_in(settlement).filter(|(_, own)| board.tile(own.center).distant_lands).count()
            }
            Quantity::Focus(projects) => self
                .settlements_in(settlement)
                .filter(|(_, own)| own.focus.is_some_and(|it| is_among(&it, projects)))
                .count(),
            Quantity::Population(people) => {
                self.settlements_in(settlement).map(|(id, _)| self.people(id, *people)).sum()
            }
            Quantity::Resources(kinds) => {
                let stated = situation.player.resources.tally(kinds) as usize;
                self.worked_resources(settlement).filter(|name| is_among(name, kinds)).count() + elsewhere(stated)
            }
            Quantity::DistinctResources => {
                let stated = situation.player.resources.iter().filter(|(_, count)| **count > 0).map(|(name, _)| *name);
                let assigned = situation.settlements.iter().flat_map(|facts| facts.resources.iter().copied());
                self.worked_resources(None).chain(stated).chain(assigned).unique().count()
            }
            Quantity::Has(names) => names.iter().filter(|&&name| board.standing.has(name)).count(),
            Quantity::Traditions { of_civilization } => {
                let slotted = board.player().extras.iter().filter_map(|name| board.rules.roster.traditions.get(name));
                slotted.filter(|tradition| tradition.of_trait.is_some() == *of_civilization).count()
            }
            Quantity::Units(kinds) => {
                let units = if measure.scope == Scope::Unit { &[object][..] } else { &self.units };
                units.iter().filter(|it| it.unit.is_some_and(|(kind, _)| is_among(&kind, kinds))).count()
            }
            Quantity::Stationed => usize::from(settlement.is_some()),
        };
        Some(count as f64)
    }

    fn settlements_in(&self, only: Option<SettlementId>) -> impl Iterator<Item = (SettlementId, &Settlement)> {
        let ids = only.map_or(0..self.settlements.len(), |id| id..id + 1);
        ids.map(|id| (id, &self.board.settlements[id]))
    }

    pub fn built_in(&self, settlement: Option<SettlementId>) -> impl Iterator<Item = (PieceId, &Constructible)> {
        let ids = within(&self.pieces, settlement).iter().filter_map(|object| object.piece);
        ids.filter_map(|id| Some((id, self.board.constructible(id)?)))
    }

    fn worked_resources(&self, settlement: Option<SettlementId>) -> impl Iterator<Item = Name> {
        cells(within(&self.plots, settlement)).filter_map(|cell| self.board.tile(cell).resource)
    }

    fn people(&self, settlement: SettlementId, people: People) -> usize {
        let of_piece = |(id, built): (PieceId, &Constructible)| match people {
            People::Specialists => self.board.pieces[id].specialists,
            _ if (people == People::Rural) == (built.class == Class::Improvement) => built.population,
            _ => 0,
        };
        match people {
            People::All => self.board.population(settlement),
            _ => self.built_in(Some(settlement)).map(of_piece).sum(),
        }
    }
}

/// No requirement is followed farther than this many tiles.
const FARTHEST: u32 = 50;

fn cells(plots: &[Object]) -> impl Iterator<Item = Cell> {
    plots.iter().filter_map(|plot| plot.cell)
}
