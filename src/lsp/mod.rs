//! The language server. Diagnostics are `check`'s, and every other answer is read from the loaded databases.

mod answer;
mod checking;
mod completion;
mod context;
mod diagnostics;
mod documents;
mod hover;
mod knowledge;
mod navigation;
mod offers;
mod project;
mod server;
mod values;

use std::sync::Arc;

use anyhow::Result;

use crate::game::Game;
use crate::model::load::Inputs;
use crate::rules::config::Config;

pub use server::serve;

/// What the command line decides.
pub struct Host<'a> {
    pub open_game: &'a dyn Fn(&Config) -> Result<Arc<Game>>,
    /// The other mods to load. The server fills in the paths and the unsaved text.
    pub inputs: &'a dyn Fn(&Config) -> Inputs,
    pub notes: bool,
}
