//! Text, icons and colours.

rules! {
    empty_text,
    icon_path,
    missing_icon,
    placeholder_mismatch,
    translation_as_english,
    undefined_color,
    undefined_text,
    unknown_language,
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
