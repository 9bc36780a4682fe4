//! One amount of one yield, with where it comes from.

use super::rules::{Amount, YieldRule};
use super::{Cell, Guess, Name, RowRef, Yield, Yields};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Base,
    /// The land under an improvement.
    Natural,
    Adjacency,
    Warehouse,
    Specialists,
    /// What a modifier gives a constructible, a settlement or the player.
    Modifier,
    /// What a modifier gives a tile. One of the tile's pieces is credited with it.
    TileModifier,
    Upkeep,
    SpecialistUpkeep,
}

#[derive(Clone, Copy, Debug)]
pub struct Payment {
    pub part: Part,
    pub of: Yield,
    /// Upkeep is positive too, and what lowers it is negative.
    pub amount: f64,
    /// The percentage of a total that it is.
    pub percent: Option<f64>,
    pub rule: Option<Name>,
    pub modifier: Option<Name>,
    /// The tile that earns it.
    pub from: Option<Cell>,
    pub row: Option<RowRef>,
    pub guess: Option<Guess>,
}

impl Part {
    pub fn is_upkeep(self) -> bool {
        matches!(self, Self::Upkeep | Self::SpecialistUpkeep)
    }
}

impl Payment {
    pub(super) fn new(part: Part, of: Yield, amount: f64, row: Option<RowRef>, guess: Option<Guess>) -> Self {
        Self { part, of, amount, percent: None, rule: None, modifier: None, from: None, row, guess }
    }

    pub(super) fn plain(part: Part, amount: &Amount) -> Self {
        Self::new(part, amount.of, amount.amount, Some(amount.row), amount.guess)
    }

    pub(super) fn by_rule(part: Part, rule: &YieldRule, modifier: Option<Name>) -> Option<Self> {
        let plain = Self::new(part, rule.pays?, rule.amount, Some(rule.row), rule.guess);
        Some(Self { rule: Some(rule.id), modifier, ..plain })
    }
}

impl Yields {
    pub fn of<'a>(payments: impl IntoIterator<Item = &'a Payment>) -> Self {
        let mut yields = Self::default();
        payments.into_iter().for_each(|payment| yields[payment.of] += payment.amount);
        yields
    }
}
