//! A checker and toolchain for Civilization VII mod data. `docs/architecture.md` is the map.

pub mod balance;
pub mod board;
pub mod check;
pub mod civ6;
pub mod cli;
pub mod config;
pub mod game;
pub mod generate;
pub mod grammar;
pub mod inspect;
pub mod lint;
pub mod load;
pub mod lsp;
pub mod mirror;
pub mod modinfo;
pub mod ops;
pub mod plan;
pub mod report;
pub mod scenario;
pub mod source;
pub mod watch;
