//! From the name that a user typed to the names of types and files.

use anyhow::{Result, ensure};
use itertools::Itertools;

const MAX_TITLE_LETTERS: usize = 100;
/// Keeps paths within what Windows takes.
const MAX_SLUG_LETTERS: usize = 40;

/// The names of one new thing.
#[derive(Clone)]
pub struct Naming {
    /// What players read.
    pub title: String,
    /// What its types have in them, such as `HIGHLAND_FOLK`.
    pub stem: String,
}

impl Naming {
    /// The stem has the mod's id, so that two mods can have things of one name.
    pub fn new(title: &str, mod_id: &str) -> Result<Self> {
        let title = title.trim();
        ensure!(!title.is_empty(), "the name is empty");
        ensure!(title.chars().count() <= MAX_TITLE_LETTERS, "the name is longer than {MAX_TITLE_LETTERS} characters");
        ensure!(title.chars().all(is_printable), "the name has a line break or another control character");
        let (own, of_mod) = (slug(title).unwrap_or("new".into()), slug(mod_id).unwrap_or("mod".into()));
        let stem = if format!("{own}-").starts_with(&format!("{of_mod}-")) { own } else { format!("{of_mod}-{own}") };
        Ok(Self { title: title.to_owned(), stem: stem.to_uppercase().replace('-', "_") })
    }
}

/// Whether XML can hold it on one line.
pub fn is_printable(letter: char) -> bool {
    !letter.is_control() && !matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// A text in small Latin letters, digits and hyphens. `None` if nothing is left of it.
pub fn slug(text: &str) -> Option<String> {
    let latin = deunicode::deunicode(text).replace('\'', "").to_lowercase();
    let mut slug = latin.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|it| !it.is_empty()).join("-");
    slug.truncate(MAX_SLUG_LETTERS);
    (!slug.is_empty()).then(|| slug.trim_end_matches('-').to_owned())
}
