//! Values and conditions that are not what they seem.

pub mod boolean_as_text;
pub mod matches_nothing;
pub mod not_a_number;
pub mod not_in_setup;
pub mod replaced_parent;
pub mod unconditional_change;

fn truth_of(text: &str) -> Option<bool> {
    [("true", true), ("false", false)]
        .into_iter()
        .find(|(word, _)| text.eq_ignore_ascii_case(word))
        .map(|(_, truth)| truth)
}
