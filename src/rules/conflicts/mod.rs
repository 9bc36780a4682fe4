//! What goes wrong only when mods load together. These explain the findings of `tools::conflicts`.

rules! {
    conflicting_key,
    conflicting_table,
    overwritten_value,
    deleted_row,
    replaced_file,
    duplicate_mod,
    missing_dependency,
    circular_dependency,
}
