//! The languages that the game is displayed in.

use anyhow::{Result, bail};
use itertools::Itertools;

use crate::syntax::wording::list;

/// Besides English.
const LANGUAGES: [(&str, &str); 11] = [
    ("de_DE", "German"),
    ("es_ES", "Spanish"),
    ("fr_FR", "French"),
    ("it_IT", "Italian"),
    ("ja_JP", "Japanese"),
    ("ko_KR", "Korean"),
    ("pl_PL", "Polish"),
    ("pt_BR", "Portuguese"),
    ("ru_RU", "Russian"),
    ("zh_Hans_CN", "Simplified Chinese"),
    ("zh_Hant_HK", "Traditional Chinese"),
];

/// A language's English name, or its code if the game is not known to have it.
pub fn language_name(code: &str) -> String {
    LANGUAGES.iter().find(|(known, _)| *known == code).map_or(code, |(_, name)| name).to_owned()
}

/// The codes of the languages that can be translated into.
pub struct Languages(pub Vec<String>);

impl Languages {
    /// The known ones, and the `others` that a game or mod has.
    pub(super) fn with(others: impl IntoIterator<Item = String>) -> Self {
        let known = LANGUAGES.iter().map(|(code, _)| (*code).to_owned());
        Self(known.chain(others).filter(|code| code != crate::game::ENGLISH).unique().collect())
    }

    /// The code for `de_DE`, `de-de`, `de` or `German`.
    pub fn find(&self, written: &str) -> Option<&str> {
        let written = written.trim().replace('-', "_").to_lowercase();
        let is_named = |code: &&String| [code.to_lowercase(), language_name(code).to_lowercase()].contains(&written);
        let by_start =
            || self.0.iter().filter(|code| code.to_lowercase().starts_with(&format!("{written}_"))).exactly_one().ok();
        self.0.iter().find(is_named).or_else(by_start).map(String::as_str)
    }

    pub fn parse(&self, written: &str) -> Result<&str> {
        match self.find(written) {
            Some(code) => Ok(code),
            None => bail!("`{written}` is not a language to translate into. The game has {}", list(&self.0, "and")),
        }
    }
}
