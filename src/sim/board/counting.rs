//! Asking a predicate of a tile on a board.

use super::predicate::Predicate;
use super::{Board, Cell, Name};

impl Board {
    /// How often a tile meets a predicate: at most once, except that each tagged constructible counts.
    pub fn count(&self, predicate: Predicate, cell: Cell) -> usize {
        let met = match predicate {
            Predicate::Tag(tag) => return self.standing_on(cell).filter(|(_, built)| built.has_tag(tag)).count(),
            Predicate::District(name) => self.district(cell).is_some_and(|district| district.name == name),
            Predicate::Urban => self.district(cell).is_some_and(|district| district.always_urban),
            Predicate::Constructible(name) => self.standing_on(cell).any(|(_, built)| built.name == name),
            Predicate::OfClass(class) => self.standing_on(cell).any(|(_, built)| built.class == class),
            Predicate::Quarter => self.is_quarter(cell),
            Predicate::UniqueQuarter(wanted) => {
                self.unique_quarter(cell).is_some_and(|name| wanted.is_none_or(|wanted| wanted == name))
            }
            Predicate::Charming => self.is_appealing(cell) && !self.meets(Predicate::Breathtaking, cell),
            Predicate::Breathtaking => {
                self.tile(cell).appealing != Some(false)
                    && self.appeal(cell) >= self.rules.economy.breathtaking_appeal.value
            }
            Predicate::Capital => self.settlements().iter().any(|town| town.capital && town.center == cell),
            natural => natural.on_land(self.tile(cell), &self.rules().geography) == Some(true),
        };
        usize::from(met)
    }

    /// How often a tile meets all of a rule's predicates.
    pub fn count_all(&self, predicates: &[Predicate], cell: Cell) -> usize {
        predicates.iter().map(|&predicate| self.count(predicate, cell)).reduce(|a, b| a * b).unwrap_or(0)
    }

    pub fn meets(&self, predicate: Predicate, cell: Cell) -> bool {
        self.count(predicate, cell) > 0
    }

    /// Two buildings that are not obsolete, or one that fills the tile. Walls do not count.
    pub fn is_quarter(&self, cell: Cell) -> bool {
        let buildings = self.standing_on(cell).filter(|(_, built)| built.takes_building_slot() && !built.obsolete);
        buildings.map(|(_, built)| if built.full_tile { 2 } else { 1 }).sum::<usize>() >= 2
    }

    pub fn unique_quarter(&self, cell: Cell) -> Option<Name> {
        if !self.is_quarter(cell) {
            return None;
        }
        let holds = |name| self.history_of(cell).any(|(_, piece)| piece.stands && piece.kind == name);
        let formed = self.rules().quarters.iter().find(|(_, pair)| holds(pair[0]) && holds(pair[1]));
        formed.map(|(name, _)| *name).filter(|&name| self.muted != Some(name))
    }
}
