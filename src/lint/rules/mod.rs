//! The registry: one line for each rule.

mod files;
mod rows;

use super::Rule;
pub(super) use rows::duplicate_key::languages_inserted;

/// What keeps a mod from loading.
pub(super) static LOAD_RULES: &[&Rule] = &[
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
    &rows::unknown_table::RULE,
    &rows::unknown_column::RULE,
    &rows::missing_column::RULE,
    &rows::duplicate_key::RULE,
    &rows::foreign_key::RULE,
    &rows::failed_check::RULE,
    &rows::failed_statement::RULE,
];

/// What loads, and then does not work.
pub(super) static SILENT_RULES: &[&Rule] = &[];
