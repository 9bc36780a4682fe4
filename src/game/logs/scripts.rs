//! UI.log and the logs like it: errors of scripts, styles and pages, and files that were not found.

use super::incident::{Facts, Incidents, Kind, Reader};
use super::line::Line;
use crate::syntax::script::url;

/// Of a stack, the innermost calls are enough to find the mod.
const MAX_CALLERS: usize = 12;

#[derive(Default)]
pub(super) struct ScriptLog {
    /// The line before was an error about a style, whose file this one may name.
    awaits_file: bool,
    /// The line before was part of an error that is only counted.
    is_repeating: bool,
}

impl Reader for ScriptLog {
    fn take(&mut self, line: &Line<'_>, found: &mut Incidents) {
        let text = line.text;
        let is_continued = text.starts_with("at ") || text.starts_with("Failed to evaluate parameter");
        self.is_repeating = found.repeats(line) || self.is_repeating && is_continued && found.open().is_none();
        if self.is_repeating {
            return;
        }
        let awaited_file = std::mem::take(&mut self.awaits_file);
        if let Some(open) = found.open() {
            if is_continued {
                return open.callers.extend(address_in(text).filter(|_| open.callers.len() < MAX_CALLERS));
            }
            if let Some((file, line)) = address_in(text).filter(|_| awaited_file && kind_of(text).is_none()) {
                return (open.file, open.line) = (Some(file), line);
            }
        }
        if !line.reads_as_error() {
            return found.close();
        }
        let (kind, subject) = kind_of(text).unwrap_or((Kind::Unknown, text));
        let (file, number) = match (kind, address_in(subject)) {
            (Kind::Resource | Kind::ScriptEntry, _) => (Some(subject.trim().to_owned()), None),
            (_, Some((file, number))) => (Some(file), number),
            (_, None) => (None, None),
        };
        self.awaits_file = kind == Kind::Style && file.is_none();
        found.start(line, Facts { kind, file, line: number, ..Facts::default() });
    }
}

/// The kind of an error, and the part of its line that names the file.
fn kind_of(text: &str) -> Option<(Kind, &str)> {
    const SHAPES: [(&str, Kind); 8] = [
        ("JS Error:", Kind::Script),
        ("SOURCE ERROR - ", Kind::ScriptEntry),
        ("Failed to open file - ", Kind::Resource),
        ("Failed loading resource: ", Kind::Resource),
        ("HTML Parser Error", Kind::Style),
        ("Unable to parse declaration", Kind::Style),
        ("near text:", Kind::Style),
        ("not provide an export", Kind::Script),
    ];
    let shape = |&(words, kind)| {
        let (_, rest) = text.split_once::<&str>(words)?;
        Some((kind, if matches!(kind, Kind::Resource | Kind::ScriptEntry) { rest } else { text }))
    };
    SHAPES.iter().find_map(shape)
}

/// The first address of a script, style or page in a line, and the line number after it.
fn address_in(text: &str) -> Option<(String, Option<u32>)> {
    let starts_path = |&(at, _): &(usize, &str)| at == 0 || text[..at].ends_with([' ', '(']);
    let start = text.find(url::ROOT).or_else(|| Some(text.match_indices('/').find(starts_path)?.0))?;
    let rest = &text[start..];
    let end_of = |extension: &str| {
        let mut ends = rest.match_indices(extension).map(|(at, _)| at + extension.len());
        ends.find(|&end| !rest[end..].starts_with(|next: char| next.is_alphanumeric() || "/-_".contains(next)))
    };
    let (address, after) = rest.split_at([".js", ".mjs", ".css", ".html"].into_iter().filter_map(end_of).min()?);
    let digits = after.strip_prefix([':', '@']).and_then(|after| after.split(|it: char| !it.is_ascii_digit()).next());
    Some((address.to_owned(), digits.and_then(|digits| digits.parse().ok())))
}
