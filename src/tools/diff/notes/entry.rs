//! The lines of release notes.

use itertools::Itertools;

use crate::syntax::wording::list;

const MAX_NAMED: usize = 20;

/// The entries under one heading.
pub struct Section {
    pub title: String,
    pub entries: Vec<Entry>,
}

/// One thing, or several of which the same is said.
#[derive(Default)]
pub struct Entry {
    pub name: String,
    /// What it is, as in "unit, Antiquity".
    pub aside: String,
    /// Its figures if it is new, and else what changed.
    pub details: Vec<String>,
    /// What the game says of it.
    pub description: Option<String>,
    /// The new things that come with it.
    pub parts: Vec<Entry>,
}

/// `a, b and 30 more`.
pub(super) fn some_of(names: impl IntoIterator<Item = impl ToString>) -> String {
    let mut names = names.into_iter().map(|name| name.to_string()).unique().collect_vec();
    if names.len() > MAX_NAMED + 1 {
        let more = format!("{} more", names.drain(MAX_NAMED..).count());
        names.push(more);
    }
    list(names, "and")
}
