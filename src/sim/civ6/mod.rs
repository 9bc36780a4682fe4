//! Civilization VI's districts: a second ruleset on the board's grid, and the files that describe its maps and layouts.

mod files;
mod judge;
mod land;
mod map_file;
mod placement;
mod rules;

pub use files::{Scenario, Solution, is_civ6_file};
pub use judge::{Judged, Judgement, Layout, judge};
pub use land::{Land, Tile};
pub use rules::Signs;
pub use rules::{CENTER, Kind, Limit, RULES, Source};
