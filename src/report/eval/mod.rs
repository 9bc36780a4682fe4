//! An evaluated scenario as a table, JSON or a picture.

mod growth;
mod json;
mod modifiers;
pub mod scene;
mod sites;
mod svg;
mod table;

use itertools::Itertools;
pub use json::{json, number, yields as yields_json};
pub use modifiers::Detail;
pub use sites::write_sites;
pub use svg::{Area, cells_in, civ6_svg, svg};
pub use table::write_stages;

use crate::sim::board::{Name, Part, RowRef, Rules, Yields};

/// At most two decimals, and none for a whole number.
pub fn figure(amount: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (amount * 100.0).round() / 100.0 + 0.0
}

/// As the game's text has it.
pub fn yield_title(name: Name) -> String {
    if name.as_str() == "YIELD_DIPLOMACY" { "Influence".to_owned() } else { name.title() }
}

/// It stands beside a yield's colour, so that none need be told by colour alone.
pub fn yield_initial(name: Name) -> char {
    yield_title(name).chars().next().unwrap_or('?')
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
        Part::Modifier => "modifier",
        Part::TileModifier => "tile modifier",
        Part::Upkeep => "upkeep",
        Part::SpecialistUpkeep => "specialist upkeep",
    }
}

/// A row's file and line. A catalog's rows have none, so their table is named.
fn cite(rules: &Rules, row: Option<RowRef>) -> String {
    let Some(row) = row else { return String::new() };
    let origin = rules.origin(row).filter(|origin| origin.line > 0);
    origin.map_or_else(|| format!("({})", row.table), |origin| super::origin::for_terminal(&origin))
}
