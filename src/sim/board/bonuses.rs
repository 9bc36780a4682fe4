//! Paying a piece what modifiers give it.

use super::effects::Bonus;
use super::rules::Constructible;
use super::{Board, Effects, Part, Payment, PieceId, Yield, Yields};

impl Board {
    pub(super) fn pay_flat_bonuses(&self, id: PieceId, effects: &Effects, pay: &mut impl FnMut(Payment)) {
        let flat = effects.bonuses.iter().filter(|bonus| bonus.piece == Some(id) && bonus.percent_of.is_none());
        for &Bonus { payment, .. } in flat.filter(|bonus| !bonus.payment.part.is_upkeep()) {
            let times = if payment.part == Part::Specialists { self.specialists(id, effects) as f64 } else { 1.0 };
            pay(Payment { amount: payment.amount * times, ..payment });
        }
    }

    /// A tile's percentages are of all that the tile yields, also what a warehouse elsewhere is credited with.
    pub(super) fn pay_tile_percentages(&self, id: PieceId, effects: &Effects, pay: &mut impl FnMut(Payment)) {
        let (piece, mut total) = (&self.pieces[id], None);
        let tile_total = || {
            let mut total = Yields::default();
            for (other, _) in self.standing_in(piece.settlement) {
                self.pay_flat(other, effects, &mut |payment: Payment| {
                    let earner = payment.from.filter(|_| payment.part == Part::Warehouse);
                    if earner.unwrap_or(self.pieces[other].cell) == piece.cell && !payment.part.is_upkeep() {
                        total[payment.of] += payment.amount;
                    }
                });
            }
            total
        };
        for bonus in effects.bonuses.iter().filter(|it| it.piece == Some(id) && it.payment.part == Part::TileModifier) {
            if let Some(of) = bonus.percent_of {
                pay(bonus.share_of(total.get_or_insert_with(tile_total)[of]));
            }
        }
    }

    /// Flat changes come first, and no upkeep falls below nothing. Then see `Guess::UpkeepEfficiency`.
    pub(super) fn pay_upkeep_changes(
        &self,
        id: PieceId,
        built: &Constructible,
        effects: &Effects,
        pay: &mut impl FnMut(Payment),
    ) {
        let own = effects.bonuses.iter().filter(|bonus| bonus.piece == Some(id) && bonus.payment.part.is_upkeep());
        if own.clone().next().is_none() {
            return;
        }
        let specialists = self.specialists(id, effects) as f64;
        for (part, costs, times) in [
            (Part::Upkeep, &built.upkeep, 1.0),
            (Part::SpecialistUpkeep, &self.rules.economy.specialist_upkeep, specialists),
        ] {
            let (changes, mut upkeep) = (own.clone().filter(|bonus| bonus.payment.part == part), Yields::default());
            costs.iter().for_each(|cost| upkeep[cost.of] += cost.amount * times);
            for &Bonus { payment, .. } in changes.clone().filter(|bonus| bonus.percent_of.is_none()) {
                let amount = (payment.amount * times).max(-upkeep[payment.of]);
                upkeep[payment.of] += amount;
                pay(Payment { amount, ..payment });
            }
            let of_yield = |of: Yield| changes.clone().filter(move |bonus| bonus.percent_of == Some(of));
            for (of, cost) in upkeep.nonzero() {
                let efficiency: f64 = of_yield(of).map(|bonus| bonus.payment.amount).sum();
                of_yield(of).for_each(|bonus| pay(bonus.share_of(-cost / (1.0 + efficiency.max(0.0) / 100.0))));
            }
        }
    }
}
