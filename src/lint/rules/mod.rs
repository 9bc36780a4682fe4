//! The registry: one line for each rule.

mod ages;
mod board;
pub mod conflicts;
mod constructibles;
mod files;
mod modifiers;
mod modinfo;
mod rows;
mod text;
mod values;

use super::Rule;
pub(super) use rows::duplicate_key::languages_inserted;

/// What keeps a file from being found or read, with any version of the game.
pub(super) static FILE_RULES: &[&Rule] = &[
    &files::xml_syntax::RULE,
    &files::xml_slip::RULE,
    &files::file_encoding::RULE,
    &files::invalid_operation::RULE,
    &files::ignored_element::RULE,
    &files::sql_syntax::RULE,
    &files::unsupported_sql::RULE,
    &files::unsafe_sql::RULE,
    &files::invalid_modinfo::RULE,
    &files::undefined_criteria::RULE,
    &files::missing_file::RULE,
];

/// What makes the game refuse a row.
pub(super) static ROW_RULES: &[&Rule] = &[
    &rows::unknown_table::RULE,
    &rows::unknown_column::RULE,
    &rows::missing_column::RULE,
    &rows::duplicate_key::RULE,
    &rows::foreign_key::RULE,
    &rows::failed_check::RULE,
    &rows::failed_statement::RULE,
];

/// What loads, and then does not work.
pub(super) static SILENT_RULES: &[&Rule] = &[
    &modinfo::affects_saves::RULE,
    &modinfo::duplicate_group_id::RULE,
    &modinfo::misplaced_element::RULE,
    &modinfo::mod_version::RULE,
    &modinfo::path_case::RULE,
    &modinfo::undeclared_dependency::RULE,
    &modinfo::unknown_action::RULE,
    &modinfo::unknown_age::RULE,
    &modinfo::unknown_criterion::RULE,
    &modinfo::unknown_dependency::RULE,
    &modinfo::unlisted_file::RULE,
    &constructibles::constructible_class::RULE,
    &constructibles::contradictory_placement::RULE,
    &constructibles::empty_warehouse::RULE,
    &constructibles::never_activated::RULE,
    &constructibles::never_unlocked::RULE,
    &constructibles::unique_quarter::RULE,
    &constructibles::unused_yield_rule::RULE,
    &constructibles::valid_districts::RULE,
    &constructibles::wrong_kind::RULE,
    &constructibles::yield_predicate::RULE,
    &ages::ageless_tag::RULE,
    &ages::lost_in_next_age::RULE,
    &ages::transition_removes::RULE,
    &ages::wrong_age::RULE,
    &modifiers::argument_value::RULE,
    &modifiers::dangling_reference::RULE,
    &modifiers::missing_argument::RULE,
    &modifiers::modifier_owner::RULE,
    &modifiers::unattached_modifier::RULE,
    &modifiers::unknown_argument::RULE,
    &modifiers::unknown_requirement::RULE,
    &values::boolean_as_text::RULE,
    &values::matches_nothing::RULE,
    &values::not_a_number::RULE,
    &values::not_in_setup::RULE,
    &values::replaced_parent::RULE,
    &values::unconditional_change::RULE,
    &text::empty_text::RULE,
    &text::icon_path::RULE,
    &text::missing_icon::RULE,
    &text::placeholder_mismatch::RULE,
    &text::translation_as_english::RULE,
    &text::undefined_color::RULE,
    &text::undefined_text::RULE,
    &text::unknown_language::RULE,
    &board::unplaceable::RULE,
    &board::dead_adjacency::RULE,
    &board::scenarios::INVALID,
    &board::scenarios::FAILED,
    &board::definitions::RULE,
];
