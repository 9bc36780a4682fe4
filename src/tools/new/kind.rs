//! The kinds of thing that `new` makes.

use clap::ValueEnum;

use crate::db::Row;

/// What to add to a mod.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    Building,
    Wonder,
    Unit,
    #[value(alias = "policy")]
    Tradition,
    #[value(alias = "civilization", alias = "civilisation")]
    Civ,
    Leader,
    Ui,
}

impl Kind {
    /// As it is typed.
    pub fn word(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// As a message says it.
    pub fn noun(self) -> String {
        match self {
            Self::Civ => "civilization".to_owned(),
            Self::Ui => "interface script".to_owned(),
            _ => self.word(),
        }
    }

    /// How its types start.
    pub fn prefix(self) -> String {
        if self == Self::Ui { self.word() } else { self.noun() }.to_uppercase()
    }

    /// The gameplay table that defines it.
    pub fn table(self) -> Option<&'static str> {
        match self {
            Self::Building | Self::Wonder => Some("Constructibles"),
            Self::Unit => Some("Units"),
            Self::Tradition => Some("Traditions"),
            Self::Civ => Some("Civilizations"),
            Self::Leader => Some("Leaders"),
            Self::Ui => None,
        }
    }

    pub fn has_age(self) -> bool {
        !matches!(self, Self::Leader | Self::Ui)
    }

    /// The kind of what a row defines. An improvement counts as a building.
    pub fn of(definition: &Row) -> Option<Self> {
        if definition.text("ConstructibleClass") == Some("WONDER") {
            return Some(Self::Wonder);
        }
        Self::value_variants().iter().copied().find(|kind| kind.table() == Some(&definition.table.name))
    }
}
