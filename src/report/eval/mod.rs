//! An evaluated scenario as a table, JSON or a picture.

mod json;
mod sites;
mod svg;
mod table;

use itertools::Itertools;
pub use json::json;
pub use sites::write_sites;
pub use svg::svg;
pub use table::write_stages;

use super::display_path;
use crate::board::{Name, Part, RowRef, Rules, Yields};

/// At most two decimals, and none for a whole number.
pub fn figure(amount: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (amount * 100.0).round() / 100.0 + 0.0
}

/// As the game's text has it.
pub fn yield_title(name: Name) -> String {
    if name.as_str() == "YIELD_DIPLOMACY" { "Influence".to_owned() } else { name.title() }
}

/// `6 Science, 2 Culture`.
pub fn yields_text(yields: &Yields, rules: &Rules) -> String {
    yields.nonzero().map(|(of, amount)| format!("{} {}", figure(amount), yield_title(rules.yields[of]))).join(", ")
}

fn part_name(part: Part) -> &'static str {
    match part {
        Part::Base => "base",
        Part::Natural => "tile",
        Part::Adjacency => "adjacency",
        Part::Warehouse => "warehouse",
        Part::Specialists => "specialists",
        Part::Upkeep => "upkeep",
        Part::SpecialistUpkeep => "specialist upkeep",
    }
}

/// A row's file and line. A catalog's rows have none.
fn file_and_line(rules: &Rules, row: RowRef) -> Option<(String, u32)> {
    let origin = rules.origin(row).filter(|origin| origin.line > 0)?;
    Some((display_path(origin.file.path.as_ref()?), origin.line))
}

/// The same for people: the game's files by module, and a catalog's rows by table.
fn cite(rules: &Rules, row: Option<RowRef>) -> String {
    let Some(row) = row else { return String::new() };
    match (rules.origin(row), file_and_line(rules, row)) {
        (Some(origin), Some((_, line))) if origin.op.is_none() && !origin.file.name.is_empty() => {
            format!("{}/{}:{line}", origin.file.module, origin.file.name)
        }
        (_, Some((file, line))) => format!("{file}:{line}"),
        (_, None) => format!("({})", row.table),
    }
}
