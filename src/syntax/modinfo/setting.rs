//! The facts about a game that criteria ask for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use arcstr::ArcStr;

/// The game's ages in order, as full types.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ages(pub Arc<[ArcStr]>);

impl Ages {
    pub fn index(&self, age_type: &str) -> Option<usize> {
        self.0.iter().position(|age| age == age_type)
    }

    /// Finds an age as people type it: `antiquity` or `AGE_ANTIQUITY`, in any case.
    pub fn parse(&self, name: &str) -> Result<usize, String> {
        let is_it = |age: &ArcStr| age.eq_ignore_ascii_case(name) || Self::short(age).eq_ignore_ascii_case(name);
        self.0.iter().position(is_it).ok_or_else(|| {
            let known = crate::syntax::wording::list(self.0.iter().map(|age| Self::short(age).to_lowercase()), "and");
            format!("`{name}` is not an age of this game, which has {known}")
        })
    }

    pub fn indices(&self) -> std::ops::Range<usize> {
        0..self.0.len()
    }

    /// `the Modern age`, `the Antiquity and Modern ages`.
    pub fn phrase(age_types: impl IntoIterator<Item = impl AsRef<str>>) -> String {
        let names: Vec<String> = age_types.into_iter().map(|age| Self::short(age.as_ref())).collect();
        format!("the {} {}", crate::syntax::wording::list(&names, "and"), if names.len() == 1 { "age" } else { "ages" })
    }

    /// `AGE_ANTIQUITY` as `Antiquity`.
    pub fn short(age_type: &str) -> String {
        let name = age_type.strip_prefix("AGE_").unwrap_or(age_type);
        let (first, rest) = name.split_at(name.ceil_char_boundary(1));
        format!("{first}{}", rest.to_lowercase())
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    pub ages: Ages,
    /// `None` in the main menu.
    pub age: Option<usize>,
    /// The age that the game started in.
    pub first_age: usize,
    /// The active mods, each with the versions that it answers to.
    pub mods: BTreeMap<ArcStr, Vec<ArcStr>>,
    /// Setup options by configuration id; also the map, rule set and game mode, by criterion name.
    pub options: BTreeMap<ArcStr, ArcStr>,
    /// The leaders and civilizations that can be picked.
    pub playable: BTreeSet<ArcStr>,
}

impl Setting {
    pub fn age_type(&self) -> Option<&ArcStr> {
        self.ages.0.get(self.age?)
    }
}
