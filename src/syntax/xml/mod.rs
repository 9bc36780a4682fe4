//! XML as the game reads it: forgiving of slips, and recovered after real mistakes.

pub mod cursor;
mod document;
pub mod insert;
mod nesting;
mod reader;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use super::Source;

pub use document::{Attribute, Document, Element, SLIP_RULE, SYNTAX_RULE};

pub fn parse(source: &Arc<Source>) -> Document {
    // The game lets any closing tag close the innermost element. Only when that does not
    // come out even is a tag missing or surplus, and then names tell which.
    let (document, surplus) = reader::read(source, nesting::Closing::Innermost);
    match surplus {
        Some(0) => document,
        _ => reader::read(source, nesting::Closing::ByName { surplus: surplus.unwrap_or(0) }).0,
    }
}
