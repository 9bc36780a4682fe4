//! Hex maps, scenarios, plans, generation and balance, for both rulesets. Reads no files and prints nothing.

pub mod balance;
pub mod board;
pub mod civ6;
pub mod editing;
pub mod generate;
pub mod plan;
pub mod scenario;
