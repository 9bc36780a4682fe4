//! What goes wrong only when mods load together. These explain the findings of `inspect::conflicts`.

pub mod circular_dependency;
pub mod conflicting_key;
pub mod conflicting_table;
pub mod deleted_row;
pub mod duplicate_mod;
pub mod missing_dependency;
pub mod overwritten_value;
pub mod replaced_file;

use crate::lint::Rule;

pub static RULES: &[&Rule] = &[
    &conflicting_key::RULE,
    &conflicting_table::RULE,
    &overwritten_value::RULE,
    &deleted_row::RULE,
    &replaced_file::RULE,
    &duplicate_mod::RULE,
    &missing_dependency::RULE,
    &circular_dependency::RULE,
];
