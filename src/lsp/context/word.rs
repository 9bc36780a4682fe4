//! Where the word at the cursor starts and ends.

use crate::syntax::Span;

pub(super) fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The run of `letters` around the cursor, inside `bounds`.
pub(super) fn run_at(text: &str, cursor: usize, bounds: Span, letters: impl Fn(char) -> bool + Copy) -> Span {
    let (start, end) = (cursor.min(bounds.start as usize), cursor.max(bounds.end as usize));
    let lead = text[start..cursor].trim_end_matches(letters).len();
    let tail = text[cursor..end].trim_start_matches(letters).len();
    Span::new(start + lead, end - tail)
}

/// The name around the cursor in a value, which may be a list or prose.
pub(super) fn value_at(text: &str, cursor: usize, bounds: Span) -> Span {
    run_at(text, cursor, bounds, |letter| is_name_letter(letter) || letter == '-')
}
