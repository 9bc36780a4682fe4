//! Borders that grow by culture, after Unciv's rules. This is an optional model: Civilization VII has no such thing.

use super::{Board, Cell, Predicate, SettlementId};

/// How far from its centre a settlement claims tiles. It still builds only within its range.
pub const CLAIM_RANGE: u32 = 5;
const CITY_STATE_FACTOR: f32 = 1.5;
const BONUS_RESOURCE: &str = "RESOURCECLASS_BONUS";

/// What scales one settlement's costs. The factors have 32 bits, as Unciv's do, so that halves round alike.
#[derive(Clone, Debug)]
pub struct Pace {
    pub speed: f32,
    pub city_state: bool,
    pub percents: Vec<f32>,
}

impl Pace {
    /// The culture for one more tile, with `claimed` tiles owned beyond the first ring.
    pub fn cost(&self, claimed: usize) -> u32 {
        let mut cost = 6.0 * (claimed as f64 + 1.4813).powf(1.3) * f64::from(self.speed);
        if self.city_state {
            cost *= f64::from(CITY_STATE_FACTOR);
        }
        for percent in &self.percents {
            cost *= f64::from(1.0 + percent / 100.0);
        }
        cost.round() as u32
    }
}

impl Board {
    /// From now on a build claims no tiles. A new settlement still takes its first ring.
    pub fn grow_by_culture(&mut self) {
        self.builds_claim = false;
    }

    pub fn builds_claim_tiles(&self) -> bool {
        self.builds_claim
    }

    /// The tiles that a settlement owns beyond its first ring, however it came by them.
    pub fn tiles_claimed(&self, settlement: SettlementId) -> usize {
        let center = self.settlements[settlement].center;
        let owned = self.grid().within(center, self.range().max(CLAIM_RANGE));
        owned.filter(|&cell| self.owner(cell) == Some(settlement) && self.grid().distance(center, cell) > 1).count()
    }

    /// Claims the free tile with the lowest rank. Ties go to the nearest, then the southmost, then the westmost.
    pub fn claim_best_tile(&mut self, settlement: SettlementId) -> Option<Cell> {
        let center = self.settlements[settlement].center;
        let free = self.grid().within(center, CLAIM_RANGE).filter(|&cell| self.is_free(cell));
        let best = free.min_by_key(|&cell| (self.rank(settlement, cell), self.grid().distance(center, cell), cell))?;
        self.plots[best].owner = u16::try_from(settlement).ok();
        Some(best)
    }

    fn rank(&self, settlement: SettlementId, cell: Cell) -> i32 {
        let distance = |cell| self.grid().distance(self.settlements[settlement].center, cell);
        let is_bonus = |cell| self.meets(Predicate::ResourceClass(BONUS_RESOURCE.into()), cell);
        let is_workable = distance(cell) <= self.range();
        let mut rank = 100 * distance(cell) as i32;
        rank += match self.tile(cell).resource {
            Some(_) if !is_bonus(cell) => -105,
            Some(_) if is_workable => -104,
            Some(_) => 0,
            None => 3 * i32::from(!self.meets(Predicate::Land, cell)) + 100 * i32::from(!is_workable),
        };
        if self.meets(Predicate::NaturalWonder, cell) {
            rank -= 105;
        }
        rank -= self.natural_yields(cell).map(|each| each.amount).sum::<f64>() as i32;

        let mut leads_to_near_wonder = false;
        for next in self.grid().neighbours(cell).filter(|&next| self.is_free(next)) {
            let is_near = distance(next) < self.range();
            if self.tile(next).resource.is_some() && (is_near || !is_bonus(next)) {
                rank -= 1;
            }
            if self.meets(Predicate::NaturalWonder, next) {
                rank -= 1;
                leads_to_near_wonder |= is_near;
            }
        }
        let touches = self.grid().neighbours(cell).any(|next| self.owner(next) == Some(settlement));
        rank - i32::from(leads_to_near_wonder) + if touches { 0 } else { 1000 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn costs(speed: f32, city_state: bool, percents: &[f32]) -> [u32; 11] {
        let pace = Pace { speed, city_state, percents: percents.to_vec() };
        std::array::from_fn(|claimed| pace.cost(claimed))
    }

    #[test]
    fn costs_are_those_of_unciv() {
        let half_again = [15, 29, 46, 63, 82, 102, 123, 145, 168, 191, 215];
        assert_eq!(costs(1.0, false, &[]), [10, 20, 30, 42, 55, 68, 82, 97, 112, 127, 143]);
        assert_eq!(costs(0.67, false, &[]), [7, 13, 20, 28, 37, 46, 55, 65, 75, 85, 96]);
        assert_eq!(costs(1.5, false, &[]), half_again);
        assert_eq!(costs(1.0, true, &[]), half_again);
        assert_eq!(costs(3.0, false, &[]), [30, 59, 91, 127, 164, 204, 246, 290, 335, 382, 430]);
        assert_eq!(costs(1.0, false, &[-25.0]), [7, 15, 23, 32, 41, 51, 62, 72, 84, 95, 107]);
    }

    #[test]
    fn percentages_multiply_and_are_rounded_once() {
        assert_eq!(costs(1.0, false, &[-50.0, 100.0]), costs(1.0, false, &[]));
    }
}
