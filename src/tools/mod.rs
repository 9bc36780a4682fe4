//! Looking into merged data: query, show, diff and conflicts. Prints nothing.

mod cells;
pub mod conflicts;
mod delta;
pub mod diff;
pub mod grammar;
pub mod query;
pub mod show;
mod situations;
pub mod watch;

pub use cells::Cells;
pub use situations::configurations;

use crate::db::Image;
use crate::game::english_row;

/// `None` also when a catalog has the tag without its text.
fn english(text: &Image, tag: &str) -> Option<String> {
    english_row(text, tag)?.text("Text").map(str::to_owned)
}
