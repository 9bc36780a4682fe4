//! SQLite's tokens, with comments and spaces left out: for splitting a file, literal rows, and text that does not parse.

use std::borrow::Cow;

use arcstr::ArcStr;

use crate::syntax::{Span, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number,
    /// In single or double quotes. Either may also serve as a name.
    String,
    /// In backticks or square brackets.
    Name,
    /// A quote that never ends, with the rest of the text.
    Unterminated,
    Symbol,
}

#[derive(Clone, Copy, Debug)]
pub struct Lexeme<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl<'a> Lexeme<'a> {
    /// Whether it is this keyword or symbol.
    pub fn is(&self, word: &str) -> bool {
        self.text.eq_ignore_ascii_case(word)
    }

    pub fn is_any(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.is(word))
    }

    /// Its name or string, given the text that it is placed in.
    pub(super) fn token(&self, whole: &ArcStr) -> Token {
        let (span, text) = (self.inner_span(), self.unquoted());
        if text.len() == span.range().len() && !text.contains('\r') {
            Token::new(whole.substr(span.range()), span)
        } else {
            Token::new(text.replace("\r\n", "\n"), span)
        }
    }

    pub fn span(&self) -> Span {
        Span::new(self.start, self.end())
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_quoted(&self) -> bool {
        matches!(self.kind, Kind::String | Kind::Name)
    }

    /// The span inside any quotes.
    pub fn inner_span(&self) -> Span {
        if self.is_quoted() { Span::new(self.start + 1, self.end() - 1) } else { self.span() }
    }

    pub fn unquoted(&self) -> Cow<'a, str> {
        if !self.is_quoted() {
            return self.text.into();
        }
        let (quote, inner) = (&self.text[..1], &self.text[1..self.text.len() - 1]);
        if quote != "[" && inner.contains(quote) { inner.replace(&quote.repeat(2), quote).into() } else { inner.into() }
    }
}

pub fn lex(text: &str) -> impl Iterator<Item = Lexeme<'_>> {
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            let (kind, length) = next(text.get(start..).filter(|rest| !rest.is_empty())?);
            start += length;
            if let Some(kind) = kind {
                return Some(Lexeme { kind, text: &text[start - length..start], start: start - length });
            }
        }
    })
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The kind and length of what `rest` starts with. Spaces and comments have no kind.
fn next(rest: &str) -> (Option<Kind>, usize) {
    let bytes = rest.as_bytes();
    let through = |from: usize, end: &str| rest[from..].find(end).map(|at| from + at + end.len());
    match bytes {
        [b'-', b'-', ..] => (None, through(2, "\n").unwrap_or(rest.len())),
        [b'/', b'*', ..] => (None, through(2, "*/").unwrap_or(rest.len())),
        [0xef, 0xbb, 0xbf, ..] => (None, 3),
        [first, ..] if first.is_ascii_whitespace() => {
            (None, bytes.iter().take_while(|byte| byte.is_ascii_whitespace()).count())
        }
        [b'[', ..] => through(1, "]").map_or((Some(Kind::Unterminated), rest.len()), |end| (Some(Kind::Name), end)),
        [quote @ (b'\'' | b'"' | b'`'), ..] => {
            let mut end = 0;
            // A doubled quote stands for itself.
            while bytes.get(end) == Some(quote) {
                let Some(closed) = through(end + 1, &rest[..1]) else { return (Some(Kind::Unterminated), rest.len()) };
                end = closed;
            }
            (Some(if *quote == b'`' { Kind::Name } else { Kind::String }), end)
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            (Some(Kind::Number), bytes.iter().take_while(|&&byte| is_word_byte(byte) || byte == b'.').count())
        }
        [first, ..] if is_word_byte(*first) => {
            (Some(Kind::Word), bytes.iter().take_while(|&&byte| is_word_byte(byte)).count())
        }
        _ => (Some(Kind::Symbol), 1),
    }
}
