//! Small pieces of English for messages.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// `1 row`, `2 rows`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a`, `a and b`, `a, b and c`.
pub fn list(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// As [`list`], with each item in backticks.
pub fn names(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    list(items.into_iter().map(|item| format!("`{item}`")), conjunction)
}

/// Text from a file, cut to a length that fits in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// Relative to the current folder when it is below it, with forward slashes on every system.
pub fn display_path(path: &Path) -> String {
    static CURRENT: LazyLock<PathBuf> = LazyLock::new(|| dunce::canonicalize(".").unwrap_or_default());
    let shown = with_forward_slashes(path.strip_prefix(&*CURRENT).unwrap_or(path));
    match shown.chars().next() {
        None => ".".to_owned(),
        // These would start an option, or a command to a CI service.
        Some('-' | ':') => format!("./{shown}"),
        Some(_) => shown,
    }
}

pub fn with_forward_slashes(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// A path as it is typed in any shell.
pub fn typed_path(path: &Path) -> String {
    let shown = display_path(path);
    let is_plain = shown.chars().all(|letter| letter.is_alphanumeric() || "/._-:".contains(letter));
    if is_plain { shown } else { format!("\"{shown}\"") }
}
