//! Reading a log of any size line by line, and the prefix that every line has.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;

use memchr::memmem::Finder;

use crate::syntax::modinfo::Database;
use crate::syntax::{Location, Source};

/// An evening's play writes a few megabytes, and a script that fails in every frame a few hundred.
pub const MAX_LOG_BYTES: u64 = 512 << 20;
/// The rest of a longer line is passed over.
const MAX_LINE_BYTES: usize = 4096;
const CHUNK_BYTES: usize = 64 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Level {
    Error,
    Warning,
    Plain,
}

/// A line that is not blank.
pub(super) struct Line<'a> {
    path: &'a Path,
    number: u32,
    whole: &'a str,
    stamp: &'a str,
    /// The name in brackets after the time.
    pub tag: &'a str,
    pub level: Level,
    /// What follows the time, the name and the level.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    fn parse(path: &'a Path, number: u32, whole: &'a str) -> Self {
        let bracketed = |text: &'a str, first: fn(&u8) -> bool| {
            let inner = text.strip_prefix('[').filter(|inner| inner.as_bytes().first().is_some_and(first));
            let parts = inner.and_then(|inner| inner.split_once(']')).filter(|(name, _)| name.len() < 32);
            parts.map_or(("", text), |(name, rest)| (name, rest.strip_prefix(':').unwrap_or(rest).trim_ascii_start()))
        };
        let (stamp, rest) = bracketed(whole.trim_ascii(), u8::is_ascii_digit);
        let (tag, rest) = bracketed(rest, u8::is_ascii_alphabetic);
        let after = |word: &str| {
            let (start, text) = rest.split_at_checked(word.len())?;
            start.eq_ignore_ascii_case(word).then(|| text.trim_ascii_start())
        };
        let (level, text) = match (after("ERROR:"), after("Warning:")) {
            (Some(text), _) => (Level::Error, text),
            (_, Some(text)) => (Level::Warning, text),
            _ => (Level::Plain, rest),
        };
        Self { path, number, whole, stamp, tag, level, text }
    }

    /// The place of `text`, in a source that holds this line alone.
    pub fn location(&self) -> Location {
        let source = Source::excerpt(self.path, self.number, self.whole);
        let start = self.text.as_ptr().addr() - self.whole.as_ptr().addr();
        source.at(crate::syntax::Span::new(start, start + self.text.len()))
    }

    /// Seconds from some fixed moment, good for telling which lines were written together.
    pub fn time(&self) -> Option<f64> {
        let Some((date, clock)) = self.stamp.split_once(' ') else { return self.stamp.parse().ok() };
        let parts = date.rsplit('-').take(1).chain(clock.split(':'));
        parts.zip([86_400.0, 3600.0, 60.0, 1.0]).map(|(part, seconds)| Some(part.parse::<f64>().ok()? * seconds)).sum()
    }

    pub fn database(&self) -> Option<Database> {
        const TAGS: [(&str, Database); 6] = [
            ("gameplay", Database::Gameplay),
            ("frontend", Database::Frontend),
            ("configuration", Database::Frontend),
            ("localization", Database::Text),
            ("IconManager", Database::Icons),
            ("ColorManager", Database::Colors),
        ];
        TAGS.iter().find(|(tag, _)| tag.eq_ignore_ascii_case(self.tag)).map(|(_, database)| *database)
    }

    /// Whether it is marked as an error, or speaks of one.
    pub fn reads_as_error(&self) -> bool {
        const WORDS: [&str; 11] = [
            "rror",
            "RROR",
            "ailed",
            "AILED",
            "ailure",
            "xception",
            "Unable to",
            "Cannot ",
            "Could not ",
            "near text:",
            "not provide an export",
        ];
        static FINDERS: LazyLock<[Finder<'_>; 11]> = LazyLock::new(|| WORDS.map(Finder::new));
        let bytes = self.text.as_bytes();
        let is_denied = || [" 0 errors", "no errors", "No errors"].iter().any(|words| self.text.contains(words));
        self.level == Level::Error || FINDERS.iter().any(|finder| finder.find(bytes).is_some()) && !is_denied()
    }
}

/// The text between the first `open` and the last `close` after it. A line that is cut off has no `close`.
pub(super) fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.rsplit_once(close)?.0)
}

/// Visits the lines in a file's first `limit` bytes, and tells whether those were all of it.
pub(super) fn each(path: &Path, limit: u64, visit: &mut dyn FnMut(&Line<'_>)) -> io::Result<bool> {
    let mut file = File::open(path)?.take(limit);
    let mut decoder = encoding_rs::UTF_8.new_decoder();
    let (mut bytes, mut text) = (vec![0; CHUNK_BYTES], String::with_capacity(4 * CHUNK_BYTES));
    let mut splitter = Splitter { path, number: 1, started: String::new(), follows_return: false };
    loop {
        let count = file.read(&mut bytes)?;
        text.clear();
        _ = decoder.decode_to_string(&bytes[..count], &mut text, count == 0);
        splitter.feed(&text, visit);
        if count == 0 {
            splitter.feed("\n", visit);
            return Ok(file.into_inner().read(&mut bytes)? == 0);
        }
    }
}

/// Cuts text that comes in pieces into lines.
struct Splitter<'a> {
    path: &'a Path,
    number: u32,
    /// The part of a line that earlier pieces held.
    started: String,
    follows_return: bool,
}

impl Splitter<'_> {
    fn feed(&mut self, text: &str, visit: &mut dyn FnMut(&Line<'_>)) {
        let mut start = 0;
        for end in memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()) {
            let is_return = text.as_bytes()[end] == b'\r';
            let ends_pair = self.follows_return && !is_return && start == end && self.started.is_empty();
            if !ends_pair {
                self.extend(&text[start..end]);
                // A crash can leave zeros where text was to be written.
                let whole = self.started.trim_matches(['\0', '\u{feff}']);
                if !whole.trim_ascii().is_empty() {
                    visit(&Line::parse(self.path, self.number, whole));
                }
                self.started.clear();
                self.number += 1;
            }
            (start, self.follows_return) = (end + 1, is_return);
        }
        self.extend(&text[start..]);
    }

    fn extend(&mut self, part: &str) {
        self.started.push_str(&part[..part.floor_char_boundary(MAX_LINE_BYTES - self.started.len())]);
    }
}
