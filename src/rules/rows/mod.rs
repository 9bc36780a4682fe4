//! Rows that the game's schema refuses.

mod misplaced;

rules! {
    unknown_table,
    unknown_column,
    missing_column,
    duplicate_key,
    foreign_key,
    failed_check,
    failed_statement,
}

use crate::syntax::Location;

const NEEDS_NEWER_GAME: &str = "A later patch allows this, so the mod needs a newer game than the one in use.";

/// The cause of a mistake that was repeated down a file.
fn same_name_in_file(location: &Location, name: &str) -> String {
    format!("{:?} {}", location.source, name.to_lowercase())
}
