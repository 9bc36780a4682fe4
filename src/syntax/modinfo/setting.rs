//! The facts about a game that criteria ask for.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use arcstr::ArcStr;

use super::{AgeId, Ages};

/// What is true of a game when its files are chosen.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setting {
    pub ages: Ages,
    /// `None` in the main menu.
    pub age: Option<AgeId>,
    /// The age that the game started in, unless that is the first.
    pub first_age: Option<AgeId>,
    /// The active mods, each with the versions that it answers to.
    pub mods: BTreeMap<ArcStr, Vec<ArcStr>>,
    /// Setup options by configuration id; also the map, rule set and game mode, by criterion name.
    pub options: BTreeMap<ArcStr, ArcStr>,
    /// The leaders and civilizations that can be picked.
    pub playable: BTreeSet<ArcStr>,
    /// The ids of the setup screen's options, each with its configuration group where that is known.
    pub option_groups: Arc<[(String, String)]>,
}

impl Setting {
    pub fn groups_of(&self, option: &str) -> impl Iterator<Item = &str> {
        self.option_groups.iter().filter(move |(id, _)| id == option).map(|(_, group)| group.as_str())
    }
}
