//! Looking into merged data: query, show, diff and conflicts. Prints nothing.

pub mod query;
