//! The game's names, interned so that they copy and compare as numbers do, and mean the same in every age.

use std::fmt;
use std::ops::Deref;

use internment::Intern;
use itertools::Itertools;

#[derive(
    Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(from = "String", into = "String")]
#[schemars(inline)]
pub struct Name(Intern<String>);

/// Things by name, in the order in which they were added.
pub type Named<T> = indexmap::IndexMap<Name, T, rustc_hash::FxBuildHasher>;

impl Name {
    pub fn as_str(self) -> &'static str {
        self.0.as_ref()
    }

    /// `BUILDING_CITY_HALL` as `CITY_HALL`.
    pub fn short(self) -> &'static str {
        self.as_str().split_once('_').map_or(self.as_str(), |(_, rest)| rest)
    }

    /// `BUILDING_CITY_HALL` as `City Hall`.
    pub fn title(self) -> String {
        let capitalized = |word: &str| {
            let (first, rest) = word.split_at(word.ceil_char_boundary(1));
            format!("{first}{}", rest.to_lowercase())
        };
        self.short().split('_').map(capitalized).join(" ")
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self(Intern::from_ref(text))
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        Self(Intern::new(text))
    }
}

impl From<Name> for String {
    fn from(name: Name) -> Self {
        name.to_string()
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self)
    }
}
