//! Files that cannot be found or read.

pub mod file_encoding;
pub mod ignored_element;
pub mod invalid_modinfo;
pub mod invalid_operation;
pub mod missing_file;
pub mod sql_syntax;
pub mod undefined_criteria;
pub mod unsafe_sql;
pub mod unsupported_sql;
pub mod xml_slip;
pub mod xml_syntax;
