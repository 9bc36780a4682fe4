//! The files that are open in the editor, and the editor's way of naming places in them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use lsp_types::{Position, Range, Uri};

use crate::syntax::uri;
use crate::syntax::{Files, Location, Source, Span};

pub struct Document {
    pub uri: Uri,
    pub version: i32,
    pub source: Arc<Source>,
}

#[derive(Default)]
pub struct Documents {
    /// By canonical path.
    pub open: BTreeMap<PathBuf, Document>,
    /// Real folders, each with the link or mapped drive through which the editor reaches it.
    aliases: BTreeSet<(PathBuf, PathBuf)>,
}

impl Documents {
    /// The path by which the loader knows a file.
    pub fn path(&self, uri: &Uri) -> Option<PathBuf> {
        // An open file keeps its path when it is deleted or renamed.
        let known = self.open.iter().find(|(_, document)| document.uri == *uri);
        known.map(|(path, _)| path.clone()).or_else(|| Some(canonical(&uri::to_path(uri.as_ref())?)))
    }

    pub fn get(&self, uri: &Uri) -> Option<&Document> {
        self.open.get(&self.path(uri)?)
    }

    pub fn set(&mut self, uri: Uri, version: i32, text: &str) -> Option<PathBuf> {
        let path = self.path(&uri)?;
        self.learn_alias(&uri);
        // Only the file itself shows that replacement marks stand for bytes in a legacy code page.
        let saved = text.contains(char::REPLACEMENT_CHARACTER).then(|| Source::read(&path).ok()).flatten();
        let source = saved.filter(|saved| saved.text == text).unwrap_or_else(|| Source::new(&path, text));
        self.open.insert(path.clone(), Document { uri, version, source });
        Some(path)
    }

    pub fn learn_alias(&mut self, uri: &Uri) {
        let Some(mut shown) = uri::to_path(uri.as_ref()) else { return };
        let mut real = canonical(&shown);
        while real.file_name().is_some() && real.file_name() == shown.file_name() {
            real.pop();
            shown.pop();
        }
        if real != shown {
            self.aliases.insert((real, shown));
        }
    }

    pub fn files(&self) -> Files {
        let unsaved = self.open.iter().map(|(path, open)| (path.clone(), Arc::clone(&open.source))).collect();
        Files { unsaved, ..Files::default() }
    }

    /// Spelt as the editor spells it, or it would open the file a second time.
    pub fn uri(&self, path: &Path) -> Uri {
        if let Some(document) = self.open.get(path) {
            return document.uri.clone();
        }
        let mut spellings =
            self.aliases.iter().filter_map(|(real, shown)| Some(shown.join(path.strip_prefix(real).ok()?)));
        let shown = spellings.find(|shown| canonical(shown) == path);
        uri::from_path(shown.as_deref().unwrap_or(path)).into()
    }

    pub fn location(&self, location: &Location) -> lsp_types::Location {
        lsp_types::Location { uri: self.uri(location.path()), range: range(&location.source, location.span) }
    }
}

/// As a mod's listing gives it: a file's own link is not followed, and the file need not exist yet.
fn canonical(path: &Path) -> PathBuf {
    let resolved = if path.is_symlink() && path.is_file() { None } else { dunce::canonicalize(path).ok() };
    resolved.unwrap_or_else(|| match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => canonical(folder).join(name),
        _ => path.to_owned(),
    })
}

/// Columns count UTF-16 units, which every editor understands.
pub fn range(source: &Source, span: Span) -> Range {
    let position = |offset: u32| {
        let line = source.line(offset);
        let start = source.line_span(line).map_or(offset, |line| line.start);
        let lead = source.text.get(start as usize..offset as usize).unwrap_or_default();
        let character = if lead.is_ascii() { lead.len() } else { lead.encode_utf16().count() };
        Position { line: line - 1, character: character as u32 + u32::from(line == 1 && source.follows_mark) }
    };
    Range { start: position(span.start), end: position(span.end) }
}

/// A position past the end of its line or file means that end.
pub fn offset(source: &Source, position: Position) -> usize {
    let Some(line) = source.line_span(position.line.saturating_add(1)) else { return source.text.len() };
    let mut units = usize::from(position.line == 0 && source.follows_mark);
    for (at, letter) in source.text[line.range()].char_indices() {
        units += letter.len_utf16();
        if units > position.character as usize {
            return line.start as usize + at;
        }
    }
    line.end as usize
}
