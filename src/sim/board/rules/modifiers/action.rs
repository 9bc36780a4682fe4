//! What an effect can do on a board: pay something, or change the rules by which things are paid.

use super::measure::{Measure, Scope, Selector};
use crate::sim::board::{Name, Predicate, Yield};

/// Yields that a modifier adds, or upkeep that it changes.
#[derive(Clone, Debug)]
pub struct Gain {
    /// Where its recipients are looked for, from the subject outward.
    pub scope: Scope,
    pub to: Recipient,
    pub rates: Vec<Rate>,
    /// It is paid as often as the product of these.
    pub per: Vec<Measure>,
    /// The product is first divided by this.
    pub divisor: f64,
    /// Only whole multiples of the divisor count.
    pub rounds_down: bool,
    /// No amount grows past this.
    pub most: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Recipient {
    /// The plot, settlement or player itself.
    Total,
    Constructibles(Selector),
    Specialists,
    /// A flat amount is added to upkeep, and a percentage is an efficiency that lowers it.
    Upkeep(Selector),
    SpecialistUpkeep,
    /// The amount is what the player saves.
    UnitUpkeep,
}

#[derive(Clone, Copy, Debug)]
pub struct Rate {
    pub of: Yield,
    pub amount: f64,
    /// The yield of which `amount` is a percentage. `None` for a flat amount.
    pub percent_of: Option<Yield>,
}

impl Gain {
    pub fn new(scope: Scope, to: Recipient, rates: Vec<Rate>) -> Self {
        Self { scope, to, rates, per: Vec::new(), divisor: 1.0, rounds_down: false, most: f64::INFINITY }
    }

    pub fn per(mut self, measure: Measure) -> Self {
        self.per.push(measure);
        self
    }

    pub fn is_flat(&self) -> bool {
        self.rates.iter().all(|rate| rate.percent_of.is_none())
    }
}

#[derive(Clone, Debug)]
pub enum RuleChange {
    ActivateAdjacency(Vec<Name>),
    FlatAdjacency(Vec<Name>, f64),
    ActivateWarehouse(Vec<Name>),
    GrantWarehouse(Vec<Name>),
    /// Districts on such tiles keep the yields of the land.
    KeepNaturalYields(Vec<Predicate>),
    SpecialistLimit(f64),
    SettlementLimit(f64),
    /// The Happiness that each settlement over the limit costs, and the most that they cost together.
    LimitPenalty {
        each: f64,
        most: f64,
    },
    Replace {
        old: Name,
        new: Name,
    },
}

impl RuleChange {
    pub fn scope(&self) -> Scope {
        match self {
            Self::SettlementLimit(_) | Self::Replace { .. } => Scope::Player,
            _ => Scope::Settlement,
        }
    }
}
