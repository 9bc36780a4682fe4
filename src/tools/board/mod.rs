//! The commands that work on a map: eval, plan, generate and balance.

mod age_rules;
pub mod balance;
pub mod civ6;
pub mod definitions;
pub mod draft;
pub mod editing;
pub mod generate;
mod rulebook;
pub mod scenario;

pub use age_rules::AgeRules;
pub use rulebook::Rulebook;
