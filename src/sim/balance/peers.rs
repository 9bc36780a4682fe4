//! What is compared with what.

use super::Versions;
use crate::sim::board::Name;
use crate::sim::board::rules::{Class, Constructible, Demand};

/// The game's classes, with those set apart that earn in another way or at another price.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Building,
    Warehouse,
    Wall,
    Center,
    Wonder,
    Improvement,
    /// It comes with working a tile.
    RuralImprovement,
}

impl Kind {
    pub(super) fn of(built: &Constructible) -> Self {
        match built.class {
            Class::Wonder => Self::Wonder,
            Class::Improvement if built.chosen => Self::Improvement,
            Class::Improvement => Self::RuralImprovement,
            Class::Building if built.center_priority > 0 => Self::Center,
            Class::Building if built.wall => Self::Wall,
            Class::Building if built.tags.iter().any(|tag| tag.as_str() == "WAREHOUSE") => Self::Warehouse,
            Class::Building => Self::Building,
        }
    }

    pub fn plural(self) -> &'static str {
        match self {
            Self::Building => "buildings",
            Self::Warehouse => "warehouses",
            Self::Wall => "walls",
            Self::Center => "centre buildings",
            Self::Wonder => "wonders",
            Self::Improvement => "improvements",
            Self::RuralImprovement => "rural improvements",
        }
    }
}

impl Versions {
    /// Whether the game has it, and lets players build it. A building that no research or trait brings is a reward, and
    /// its cost means nothing.
    pub fn is_ordinary(&self, name: Name) -> bool {
        let Some(built) = self.shipped.constructibles.get(&name) else { return false };
        Kind::of(built) != Kind::Building
            || built.needs.iter().any(|need| matches!(need.demand, Demand::Trait(_)))
            || self.shipped.roster.unlocks.iter().any(|unlock| unlock.target == name)
    }

    /// One with no age has the price of the age that brought it, so it is no measure for a later one's.
    pub(super) fn peers(&self, kind: Kind) -> impl Iterator<Item = Name> {
        let is_new = |name| self.shipped_earlier.as_ref().is_none_or(|rules| !rules.constructibles.contains_key(&name));
        let is_timeless = matches!(kind, Kind::Center | Kind::RuralImprovement);
        let is_of_age = move |built: &&Constructible| match built.age {
            Some(age) => age == self.shipped.age_name(),
            None => is_timeless || is_new(built.name),
        };
        let alike = self.shipped.constructibles.values().filter(move |built| Kind::of(built) == kind);
        alike.filter(is_of_age).map(|built| built.name).filter(|&name| self.is_ordinary(name))
    }
}
