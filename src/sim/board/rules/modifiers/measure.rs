//! The numbers that modifiers ask of a game: a requirement compares one with a bound, and an effect pays for each.

use itertools::Itertools;

use crate::sim::board::rules::{Class, Constructible};
use crate::sim::board::situation::{PlayerSituation, SettlementSituation, is_among};
use crate::sim::board::{Name, Predicate, Yield};

/// A key of a scenario, as the user would look it up.
pub type ScenarioKey = &'static str;

/// What a question is asked of, or what an effect acts on. A constructible or district counts as its plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scope {
    Player,
    Settlement,
    Plot,
    Unit,
}

impl Scope {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Player => "the player",
            Self::Settlement => "a settlement",
            Self::Plot => "a plot",
            Self::Unit => "a unit",
        }
    }
}

/// Which constructibles are meant. A part that is left empty allows all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector {
    pub types: Vec<Name>,
    pub tags: Vec<Name>,
    pub class: Option<Class>,
    pub ages: Vec<Name>,
}

impl Selector {
    pub fn of_class(class: Class) -> Self {
        Self { class: Some(class), ..Self::default() }
    }

    pub fn matches(&self, built: &Constructible) -> bool {
        is_among(&built.name, &self.types)
            && (self.tags.is_empty() || self.tags.iter().any(|&tag| built.has_tag(tag)))
            && self.class.is_none_or(|class| class == built.class)
            && (self.ages.is_empty() || built.age.is_some_and(|age| self.ages.contains(&age)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum People {
    Urban,
    Rural,
    Specialists,
    All,
}

/// Something that can be counted within a scope. What is true or false counts 1 or 0.
#[derive(Clone, Debug)]
pub enum Quantity {
    /// A fact of the player's situation, for some kinds or all.
    OfPlayer(fn(&PlayerSituation, &[Name]) -> f64, Vec<Name>),
    /// A fact of a settlement's situation. For the player, its sum over all of them.
    OfSettlements(fn(&SettlementSituation, &[Name]) -> f64, Vec<Name>),
    /// Owned tiles that meet any of these.
    Tiles(Vec<Predicate>),
    /// Tiles around a plot, at most this far, that meet any of these.
    TilesNear(Vec<Predicate>, u32),
    /// Whether the map has any of these features, owned or not.
    FeatureOnMap(Vec<Name>),
    Built(Selector),
    /// Constructibles that have a neighbouring tile of some kind.
    BuiltBeside(Selector, Vec<Predicate>),
    /// What a plot yields before modifiers.
    PlotYield(Yield),
    Appeal,
    DistanceToCapital,
    DistanceToOwner,
    /// Whether a settlement's landmass has at most this many tiles.
    OnIsland(usize),
    Capitals,
    Cities,
    Towns,
    /// Settlements whose centres are in distant lands.
    DistantSettlements,
    /// Towns with one of these focuses, or any.
    Focus(Vec<Name>),
    Population(People),
    /// Copies of these resources, or of any, that are worked or stated.
    Resources(Vec<Name>),
    DistinctResources,
    /// Net Happiness, before the modifiers that ask for it.
    Happiness,
    /// The settlement limit less the number of settlements.
    RoomUnderLimit,
    /// How many of these the player is, has as a trait, has researched or has chosen.
    Has(Vec<Name>),
    /// Units of these types.
    Units(Vec<Name>),
    /// Whether a unit stands in a settlement.
    Stationed,
    /// Slotted traditions that are named in the scenario: those of civilizations, or the social policies.
    Traditions {
        of_civilization: bool,
    },
    /// The different natural wonders that are owned.
    NaturalWonders,
    /// Parts that are added up, each in its own scope.
    Sum(Vec<Measure>),
}

#[derive(Clone, Debug)]
pub struct Measure {
    pub quantity: Quantity,
    pub scope: Scope,
    /// The key that states it, where 0 is only the scenario's default.
    pub key: Option<ScenarioKey>,
}

impl Quantity {
    pub fn of(self, scope: Scope) -> Measure {
        Measure { quantity: self, scope, key: None }
    }
}

impl Measure {
    pub fn stated_by(self, key: ScenarioKey) -> Self {
        Self { key: Some(key), ..self }
    }

    /// The sum of two, which is stated by the first one's key.
    pub fn plus(self, other: Self) -> Self {
        Self { scope: self.scope, key: self.key.or(other.key), quantity: Quantity::Sum(vec![self, other]) }
    }

    pub fn between(self, least: f64, most: f64) -> Condition {
        Condition::Within { measure: self, least, most }
    }

    pub fn at_least(self, least: f64) -> Condition {
        self.between(least, f64::INFINITY)
    }

    pub fn any(self) -> Condition {
        self.at_least(1.0)
    }

    pub fn none(self) -> Condition {
        Condition::Not(Box::new(self.any()))
    }
}

/// The measure of a field of `PlayerSituation`, for some kinds or all.
macro_rules! of_player {
    ($key:ident) => {
        of_player!($key, Vec::new())
    };
    ($key:ident, $kinds:expr) => {
        Quantity::OfPlayer(|facts, kinds| facts.$key.tally(kinds), $kinds)
            .of(Scope::Player)
            .stated_by(concat!("situation.", stringify!($key)))
    };
}

/// The measure of a field of `SettlementSituation`, in one settlement or in all of the player's.
macro_rules! of_settlements {
    ($scope:expr, $key:ident) => {
        of_settlements!($scope, $key, Vec::new())
    };
    ($scope:expr, $key:ident, $kinds:expr) => {
        Quantity::OfSettlements(|facts, kinds| facts.$key.tally(kinds), $kinds)
            .of($scope)
            .stated_by(concat!("settlement.situation.", stringify!($key)))
    };
}

pub(super) use {of_player, of_settlements};

/// A requirement or a set of them.
#[derive(Clone, Debug)]
pub enum Condition {
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Not(Box<Condition>),
    Within {
        measure: Measure,
        least: f64,
        most: f64,
    },
    /// What the conditions of one requirement stand for, so that an answer can name it.
    Named(Name, Box<Condition>),
    /// One that a board cannot judge, and why.
    Unknown(Name),
}

impl Condition {
    pub const ALWAYS: Self = Self::All(Vec::new());
    pub const NEVER: Self = Self::Any(Vec::new());

    /// Its sets and the types of its requirements, without what their arguments say.
    pub fn outline(&self) -> String {
        match self {
            Self::All(members) => format!("all({})", members.iter().map(Self::outline).join(",")),
            Self::Any(members) => format!("any({})", members.iter().map(Self::outline).join(",")),
            Self::Named(name, inner) => format!("{name}({})", inner.outline()),
            Self::Not(inner) => inner.outline(),
            Self::Within { .. } | Self::Unknown(_) => String::new(),
        }
    }

    /// Every measure that it asks for.
    pub fn measures(&self) -> Vec<&Measure> {
        match self {
            Self::All(members) | Self::Any(members) => members.iter().flat_map(Self::measures).collect(),
            Self::Not(inner) | Self::Named(_, inner) => inner.measures(),
            Self::Within { measure, .. } => vec![measure],
            Self::Unknown(_) => Vec::new(),
        }
    }
}
