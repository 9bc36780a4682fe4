//! Text, icons and colours.

pub mod empty_text;
pub mod icon_path;
pub mod missing_icon;
pub mod placeholder_mismatch;
pub mod translation_as_english;
pub mod undefined_color;
pub mod undefined_text;
pub mod unknown_language;

use crate::game::has_english;
use crate::lint::Context;
use crate::mirror::Image;
use crate::modinfo::Database;

fn is_the_games(context: &Context<'_>, key: &str) -> bool {
    let has = |base: Image| has_english(&base, key);
    context.game.situations().any(|(_, age)| context.game.base(Database::Text, age).map_or(true, has))
}

/// The language, other than English, that a path or locale is named for.
pub fn language_of(path: &str) -> Option<&'static str> {
    const LANGUAGES: [&str; 11] =
        ["de_DE", "es_ES", "fr_FR", "it_IT", "ja_JP", "ko_KR", "pl_PL", "pt_BR", "ru_RU", "zh_Hans_CN", "zh_Hant_HK"];
    // `trade_descriptions` is not German.
    let words = format!("_{}_", path.to_lowercase().replace(|letter: char| !letter.is_alphabetic(), "_"));
    LANGUAGES
        .into_iter()
        .find(|language| path.contains(language) || words.contains(&format!("_{}_", language.to_lowercase())))
}
