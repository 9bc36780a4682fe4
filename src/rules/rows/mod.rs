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

use super::absence::NEEDS_NEWER_GAME;
use crate::syntax::Location;

/// The cause of a mistake that was repeated down a file.
fn same_name_in_file(location: &Location, name: &str) -> String {
    format!("{:?} {}", location.source, name.to_lowercase())
}
