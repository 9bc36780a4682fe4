//! Values and conditions that are not what they seem.

rules! {
    boolean_as_text,
    matches_nothing,
    misspelt_name,
    not_a_number,
    number_as_text,
    odd_figure,
    replaced_parent,
    unconditional_change,
}

fn truth_of(text: &str) -> Option<bool> {
    [("true", true), ("false", false)]
        .into_iter()
        .find(|(word, _)| text.eq_ignore_ascii_case(word))
        .map(|(_, truth)| truth)
}
