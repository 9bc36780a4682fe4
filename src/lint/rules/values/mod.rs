//! Values and conditions that are not what they seem.

pub mod boolean_as_text;
pub mod matches_nothing;
pub mod not_a_number;
pub mod not_in_setup;
pub mod replaced_parent;
pub mod unconditional_change;

use crate::load::Loaded;
use crate::mirror::Table;
use crate::ops::Op;

fn truth_of(text: &str) -> Option<bool> {
    [("true", true), ("false", false)]
        .into_iter()
        .find(|(word, _)| text.eq_ignore_ascii_case(word))
        .map(|(_, truth)| truth)
}

/// The table that an update or delete changes.
fn target<'a>(loaded: &'a Loaded, op: &Op) -> Option<&'a Table> {
    let named = match op.statement() {
        Some(statement) => statement.body().take(4).find_map(|word| loaded.schema().table(&word.unquoted())),
        None => loaded.schema().table(&op.table),
    };
    named.map(AsRef::as_ref)
}
