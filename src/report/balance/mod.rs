//! A balance survey as a table, JSON or a page.

mod json;
mod page;
mod table;
mod wording;

pub use json::json;
pub use page::page;
pub use table::write_table;
