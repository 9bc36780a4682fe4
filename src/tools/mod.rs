//! The work of each command, from opened mods to results and a summary. Prints nothing.

mod ask;
pub mod board;
pub mod check;
pub mod conflicts;
pub mod diff;
pub mod doctor;
pub mod export;
pub mod fix;
mod game_facts;
pub mod grammar;
pub mod init;
mod installed;
pub mod new;
mod one_mod;
pub mod output_file;
pub mod pack;
pub mod query;
pub mod show;
mod situations;
mod summary;
pub mod text;
pub mod watch;

pub use ask::ask;
pub use game_facts::describe_game;
pub use output_file::{FileKind, OutputFile};
pub use situations::{configurations, one_database, parse_age, parse_age_or_all};
pub use summary::{Summary, Tone};

pub use crate::db::Cells;
use crate::db::Image;
use crate::game::english_row;

/// `None` also when a catalog has the tag without its text.
fn english(text: &Image, tag: &str) -> Option<String> {
    english_row(text, tag)?.text("Text").map(str::to_owned)
}
