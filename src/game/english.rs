//! Looking a tag up in a text database.

use crate::db::{Image, Row};

/// The display language whose text every other falls back to.
pub const ENGLISH: &str = "en_US";

const KEY: [&str; 2] = ["Language", "Tag"];

pub fn english_row(text: &Image, tag: &str) -> Option<Row> {
    text.matching("LocalizedText", &KEY, &[ENGLISH.into(), tag.into()]).pop()
}

pub fn has_english(text: &Image, tag: &str) -> bool {
    text.has_all("LocalizedText", &KEY, &[ENGLISH.into(), tag.into()])
}
