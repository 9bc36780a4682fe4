//! What goes wrong only when mods load together.

mod ledger;
mod precedence;
mod run;
mod scene;

pub use run::check_together;
pub use scene::Examine;

rules! {
    conflicting_key,
    conflicting_table,
    overwritten_value,
    deleted_row,
    replaced_file,
    broken_import,
    duplicate_mod,
    missing_dependency,
    circular_dependency,
}
