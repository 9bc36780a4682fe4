//! How deep a script's syntax tree can be. The parser recurses with no limit of its own, so this is found first.
//!
//! Brackets in strings, comments and regular expressions do not count. Where only a parser could tell whether one of
//! those starts, both readings are followed.

use rustc_hash::FxHashMap;

/// Real scripts stay under 40.
pub const MAX_BRACKETS: usize = 1000;
/// The tokens on the way to one place in one expression. Real scripts stay under 1,000.
pub const MAX_DEPTH: usize = 50_000;
/// Real scripts have one or two.
const MAX_READINGS: usize = 64;

const LINE_ENDS: [char; 4] = ['\n', '\r', '\u{2028}', '\u{2029}'];

/// What a slash means after a token.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Slash {
    #[default]
    StartsPattern,
    Divides,
    Either,
}

/// An open bracket.
#[derive(Clone, Copy, Default)]
struct Level {
    /// The depth that a `,` or `;` goes back to.
    floor: usize,
    /// The depth outside the bracket.
    outer: usize,
    is_template: bool,
    /// It holds the condition of an `if` or a loop, so a statement follows it.
    is_condition: bool,
    /// There was a `:` since the last `,` or `;`.
    has_colon: bool,
}

/// One way to split the text into tokens, as far as it has come.
#[derive(Clone, Default)]
struct Reading<'a> {
    rest: &'a str,
    previous: &'a str,
    slash: Slash,
    is_on_new_line: bool,
    depth: usize,
    level: Level,
    outer_levels: Vec<Level>,
}

/// A bound on the depth, in tokens, or `None` if it is past a limit.
pub fn depth(text: &str) -> Option<usize> {
    let rest = if text.starts_with("#!") { line_end(text) } else { text };
    let (mut pending, mut deepest) = (vec![Reading { rest, is_on_new_line: true, ..Reading::default() }], 0);
    let mut depth_at_forks = FxHashMap::default();
    for _ in 0..MAX_READINGS {
        let Some(mut reading) = pending.pop() else { return Some(deepest) };
        while !reading.rest.is_empty() {
            let known = pending.len();
            reading.advance(&mut pending);
            // Two readings soon agree again, and then one will do.
            if pending.len() > known {
                let before = depth_at_forks.entry((reading.rest.len(), reading.outer_levels.len())).or_insert(0);
                if *before >= reading.depth {
                    pending.pop();
                    break;
                }
                *before = reading.depth;
            }
            deepest = deepest.max(reading.depth);
            if deepest > MAX_DEPTH || reading.outer_levels.len() > MAX_BRACKETS || pending.len() > MAX_READINGS {
                return None;
            }
        }
    }
    None
}

impl<'a> Reading<'a> {
    /// Passes one token, comment or space, and adds any other way to read it to `others`.
    fn advance(&mut self, others: &mut Vec<Self>) {
        let text = self.rest;
        let Some(first) = text.chars().next() else { return };
        let after = &text[first.len_utf8()..];
        match first {
            '\n' | '\r' | '\u{2028}' | '\u{2029}' => (self.rest, self.is_on_new_line) = (after, true),
            _ if is_space(first) => self.rest = after,
            '/' if after.starts_with('/') => self.rest = line_end(after),
            '/' if after.starts_with('*') => {
                let (comment, rest) = after[1..].split_once("*/").unwrap_or_default();
                (self.rest, self.is_on_new_line) = (rest, self.is_on_new_line || comment.contains(LINE_ENDS));
            }
            '/' => self.slash(others),
            '"' | '\'' => self.take(after_literal(after, first as u8).unwrap_or_default(), Slash::Divides),
            '(' | '[' | '{' => {
                let is_condition = first == '(' && matches!(self.previous, "if" | "for" | "while" | "with" | "await");
                self.take(after, Slash::StartsPattern);
                self.open(Level { is_condition, ..Level::default() });
            }
            ')' | ']' | '}' => self.close(first, after),
            '`' => self.template(after),
            ',' | ';' => {
                (self.depth, self.level.has_colon) = (self.level.floor, false);
                self.take(after, Slash::StartsPattern);
            }
            _ if is_in_word(first) => self.word(),
            _ => self.operator(first, after, others),
        }
    }

