//! One text in one language, and where a mod's file spells it.

use itertools::Itertools;

use crate::syntax::ops::Field;
use crate::syntax::{Location, Span};

/// The columns that a translator fills in.
pub(super) const COLUMNS: [&str; 3] = ["Text", "Gender", "Plurality"];

/// A value for each of `COLUMNS`, empty for none.
pub(super) type Values = [String; 3];

#[derive(Clone)]
pub(super) struct Wording {
    pub values: Values,
    /// The row or statement that gives it.
    pub location: Location,
    pub spelt: Spelt,
}

/// Where a row's values are written out, which they are not if a statement computes them.
#[derive(Clone, Default)]
pub(super) struct Spelt {
    pub values: [Option<Span>; 3],
    /// The name of its `Tag`, before which another attribute can go.
    pub tag: Option<Span>,
}

impl Spelt {
    pub fn of<'a>(field: impl Fn(&'static str) -> Option<&'a Field>) -> Self {
        Self { values: COLUMNS.map(|column| Some(field(column)?.span)), tag: field("Tag").map(|tag| tag.name.span) }
    }
}

impl Wording {
    pub fn new(value: impl Fn(&'static str) -> Option<String>, location: Location, spelt: Spelt) -> Self {
        Self { values: COLUMNS.map(|column| on_one_line(&value(column).unwrap_or_default())), location, spelt }
    }

    pub fn text(&self) -> &str {
        &self.values[0]
    }
}

/// Without the line ends and indents of its file. A no-break space is part of the text.
pub(super) fn on_one_line(text: &str) -> String {
    text.split_ascii_whitespace().join(" ")
}
