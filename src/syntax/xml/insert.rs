//! Edits that add an element to a document, laid out as its neighbours are.
//!
//! The new text has `\n` between its lines and a tab for each level. It takes the file's own line ends and indents.

use std::sync::Arc;

use itertools::Itertools;

use super::Element;
use crate::syntax::{Edit, Source, Span};

/// Puts `text` at the end of `parent`, after any comment there.
pub fn last_child(source: &Arc<Source>, root: &Element, parent: &Element, text: &str) -> Edit {
    let (whole, layout) = (&source.text[parent.span.range()], Layout::of(source, root));
    let outer = indent_at(source, parent);
    let inner = parent.children.last().map(|child| indent_at(source, child)).filter(|&inner| inner != outer);
    let lines = layout.lines(&inner.map_or_else(|| format!("{outer}{}", layout.step), str::to_owned), text);
    let closing_line = format!("{}{outer}", layout.line_end);
    let (place, text) = match whole.rfind("</").filter(|_| !whole.ends_with("/>")) {
        None => (&whole[whole.len() - 2..], format!(">{lines}{closing_line}</{}>", parent.name)),
        Some(closing) => {
            let end = whole[..closing].trim_end().len();
            let text = match (whole[end..closing].contains(['\r', '\n']), whole.contains(['\r', '\n'])) {
                (true, _) => lines,
                (false, false) if !parent.children.is_empty() => text.replace(['\n', '\t'], ""),
                (false, _) => lines + &closing_line,
            };
            (&whole[end..end], text)
        }
    };
    Edit { location: source.at(source.span_of(place)), text }
}

/// Puts `text` right after `sibling`.
pub fn next_sibling(source: &Arc<Source>, root: &Element, sibling: &Element, text: &str) -> Edit {
    let location = source.at(Span { start: sibling.span.end, end: sibling.span.end });
    Edit { location, text: Layout::of(source, root).lines(indent_at(source, sibling), text) }
}

struct Layout<'a> {
    line_end: &'a str,
    /// One level of indent.
    step: &'a str,
}

impl<'a> Layout<'a> {
    fn of(source: &'a Source, root: &Element) -> Self {
        let line_end = ["\r\n", "\n", "\r"].into_iter().find(|end| source.text.contains(end)).unwrap_or("\n");
        let step = root.children.iter().map(|child| indent_at(source, child)).find(|indent| !indent.is_empty());
        Self { line_end, step: step.unwrap_or("\t") }
    }

    /// Each line after a line end.
    fn lines(&self, indent: &str, text: &str) -> String {
        text.lines().map(|line| format!("{}{indent}{}", self.line_end, line.replace('\t', self.step))).join("")
    }
}

/// The blanks that start the line on which an element begins.
fn indent_at<'a>(source: &'a Source, element: &Element) -> &'a str {
    let line = source.text[..element.span.start as usize].rsplit(['\r', '\n']).next().unwrap_or_default();
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
