//! What is compared with what.

use crate::sim::board::rules::{Class, Constructible};

/// The game's classes of constructible, with those set apart that earn in another way or at another price; and the
/// sorts of thing whose whole worth is in their modifiers.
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
    Quarter,
    Tradition,
    Belief,
    Civilization,
    Leader,
    Memento,
    Research,
    Attribute,
    /// A modifier that every player has.
    AlwaysOn,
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

    pub fn is_constructible(self) -> bool {
        self < Self::Quarter
    }

    /// Whether it is measured in empires, and not in single settlements.
    pub fn is_empire_wide(self) -> bool {
        self > Self::Quarter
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
            Self::Quarter => "unique quarters",
            Self::Tradition => "traditions",
            Self::Belief => "beliefs",
            Self::Civilization => "civilization abilities",
            Self::Leader => "leader abilities",
            Self::Memento => "mementos",
            Self::Research => "technologies and civics",
            Self::Attribute => "attribute nodes",
            Self::AlwaysOn => "modifiers for everyone",
        }
    }
}
