//! Paths and mods' text, made fit to print.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Relative to the current folder when it is below it, with forward slashes on every system.
pub fn display_path(path: &Path) -> String {
    static CURRENT: LazyLock<PathBuf> = LazyLock::new(|| dunce::canonicalize(".").unwrap_or_default());
    let shown = with_forward_slashes(path.strip_prefix(&*CURRENT).unwrap_or(path));
    if shown.is_empty() { ".".to_owned() } else { shown }
}

pub(super) fn with_forward_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Whether a terminal would act on the character, or let it reorder the text around it.
pub(super) fn is_unprintable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// One line of text that cannot drive a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }
    text.chars()
        .map(|letter| if is_unprintable(letter) { letter.escape_default().to_string() } else { letter.to_string() })
        .collect::<String>()
        .into()
}
