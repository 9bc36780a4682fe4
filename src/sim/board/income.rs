//! A settlement's totals, with what fresh water and the settlement limit do to its happiness.

use super::player::Via;
use super::rules::Effect;
use super::{Board, Predicate, SettlementId, Yields};

/// The data has no figures for these two: see `Guess::SettlementLimit`.
const UNHAPPINESS_PER_EXCESS_SETTLEMENT: f64 = 5.0;
const MOST_UNHAPPINESS_FROM_EXCESS: f64 = 35.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Income {
    pub yields: Yields,
    pub upkeep: Yields,
    pub fresh_water: bool,
    /// The Happiness lost for want of fresh water.
    pub dry_penalty: f64,
    /// The Happiness lost to the settlement limit.
    pub limit_penalty: f64,
    /// What unhappiness does to the other yields: 0 or less.
    pub percent: f64,
    /// After all of the above.
    pub net: Yields,
}

impl Board {
    pub fn income(&self, settlement: SettlementId) -> Income {
        let (effects, economy) = (self.effects(settlement), &self.rules.economy);
        let mut income = Income { fresh_water: self.has_fresh_water(settlement), ..Income::default() };
        for (id, _) in self.standing_in(settlement) {
            self.pay(id, &effects, &mut |payment| {
                let sum = if payment.part.is_upkeep() { &mut income.upkeep } else { &mut income.yields };
                sum[payment.of] += payment.amount;
            });
        }
        let excess = self.settlement_count().saturating_sub(self.settlement_limit());
        income.limit_penalty = (excess as f64 * UNHAPPINESS_PER_EXCESS_SETTLEMENT).min(MOST_UNHAPPINESS_FROM_EXCESS);
        income.dry_penalty = if income.fresh_water { 0.0 } else { economy.no_fresh_water.value };
        income.net = income.yields.minus(&income.upkeep);
        if let Some(happiness) = self.rules.yield_named("YIELD_HAPPINESS") {
            income.net[happiness] -= income.dry_penalty + income.limit_penalty;
            let deficit = -income.net[happiness];
            if deficit > 0.0 {
                income.percent = (deficit * economy.percent_per_unhappiness.value).max(economy.percent_floor.value);
            }
            for (of, amount) in income.yields.nonzero().filter(|(of, _)| *of != happiness) {
                income.net[of] += amount * income.percent / 100.0;
            }
        }
        income
    }

    /// On a minor river, or at or next to a navigable river, a lake or a feature that gives it.
    fn has_fresh_water(&self, settlement: SettlementId) -> bool {
        let center = self.settlements[settlement].center;
        let gives = |cell| {
            let feature = self.tile(cell).feature.and_then(|name| self.rules.geography.features.get(&name));
            self.meets(Predicate::NavigableRiver, cell)
                || self.tile(cell).lake
                || feature.is_some_and(|feature| feature.fresh_water)
        };
        self.tile(center).minor_river || self.grid().neighbours(center).chain([center]).any(gives)
    }

    pub fn settlement_count(&self) -> usize {
        self.settlements.len() + self.player().other_settlements
    }

    pub fn settlement_limit(&self) -> usize {
        let from_data = || (self.limit_from(|_| true) + self.standing.carried_limit) as usize;
        self.player().settlement_limit.unwrap_or_else(from_data)
    }

    /// The limit before any research of this age.
    pub fn starting_settlement_limit(&self) -> usize {
        (self.limit_from(|via| via != Via::Research) + self.standing.carried_limit) as usize
    }

    fn limit_from(&self, counts: impl Fn(Via) -> bool) -> f64 {
        if self.settlements.is_empty() {
            return 0.0;
        }
        let amounts = self.grants_in(0).filter_map(|(held, grant)| match grant.effect {
            Effect::SettlementLimit(amount) if counts(held.via) => Some(amount),
            _ => None,
        });
        amounts.sum()
    }
}
