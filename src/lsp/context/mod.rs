//! What the text at the cursor stands for. The file may be half typed.

mod script;
mod sql;
#[cfg(test)]
mod tests;
mod xml;

use std::sync::Arc;

use crate::db::Table;
use crate::syntax::ops::sql::lex;
use crate::syntax::script::Language;
use crate::syntax::xml::cursor::comments;
use crate::syntax::{Source, Span, has_extension};

/// The word at the cursor, and the part that it plays.
#[derive(Debug, PartialEq)]
pub struct CursorContext {
    /// The word that a completion replaces. It may be empty.
    pub span: Span,
    pub role: Role,
    pub form: Form,
    /// In a closing tag, the element that is open.
    pub closes: Option<String>,
}

#[derive(Debug, PartialEq)]
pub enum Role {
    Table,
    /// A column of any of `tables`. `given` are those that the row already has.
    Column {
        tables: Vec<String>,
        given: Vec<String>,
    },
    Value(Cell),
    /// One of a fixed set of words.
    Keyword(Vec<&'static str>),
    File,
    Criteria,
    Module,
}

/// The place of a value. The table and column are empty when they cannot be told.
#[derive(Debug, Default, PartialEq)]
pub struct Cell {
    pub table: String,
    pub column: String,
    /// The other columns and values of its row.
    pub row: Vec<(String, String)>,
    /// It picks out rows that exist, as in a `Where`.
    pub selects: bool,
}

/// What must be written around a completed word.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Bare,
    /// An attribute's name that has no `="…"` yet.
    Attribute,
    /// An SQL value that has no quotes yet.
    SqlLiteral,
}

pub type Tables<'a> = &'a dyn Fn(&str) -> Option<Arc<Table>>;

impl Cell {
    pub fn is(&self, column: &str) -> bool {
        self.column.eq_ignore_ascii_case(column)
    }

    pub fn sibling(&self, column: &str) -> Option<&str> {
        self.row.iter().find(|(name, _)| name.eq_ignore_ascii_case(column)).map(|(_, value)| value.as_str())
    }
}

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

fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The run of `letters` around the cursor, inside `bounds`.
fn run_at(text: &str, cursor: usize, bounds: Span, letters: impl Fn(char) -> bool + Copy) -> Span {
    let (start, end) = (cursor.min(bounds.start as usize), cursor.max(bounds.end as usize));
    let lead = text[start..cursor].trim_end_matches(letters).len();
    let tail = text[cursor..end].trim_start_matches(letters).len();
    Span::new(start + lead, end - tail)
}

/// The name around the cursor in a value, which may be a list or prose.
fn value_at(text: &str, cursor: usize, bounds: Span) -> Span {
    run_at(text, cursor, bounds, |letter| is_name_letter(letter) || letter == '-')
}
