//! Decoded text and positions in it.

use std::io::Read;
use std::ops::{Deref, Range};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fmt, fs, io};

use arcstr::{ArcStr, Substr};
use serde::{Deserialize, Serialize};

/// The game's largest data file is about a fortieth of this.
pub const MAX_FILE_BYTES: u64 = 256 << 20;

/// A range of bytes in decoded text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }

    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub fn contains(self, inner: Span) -> bool {
        self.start <= inner.start && inner.end <= self.end
    }
}

/// A name or value with escapes resolved, and where it was written.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Token {
    pub text: Substr,
    pub span: Span,
}

impl Token {
    pub fn new(text: impl Into<Substr>, span: Span) -> Self {
        Self { text: text.into(), span }
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Whether the text spells a true boolean, as the game reads attributes.
    pub fn is_true(&self) -> bool {
        self.as_str() == "1" || self.eq_ignore_ascii_case("true")
    }
}

impl Deref for Token {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

/// One file's text, without its byte order mark.
#[derive(Default)]
pub struct Source {
    pub path: PathBuf,
    pub text: ArcStr,
    /// Some bytes were not valid text and were replaced.
    pub lossy: bool,
    /// It was given as text that starts with a byte order mark, which an editor then counts as a character.
    pub follows_mark: bool,
    /// The lines of the file that come before `text`, when that is only a part of it.
    lines_before: u32,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: &str) -> Arc<Self> {
        let bare = text.strip_prefix('\u{feff}');
        let (follows_mark, text) = (bare.is_some(), bare.unwrap_or(text).into());
        Arc::new(Self { path: path.into(), text, follows_mark, ..Self::default() })
    }

    /// The part of a file that starts at a line, for a file that is too large to keep.
    pub fn excerpt(path: &Path, line: u32, text: &str) -> Arc<Self> {
        Arc::new(Self { path: path.to_owned(), text: text.into(), lines_before: line - 1, ..Self::default() })
    }

    pub fn read(path: &Path) -> io::Result<Arc<Self>> {
        Ok(Self::decode(path.to_owned(), &read_whole(path)?))
    }

    pub fn decode(path: PathBuf, bytes: &[u8]) -> Arc<Self> {
        let (text, _, lossy) = encoding_rs::UTF_8.decode(bytes);
        Arc::new(Self { path, text: ArcStr::from(&*text), lossy, ..Self::default() })
    }

    pub fn at(self: &Arc<Self>, span: Span) -> Location {
        Location { source: Arc::clone(self), span }
    }

    pub fn token(&self, span: Span) -> Token {
        Token { text: self.text.substr(span.range()), span }
    }

    /// The span of a slice that was borrowed from this text.
    pub fn span_of(&self, slice: &str) -> Span {
        let start = slice.as_ptr() as usize - self.text.as_ptr() as usize;
        Span::new(start, start + slice.len())
    }

    pub fn whole(&self) -> Span {
        Span::new(0, self.text.len())
    }

    fn line_starts(&self) -> &[u32] {
        self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let breaks = memchr::memchr2_iter(b'\n', b'\r', bytes)
                .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
            std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect()
        })
    }

    /// The line of a byte offset, counted from 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.lines_before + self.line_starts().partition_point(|&start| start <= offset) as u32
    }

    /// The column of a byte offset in characters, counted from 1.
    pub fn column(&self, offset: u32) -> u32 {
        let start = self.line_starts()[(self.line(offset) - self.lines_before) as usize - 1];
        self.text.get(start as usize..offset as usize).map_or(0, |lead| lead.chars().count() as u32) + 1
    }

    /// A line, counted from 1, without its line end.
    pub fn line_span(&self, line: u32) -> Option<Span> {
        let (starts, line) = (self.line_starts(), line.checked_sub(self.lines_before)?);
        let start = *starts.get(line.checked_sub(1)? as usize)? as usize;
        let end = starts.get(line as usize).map_or(self.text.len(), |&next| next as usize);
        Some(self.span_of(self.text[start..end].trim_end_matches(['\r', '\n'])))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(formatter)
    }
}

#[derive(Clone, Debug)]
pub struct Location {
    pub source: Arc<Source>,
    pub span: Span,
}

impl Location {
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn line(&self) -> u32 {
        self.source.line(self.span.start)
    }

    pub fn column(&self) -> u32 {
        self.source.column(self.span.start)
    }

    pub fn text(&self) -> &str {
        self.source.text.get(self.span.range()).unwrap_or_default()
    }

    /// Identifies the place and orders places as a reader meets them.
    pub fn key(&self) -> (&std::ffi::OsStr, Span) {
        // Excerpts of one file all count bytes from 0, so their lines tell them apart. No file has offsets this high.
        let start = match self.source.lines_before {
            0 => self.span.start,
            lines => (1 << 31) + lines,
        };
        (self.source.path.as_os_str(), Span { start, ..self.span })
    }
}

pub(super) fn read_whole(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (open(path)?, Vec::new());
    ensure_within_limit(file.metadata()?.len())?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(super) fn ensure_within_limit(size: u64) -> io::Result<()> {
    if size > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than the limit of {} MB", MAX_FILE_BYTES >> 20)));
    }
    Ok(())
}

/// Opens an ordinary file, and so never waits on a pipe or a device.
pub(super) fn open(path: &Path) -> io::Result<fs::File> {
    if fs::metadata(path)?.is_file() {
        fs::File::open(path)
    } else {
        Err(io::Error::other("it is not an ordinary file"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_columns_count_characters_under_any_line_end() {
        let source = Source::new("a", "a\r\néé b\rc\nd");
        let at = |letter| source.text.find(letter).unwrap() as u32;
        assert_eq!((source.line(at('b')), source.column(at('b'))), (2, 4));
        assert_eq!((source.line(at('c')), source.line(at('d'))), (3, 4));
        assert_eq!(&source.text[source.line_span(1).unwrap().range()], "a");
    }

    #[test]
    fn byte_order_marks_choose_the_encoding() {
        assert_eq!(Source::decode("a".into(), b"\xff\xfeh\0i\0").text, "hi");
        assert_eq!(Source::decode("a".into(), b"\xef\xbb\xbfhi").text, "hi");
        assert!(Source::decode("a".into(), b"caf\xe9").lossy);
    }
}
