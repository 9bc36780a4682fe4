//! What the modifiers in play come to. The evaluator fills it in.

use super::{Name, Payment, PieceId, Predicate, RowRef, Yield};

#[derive(Clone, Default)]
pub struct PlayerEffects {
    /// By settlement.
    pub settlements: Vec<Effects>,
    pub settlement_limit: usize,
    /// Those of the player, and of no settlement.
    pub(super) bonuses: Vec<Bonus>,
    /// Each constructible that a transition replaces, with its successor and the modifier's row.
    pub(super) replacements: Vec<(Name, Name, Option<RowRef>)>,
}

/// The effects in one settlement.
#[derive(Clone, Default)]
pub struct Effects {
    /// Each active rule, with the modifier that activates it.
    pub(super) adjacencies: Vec<(Name, Name)>,
    pub(super) warehouses: Vec<(Name, Name)>,
    /// Indices into `Rules::warehouses`, each with its modifier.
    pub(super) granted: Vec<(usize, Name)>,
    pub(super) flat: Vec<FlatAdjacency>,
    /// Tiles that keep their natural yields under any district, each with its modifier.
    pub(super) natural: Vec<(Predicate, Name)>,
    pub(super) bonuses: Vec<Bonus>,
    /// For each tile, as the data has it.
    pub(super) specialist_limit: f64,
    /// The Happiness lost for each settlement over the limit, and at most.
    pub(super) limit_penalties: Vec<(f64, f64)>,
}

#[derive(Clone, Copy)]
pub(super) struct FlatAdjacency {
    pub rule: Name,
    pub amount: f64,
    pub modifier: Name,
    pub row: Option<RowRef>,
}

/// One yield that one modifier gives one recipient.
#[derive(Clone, Copy)]
pub(super) struct Bonus {
    /// `None` for the settlement or player as a whole.
    pub piece: Option<PieceId>,
    /// The yield of which the payment's amount is a percentage.
    pub percent_of: Option<Yield>,
    /// For specialists, that of each one.
    pub payment: Payment,
}

impl Bonus {
    /// What a percentage comes to.
    pub fn share_of(&self, total: f64) -> Payment {
        Payment { amount: total * self.payment.amount / 100.0, percent: Some(self.payment.amount), ..self.payment }
    }
}