    /// Passes the token that ends where `rest` starts.
    fn take(&mut self, rest: &'a str, slash: Slash) {
        self.previous = &self.rest[..self.rest.len() - rest.len()];
        (self.rest, self.slash, self.is_on_new_line) = (rest, slash, false);
        self.depth += 1;
    }

    fn open(&mut self, level: Level) {
        let level = Level { floor: self.depth, outer: self.depth, ..level };
        self.outer_levels.push(std::mem::replace(&mut self.level, level));
    }

    fn close(&mut self, bracket: char, after: &'a str) {
        let closed = self.level;
        (self.depth, self.level) = (closed.outer, self.outer_levels.pop().unwrap_or(closed));
        if closed.is_template {
            self.template(after);
        } else {
            self.take(after, if bracket == '}' || closed.is_condition { Slash::Either } else { Slash::Divides });
        }
    }

    /// Passes a template's text, up to its end or its next `${`.
    fn template(&mut self, text: &'a str) {
        let mut letters = text.chars();
        while let Some(letter) = letters.next() {
            match letter {
                '\\' => drop(letters.next()),
                '`' => break,
                '$' if let Some(rest) = letters.as_str().strip_prefix('{') => {
                    self.take(rest, Slash::StartsPattern);
                    return self.open(Level { is_template: true, ..Level::default() });
                }
                _ => {}
            }
        }
        self.take(letters.as_str(), Slash::Divides);
    }

    fn slash(&mut self, others: &mut Vec<Self>) {
        let after = &self.rest[1..];
        // A line's end may end a statement too.
        let meaning = if self.slash == Slash::Divides && self.is_on_new_line { Slash::Either } else { self.slash };
        if meaning != Slash::Divides {
            let end = after_literal(after, b'/');
            if meaning == Slash::StartsPattern {
                return self.take(end.unwrap_or_default(), Slash::Divides);
            }
            others.extend(end.map(|rest| Self { rest, slash: Slash::Divides, ..self.clone() }));
        }
        self.take(after, Slash::StartsPattern);
    }

    fn word(&mut self) {
        let (word, rest) = self.rest.split_at(self.rest.find(|letter| !is_in_word(letter)).unwrap_or(self.rest.len()));
        let is_property = self.previous == ".";
        let slash = match word {
            "await" | "of" | "yield" => Slash::Either,
            "case" | "default" | "delete" | "do" | "else" | "extends" | "in" | "instanceof" | "new" | "return"
            | "throw" | "typeof" | "void" => {
                // The dot may have been the end of a number.
                if is_property { Slash::Either } else { Slash::StartsPattern }
            }
            _ => Slash::Divides,
        };
        // With `else`, statements nest across semicolons.
        self.level.floor += usize::from(matches!(word, "do" | "else" | "for" | "if" | "while" | "with"));
        self.take(rest, slash);
    }

    fn operator(&mut self, first: char, after: &'a str, others: &mut Vec<Self>) {
        // These start a comment, except in a module.
        if self.rest.starts_with("<!--") || self.is_on_new_line && self.rest.starts_with("-->") {
            others.push(Self { rest: line_end(after), ..self.clone() });
        }
        match first {
            '+' | '-' if after.starts_with(first) => self.take(&after[1..], Slash::Either),
            '.' => self.take(after, Slash::Either),
            _ => {
                // Labels nest as other statements do.
                self.level.floor += usize::from(first == ':' && std::mem::replace(&mut self.level.has_colon, true));
                self.take(after, Slash::StartsPattern);
            }
        }
    }
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}')
}

fn is_in_word(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '_' | '$' | '#') || !letter.is_ascii() && !is_space(letter)
}

fn line_end(text: &str) -> &str {
    &text[text.find(LINE_ENDS).unwrap_or(text.len())..]
}

/// What follows a string or regular expression. `None` if it is not closed on its line, where the parser gives up.
fn after_literal(text: &str, closer: u8) -> Option<&str> {
    let (bytes, mut at, mut in_class) = (text.as_bytes(), 0, false);
    loop {
        let byte = *bytes.get(at)?;
        at += 1;
        match byte {
            b'\\' => at += if bytes[at..].starts_with(b"\r\n") { 2 } else { 1 },
            b'[' | b']' if closer == b'/' => in_class = byte == b'[',
            b'\n' | b'\r' => return None,
            _ if byte == closer && !in_class => return Some(&text[at..]),
            _ => {}
        }
    }
}
