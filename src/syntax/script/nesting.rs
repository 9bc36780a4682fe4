//! How deep a script's syntax tree can be. The parser recurses with no limit of its own, so this is found first.

use memchr::{memchr2, memmem};

/// Real scripts stay under 40.
pub const MAX_BRACKETS: usize = 1000;
/// The tokens on the way to one place in one expression. Real scripts stay under 1,000.
pub const MAX_DEPTH: usize = 50_000;

/// After these words, a slash starts a regular expression.
const BEFORE_VALUE: [&[u8]; 8] = [b"return", b"typeof", b"case", b"in", b"of", b"void", b"else", b"await"];

/// An open bracket.
#[derive(Clone, Copy)]
struct Level {
    /// The depth that a `,` or `;` goes back to.
    floor: usize,
    /// The depth outside the bracket.
    outer: usize,
    is_template: bool,
}

/// A bound on the depth, in tokens, or `None` if it is past a limit.
pub fn depth(text: &[u8]) -> Option<usize> {
    let mut outer_levels: Vec<Level> = Vec::new();
    let mut level = Level { floor: 0, outer: 0, is_template: false };
    let (mut at, mut depth, mut deepest, mut after_value) = (0, 0, 0, false);
    while let Some(&byte) = text.get(at) {
        at += 1;
        let was_after_value = std::mem::replace(&mut after_value, true);
        let mut opens = None;
        match byte {
            b' ' | b'\t' | b'\r' | b'\n' => {
                after_value = was_after_value;
                continue;
            }
            b'/' if matches!(text.get(at), Some(b'/' | b'*')) => {
                (at, after_value) = (comment_end(text, at), was_after_value);
                continue;
            }
            b'/' if !was_after_value => at = literal_end(text, at, b'/'),
            b'"' | b'\'' => at = literal_end(text, at, byte),
            b'(' | b'[' | b'{' => opens = Some(false),
            b')' | b']' | b'}' | b'`' => {
                let is_template = byte == b'`' || level.is_template;
                if byte != b'`' {
                    depth = level.outer;
                    level = outer_levels.pop().unwrap_or(level);
                }
                if is_template {
                    at = template_end(text, at);
                    opens = (text[at - 1] == b'{').then_some(true);
                }
            }
            b',' | b';' => (depth, after_value) = (level.floor, false),
            _ if is_in_word(byte) => {
                let start = at - 1;
                at += text[at..].iter().take_while(|&&byte| is_in_word(byte)).count();
                after_value = !BEFORE_VALUE.contains(&&text[start..at]);
                // A chain of `else if` nests across semicolons.
                level.floor += usize::from(&text[start..at] == b"else");
            }
            _ => after_value = false,
        }
        depth += 1;
        if let Some(is_template) = opens {
            outer_levels.push(std::mem::replace(&mut level, Level { floor: depth, outer: depth, is_template }));
            after_value = false;
        }
        deepest = deepest.max(depth);
        if deepest > MAX_DEPTH || outer_levels.len() > MAX_BRACKETS {
            return None;
        }
    }
    Some(deepest)
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// `at` is the second character of the comment's opener.
fn comment_end(text: &[u8], at: usize) -> usize {
    let rest = &text[at + 1..];
    let length = if text[at] == b'/' { memchr2(b'\n', b'\r', rest) } else { memmem::find(rest, b"*/").map(|n| n + 2) };
    length.map_or(text.len(), |length| at + 1 + length)
}

/// The end of a string or regular expression, which is at most the end of its line.
fn literal_end(text: &[u8], mut at: usize, closer: u8) -> usize {
    let mut in_class = false;
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'\\' => at += if text[at..].starts_with(b"\r\n") { 2 } else { 1 },
            b'[' | b']' if closer == b'/' => in_class = byte == b'[',
            b'\n' | b'\r' => break,
            _ if byte == closer && !in_class => break,
            _ => {}
        }
    }
    at.min(text.len())
}

/// Just past the next backtick or `${`.
fn template_end(text: &[u8], mut at: usize) -> usize {
    while let Some(&byte) = text.get(at) {
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'`' => break,
            b'$' if text.get(at) == Some(&b'{') => return at + 1,
            _ => {}
        }
    }
    at.min(text.len())
}
