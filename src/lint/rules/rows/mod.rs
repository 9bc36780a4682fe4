//! Rows that the game's schema refuses.

pub mod duplicate_key;
pub mod failed_check;
pub mod failed_statement;
pub mod foreign_key;
mod misplaced;
pub mod missing_column;
pub mod unknown_column;
pub mod unknown_table;

use crate::source::Location;

const NEEDS_NEWER_GAME: &str = "A later patch allows this, so the mod needs a newer game than the one in use.";

/// The cause of a mistake that was repeated down a file.
fn same_name_in_file(location: &Location, name: &str) -> String {
    format!("{:?} {}", location.source, name.to_lowercase())
}
