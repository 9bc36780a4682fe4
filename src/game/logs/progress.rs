//! What the logs say of a launch besides its errors.

use std::collections::BTreeSet;

/// How far the start of a game got.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// The player stayed in the menus.
    #[default]
    NotBegun,
    /// The log stops in the middle.
    Begun,
    /// It loaded, or was refused.
    Ended,
}

/// What the game set out to load.
#[derive(Debug, Default)]
pub struct Progress {
    pub game: Stage,
    /// The content of the last game was applied.
    pub has_loaded: bool,
    /// Every mod that it meant to apply, at any time.
    pub targets: BTreeSet<String>,
    /// The mods of the last game that was started.
    pub last_mods: Vec<String>,
    /// That game's action groups in order, each after its mod's id.
    pub last_groups: Vec<(String, String)>,
}
