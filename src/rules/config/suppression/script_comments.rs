//! The comments of a script, stylesheet or page that hold a directive. They are found without parsing, so that they
//! also work in a file with a syntax error.

use crate::syntax::{Source, Span};

const OPENERS: [&str; 3] = ["//", "/*", "<!--"];

/// From each comment's opener to the end of its line.
pub(super) fn holding(source: &Source, mark: &str) -> Vec<Span> {
    let comment = |line: &str| {
        let before = line.split_once(mark)?.0.trim_end_matches([' ', '\t']);
        let opener = OPENERS.iter().find_map(|opener| before.strip_suffix(opener))?;
        Some(source.span_of(line[opener.len()..].trim_end().trim_end_matches("*/")))
    };
    source.text.split(['\r', '\n']).filter_map(comment).collect()
}

/// The next line of code, and the lines up to where the brackets that it opens are closed.
pub(super) fn next_statement(source: &Source, comment: Span) -> Span {
    let lines = source.text[comment.end as usize..].split(['\r', '\n']).skip(1).map(str::trim);
    let mut code = lines.filter(|line| !line.is_empty() && !OPENERS.iter().any(|opener| line.starts_with(opener)));
    let mut open = 0;
    let last = code.find(|line| {
        open +=
            line.matches(['(', '[', '{']).count().cast_signed() - line.matches([')', ']', '}']).count().cast_signed();
        open <= 0
    });
    Span { start: comment.end, end: last.map_or(source.whole(), |line| source.span_of(line)).end }
}
