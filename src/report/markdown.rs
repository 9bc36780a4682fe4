//! Mods' text, made to stay text in Markdown.

use itertools::Itertools;

use super::text::printable;

/// Text in which no character is markup. An underscore inside a word never is.
pub(super) fn plain(text: &str) -> String {
    let letters = printable(text).chars().collect_vec();
    let mut escaped = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let is_word = |at: usize| letters.get(at).is_some_and(|letter| letter.is_alphanumeric());
        if "\\`*[]<>&#|~$@!".contains(letter) || letter == '_' && !(is_word(at.wrapping_sub(1)) && is_word(at + 1)) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

/// A code span, fenced by more backticks than the text has in a row.
pub(super) fn code(text: &str) -> String {
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, room) = ("`".repeat(longest + 1), if longest > 0 || text.is_empty() { " " } else { "" });
    format!("{fence}{room}{}{room}{fence}", printable(text))
}
