//! What the text at the cursor stands for. The file may be half typed.

mod role;
mod script;
mod sql;
#[cfg(test)]
mod tests;
mod word;
mod xml;

use std::sync::Arc;

use self::word::is_name_letter;
use crate::syntax::ops::sql::lex;
use crate::syntax::script::Language;
use crate::syntax::xml::cursor::comments;
use crate::syntax::{Source, Span, has_extension};

pub use role::{Cell, CursorContext, Form, Role, Tables};

pub fn at(source: &Arc<Source>, cursor: usize, tables: Tables<'_>) -> Option<CursorContext> {
    if Language::of(&source.path).is_some() {
        script::context(source, cursor)
    } else if has_extension(&source.path, "sql") {
        sql::context(&source.text, cursor, tables)
    } else {
        xml::context(source, cursor)
    }
}

/// Where a file spells `name` as a whole word, outside comments and closing tags.
pub fn mentions(source: &Arc<Source>, name: &str) -> Vec<Span> {
    let text = source.text.as_str();
    let stands_alone = |span: &Span| {
        !text[..span.start as usize].ends_with(is_name_letter) && !text[span.end as usize..].starts_with(is_name_letter)
    };
    let found = memchr::memmem::find_iter(text.as_bytes(), name).map(|at| Span::new(at, at + name.len()));
    let mut found: Vec<Span> = found.filter(stands_alone).collect();
    if found.is_empty() {
        return found;
    }
    let is_in = |spans: &[Span], span: &Span| {
        spans.get(spans.partition_point(|piece| piece.end <= span.start)).is_some_and(|piece| piece.contains(*span))
    };
    if Language::of(&source.path).is_some() {
        let names = script::names(source);
        found.retain(|span| is_in(&names, span));
    } else if has_extension(&source.path, "sql") {
        let code: Vec<Span> = lex(text).map(|lexeme| lexeme.span()).collect();
        found.retain(|span| is_in(&code, span));
    } else {
        let comments: Vec<Span> = comments(source).collect();
        found.retain(|span| !is_in(&comments, span) && !text[..span.start as usize].ends_with("</"));
    }
    found
}
